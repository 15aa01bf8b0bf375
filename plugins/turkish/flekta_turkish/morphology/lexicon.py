"""The compiled lexicon, and the readings that it finds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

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

BARREN, REGULAR, FRONTED = 0, 1, 2  # How a root coins words: not at all, `tuz-lu`, `saat-li`.

_MIXERS = np.array([pow(0x9E3779B97F4A7C15, n + 1, 1 << 64) for n in range(MOST_GROUPS)], np.uint64)


@dataclass(frozen=True, eq=False)
class Readings:
    """Form `f` has the rows `offsets[f]:offsets[f + 1]` of each other column."""

    forms: Sequence[str]
    letters: Array  # Of all forms, end to end.
    heads: Heads
    offsets: Ints
    form_ids: Ints
    roots: Ints
    root_ends: Ints
    costs: Ints
    taggings: Column[Tagging]

    def ranked(self, order: Array) -> Readings:
        """The same readings, in another order within each form."""
        taggings = Column(self.taggings.values, self.taggings.ids[order])
        roots, ends, costs = self.roots[order], self.root_ends[order], self.costs[order]
        return replace(self, roots=roots, root_ends=ends, costs=costs, taggings=taggings)

    @cached_property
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
    coining: Array  # Per root.
    # Per root: a hash of it with its part of speech, which sources have it, and log2 of its
    # count in the annotated corpora and of its estimated frequency.
    evidence: Ints

    def read(self, forms: Sequence[str]) -> Readings:
        heads = find_heads(forms)
        head_nodes = np.where(heads.states < 0, END, self.head_nodes[heads.states])
        letters, offsets = encode("".join(forms)), offsets_of(lengths(forms))
        counts, rows = find_readings(
            self.automaton, Forms(letters, offsets, heads.casings, heads.ends, head_nodes)
        )
        runs, taggings = offsets_of(counts), self._taggings(rows[:, GROUPS:])
        columns = rows[:, ROOT], rows[:, ROOT_END], rows[:, COST]
        return Readings(forms, letters[:, 0], heads, runs, owners(runs), *columns, taggings)

    def _taggings(self, groups: Ints) -> Column[Tagging]:
        keys, ids = np.unique(groups.astype(np.uint64) @ _MIXERS, return_inverse=True)
        examples = np.empty(len(keys), np.intp)
        examples[ids] = np.arange(len(ids))
        packed = groups[examples].view(f"V{4 * MOST_GROUPS}").ravel().tolist()
        return Column(list(map(self._tagging, packed)), ids.astype(np.int32))

    @cached_property
    def _tagging(self) -> Callable[[bytes], Tagging]:
        texts = self.groups.tolist()

        @lru_cache(1 << 16)
        def tagging(packed: bytes) -> Tagging:
            groups = memoryview(packed).cast("i")
            return tagging_of(BOUNDARY.join([texts[group] for group in groups if group]))

        return tagging
