"""Strings as the words that terms are made of: case-folded and hashed, each of them once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from flekta.arrays.cache import Buffer
from flekta.arrays.key_tables import Keys
from flekta.arrays.ragged import Array, Ints, code_points, text_of
from flekta.arrays.tables import Table
from flekta.categorisation.views.keys import BASE, scrambled, with_letter
from flekta.categorisation.views.privacy import PLACEHOLDERS
from flekta.runtime.kernels import kernel
from flekta.runtime.locks import fork_safe_lock
from flekta.text.spelling import strip_diacritics

ALL_LETTERS = 2**31
FIRST_WORD = len(PLACEHOLDERS)

_LINE_END = ord("\n")
_LATIN_END = 0x250  # The code points of Latin letters, with and without diacritics, end here.
_UNCHANGED = np.zeros(0, np.int32)


class Folding(NamedTuple):
    """How a string becomes a word."""

    fold: Callable[[str], str] = str  # The language's case folding, or none.
    bare: bool = False  # Whether diacritics are dropped.
    letters: int = ALL_LETTERS  # How many are kept.


class WordTable:
    """The placeholders of hidden tokens, and from `FIRST_WORD` on a word for each string added.

    Word `w` has the code points `codes[offsets[w]:offsets[w + 1]]` and the key `keys[w]`. One
    thread may add while others read.
    """

    def __init__(self, folding: Folding) -> None:
        self.codes, self.offsets, self.keys = Buffer(), Buffer(), Buffer(dtype=np.int64)
        self._folding = folding
        self._replacements = code_points(_bare_letters()) if folding.bare else _UNCHANGED
        self._size = self.characters = 0
        self._lock = fork_safe_lock()
        self._add(PLACEHOLDERS, ALL_LETTERS)

    @staticmethod
    def of(strings: Table[str], folding: Folding) -> WordTable:
        """The words of a table's strings. They are kept with it, so only new ones cost time."""
        words = strings.attached(folding, lambda: WordTable(folding))
        size = len(strings)
        if words._size - FIRST_WORD < size:
            with words._lock:
                done = words._size - FIRST_WORD
                words._add(strings.between(done, max(done, size)), folding.letters)
        return words

    @property
    def nbytes(self) -> int:
        return self.codes.nbytes + self.offsets.nbytes + self.keys.nbytes

    def spell(self, ids: Ints, places: Array) -> list[str]:
        """The words at some places among `ids`."""
        words = ids[places]
        codes, offsets = self.codes.array, self.offsets.array
        spans = zip(offsets[words].tolist(), offsets[words + 1].tolist(), strict=True)
        return [text_of(codes[start:end]) for start, end in spans]

    def _add(self, strings: Sequence[str], letters: int) -> None:
        lines = code_points(self._folding.fold(as_lines(strings)))
        size = self._size + len(strings)
        self.characters = _append.sized(4 * len(lines))(
            lines,
            self._replacements,
            letters,
            self._size,
            self.codes.reserve(self.characters + len(lines)),
            self.offsets.reserve(size + 1),
            self.keys.reserve(size),
        )
        self._size = size


def keys_of(strings: Sequence[str]) -> Keys:
    """The key of each string."""
    words = WordTable.of(Table.of(strings), Folding())
    return words.keys.array[FIRST_WORD : FIRST_WORD + len(strings)]


def as_lines(strings: Sequence[str]) -> str:
    """A line for each string, so that one call can fold them all, whatever it does to lengths."""
    text = "\n".join([*strings, ""])
    if text.count("\n") > len(strings):
        return as_lines([string.replace("\n", " ") for string in strings])
    return text


@cache
def _bare_letters() -> str:
    """By code point: the letter without its diacritics."""
    return strip_diacritics("".join(map(chr, range(_LATIN_END))))


@kernel
def _append(
    lines: Ints, replacements: Ints, letters: int, word: int, codes: Ints, offsets: Ints, keys: Keys
) -> int:
    """Makes a word of each line, from number `word` on. Returns how many codes are then in use."""
    end = offsets[word]
    total, power = 0, BASE
    for position in range(len(lines)):
        code = lines[position]
        if code == _LINE_END:
            keys[word] = scrambled(total)
            word += 1
            offsets[word] = end
            total, power = 0, BASE
        elif end - offsets[word] < letters:
            codes[end] = replacements[code] if code < len(replacements) else code
            total, power = with_letter(total, power, codes[end])
            end += 1
    return int(end)
