"""From dictionaries and annotated sentences to the whole model."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.plugin import Perceptron, lengths
from flekta_turkish.building.compiler import compile_lexicon
from flekta_turkish.building.corpora import Sentence
from flekta_turkish.building.endings import Endings
from flekta_turkish.building.examples import Examples, examples_of, with_retypings
from flekta_turkish.building.selection import select_roots
from flekta_turkish.building.stems import Root
from flekta_turkish.building.voting import elect_headwords
from flekta_turkish.morphology.context import FEATURES
from flekta_turkish.morphology.headwords import Headwords
from flekta_turkish.morphology.lexicon import Lexicon
from flekta_turkish.morphology.model import Model

_FOLDS = 4
_RUN = 50  # Neighbouring sentences share their rare words, so they share a fold.
_MARGINS = {"tags": 10, "root": 15}


def train(dictionary: Sequence[Root], sentences: Sequence[Sentence]) -> Model:
    endings = Endings()
    perceptron = train_perceptron(held_out_examples(dictionary, sentences, endings))
    return Model(*build_morphology(dictionary, sentences, endings), perceptron)


def build_morphology(
    dictionary: Sequence[Root], sentences: Sequence[Sentence], endings: Endings
) -> tuple[Lexicon, Headwords]:
    tokens = [token for sentence in sentences for token in sentence.tokens]
    roots = select_roots(dictionary, tokens, endings)
    lexicon = compile_lexicon(roots, endings)
    words = {(root.spelling, root.pos == "Verb") for root in dictionary if root.pos != "Name"}
    return lexicon, elect_headwords(lexicon, roots, words, sentences)


def held_out_examples(
    dictionary: Sequence[Root], sentences: Sequence[Sentence], endings: Endings
) -> Examples:
    """Each sentence as read by a lexicon that has not seen it, unknown roots and all."""
    parts = []
    for fold in range(_FOLDS):
        own = [s for number, s in enumerate(sentences) if number // _RUN % _FOLDS == fold]
        others = [s for number, s in enumerate(sentences) if number // _RUN % _FOLDS != fold]
        morphology = build_morphology(dictionary, others, endings)
        parts.append(examples_of(*morphology, list(with_retypings(own))))
    return Examples.concatenate(parts)


def train_perceptron(examples: Examples) -> Perceptron:
    """A treebank's lemma may fit several readings. A first model chooses among them."""
    sole = np.array([rows[0] if len(rows) == 1 else -1 for rows in examples.right], np.int32)
    first = Perceptron.train(FEATURES, examples.lattice, sole, _MARGINS, epochs=3)
    restricted, rows = examples.restricted()
    gold = np.where(lengths(examples.right), rows[first.decode(restricted)], -1)
    return Perceptron.train(FEATURES, examples.lattice, gold, _MARGINS, epochs=6)
