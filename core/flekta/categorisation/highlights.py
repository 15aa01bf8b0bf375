"""The terms that a model keeps in readable form, so that people can see what it has learnt."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.categorisation.classifier import Classifier
from flekta.categorisation.counts import Counts
from flekta.categorisation.linear import Linear
from flekta.categorisation.tree import Tree
from flekta.text.columns import Array

PER_LABEL = 100
# Others are left out where these exist: one word has dozens of character n-grams.
_READABLE = ("word", "lemma", "stem", "chunk", "bigram")


def highlights(
    classifier: Classifier, counts: Sequence[Counts]
) -> tuple[dict[int, str], tuple[tuple[int, ...], ...]]:
    """Names by column, and each label's strongest columns. `counts` are the training documents'."""
    predictor = classifier.predictor
    strongest: list[Array] = []
    columns = np.zeros(0, np.intp)
    if isinstance(predictor, Linear):
        strongest = predictor.strongest(_prominence(classifier), PER_LABEL)
        columns = np.unique(np.concatenate(strongest))
    elif isinstance(predictor, Tree):
        columns = np.unique(predictor.terms[predictor.terms >= 0])
    names = dict(zip(columns.tolist(), classifier.space.names(counts, columns), strict=True))
    return names, tuple(tuple(terms.tolist()) for terms in strongest)


def _prominence(classifier: Classifier) -> Array:
    vocabularies = classifier.space.vocabularies
    shown = [not vocabulary.dense for vocabulary in vocabularies]
    readable = [vocabulary.view.partition(":")[0] in _READABLE for vocabulary in vocabularies]
    flags = readable if classifier.blend and any(readable) else shown
    return np.repeat(flags, [len(vocabulary) for vocabulary in vocabularies])
