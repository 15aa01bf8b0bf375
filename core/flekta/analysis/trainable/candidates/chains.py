"""Lemmas beyond a chain of suffixes: `tavaknál` less its case is `tavak`, a known form of `tó`."""

from __future__ import annotations

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.clues import clue_of
from flekta.analysis.trainable.candidates.proposals import Spelling
from flekta.analysis.trainable.candidates.tally import WITH_LEMMA, raise_to, row_of
from flekta.analysis.trainable.lexicon.edits import (
    MOST_CUT,
    casing_of,
    cut_of,
    edit_of,
    ending_of,
    ending_span,
    keeps_letters,
    lemma_key,
    prefix_of,
)
from flekta.analysis.trainable.lexicon.lexicon import FORMS, PackLexicon
from flekta.analysis.trainable.lexicon.tables import EDIT, find, read
from flekta.arrays.ragged import Array, Ints
from flekta.runtime.kernels import subroutine

# A tally of edits has no use for this column, so it holds the clue `CHAIN` of those that end one.
CHAIN_NOTE = WITH_LEMMA + 2

# The first suffix must be so likely, as a clue, and leave so many letters.
_MOST_COST, _SHORTEST_LINK = 4, 3
_IS_LINK = 1


@subroutine
def add_chained_edits(
    lexicon: PackLexicon, word: Spelling, edits: Array, lemmas: Ints, count: int
) -> None:
    """Where one of these lemmas is a known form of another, add the edit that leads to that."""
    tables, affixes = lexicon.tables, lexicon.affixes
    for lemma in range(count):
        outer, cost = clue_of(lemmas, lemma, clues.EDIT), clue_of(lemmas, lemma, clues.EDIT_COST)
        if cost > _MOST_COST or word.end - word.start - cut_of(outer) < _SHORTEST_LINK:
            continue
        first, last = ending_span(affixes, outer)
        key = lemma_key(affixes, word.letters, word.start, word.end, outer)
        for entry in find(tables, FORMS, key):
            inner = read(tables, FORMS, EDIT, entry)
            further = cut_of(inner) - (last - first)
            if keeps_letters(inner) or prefix_of(inner) or further < 0:
                continue
            cut = min(cut_of(outer) + further, MOST_CUT)
            edit = edit_of(ending_of(inner), cut, prefix_of(outer), casing_of(inner))
            raise_to(edits, row_of(edits, edit), CHAIN_NOTE, _IS_LINK + 1 + _MOST_COST - cost)
            raise_to(edits, row_of(edits, outer), CHAIN_NOTE, _IS_LINK)
