"""The tokens of a batch as case-folded words, prepared once for all views."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from flekta.arrays.key_tables import Keys
from flekta.arrays.ragged import Array, Flags, Ints, code_points, text_of
from flekta.arrays.tables import Table
from flekta.categorisation.views.keys import (
    ALL_LETTERS,
    EMPTY_KEY,
    as_lines,
    keys_of,
    keys_of_lines,
)
from flekta.categorisation.views.privacy import PLACEHOLDERS, PUNCTUATION, URL, Bytes, kinds_of
from flekta.text.documents import Documents
from flekta.text.spelling import strip_diacritics

# From some positions to their strings. Training keeps these, so they must hold little in memory.
Speller: TypeAlias = Callable[[Array], list[str]]

_LATIN_END = 0x250  # The code points of Latin letters, with and without diacritics, end here.


class Words(NamedTuple):
    """A string for each token of a batch."""

    keys: Keys
    spell: Speller  # From tokens.

    def where(self, condition: Flags, otherwise: Words) -> Words:
        """These words for the tokens that meet the condition, and the others for the rest."""
        keys = np.where(condition, self.keys, otherwise.keys)
        return Words(keys, partial(_spell_either, condition, self.spell, otherwise.spell))


class Folding(NamedTuple):
    """How a string becomes a word. Each method takes many strings, and folds them in one call."""

    fold: Callable[[str], str] = str  # The language's case folding, or none.
    bare: bool = False  # Whether diacritics are dropped.
    letters: int = ALL_LETTERS

    def keys(self, strings: Sequence[str]) -> Keys:
        return keys_of_lines(self._codes(strings), len(strings), self.letters)

    def spell(self, strings: Sequence[str]) -> list[str]:
        words = text_of(self._codes(strings)).split("\n")[:-1]
        if self.letters == ALL_LETTERS:
            return words
        return [word[: self.letters] for word in words]

    def _codes(self, strings: Sequence[str]) -> Ints:
        codes = code_points(self.fold(as_lines(strings)))
        if not self.bare:
            return codes
        return np.where(codes < _LATIN_END, _bare_letters().take(codes, mode="clip"), codes)


class PreparedBatch:
    """A batch of documents on its way through the views."""

    def __init__(self, documents: Documents, fold: Callable[[str], str]) -> None:
        self.documents = documents
        self.fold = fold
        self.offsets = documents.token_offsets
        self.kinds = kinds_of(documents)
        self.hidden = (self.kinds >= URL).nonzero()[0]  # Addresses and long numbers.
        self.is_content = self.kinds != PUNCTUATION
        self._layers: dict[tuple[str, Folding], Words] = {}

    def words(self, layer: str, bare: bool = False, letters: int = ALL_LETTERS) -> Words:
        """The `spelling`, `lemma` or `stem` of each token, in lower case."""
        return self._layer(layer, Folding(self.fold, bare, letters))

    def tags(self, layer: str) -> Words:
        """Each token's `upos`, or a tag of the analyser's own, such as the Turkish `StemTag`.

        For a token that has no such tag, UPOS serves.
        """
        own, upos = self._layer(layer, Folding()), self._layer("upos", Folding())
        return own.where(own.keys != EMPTY_KEY, upos)

    def with_placeholders(self, keys: Keys, spell: Speller) -> Words:
        """Words in which each hidden token has its placeholder. It changes `keys`."""
        if not len(self.hidden):
            return Words(keys, spell)
        keys[self.hidden] = _placeholder_keys()[self.kinds[self.hidden] - URL]
        return Words(keys, partial(_spell_with_placeholders, spell, self.kinds))

    def _layer(self, name: str, folding: Folding) -> Words:
        if (name, folding) not in self._layers:
            column = self.documents.layer(name)
            keys = column.values.cached(folding, column.ids, folding.keys)
            spell = partial(_spell, column.values, column.ids, folding)
            self._layers[name, folding] = self.with_placeholders(keys, spell)
        return self._layers[name, folding]


def _spell(table: Table[str], ids: Ints, folding: Folding, tokens: Array) -> list[str]:
    return folding.spell(table.take(ids[tokens]))


def _spell_either(condition: Flags, yes: Speller, no: Speller, tokens: Array) -> list[str]:
    choices = zip(condition[tokens].tolist(), yes(tokens), no(tokens), strict=True)
    return [one if is_met else other for is_met, one, other in choices]


def _spell_with_placeholders(spell: Speller, kinds: Bytes, tokens: Array) -> list[str]:
    words = spell(tokens)
    for place in (kinds[tokens] >= URL).nonzero()[0].tolist():
        words[place] = PLACEHOLDERS[kinds[tokens[place]] - URL]
    return words


@cache
def _placeholder_keys() -> Keys:
    return keys_of(PLACEHOLDERS)


@cache
def _bare_letters() -> Ints:
    """By code point."""
    return code_points(strip_diacritics("".join(map(chr, range(_LATIN_END)))))
