"""The terms that a model keeps in readable form, so that people can see what it has learnt."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from flekta.arrays.ragged import Array
from flekta.categorisation.classifier import Classifier
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.learners.tree import Tree
from flekta.text.spelling import strip_diacritics

PER_LABEL = 100
# In a blend these would repeat the lemmas: one word has dozens of character n-grams.
_REDUNDANT = ("word:bare", "lead:bare", "chars:bare", "bigram:bare", "prefix5:bare")


def highlights(
    classifier: Classifier, counts: Sequence[Counts]
) -> tuple[dict[int, str], tuple[tuple[int, ...], ...]]:
    """Names by column, and each label's strongest columns. `counts` are the training documents'."""
    predictor = classifier.predictor
    strongest: list[Array] = []
    columns = np.zeros(0, np.intp)
    if isinstance(predictor, Linear):
        strongest = predictor.strongest(_shown(classifier), PER_LABEL)
        columns = np.unique(np.concatenate(strongest))
    elif isinstance(predictor, Tree):
        columns = np.unique(predictor.terms[predictor.terms >= 0])
    names = dict(zip(columns.tolist(), classifier.space.names(counts, columns), strict=True))
    return names, tuple(tuple(terms.tolist()) for terms in strongest)


def with_diacritics(names: Mapping[int, str], lemmas: Counts) -> dict[int, str]:
    """`lemma:lekar` as the training documents most often spell it: `lemma:lékař`."""
    columns = lemmas.rows.frequencies().argsort(kind="stable")
    spelt = [f"lemma:{name}" for name in lemmas.names(columns)]
    commonest = dict(zip(strip_diacritics("\n".join(spelt)).split("\n"), spelt, strict=False))
    return {column: commonest.get(name, name) for column, name in names.items()}


def _shown(classifier: Classifier) -> Array:
    """The columns to choose from."""
    vocabularies = classifier.space.vocabularies
    flags = [not (v.dense or (classifier.blend and v.view in _REDUNDANT)) for v in vocabularies]
    return np.flatnonzero(np.repeat(flags, [len(vocabulary) for vocabulary in vocabularies]))
