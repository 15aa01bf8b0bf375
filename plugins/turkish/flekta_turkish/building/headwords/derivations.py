"""Finding out which words are derived from others, by analysing them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from flekta_turkish.morphology.automaton import UNSEEN
from flekta_turkish.morphology.headwords import chain_keys
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon, Readings
from flekta_turkish.morphology.tagging import derivations_of

# The derivations that make new words rather than forms of old ones.
LEXICAL = {
    *("Adj+With", "Adj+Without", "Adj+FitFor", "Adj+Agt", "Adj+Related", "Adj+JustLike"),
    *("Adj+AsIf", "Adverb+Ly", "Noun+Ness", "Noun+Agt", "Noun+NotState", "Noun+Inf2", "Noun+Inf3"),
    *("Verb+Become", "Verb+Acquire", "Verb+Caus", "Verb+Pass", "Adj+InBetween"),
}
_CITATION = ("+Pos+Imp+A2sg", "+A3sg+Pnon+Nom")

Word = tuple[str, bool]  # A spelling, and whether it is a verb's.


@dataclass(frozen=True)
class Derivation:
    word: Word
    root: int
    steps: tuple[str, ...]  # `Noun`, `Verb+Acquire`, `Verb+Caus`
    keys: tuple[int, ...]  # Of the chain up to each step.


def keys_of(readings: Readings) -> list[tuple[int, ...]]:
    """Per reading, the key of its chain up to each group."""
    chains = readings.numbers[1][readings.taggings.ids]
    keys = chain_keys(readings.roots[:, None], chains).tolist()
    depths = (chains != 0).sum(axis=1).tolist()
    return [tuple(row[:depth]) for row, depth in zip(keys, depths, strict=True)]


def find_derivations(lexicon: Lexicon, words: Collection[Word]) -> Iterator[Derivation]:
    """Every way to get one of the words from a root, without careless typing or a guess."""
    spellings: Sequence[str] = sorted({spelling for spelling, _ in words})
    readings = lexicon.read(spellings)
    columns = readings.form_ids.tolist(), readings.roots.tolist(), readings.costs.tolist()
    for form, root, cost, tagging, keys in zip(
        *columns, readings.taggings, keys_of(readings), strict=True
    ):
        word = spellings[form], tagging.word_tag == "Verb"
        if len(keys) > 1 and root >= FIRST_LISTED and cost <= UNSEEN and word in words:
            steps = derivations_of(tagging.tags)
            is_bare = tagging.tags.endswith((*_CITATION, steps[-1]))
            if is_bare and steps[-1] != "Verb+Zero":
                yield Derivation(word, root, steps, keys)
