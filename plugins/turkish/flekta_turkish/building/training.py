"""From dictionaries and annotated sentences to the whole model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import attrgetter

import numpy as np

from flekta.plugin import Perceptron, lengths
from flekta_turkish.building.examples import Examples, examples_of
from flekta_turkish.building.given import given_examples
from flekta_turkish.building.headwords.corrections import corrected
from flekta_turkish.building.headwords.voting import elect_headwords
from flekta_turkish.building.lexicon.compiler import compile_lexicon
from flekta_turkish.building.lexicon.endings import Endings
from flekta_turkish.building.lexicon.selection import select_roots
from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.building.sources.commands import commands_from
from flekta_turkish.building.sources.corpora import TRMOR, Sentence
from flekta_turkish.building.sources.retyping import with_retypings
from flekta_turkish.building.sources.usage import with_usage
from flekta_turkish.morphology.context import FEATURES
from flekta_turkish.morphology.headwords import Headwords
from flekta_turkish.morphology.lexicon import Lexicon
from flekta_turkish.morphology.model import Model

_FOLDS = 4
_RUN = 50  # Neighbouring sentences share their rare words, so they share a fold.
_REACH, _WIDTH = 70, 120
MARGINS = {"tags": 25, "root": 25}


@dataclass(frozen=True)
class Sources:
    """What the model learns from, besides annotated sentences."""

    dictionary: Sequence[Root]
    frequencies: Mapping[str, float]


def train(sources: Sources, sentences: Sequence[Sentence]) -> Model:
    endings = Endings()
    perceptron = train_perceptron(held_out_examples(sources, sentences, endings))
    return corrected(Model(*build_morphology(sources, sentences, endings), perceptron), sentences)


def build_morphology(
    sources: Sources, sentences: Sequence[Sentence], endings: Endings
) -> tuple[Lexicon, Headwords]:
    tokens = [token for sentence in sentences for token in sentence.tokens]
    roots = select_roots(sources.dictionary, tokens, endings)
    lexicon = with_usage(compile_lexicon(roots, endings), sources.frequencies)
    words = {(r.spelling, r.pos == "Verb") for r in sources.dictionary if r.pos != "Name"}
    return lexicon, elect_headwords(lexicon, roots, words, sentences, sources.frequencies)


def held_out_examples(
    sources: Sources, sentences: Sequence[Sentence], endings: Endings
) -> Examples:
    """Each sentence as read by a lexicon that has not seen it, unknown roots and all."""
    parts = []
    for fold in range(_FOLDS):
        own = [s for number, s in enumerate(sentences) if number // _RUN % _FOLDS == fold]
        others = [s for number, s in enumerate(sentences) if number // _RUN % _FOLDS != fold]
        lexicon, headwords = build_morphology(sources, others, endings)
        for _, school in groupby(own, attrgetter("school")):
            parts.append(examples_of(lexicon, headwords, list(with_retypings(list(school)))))
        if commands := list(commands_from(own)):
            parts.append(examples_of(lexicon, headwords, list(with_retypings(commands))))
        parts.append(given_examples(lexicon, [s for s in own if s.school == TRMOR]))
    return Examples.concatenate(parts)


def train_perceptron(examples: Examples) -> Perceptron:
    """A treebank's lemma may fit several readings. A first model chooses among them."""
    sole = np.array([rows[0] if len(rows) == 1 else -1 for rows in examples.right], np.int32)
    learn = partial(Perceptron.train, FEATURES, examples.lattice, reach=_REACH, width=_WIDTH)
    first = learn(sole, MARGINS, epochs=2)
    restricted, rows = examples.restricted()
    gold = np.where(lengths(examples.right), rows[first.decode(restricted)], -1)
    return learn(gold, MARGINS, epochs=6, runs=2)
