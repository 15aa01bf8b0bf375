"""Terms as 63-bit hashes, so that neither counting nor loading a model handles strings.

A string's key is a polynomial in its code points, modulo 2**64, and then scrambled. Model files
hold these keys: the constants here are part of their format.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from flekta.arrays.key_tables import KEY_BITS, Keys
from flekta.arrays.ragged import Ints, code_points
from flekta.runtime.kernels import kernel, subroutine

Key = TypeVar("Key", int, Keys)

# As signed numbers, which numpy and numba multiply without changing their type.
BASE = 0x9E3779B97F4A7C15 - 2**64
_MIXER = 0xD6E8FEB86659FD93 - 2**64
# Compiled integers wrap round by themselves. Python's are cut to size with these.
_LOW_32_BITS, _LOW_63_BITS, _LOW_64_BITS = 2**32 - 1, 2**KEY_BITS - 1, 2**64 - 1

LINE_END = ord("\n")
ALL_LETTERS = 2**31
EMPTY_KEY = 0  # That of the empty string.


def as_lines(strings: Sequence[str]) -> str:
    """A line for each string, so that one call can fold or encode them all."""
    text = "\n".join([*strings, ""])
    if text.count("\n") > len(strings):
        return as_lines([string.replace("\n", " ") for string in strings])
    return text


def keys_of(strings: Sequence[str]) -> Keys:
    """The key of each string."""
    return keys_of_lines(code_points(as_lines(strings)), len(strings))


def keys_of_lines(codes: Ints, lines: int, letters: int = ALL_LETTERS) -> Keys:
    """The key of each line's first `letters`."""
    keys = np.empty(lines, np.int64)
    _hash_lines.sized(4 * len(codes))(codes, letters, keys)
    return keys


@kernel
def _hash_lines(codes: Ints, letters: int, keys: Keys) -> None:
    line = length = total = 0
    power = BASE
    for position in range(len(codes)):
        if codes[position] == LINE_END:
            keys[line] = scrambled(total)
            line += 1
            length = total = 0
            power = BASE
        elif length < letters:
            total, power = with_letter(total, power, codes[position])
            length += 1


@subroutine
def with_letter(total: int, power: int, code: int) -> tuple[int, int]:
    """The polynomial's next term, from a `total` of 0 and a `power` of `BASE` at the start."""
    return total + (code + 1) * power, power * BASE & _LOW_64_BITS


@subroutine
def scrambled(total: Key) -> Key:
    """From a polynomial to a key, whose top bits then depend on every letter."""
    folded = total ^ ((total >> 32) & _LOW_32_BITS)
    key: Key = ((folded * _MIXER) >> 1) & _LOW_63_BITS
    return key


@subroutine
def paired(first: Key, second: Key) -> Key:
    """The key of two terms in a row."""
    return scrambled(first * BASE + second)
