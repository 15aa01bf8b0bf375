"""A bounded cache that carries work on strings from one batch to the next."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count, repeat
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Ints, Selection, blanks_like, select_runs, with_room

# In characters, a key counting its length and `_OVERHEAD`: room for some 450,000 words.
_CAPACITY = 9_000_000
_OVERHEAD = 10


class Runs(NamedTuple):
    """Key `i` has rows `offsets[i]:offsets[i + 1]` of each column."""

    offsets: Ints
    columns: Mapping[str, Array]


class RaggedBuffer:
    """Runs that can be added to in time that does not depend on how many there are."""

    def __init__(self) -> None:
        self.size = 0
        self._offsets: Ints = np.zeros(1, np.int32)
        self._columns: dict[str, Array] = {}

    def extend(self, runs: Runs) -> None:
        """A column that only some runs have is blank in the others."""
        filled, added = int(self._offsets[self.size]), int(runs.offsets[-1])
        for name, pattern in {**self._columns, **runs.columns}.items():
            old = self._columns[name] if name in self._columns else blanks_like(pattern, filled)
            new = runs.columns[name] if name in runs.columns else blanks_like(pattern, added)
            self._columns[name] = _written(old, filled, new)
        self._offsets = _written(self._offsets, self.size + 1, runs.offsets[1:] + filled)
        self.size += len(runs.offsets) - 1

    def snapshot(self) -> Runs:
        """Later additions do not change it. Its columns may have spare rows at their end."""
        return Runs(self._offsets[: self.size + 1], dict(self._columns))


class FormCache:
    """Calls `compute` only with keys that it has not seen lately. Safe to share among threads."""

    def __init__(self, compute: Callable[[list[str]], Runs], capacity: int = _CAPACITY) -> None:
        self._compute = compute
        self._capacity = capacity
        self._lock = threading.Lock()
        self._forget()

    def __call__(self, keys: Sequence[str]) -> Runs:
        with self._lock:
            if self._load > self._capacity:
                self._forget()
            numbers = np.fromiter(map(self._numbers.get, keys, repeat(-1)), np.int32, len(keys))
            unseen = numbers < 0
            if unseen.any() or not self._numbers:
                numbers[unseen] = self._remember(list(compress(keys, unseen.tolist())))
            offsets, columns = self._ledger.snapshot()
        offsets, rows = select_runs(offsets, numbers)
        return Runs(offsets, Selection(columns, rows))

    def _forget(self) -> None:
        self._numbers: dict[str, int] = {}
        self._ledger = RaggedBuffer()
        self._load = 0

    def _remember(self, keys: list[str]) -> list[int]:
        numbers = dict(zip(dict.fromkeys(keys), count(self._ledger.size)))
        self._ledger.extend(self._compute(list(numbers)))
        self._numbers.update(numbers)
        self._load += sum(map(len, numbers)) + _OVERHEAD * len(numbers)
        return list(map(numbers.__getitem__, keys))


def _written(buffer: Array, position: int, items: Array) -> Array:
    buffer = with_room(buffer, position, position + len(items))
    buffer[position : position + len(items)] = items
    return buffer
