"""Which word on a chain of derivations is the headword: `hızlandırdı` has `hız`, then `hızlan`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.plugin import Array, Ints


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

    def overwrite(self, column: Array, rows: Array, roots: Ints, chains: Array) -> None:
        """Where the table knows the root and chain of one of `rows`, put its value there."""
        keys = chain_keys(roots, chains)
        places = self.keys.searchsorted(keys)
        known = self.keys[places] == keys
        column[rows[known]] = self.values[places[known]]


@dataclass(frozen=True, eq=False)
class Headwords:
    lemmas: ChainTable  # The last word on a chain that is listed here wins; else the root does.
    upos: ChainTable  # Where the treebanks differ from the tags: `olarak` is ADP.

    def find_lemmas(self, stems: Array, roots: Ints, chains: Array, ids: Ints) -> Array:
        """Reading `r` has the chain `chains[ids[r]]`."""
        lemmas, rows = stems.copy(), np.arange(len(stems))
        for level in chains.T:
            rows = rows[level[ids[rows]] != 0]
            if not len(rows):
                break
            self.lemmas.overwrite(lemmas, rows, roots[rows], level[ids[rows]])
        return lemmas
