"""An edit turns a form into its lemma: `nekoupil` drops `ne`, cuts one letter and adds `t`.

It is one integer. From the top: the ending to add, the letters to cut, the prefix to drop, and the
lemma's letter case.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flekta.arrays.ragged import Array, lengths, objects
from flekta.arrays.spans import Spans

LOWER, CAPITALISED, UPPER = 0, 1, 2
EDIT_BITS = 31
EDIT_MASK = (1 << EDIT_BITS) - 1
MOST_CUT = 63
_MOST_PREFIXES = 7


def edit_of(ending: Array | int, cut: Array | int, prefix: Array | int, casing: Array) -> Array:
    return casing.astype(np.int64) | prefix << 2 | cut << 5 | ending << 11


def casing_of(edits: Array) -> Array:
    return edits & 3


def prefix_of(edits: Array) -> Array:
    return edits >> 2 & 7


def cut_of(edits: Array) -> Array:
    return edits >> 5 & MOST_CUT


def ending_of(edits: Array) -> Array:
    return edits >> 11


def tail_of(edits: Array) -> Array:
    """The edit without its prefix."""
    return edits & ~(7 << 2)


def casings(words: Sequence[str]) -> Array:
    """A single capital letter counts as capitalised."""
    count = len(words)
    upper = np.fromiter(map(str.isupper, words), np.bool_, count) & (lengths(words) > 1)
    lower = np.fromiter(map(str.__eq__, words, map(str.lower, words)), np.bool_, count)
    return np.where(upper, UPPER, ~lower).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Affixes:
    """The strings that edits refer to. Both lists start with the empty string."""

    prefixes: Sequence[str]
    endings: Sequence[str]

    @cached_property
    def _prefix_sizes(self) -> Array:
        return lengths(self.prefixes)

    @cached_property
    def ending_sizes(self) -> Array:
        return lengths(self.endings)

    @cached_property
    def _ending_keys(self) -> Array:
        return Spans.of(self.endings).keys()

    @cached_property
    def _endings(self) -> Array:
        return objects(self.endings)

    @cached_property
    def initials(self) -> Array:
        """Each ending's first letter."""
        return np.array([ord(ending[:1] or "\0") for ending in self.endings])

    def unprefixed(self, forms: Spans, edits: Array) -> Spans:
        return forms.trim(self._prefix_sizes[prefix_of(edits)], 0)

    def lemma_parts(self, forms: Spans, edits: Array) -> tuple[Spans, Array]:
        """Stems and seeds whose keys are those of the lemmas, which are not spelt out."""
        stems = forms.trim(self._prefix_sizes[prefix_of(edits)], cut_of(edits))
        return stems, self._ending_keys[ending_of(edits)]

    def apply(self, forms: Spans, edits: Array) -> Array:
        """The lemmas as strings, in the letter case of the forms."""
        stems = objects(self.lemma_parts(forms, edits)[0].strings())
        lemmas: Array = stems + self._endings[ending_of(edits)]
        return lemmas


def learn_prefixes(forms: Spans, lemmas: Spans) -> list[str]:
    """Prefixes that inflect, such as the `ne` of negation: several lemmas lose them."""
    unlike = (forms.common_sizes(lemmas) < 3).nonzero()[0]
    counts: Counter[str] = Counter()
    for size in range(1, 6):
        rows = unlike[forms.sizes[unlike] > size]
        rows = rows[forms.take(rows).trim(size, 0).common_sizes(lemmas.take(rows)) >= 3]
        prefixes = forms.take(rows).trim(0, forms.sizes[rows] - size).strings()
        counts.update(
            pair[0] for pair in set(zip(prefixes, lemmas.take(rows).strings(), strict=True))
        )
    least = max(3, len(forms.starts) // 2000)
    ranked = sorted(counts, key=lambda prefix: (-counts[prefix], prefix))
    return ["", *(prefix for prefix in ranked[:_MOST_PREFIXES] if counts[prefix] >= least)]


def learn_edits(
    forms: Spans, lemmas: Spans, casing: Array, prefixes: Sequence[str]
) -> tuple[Affixes, Array]:
    """The edit that keeps most of each form, or -1 where it would cut too much."""
    common = forms.common_sizes(lemmas)
    chosen = np.zeros(len(common), np.int64)
    for number, prefix in enumerate(prefixes[1:], 1):
        rows = forms.starting_with(prefix)
        sizes = forms.take(rows).trim(len(prefix), 0).common_sizes(lemmas.take(rows))
        better = sizes > common[rows]
        common[rows[better]], chosen[rows[better]] = sizes[better], number
    added = lemmas.trim(common, 0)
    keys, first, endings = np.unique(added.keys(), return_index=True, return_inverse=True)
    strings = added.take(first).strings()
    if not len(keys) or keys[0]:
        strings, endings = ["", *strings], endings + 1
    cuts = forms.sizes - lengths(prefixes)[chosen] - common
    edits = edit_of(endings, cuts, chosen, casing)
    return Affixes(prefixes, strings), np.where((cuts > MOST_CUT) | (edits > EDIT_MASK), -1, edits)
