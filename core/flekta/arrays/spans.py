"""Many strings as slices of one array, and the 40-bit keys that tables store in their place."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from flekta.arrays.ragged import Array, Ints, code_points, lengths, offsets_of, text_of
from flekta.runtime.kernels import kernel, subroutine

# Arithmetic that serves one number in a kernel, and a whole array in training.
Number = TypeVar("Number", int, Array)

KEY_BITS = 40
_KEY_MASK = (1 << KEY_BITS) - 1
_GOLDEN_RATIO = -0x61C8864680B583EB  # 2**64 / phi, as a signed 64-bit number.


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
        starts = np.maximum(self.ends - size, self.starts, dtype=np.int32)
        return Spans(self.codes, starts, self.ends)

    def strings(self) -> list[str]:
        text = text_of(self.codes)
        return list(map(text.__getitem__, map(slice, self.starts.tolist(), self.ends.tolist())))

    def keys(self, seeds: Array | int = 0) -> Array:
        """Each string's `key_of`, as int64."""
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
    """The key of a string with one more letter in front."""
    key = ((key + code) * 0x3779B1) & _KEY_MASK
    return ((key ^ (key >> 21)) * 0x2545F5) & _KEY_MASK


@subroutine
def key_of(codes: Ints, start: int, end: int, seed: int) -> int:
    """Hashed from the end, so the key of an ending can seed that of the stem before it."""
    key = seed
    while end > start:
        end -= 1
        key = extended(key, codes[end])
    return key


@subroutine
def seed_of(number: Number) -> Number:
    """A seed that keeps apart the keys of one string under different conditions. Takes int64."""
    seed: Number = (((number + 1) * _GOLDEN_RATIO) >> (64 - KEY_BITS)) & _KEY_MASK
    return seed


@kernel
def _hash(spans: Spans, keys: Array) -> None:
    for row in range(len(keys)):
        keys[row] = key_of(spans.codes, spans.starts[row], spans.ends[row], keys[row])


@kernel
def _shorten_to_common(first: Spans, second: Spans, sizes: Ints) -> None:
    for row in range(len(sizes)):
        for size in range(sizes[row]):
            if first.codes[first.starts[row] + size] != second.codes[second.starts[row] + size]:
                sizes[row] = size
                break
