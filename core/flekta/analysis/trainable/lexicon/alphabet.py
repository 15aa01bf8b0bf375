"""A language's letters: their capitals, and their forms with and without diacritics.

A word is its bare letters and a pattern of accents. The pattern has two bits for each letter,
from the last letter up, which say which of the bare letter's accented forms stands there.
"""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import extended
from flekta.runtime.kernels import subroutine

MOST_LETTERS = 0x2000  # The alphabets with diacritics end before this code point.
MOST_ACCENTS = 3  # Accented forms of one letter.
ACCENT_BITS = 2
PATTERN_REACH = 31  # Letters.

# An alphabet has a row per code point, with these columns. `BARE + accent` is an accented form of
# the bare letter, or 0.
CAPITAL, ACCENT, BARE = range(3)
ALPHABET_WIDTH = BARE + 1 + MOST_ACCENTS


def alphabet_of(accented: Array) -> Ints:
    """`accented` has a row per code point, with up to `MOST_ACCENTS` accented forms of it."""
    codes = np.arange(len(accented))
    capitals = (chr(code).upper() for code in codes.tolist())
    alphabet = np.zeros((len(codes), ALPHABET_WIDTH), np.int32)
    alphabet[:, CAPITAL] = [
        ord(capital) if len(capital) == 1 else code for code, capital in enumerate(capitals)
    ]
    alphabet[:, BARE] = codes
    alphabet[:, BARE + 1 :] = accented
    bare, choices = accented.nonzero()
    alphabet[accented[bare, choices], BARE] = bare
    alphabet[accented[bare, choices], ACCENT] = choices + 1
    return alphabet


@subroutine
def capital_of(alphabet: Ints, letter: int) -> int:
    return int(alphabet[letter, CAPITAL]) if letter < len(alphabet) else letter


@subroutine
def bare_letter(alphabet: Ints, letter: int) -> int:
    return int(alphabet[letter, BARE]) if letter < len(alphabet) else letter


@subroutine
def accented_letter(alphabet: Ints, letter: int, pattern: int, from_end: int) -> int:
    """A bare letter as a pattern has it, so many letters before the word's last."""
    if from_end >= PATTERN_REACH or letter >= len(alphabet):
        return letter
    accent = (pattern >> (ACCENT_BITS * from_end)) & MOST_ACCENTS
    accented: int = alphabet[letter, BARE + accent]
    return accented if accented else letter


@subroutine
def has_accents_of(pattern: int, other: int) -> bool:
    """Whether a pattern has every accent that another has."""
    while other:
        accent = other & MOST_ACCENTS
        if accent and accent != pattern & MOST_ACCENTS:
            return False
        pattern >>= ACCENT_BITS
        other >>= ACCENT_BITS
    return True


@subroutine
def bare_key_and_pattern(alphabet: Ints, letters: Ints, start: int, end: int) -> tuple[int, int]:
    """The key of a word without its diacritics, and the pattern that gives them back."""
    key = pattern = 0
    for from_end in range(end - start):
        letter = letters[end - 1 - from_end]
        key = extended(key, bare_letter(alphabet, letter))
        if letter < len(alphabet):
            pattern |= alphabet[letter, ACCENT] << (ACCENT_BITS * min(from_end, PATTERN_REACH - 1))
    return key, pattern
