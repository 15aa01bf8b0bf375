"""The tokens of a batch as case-folded words, prepared once for all views."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from flekta.arrays.key_tables import Keys
from flekta.arrays.ragged import Array, Column, Flags, Ints
from flekta.arrays.tables import Table, TableColumn
from flekta.categorisation.views.keys import EMPTY_KEY
from flekta.categorisation.views.privacy import KINDS, PUNCTUATION, URL, kinds_of
from flekta.categorisation.views.word_table import ALL_LETTERS, FIRST_WORD, Folding, WordTable
from flekta.text.documents import Documents

# From some positions to their strings. Training keeps these, so they must hold little in memory.
Speller: TypeAlias = Callable[[Array], list[str]]

# By kind.
_IS_HIDDEN, _IS_CONTENT = np.arange(KINDS) >= URL, np.arange(KINDS) != PUNCTUATION


class Words(NamedTuple):
    """A string for each token of a batch."""

    keys: Keys
    spell: Speller  # From tokens.

    def where(self, condition: Flags, otherwise: Words) -> Words:
        """These words for the tokens that meet the condition, and the others for the rest."""
        keys = np.where(condition, self.keys, otherwise.keys)
        return Words(keys, partial(_spell_either, condition, self.spell, otherwise.spell))


class WordIds(NamedTuple):
    """A word for each token of a batch, by its number in a table."""

    table: WordTable
    ids: Ints

    def spell(self, tokens: Array) -> list[str]:
        return self.table.spell(self.ids[tokens])

    def words(self) -> Words:
        return Words(self.table.keys.array.take(self.ids), self.spell)


class PreparedBatch:
    """A batch of documents on its way through the views."""

    def __init__(self, documents: Documents, fold: Callable[[str], str]) -> None:
        self.documents = documents
        self.fold = fold
        self.offsets = documents.token_offsets
        self.ends = documents.ends
        self.kinds = kinds_of(documents, self.ends)
        self.hidden = _IS_HIDDEN.take(self.kinds).nonzero()[0]  # Addresses and long numbers.
        self.is_content: Flags = _IS_CONTENT.take(self.kinds)
        self._layers: dict[tuple[str, bool, int], WordIds] = {}

    def word_ids(self, layer: str, bare: bool = False, letters: int = ALL_LETTERS) -> WordIds:
        """The `spelling`, `lemma` or `stem` of each token, in lower case."""
        found = self._layers.get((layer, bare, letters))
        if found is None:
            found = self.ids_of(self.documents.layer(layer), Folding(self.fold, bare, letters))
            self._layers[layer, bare, letters] = found
        return found

    def words(self, layer: str, bare: bool = False, letters: int = ALL_LETTERS) -> Words:
        """As `word_ids`, with their keys."""
        return self.word_ids(layer, bare, letters).words()

    def tags(self, layer: str) -> Words:
        """Each token's `upos`, or a tag of the analyser's own, such as the Turkish `StemTag`.

        For a token that has no such tag, UPOS serves.
        """
        own, upos = (
            self.strings(self.documents.layer(name).compacted()) for name in (layer, "upos")
        )
        return own.where(own.keys != EMPTY_KEY, upos)

    def strings(self, column: Column[str]) -> Words:
        """Any string for each token, as it is."""
        return self.ids_of(TableColumn(Table.of(column.values), column.ids), Folding()).words()

    def ids_of(self, column: TableColumn[str], folding: Folding) -> WordIds:
        """A hidden token has its placeholder."""
        ids = column.ids + FIRST_WORD
        if len(self.hidden):
            ids[self.hidden] = self.kinds[self.hidden] - URL
        return WordIds(WordTable.of(column.values, folding), ids)


def _spell_either(condition: Flags, yes: Speller, no: Speller, tokens: Array) -> list[str]:
    choices = zip(condition[tokens].tolist(), yes(tokens), no(tokens), strict=True)
    return [one if is_met else other for is_met, one, other in choices]
