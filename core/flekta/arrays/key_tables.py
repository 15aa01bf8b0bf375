"""Finding 63-bit hashes. They spread evenly, so their top bits say where to look."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from flekta.arrays.ragged import Ints, offsets_of
from flekta.runtime.kernels import kernel, subroutine

Keys: TypeAlias = NDArray[np.int64]

KEY_BITS = 63


class Index:
    """Finds keys in a sorted array."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        bits = max(len(keys).bit_length(), 1)
        self.shift = KEY_BITS - bits
        self.buckets = offsets_of(np.bincount(keys >> self.shift, minlength=1 << bits))

    def find(self, keys: Keys) -> Ints:
        """Each key's position, or -1."""
        found = np.empty(len(keys), np.int32)
        _find.sized(4 * len(keys))(keys, self.keys, self.buckets, self.shift, found)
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
        bits = slot_bits(capacity)
        self._shift = KEY_BITS - bits
        self._slots = np.zeros(1 << bits, np.int32)  # A number plus one, or 0 where free.
        self._keys = np.empty(capacity, np.int64)
        self._size = 0


def slot_bits(keys: int) -> int:
    """A table for so many keys has two to this power of slots. Probing slows in a fuller one."""
    return (keys + keys // 4 + 1).bit_length()


@kernel
def _find(wanted: Keys, keys: Keys, buckets: Ints, shift: int, found: Ints) -> None:
    for item in range(len(wanted)):
        found[item] = position_of(wanted[item], keys, buckets, shift)


@subroutine
def position_of(key: int, keys: Keys, buckets: Ints, shift: int) -> int:
    """In an `Index`, or -1."""
    bucket = key >> shift
    for position in range(buckets[bucket], buckets[bucket + 1]):
        if keys[position] == key:
            return position
    return -1


@kernel
def _number(
    keys: Keys, slots: Ints, shift: int, known: Keys, size: int, numbers: Ints, firsts: Ints
) -> int:
    """Returns how many distinct keys were new."""
    new = 0
    for item in range(len(keys)):
        numbers[item] = number_of(keys[item], slots, shift, known, size + new)
        if numbers[item] == size + new:
            firsts[new] = item
            new += 1
    return new


@subroutine
def number_of(key: int, slots: Ints, shift: int, known: Keys, size: int) -> int:
    """A key's number in a `Numbering` of `size` keys. A new key is added, and gets `size`."""
    last_slot = (1 << (KEY_BITS - shift)) - 1
    slot = key >> shift
    while slots[slot] and known[slots[slot] - 1] != key:
        slot = (slot + 1) & last_slot
    if not slots[slot]:
        known[size] = key
        slots[slot] = size + 1
    return int(slots[slot] - 1)
