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
from flekta.categorisation.views.privacy import KINDS, PUNCTUATION, URL, Bytes, kinds_of
from flekta.categorisation.views.word_table import ALL_LETTERS, FIRST_WORD, Folding, WordTable
from flekta.runtime.kernels import kernel
from flekta.text.documents import Documents

# From some positions to their strings. Training keeps these, so they must hold little in memory.
Speller: TypeAlias = Callable[[Array], list[str]]

_IS_CONTENT = np.arange(KINDS) != PUNCTUATION  # By kind.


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
    words: Words


class PreparedBatch:
    """A batch of documents on its way through the views."""

    def __init__(self, documents: Documents, fold: Callable[[str], str]) -> None:
        self.documents = documents
        self.fold = fold
        self.offsets = documents.token_offsets
        self.ends = documents.ends
        self.kinds = kinds_of(documents, self.ends)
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
        """As `word_ids`, for a view that does not look at letters."""
        return self.word_ids(layer, bare, letters).words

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
        ids = np.arange(len(column.values), dtype=np.int32)[column.ids]  # A plugin's may be wrong.
        return self.ids_of(TableColumn(Table.of(column.values), ids), Folding()).words

    def ids_of(self, column: TableColumn[str], folding: Folding) -> WordIds:
        """A hidden token has its placeholder."""
        table, tokens = WordTable.of(column.values, folding), len(self.kinds)
        ids, keys = np.empty(tokens, np.int32), np.empty(tokens, np.int64)
        _look_up.sized(2 * tokens)(column.ids, self.kinds, table.keys.array, ids, keys)
        return WordIds(table, ids, Words(keys, partial(table.spell, ids)))


@kernel
def _look_up(strings: Ints, kinds: Bytes, table_keys: Keys, ids: Ints, keys: Keys) -> None:
    for token in range(len(kinds)):
        is_hidden = kinds[token] >= URL
        ids[token] = kinds[token] - URL if is_hidden else FIRST_WORD + strings[token]
        keys[token] = table_keys[ids[token]]


def _spell_either(condition: Flags, yes: Speller, no: Speller, tokens: Array) -> list[str]:
    choices = zip(condition[tokens].tolist(), yes(tokens), no(tokens), strict=True)
    return [one if is_met else other for is_met, one, other in choices]
