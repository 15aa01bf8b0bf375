"""The compiled lexicon, and the readings that it finds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flekta.plugin import Array, Column, Ints, lengths, offsets_of, owners
from flekta_turkish.morphology.alphabet import encode
from flekta_turkish.morphology.automaton import (
    COST,
    END,
    GROUPS,
    MOST_GROUPS,
    ROOT,
    ROOT_END,
    Automaton,
    Forms,
    find_readings,
)
from flekta_turkish.morphology.heads import HEAD_STATES, Heads, find_heads
from flekta_turkish.morphology.tagging import ATTRIBUTES, BOUNDARY, NUMBERS, Tagging, tagging_of

# The first roots have no spelling of their own: those of HEAD_STATES, then the guesser's.
GUESSED_STATES = ("Noun", "Verb")
FIRST_GUESSED = len(HEAD_STATES)
FIRST_LISTED = FIRST_GUESSED + len(GUESSED_STATES)

_MIXERS = np.array([pow(0x9E3779B97F4A7C15, n + 1, 1 << 64) for n in range(MOST_GROUPS)], np.uint64)


@dataclass(frozen=True, eq=False)
class Readings:
    """Form `f` has the rows `offsets[f]:offsets[f + 1]` of each other column."""

    forms: Sequence[str]
    heads: Heads
    offsets: Ints
    roots: Ints
    root_ends: Ints
    costs: Ints
    taggings: Column[Tagging]

    @property
    def form_ids(self) -> Ints:
        return owners(self.offsets)

    def numbers(self) -> tuple[Ints, Array]:
        """Per distinct tagging: its ATTRIBUTES, and the hashes of its chain of derivations."""
        packed = b"".join([tagging.numbers for tagging in self.taggings.values])
        table = np.frombuffer(packed, np.uint32).reshape(-1, NUMBERS.size // 4)
        return table[:, : len(ATTRIBUTES)].view(np.int32), table[:, len(ATTRIBUTES) :]


@dataclass(frozen=True, eq=False)
class Lexicon:
    automaton: Automaton
    head_nodes: Ints  # Per state of HEAD_STATES.
    groups: Array  # The tags of each inflectional group. Group 0 has none.
    spellings: Array  # Per root.
    # Per root: a hash of it with its part of speech, which sources have it, log2 of its count.
    evidence: Ints

    def read(self, forms: Sequence[str]) -> Readings:
        heads = find_heads(forms)
        head_nodes = np.where(heads.states < 0, END, self.head_nodes[heads.states])
        letters, offsets = encode("".join(forms)), offsets_of(lengths(forms))
        counts, rows = find_readings(
            self.automaton, Forms(letters, offsets, heads.casings, heads.ends, head_nodes)
        )
        rows = rows.take(self._likeliest_first(counts, rows), axis=0)
        columns = rows[:, ROOT], rows[:, ROOT_END], rows[:, COST]
        return Readings(
            forms, heads, offsets_of(counts), *columns, self._taggings(rows[:, GROUPS:])
        )

    def _likeliest_first(self, counts: Ints, rows: Ints) -> Array:
        """A rough order: carefully typed, from a common root, with few derivations."""
        derived = (rows[:, GROUPS + 1] > 0).astype(np.int32) + (rows[:, GROUPS + 2] > 0)
        doubt = 8 * rows[:, COST] + 4 * derived - self.evidence[:, 2][rows[:, ROOT]]
        return np.argsort(256 * np.arange(len(counts)).repeat(counts) + doubt, kind="stable")

    def _taggings(self, groups: Ints) -> Column[Tagging]:
        keys, ids = np.unique(groups.astype(np.uint64) @ _MIXERS, return_inverse=True)
        examples = np.empty(len(keys), np.intp)
        examples[ids] = np.arange(len(ids))
        texts = self.groups[groups[examples]].tolist()
        taggings = [tagging_of(BOUNDARY.join(filter(None, text))) for text in texts]
        return Column(taggings, ids.astype(np.int32))
