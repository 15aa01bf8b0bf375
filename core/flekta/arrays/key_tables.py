"""Finding 63-bit hashes. They spread evenly, so their top bits say where to look."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from flekta.arrays.ragged import Ints, offsets_of
from flekta.runtime.kernels import kernel

Keys: TypeAlias = NDArray[np.int64]

KEY_BITS = 63


class Index:
    """Finds keys in a sorted array."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        bits = max(len(keys).bit_length(), 1)
        self._shift = KEY_BITS - bits
        self._buckets = offsets_of(np.bincount(keys >> self._shift, minlength=1 << bits))

    def find(self, keys: Keys) -> Ints:
        """Each key's position, or -1."""
        found = np.empty(len(keys), np.int32)
        _find.sized(4 * len(keys))(keys, self.keys, self._buckets, self._shift, found)
        return found


class Numbered(NamedTuple):
    numbers: Ints  # Per key that was given.
    firsts: Ints  # Per new number: where its key first stands among those given.


class Numbering:
    """Numbers distinct keys from 0, in order of first appearance."""

    def __init__(self, capacity: int = 0) -> None:
        self._allocate(capacity)

    @property
    def keys(self) -> Keys:
        """By number."""
        return self._keys[: self._size]

    def add(self, keys: Keys) -> Numbered:
        """Keys that an earlier call had keep their numbers."""
        if self._size + len(keys) > len(self._keys):
            known = self.keys
            self._allocate(2 * len(known) + len(keys))
            self.add(known)
        numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
        new = _number.sized(4 * len(keys))(
            keys, self._slots, self._shift, self._keys, self._size, numbers, firsts
        )
        self._size += new
        return Numbered(numbers, firsts[:new].copy())

    def _allocate(self, capacity: int) -> None:
        bits = (capacity + capacity // 4 + 1).bit_length()  # Probing slows in a fuller table.
        self._shift = KEY_BITS - bits
        self._slots = np.zeros(1 << bits, np.int32)  # A number plus one, or 0 where free.
        self._keys = np.empty(capacity, np.int64)
        self._size = 0


@kernel
def _find(wanted: Keys, keys: Keys, buckets: Ints, shift: int, found: Ints) -> None:
    for item in range(len(wanted)):
        key = wanted[item]
        bucket = key >> shift
        found[item] = -1
        for position in range(buckets[bucket], buckets[bucket + 1]):
            if keys[position] == key:
                found[item] = position
                break


@kernel
def _number(
    keys: Keys, slots: Ints, shift: int, known: Keys, size: int, numbers: Ints, firsts: Ints
) -> int:
    """Returns how many distinct keys were new."""
    new = 0
    for item in range(len(keys)):
        key = keys[item]
        slot = key >> shift
        while slots[slot] and known[slots[slot] - 1] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            known[size + new] = key
            firsts[new] = item
            new += 1
            slots[slot] = size + new
        numbers[item] = slots[slot] - 1
    return new
