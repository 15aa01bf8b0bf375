"""Finding out which words are derived from others, by analysing them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from flekta_turkish.building.listing import ListedReading, list_readings
from flekta_turkish.morphology.automaton import UNSEEN
from flekta_turkish.morphology.lexicon import FIRST_LISTED, RootLexicon

# The derivations that make new words rather than forms of old ones.
LEXICAL = {
    *("Adj+With", "Adj+Without", "Adj+FitFor", "Adj+Agt", "Adj+Related", "Adj+JustLike"),
    *("Adj+AsIf", "Adverb+Ly", "Noun+Ness", "Noun+Agt", "Noun+NotState", "Noun+Inf2", "Noun+Inf3"),
    *("Verb+Become", "Verb+Acquire", "Verb+Caus", "Verb+Pass", "Adj+InBetween"),
}
_CITATION_FORMS = ("+Pos+Imp+A2sg", "+A3sg+Pnon+Nom")


class ListedWord(NamedTuple):
    spelling: str
    is_verb: bool


def find_derivations(
    lexicon: RootLexicon, words: Collection[ListedWord]
) -> Iterator[ListedReading]:
    """Every way to derive one of the words from a root, without careless typing or a guess."""
    spellings = sorted({word.spelling for word in words})
    for reading in list_readings(lexicon, spellings).readings:
        tags, _, derivations, _ = reading.groups
        is_exact = reading.root >= FIRST_LISTED and reading.cost <= UNSEEN
        is_derived = len(derivations) > 1 and derivations[-1] in LEXICAL
        is_bare = tags.endswith((*_CITATION_FORMS, derivations[-1]))
        is_wanted = is_derived and is_bare and word_of(reading) in words
        if is_exact and not reading.is_restored and is_wanted:
            yield reading


def word_of(reading: ListedReading) -> ListedWord:
    return ListedWord(reading.form, reading.groups.derivations[-1].startswith("Verb"))
