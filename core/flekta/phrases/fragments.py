"""Telling a whole phrase from a piece of a longer one, by what stands around it in the corpus."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Array
from flekta.phrases.counting import TermCounts
from flekta.phrases.occurrences import Occurrences, classes_before
from flekta.phrases.words import CorpusWords, WordClass
from flekta.text.documents import Documents

# Two kinds of tie. Any other is a hash of the lemma before the phrase.
_DOUBTFUL, _LOOSE = 0, 1
_FRAGMENT_SHARE = 0.8  # Of a phrase's occurrences, with the same tie.
_FEWEST_ALIKE = 3  # Fewer may follow the same word by chance.


def count_ties(
    documents: Documents, found: Occurrences, terms: Array, classes: Array, words: CorpusWords
) -> TermCounts:
    """How often each phrase had each reason to be taken for a piece. The reasons are the groups."""
    before = classes_before(documents, classes)[found.starts]
    # `karla [karışık yağmur]`, `Tarım ve [Hayvancılık Bakanlığı]`. A name is whole after a title.
    has_neighbour = (before >= WordClass.ADJECTIVE) & (classes[found.starts] != WordClass.NAME)
    has_neighbour |= before == WordClass.CONJUNCTION
    neighbours = words.bare_lemma_hashes(documents, found.starts[has_neighbour] - 1)
    tied = terms[has_neighbour], terms[found.is_doubtful], terms[found.is_loose]
    ties = neighbours, np.full(len(tied[1]), _DOUBTFUL), np.full(len(tied[2]), _LOOSE)
    return TermCounts.of(
        np.concatenate(ties, dtype=np.int32, casting="unsafe"), np.concatenate(tied)
    )


def find_fragments(totals: TermCounts, ties: TermCounts) -> Array:
    """The terms that hardly occur outside a longer phrase."""
    occurrences = totals.counts[totals.terms.searchsorted(ties.terms)]
    is_usual = ties.counts >= _FRAGMENT_SHARE * occurrences
    is_telling = np.select(
        [ties.groups == _DOUBTFUL, ties.groups == _LOOSE],
        # Only by recurring does a loose phrase show that its words go together.
        [is_usual, occurrences == 1],
        default=is_usual & (ties.counts >= _FEWEST_ALIKE),
    )
    return np.unique(ties.terms[is_telling])
