"""Terms as 63-bit hashes, so that neither counting nor loading a model handles strings.

A string's key is a polynomial in its code points, modulo 2**64, and then scrambled. Model files
hold these keys: the constants here are part of their format.
"""

from __future__ import annotations

from typing import TypeVar

from flekta.arrays.key_tables import KEY_BITS, Keys
from flekta.runtime.kernels import subroutine

Key = TypeVar("Key", int, Keys)

# As signed numbers, which numpy and numba multiply without changing their type.
BASE = 0x9E3779B97F4A7C15 - 2**64
_MIXER = 0xD6E8FEB86659FD93 - 2**64
# Compiled integers wrap round by themselves. Python's are cut to size with these.
_LOW_32_BITS, _LOW_63_BITS, _LOW_64_BITS = 2**32 - 1, 2**KEY_BITS - 1, 2**64 - 1

EMPTY_KEY = 0  # That of the empty string.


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
