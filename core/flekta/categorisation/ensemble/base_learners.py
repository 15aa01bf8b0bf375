"""The linear learners that `auto` blends. Each learns from some of the rows of one view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Floats, Indices
from flekta.categorisation.learners.coefficients import Coefficients
from flekta.categorisation.learners.discriminants import Moments, by_angle, by_distance
from flekta.categorisation.learners.svm import fit_svm
from flekta.categorisation.targets import Targets

# What Naive Bayes adds to each term's sum, in mean values of a term.
_BAYES_SMOOTHING, _BAYES_SVM_SMOOTHING = 0.3, 1.0
_DISCRIMINANT_SHRINKAGE, _DELTA_SHRINKAGE = 0.7, 0.5
_DELTA_TERMS = 500
_SVM_TOLERANCE = 0.1  # Looser than a lone SVM's, which saves about one sweep in five.


@dataclass(frozen=True, eq=False)
class TrainingSet:
    rows: CsrMatrix  # TF-IDF values, the commonest term in column 0. Or centred vectors.
    idf: Floats  # Per term.
    targets: Targets  # Of all the rows.
    documents: Indices  # The rows to learn from.


# Its weights are float32, and the caller may change them in place.
Method: TypeAlias = Callable[[TrainingSet], Coefficients]


def svm(training_set: TrainingSet) -> Coefficients:
    return fit_svm(training_set.rows, training_set.targets, training_set.documents, _SVM_TOLERANCE)


def flat_svm(training_set: TrainingSet) -> Coefficients:
    """Without IDF: an author shows in the commonest words."""
    return _rescaled_svm(training_set, 1 / training_set.idf)


def bayes_svm(training_set: TrainingSet) -> Coefficients:
    """With Naive Bayes weights in the place of IDF, after Wang and Manning (2012)."""
    strengths = _log_ratios(training_set, _BAYES_SVM_SMOOTHING).max(axis=1)
    return _rescaled_svm(training_set, strengths / training_set.idf)


def bayes(training_set: TrainingSet) -> Coefficients:
    weights = _log_ratios(training_set, _BAYES_SMOOTHING)
    return Coefficients(weights, np.zeros(weights.shape[1]))


def discriminant(training_set: TrainingSet) -> Coefficients:
    """For a dense view."""
    moments = _moments(training_set, training_set.rows.width)
    weights, biases = by_distance(moments, _DISCRIMINANT_SHRINKAGE)
    return Coefficients(weights.astype(np.float32), biases)


def delta(training_set: TrainingSet) -> Coefficients:
    """By the commonest terms alone, whose rates an author keeps from one subject to the next."""
    terms = min(_DELTA_TERMS, training_set.rows.width)
    weights = np.zeros((training_set.rows.width, len(training_set.targets.labels)), np.float32)
    weights[:terms], biases = by_angle(_moments(training_set, terms), _DELTA_SHRINKAGE)
    return Coefficients(weights, biases)


def _moments(training_set: TrainingSet, columns: int) -> Moments:
    return Moments.of(training_set.rows, columns, training_set.targets, training_set.documents)


def _rescaled_svm(training_set: TrainingSet, factors: Floats) -> Coefficients:
    """An SVM on each term's values times its factor, as weights for the values as they are."""
    rows = training_set.rows
    rescaled = replace(rows, data=rows.data * factors[rows.indices])
    weights, biases = svm(replace(training_set, rows=rescaled))
    weights *= factors[:, None]
    return Coefficients(weights, biases)


def _log_ratios(training_set: TrainingSet, smoothing: float) -> Floats:
    """Term × label: how much likelier the term is under the label than under the average one.

    Smoothing grows with a label's size, so that a term which no label has speaks for none.
    """
    rows, targets = training_set.rows, training_set.targets
    weights = np.zeros(len(targets))
    weights[training_set.documents] = targets.weights[training_set.documents]
    sums = rows.column_sums(targets.indicators, weights=weights, dtype=np.float32)
    mean_value = float(rows.data.mean())
    totals = sums.sum(axis=0) + np.float32(mean_value)
    sums *= totals.mean() / totals
    sums += np.float32(smoothing * mean_value)
    ratios: Floats = np.log(sums, out=sums)
    ratios -= ratios.mean(axis=1, keepdims=True)
    return ratios
