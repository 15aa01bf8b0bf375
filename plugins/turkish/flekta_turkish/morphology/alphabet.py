"""Letters as small numbers, without regard to capitals and circumflexes."""

from __future__ import annotations

import numpy as np

from flekta_turkish import fold

LETTERS = "abcçdefgğhıijklmnoöprsştuüvyz"
FOREIGN = "qwx"
# Number 0 is any other character, and no edge of the automaton carries it.
ALPHABET = "\0'" + LETTERS + FOREIGN + "-."
APOSTROPHE = ALPHABET.index("'")
LATIN = 0x180  # The characters below this one have a row in CHARACTERS. Any other uses row 0.

# The columns of CHARACTERS.
LETTER = 0  # Its number in ALPHABET.
RESTORED = 1  # The letter that it may stand for, or 0.
SMALL, CAPITAL = 2, 3  # Code points. The small letter has no circumflex.
IS_VOWEL = 4

# What a letter may stand for without Turkish keys, or once `I` has been lowered for `İ`.
_STANDS_FOR = dict(zip("cgiosuICGOSUı", "çğıöşüiçğöşüi", strict=True))


def plain(text: str) -> str:
    """`Kâğıt` is `kağıt`."""
    return without_circumflexes(fold(text))


def without_circumflexes(text: str) -> str:
    return text.replace("â", "a").replace("î", "i").replace("û", "u")


def in_capitals(text: str) -> str:
    """`ilik` is `İLİK`."""
    return text.replace("i", "İ").upper()


def capitalised(word: str) -> str:
    return in_capitals(word[:1]) + word[1:]


def _character_row(character: str) -> tuple[int, ...]:
    small = plain(character)
    letter = max(ALPHABET.find(small), 0)
    restored = ALPHABET.index(_STANDS_FOR.get(character, "\0"))
    return letter, restored, ord(small), ord(in_capitals(character)[0]), small in "aeıioöuü"


CHARACTERS = np.array([_character_row(chr(code)) for code in range(LATIN)], np.int32)
