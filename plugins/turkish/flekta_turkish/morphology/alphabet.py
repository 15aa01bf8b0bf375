"""Letters as small numbers, without regard to capitals and circumflexes."""

from __future__ import annotations

import numpy as np

from flekta.plugin import Array, code_points
from flekta_turkish import fold

LETTERS = "abcçdefgğhıijklmnoöprsştuüvyz"
FOREIGN = "qwx"
# Number 0 is any other character, and no edge of the automaton carries it.
ALPHABET = "\0'" + LETTERS + FOREIGN + "-."
APOSTROPHE = 1

# What a letter may stand for without Turkish keys, or once `I` has been lowered for `İ`.
_STANDS_FOR = dict(zip("cgiosuICGOSUı", "çğıöşüiçğöşüi", strict=True))
_TYPED = [chr(code) for code in range(0x180)]


def plain(text: str) -> str:
    """`Kâğıt` is `kağıt`."""
    return without_circumflexes(fold(text))


def without_circumflexes(text: str) -> str:
    return text.replace("â", "a").replace("î", "i").replace("û", "u")


def _number(letter: str) -> int:
    return max(ALPHABET.find(letter), 0)


_NUMBERS = np.array(
    [(_number(plain(typed)), _number(_STANDS_FOR.get(typed, "\0"))) for typed in _TYPED], np.uint8
)


def encode(text: str) -> Array:
    """A row per character: its letter, and the letter that it may stand for, or 0."""
    return _NUMBERS.take(code_points(text), axis=0, mode="clip")
