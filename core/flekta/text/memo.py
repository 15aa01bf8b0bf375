"""A bounded cache that carries work on strings from one batch to the next."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count, repeat
from typing import NamedTuple

import numpy as np

from flekta.text.columns import Array, Ints, blanks_like, select_runs

# In characters, a key counting its length and `_OVERHEAD`: room for some 600,000 words.
_CAPACITY = 12_000_000
_OVERHEAD = 10


class Runs(NamedTuple):
    """Key `i` has rows `offsets[i]:offsets[i + 1]` of each column."""

    offsets: Ints
    columns: Mapping[str, Array]


class Memo:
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
            numbers = self._find(keys)
            unseen = numbers < 0
            if unseen.any() or not self._columns:
                missing = list(compress(keys, unseen.tolist()))
                self._remember(list(dict.fromkeys(missing)))
                numbers[unseen] = self._find(missing)
            offsets, columns = self._offsets, dict(self._columns)
        offsets, rows = select_runs(offsets, numbers)
        return Runs(offsets, {name: column.take(rows, axis=0) for name, column in columns.items()})

    def _forget(self) -> None:
        self._numbers: dict[str, int] = {}
        self._offsets: Ints = np.zeros(1, np.int32)
        self._columns: dict[str, Array] = {}
        self._load = 0

    def _find(self, keys: Sequence[str]) -> Ints:
        return np.fromiter(map(self._numbers.get, keys, repeat(-1)), np.int32, len(keys))

    def _remember(self, keys: list[str]) -> None:
        offsets, columns = self._compute(keys)
        known = len(self._numbers)
        filled = int(self._offsets[known])
        for name, pattern in {**self._columns, **columns}.items():
            old = self._columns[name] if name in self._columns else blanks_like(pattern, filled)
            new = columns[name] if name in columns else blanks_like(pattern, int(offsets[-1]))
            self._columns[name] = _written(old, filled, new)
        self._offsets = _written(self._offsets, known + 1, offsets[1:] + filled)
        self._numbers.update(zip(keys, count(known)))
        self._load += sum(map(len, keys)) + _OVERHEAD * len(keys)


def _written(buffer: Array, position: int, items: Array) -> Array:
    """`buffer`, doubled if need be, with `items` at `position`."""
    end = position + len(items)
    if position == 0:
        return items.copy()
    if end > len(buffer):
        grown = np.empty((2 * end, *buffer.shape[1:]), buffer.dtype)
        grown[:position] = buffer[:position]
        buffer = grown
    buffer[position:end] = items
    return buffer
