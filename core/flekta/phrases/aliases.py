"""Joining phrases that are spelt or cited alike and were given different lemmas.

`otevřená data` is read now as a plural of `datum`, and now as a word of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Column
from flekta.phrases.counting import TermCounts, Variants, hashed_runs, sorted_runs
from flekta.phrases.words import StoredWord


class Aliases(NamedTuple):
    terms: Array  # Sorted.
    targets: Array  # The term that each counts for.

    def merged(self, counts: TermCounts) -> TermCounts:
        """A document that has a phrase under both terms counts twice."""
        return TermCounts.summed([counts._replace(terms=self.resolved(counts.terms))])

    def resolved(self, terms: Array) -> Array:
        places = self.terms.searchsorted(terms).clip(max=len(self.terms) - 1)
        return np.where(self.terms[places] == terms, self.targets[places], terms)


def spelt_alike(variants: Variants, totals: TermCounts) -> Aliases:
    """A term counts for a commoner one that shares the spelling of most of its occurrences."""
    spellings = variants.words[:, StoredWord._fields.index("spelling")].astype(np.uint64)
    order, firsts = sorted_runs(hashed_runs(spellings, variants.offsets))
    sizes = np.diff(firsts, append=len(order))
    rows = order[(sizes > 1).repeat(sizes)]  # Most spellings have one variant, and need no more.
    spelling_ids = np.arange(len(sizes))[sizes > 1].repeat(sizes[sizes > 1])
    terms = variants.terms[rows]
    term_counts = totals.counts[totals.terms.searchsorted(terms)]
    commonest = _commonest(spelling_ids, terms, term_counts)

    is_other = terms != commonest
    target_terms, target_ids = np.unique(commonest[is_other], return_inverse=True)
    counts = variants.counts[rows[is_other]]
    shared = TermCounts.summed(
        [TermCounts(target_ids.astype(np.int32), terms[is_other], counts, counts)]
    )
    shared = shared.take(2 * shared.counts > totals.counts[totals.terms.searchsorted(shared.terms)])
    shared = shared.take(shared.terms.argsort())
    aliases = Aliases(shared.terms, target_terms[shared.groups])
    while np.isin(aliases.targets, aliases.terms, kind="sort").any():
        aliases = aliases._replace(targets=aliases.resolved(aliases.targets))
    return aliases


def cited_alike(terms: Array, citations: Sequence[str], totals: TermCounts) -> Aliases:
    """Each of some sorted terms counts for the commonest that has the same citation."""
    numbers = Column.of(citations).ids
    counts = totals.counts[totals.terms.searchsorted(terms)]
    targets = _commonest(numbers, terms, counts)
    return Aliases(terms[terms != targets], targets[terms != targets])


def _commonest(classes: Array, terms: Array, counts: Array) -> Array:
    """For each row, the term with the highest count among the rows of its class."""
    order = np.lexsort((terms, counts, classes))
    return np.asarray(terms[order[classes[order].searchsorted(classes, "right") - 1]])
