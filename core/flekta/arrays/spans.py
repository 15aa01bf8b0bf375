"""Many strings as slices of one array, and the 40-bit keys that tables store in their place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Ints, code_points, lengths, offsets_of, text_of
from flekta.runtime.kernels import kernel, subroutine

KEY_BITS = 40


class Spans(NamedTuple):
    """String `i` is `codes[starts[i]:ends[i]]`."""

    codes: Ints
    starts: Ints
    ends: Ints

    @staticmethod
    def of(strings: Sequence[str]) -> Spans:
        offsets = offsets_of(lengths(strings))
        return Spans(code_points("".join(strings)), offsets[:-1], offsets[1:])

    @property
    def sizes(self) -> Ints:
        return self.ends - self.starts

    def take(self, rows: Array) -> Spans:
        return Spans(self.codes, self.starts[rows], self.ends[rows])

    def trim(self, front: Array | int, back: Array | int) -> Spans:
        starts, ends = self.starts + front, self.ends - back
        return Spans(self.codes, starts.astype(np.int32), ends.astype(np.int32))

    def last(self, size: Array | int) -> Spans:
        return Spans(
            self.codes, np.maximum(self.ends - size, self.starts, dtype=np.int32), self.ends
        )

    def strings(self) -> list[str]:
        text = text_of(self.codes)
        return list(map(text.__getitem__, map(slice, self.starts.tolist(), self.ends.tolist())))

    def keys(self, seeds: Array | int = 0) -> Array:
        """Hashed from the end, so the key of an ending can seed that of the stem before it."""
        keys = np.empty(len(self.starts), np.int64)
        keys[:] = seeds
        _hash.sized(20 * len(keys))(self, keys)
        return keys

    def common_sizes(self, other: Spans) -> Ints:
        """The length of the beginning that each string shares with its counterpart."""
        sizes = np.minimum(self.sizes, other.sizes)
        _shorten_to_common.sized(10 * len(sizes))(self, other, sizes)
        return sizes

    def starting_with(self, prefix: str) -> Array:
        """The rows that start with the prefix and go on for at least two letters."""
        rows = (self.sizes > len(prefix) + 1).nonzero()[0]
        for position, letter in enumerate(prefix):
            rows = rows[self.codes[self.starts[rows] + position] == ord(letter)]
        return rows


@subroutine
def extended(key: int, code: int) -> int:
    key = (key + code) * 0x3779B1 & 0xFF_FFFF_FFFF
    return (key ^ key >> 21) * 0x2545F5 & 0xFF_FFFF_FFFF


@kernel
def _hash(spans: Spans, keys: Array) -> None:
    for row in range(len(keys)):
        key = keys[row]
        for position in range(spans.ends[row] - 1, spans.starts[row] - 1, -1):
            key = extended(key, spans.codes[position])
        keys[row] = key


@kernel
def _shorten_to_common(first: Spans, second: Spans, sizes: Ints) -> None:
    for row in range(len(sizes)):
        for size in range(sizes[row]):
            if first.codes[first.starts[row] + size] != second.codes[second.starts[row] + size]:
                sizes[row] = size
                break


def seeds_of(numbers: Array) -> Array:
    """Seeds that keep apart the keys of one string under different conditions."""
    spread = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return (spread >> np.uint64(64 - KEY_BITS)).view(np.int64)


class Probes(NamedTuple):
    """A search for each string's longest known ending."""

    keys: Array  # int64: the seed at first, then the key of the ending in hand.
    cursors: Ints  # Where that ending starts.
    active: Ints  # The rows that have not missed yet.
    slots: Ints  # Of the last hit.
    depths: Ints  # The hits so far.


@subroutine
def _slot_of(key: int, slots: Array, homes: int) -> int:
    slot: int = (key >> 8) * homes >> 32
    slot += int(slots[slot] < key)
    slot += int(slots[slot] < key)
    while slots[slot] < key:
        slot += 1
    return slot


@kernel
def find_longest(spans: Spans, slots: Array, homes: int, probes: Probes) -> None:
    """All strings take a letter in turn, with few branches, so their waits for memory overlap."""
    keys, cursors, active, count = probes.keys, probes.cursors, probes.active, 0
    for row in range(len(keys)):
        if cursors[row] >= spans.starts[row]:
            for position in range(spans.ends[row] - 1, cursors[row] - 1, -1):
                keys[row] = extended(keys[row], spans.codes[position])
            active[count] = row
            count += 1
    while count:
        hits = 0
        for turn in range(count):
            row = active[turn]
            slot = _slot_of(keys[row], slots, homes)
            hit = slots[slot] == keys[row]
            probes.slots[row] += hit * (slot - probes.slots[row])
            probes.depths[row] += hit
            active[hits] = row
            hits += hit & (cursors[row] > spans.starts[row])
        count = hits
        for turn in range(count):
            row = active[turn]
            cursors[row] -= 1
            keys[row] = extended(keys[row], spans.codes[cursors[row]])
