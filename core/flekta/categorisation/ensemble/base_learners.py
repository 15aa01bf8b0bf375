"""The linear learners that `auto` blends. Each learns from some of the rows of one view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array
from flekta.categorisation.learners.discriminants import Moments, by_angle, by_distance
from flekta.categorisation.learners.svm import fit_svm
from flekta.categorisation.targets import Targets

_SMOOTHING = 0.3  # In mean values of a term.
_COMMONEST = 500


@dataclass(frozen=True, eq=False)
class TrainingSet:
    rows: CsrMatrix  # TF-IDF values, or centred vectors.
    idf: Array  # Per term.
    targets: Targets
    documents: Array  # The rows to learn from.

    @property
    def indicators(self) -> Array:
        """Those of the targets, with none for a document that is held out."""
        indicators = np.zeros_like(self.targets.indicators)
        indicators[self.documents] = self.targets.indicators[self.documents]
        return indicators


# Gives weights (term × label) and biases.
Method: TypeAlias = Callable[[TrainingSet], tuple[Array, Array]]


def svm(training_set: TrainingSet) -> tuple[Array, Array]:
    return fit_svm(training_set.rows, training_set.targets, training_set.documents)


def flat_svm(training_set: TrainingSet) -> tuple[Array, Array]:
    """Without IDF: an author shows in the commonest words."""
    return _rescaled_svm(training_set, 1 / training_set.idf)


def bayes_svm(training_set: TrainingSet) -> tuple[Array, Array]:
    """With Naive Bayes weights in the place of IDF, after Wang and Manning (2012)."""
    return _rescaled_svm(
        training_set, _log_ratios(training_set, 1.0).max(axis=1) / training_set.idf
    )


def bayes(training_set: TrainingSet) -> tuple[Array, Array]:
    return _log_ratios(training_set, _SMOOTHING), np.zeros(len(training_set.targets.labels))


def discriminant(training_set: TrainingSet) -> tuple[Array, Array]:
    """For a dense view."""
    weights, biases = by_distance(_moments(training_set, np.arange(training_set.rows.width)), 0.7)
    return weights.astype(np.float32), biases


def delta(training_set: TrainingSet) -> tuple[Array, Array]:
    """By the commonest terms alone, whose rates an author keeps from one subject to the next."""
    columns = training_set.idf.argsort(kind="stable")[:_COMMONEST]
    weights = np.zeros((training_set.rows.width, len(training_set.targets.labels)), np.float32)
    weights[columns], biases = by_angle(_moments(training_set, columns), 0.5)
    return weights, biases


def _moments(training_set: TrainingSet, columns: Array) -> Moments:
    return Moments.of(
        training_set.rows, columns, training_set.documents, training_set.targets.indicators
    )


def _rescaled_svm(training_set: TrainingSet, factors: Array) -> tuple[Array, Array]:
    rows = replace(
        training_set.rows, data=training_set.rows.data * factors[training_set.rows.indices]
    )
    weights, biases = svm(replace(training_set, rows=rows))
    weights *= factors[:, None]
    return weights, biases


def _log_ratios(training_set: TrainingSet, smoothing: float) -> Array:
    """Term × label: how much likelier the term is under the label than under the average one.

    Smoothing grows with a label's size, so that a term which no label has speaks for none.
    """
    sums = training_set.rows.column_sums(training_set.indicators).astype(np.float32)
    unit = float(training_set.rows.data.mean())
    totals = sums.sum(axis=0) + np.float32(unit)
    sums *= totals.mean() / totals
    sums += np.float32(smoothing * unit)
    ratios = np.log(sums, out=sums)
    ratios -= ratios.mean(axis=1, keepdims=True)
    return ratios
