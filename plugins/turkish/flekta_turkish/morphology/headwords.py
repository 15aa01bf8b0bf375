"""Which word on a chain of derivations is the headword: `hızlandırdı` has `hız`, then `hızlan`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.plugin import Array, Column, Ints, lengths, objects
from flekta_turkish.morphology.coinage import coin
from flekta_turkish.morphology.lexicon import BARREN, FRONTED, Lexicon, Readings


def chain_keys(roots: Ints, chains: Array) -> Array:
    """A number for each root with the derivations that follow it."""
    keys: Array = roots.astype(np.int64) << 32 | chains
    return keys


@dataclass(frozen=True, eq=False)
class ChainTable:
    """A string for some roots and derived words."""

    keys: Array  # Sorted; the last is larger than any real one.
    values: Array

    @staticmethod
    def of(entries: dict[int, str]) -> ChainTable:
        keys = sorted(entries)
        values = np.array([*map(entries.__getitem__, keys), ""], object)
        return ChainTable(np.array([*keys, np.iinfo(np.int64).max], np.int64), values)

    def entries(self) -> dict[int, str]:
        return dict(zip(self.keys[:-1].tolist(), self.values.tolist(), strict=False))

    def overwrite(self, column: Array, rows: Array, roots: Ints, chains: Array) -> None:
        """Where the table knows the root and chain of one of `rows`, put its value there."""
        keys = chain_keys(roots, chains)
        places = self.keys.searchsorted(keys)
        known = self.keys[places] == keys
        column[rows[known]] = self.values[places[known]]


@dataclass(frozen=True, eq=False)
class Headwords:
    # The last word on a chain that is listed here or is coined wins; else the root does.
    lemmas: ChainTable
    upos: ChainTable  # Where the treebanks differ from the tags: `olarak` is ADP.

    def find_lemmas(self, lexicon: Lexicon, readings: Readings, stems: Array) -> Array:
        roots, ids = readings.roots, readings.taggings.ids
        coining = coining_levels(lexicon, readings)
        lemmas, rows = stems.copy(), np.arange(len(stems))
        for level, chains in enumerate(readings.numbers[1].T):
            rows = rows[chains[ids[rows]] != 0]
            if not len(rows):
                break
            if len(coined := rows[coining[rows] == level]):
                lemmas[coined] = objects(coined_words(lexicon, readings, coined, stems[coined]))
            self.lemmas.overwrite(lemmas, rows, roots[rows], chains[ids[rows]])
        return lemmas


def coining_levels(lexicon: Lexicon, readings: Readings) -> Array:
    """Per reading, the group in which its coined word ends, or -1. `TL'lik` coins none."""
    taggings = readings.taggings
    levels = lengths([tagging.coined for tagging in taggings.values])[taggings.ids]
    has_apostrophe = (readings.heads.ends < lengths(readings.forms))[readings.form_ids]
    is_barren = lexicon.coining[readings.roots] == BARREN
    return np.where((levels == 0) | has_apostrophe | is_barren, -1, levels)


def coined_words(lexicon: Lexicon, readings: Readings, rows: Array, stems: Array) -> list[str]:
    taggings = Column(readings.taggings.values, readings.taggings.ids[rows])
    is_fronted = (lexicon.coining[readings.roots[rows]] == FRONTED).tolist()
    return list(map(coin, stems.tolist(), is_fronted, [tagging.coined for tagging in taggings]))
