"""The terms that a model keeps in readable form, so that people can see what it has learnt.

A term of one or two documents may be a password or a patient's name, so it stays a hash.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from flekta.arrays.ragged import Array, Flags
from flekta.categorisation.classifier import Classifier
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.learners.tree import Tree
from flekta.text.spelling import strip_diacritics

PER_LABEL = 100
FEWEST_DOCUMENTS = 3  # Copies of a document count as one.
# Among the views of `auto` these would repeat the lemmas: one word has dozens of character n-grams.
_REDUNDANT = ("word:bare", "edges:bare", "chars:bare", "bigram:bare", "prefix5:bare")


def highlights(
    classifier: Classifier, counts: Sequence[Counts], originals: Flags
) -> tuple[dict[int, str], tuple[tuple[int, ...], ...]]:
    """Names by column, and each label's strongest columns.

    `counts` are the training documents', and `originals` flags one of each set of duplicates.
    """
    predictor = classifier.predictor
    strongest: list[Array] = []
    columns: Array = np.zeros(0, np.intp)
    if isinstance(predictor, Linear):
        strongest = predictor.strongest(_readable_columns(classifier, counts, originals), PER_LABEL)
        columns = np.unique(np.concatenate(strongest))
    elif isinstance(predictor, Tree):
        columns = np.intersect1d(predictor.terms, _readable_columns(classifier, counts, originals))
    names = dict(zip(columns.tolist(), classifier.space.names(counts, columns), strict=True))
    return names, tuple(tuple(terms.tolist()) for terms in strongest)


def with_diacritics(names: Mapping[int, str], lemmas: Counts, originals: Flags) -> dict[int, str]:
    """`lemma:lekar` as the training documents most often spell it: `lemma:lékař`."""
    frequencies = _frequencies(lemmas, originals)
    rarest_first = frequencies.argsort(kind="stable")
    columns = rarest_first[frequencies[rarest_first] >= FEWEST_DOCUMENTS]
    spelt = [f"lemma:{name}" for name in lemmas.names(columns)]
    bare = strip_diacritics("\n".join(spelt)).split("\n")
    commonest = dict(zip(bare, spelt, strict=False))
    return {column: commonest.get(name, name) for column, name in names.items()}


def _readable_columns(classifier: Classifier, counts: Sequence[Counts], originals: Flags) -> Array:
    """The columns of the classifier's space that may be spelt out, and are worth it."""
    is_tree = isinstance(classifier.predictor, Tree)
    repeats_lemmas = "lemma:bare" in classifier.views and not is_tree
    flags = []
    for vocabulary, counted in zip(classifier.space.vocabularies, counts, strict=True):
        if vocabulary.dense:  # A dimension is named by its number, which only a rule needs.
            flags.append(np.full(len(vocabulary), is_tree))
        elif repeats_lemmas and vocabulary.view in _REDUNDANT:
            flags.append(np.zeros(len(vocabulary), np.bool_))
        else:
            columns = counted.keys.searchsorted(vocabulary.index.keys)
            flags.append(_frequencies(counted, originals)[columns] >= FEWEST_DOCUMENTS)
    return np.flatnonzero(np.concatenate(flags))


def _frequencies(counts: Counts, documents: Flags) -> Array:
    """Per column: in how many of the flagged documents it occurs."""
    return counts.rows.column_sums(documents[:, None], presence=True)[:, 0]
