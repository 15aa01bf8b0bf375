"""Terms as 63-bit hashes, so that neither counting nor loading a model handles strings.

Model files hold these keys: the constants here are part of their format.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.arrays.ragged import Array, Ints, code_points, lengths, offsets_of
from flekta.runtime.kernels import kernel

KEY_BITS = 63
_BASE = np.uint64(0x9E3779B97F4A7C15)
_INVERSE = np.uint64(pow(int(_BASE), -1, 2**64))
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_HALF, _ONE = np.uint64(32), np.uint64(1)


class Substrings:
    """The key of any stretch of a text in constant time, from running sums of a polynomial."""

    def __init__(self, codes: Ints) -> None:
        powers = np.full((2, len(codes) + 1), [[_BASE], [_INVERSE]])
        forward, self._back = np.multiply.accumulate(powers, axis=1, out=powers)
        forward[1:] *= (codes + 1).astype(np.uint64)
        self._sums = np.add.accumulate(forward, out=forward)

    def keys(self, starts: Array, ends: Array) -> Array:
        return _scrambled((self._sums[ends] - self._sums[starts]) * self._back[starts])


def keys_of(strings: Sequence[str]) -> Array:
    offsets = offsets_of(lengths(strings))
    return Substrings(code_points("".join(strings))).keys(offsets[:-1], offsets[1:])


def paired(firsts: Array, seconds: Array) -> Array:
    """The keys of two terms in a row."""
    return _scrambled(firsts.view(np.uint64) * _BASE + seconds.view(np.uint64))


def sequenced(keys: Array, offsets: Ints) -> Array:
    """One key for each run of a ragged array of keys. A run of one keeps its own."""
    sizes = np.diff(offsets)
    result: Array = keys[offsets[:-1]]
    runs = np.flatnonzero(sizes > 1)
    place = 1
    while len(runs):
        result[runs] = paired(result[runs], keys[offsets[runs] + place])
        place += 1
        runs = runs[sizes[runs] > place]
    return result


def distinct(keys: Array) -> Array:
    """Sorted and without repeats. `np.unique` takes many times as long on large arrays."""
    ordered = np.sort(keys)
    fresh = np.empty(len(keys), np.bool_)
    fresh[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=fresh[1:])
    return ordered[fresh]


class Index:
    """Finds keys in a sorted array. They spread evenly, so their top bits say where to look."""

    def __init__(self, keys: Array) -> None:
        self.keys = keys
        bits = max(len(keys).bit_length(), 1)
        self._shift = KEY_BITS - bits
        self._buckets = offsets_of(np.bincount(keys >> self._shift, minlength=1 << bits))

    def find(self, keys: Array) -> Ints:
        """Each key's position, or -1."""
        found = np.empty(len(keys), np.int32)
        _find.sized(8 * len(keys))(keys, self.keys, self._buckets, self._shift, found)
        return found


@kernel
def _find(wanted: Array, keys: Array, buckets: Ints, shift: int, found: Ints) -> None:
    for item in range(len(wanted)):
        key = wanted[item]
        bucket = key >> shift
        found[item] = -1
        for position in range(buckets[bucket], buckets[bucket + 1]):
            if keys[position] == key:
                found[item] = position
                break


def _scrambled(sums: Array) -> Array:
    sums ^= sums >> _HALF
    sums *= _MIXER
    sums >>= _ONE
    return sums.view(np.int64)
