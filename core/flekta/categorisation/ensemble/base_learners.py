"""The linear learners that `auto` blends. Each learns from some of the rows of one view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from flekta.arrays.csr import Rows
from flekta.arrays.ragged import Array
from flekta.categorisation.learners.discriminants import Moments, by_angle, by_distance
from flekta.categorisation.learners.svm import fit_svm
from flekta.categorisation.targets import Targets

_SMOOTHING = 0.3  # In mean values of a term.
_COMMONEST = 500


@dataclass(frozen=True, eq=False)
class Lesson:
    rows: Rows  # TF-IDF values, or centred vectors.
    idf: Array  # Per term.
    targets: Targets
    documents: Array  # The rows to learn from.

    @property
    def marks(self) -> Array:
        """Those of the targets, with none for a document that is held out."""
        marks = np.zeros_like(self.targets.marks)
        marks[self.documents] = self.targets.marks[self.documents]
        return marks


# Gives weights (term × label) and biases.
Method: TypeAlias = Callable[[Lesson], tuple[Array, Array]]


def svm(lesson: Lesson) -> tuple[Array, Array]:
    return fit_svm(lesson.rows, lesson.targets, lesson.documents)


def flat_svm(lesson: Lesson) -> tuple[Array, Array]:
    """Without IDF: an author shows in the commonest words."""
    return _rescaled_svm(lesson, 1 / lesson.idf)


def bayes_svm(lesson: Lesson) -> tuple[Array, Array]:
    """With Naive Bayes weights in the place of IDF, after Wang and Manning (2012)."""
    return _rescaled_svm(lesson, _log_ratios(lesson, 1.0).max(axis=1) / lesson.idf)


def bayes(lesson: Lesson) -> tuple[Array, Array]:
    return _log_ratios(lesson, _SMOOTHING), np.zeros(len(lesson.targets.labels))


def discriminant(lesson: Lesson) -> tuple[Array, Array]:
    """For a dense view."""
    weights, biases = by_distance(_moments(lesson, np.arange(lesson.rows.width)), 0.7)
    return weights.astype(np.float32), biases


def delta(lesson: Lesson) -> tuple[Array, Array]:
    """By the commonest terms alone, whose rates an author keeps from one subject to the next."""
    columns = lesson.idf.argsort(kind="stable")[:_COMMONEST]
    weights = np.zeros((lesson.rows.width, len(lesson.targets.labels)), np.float32)
    weights[columns], biases = by_angle(_moments(lesson, columns), 0.5)
    return weights, biases


def _moments(lesson: Lesson, columns: Array) -> Moments:
    return Moments.of(lesson.rows, columns, lesson.documents, lesson.targets.marks)


def _rescaled_svm(lesson: Lesson, factors: Array) -> tuple[Array, Array]:
    rows = replace(lesson.rows, data=lesson.rows.data * factors[lesson.rows.indices])
    weights, biases = svm(replace(lesson, rows=rows))
    weights *= factors[:, None]
    return weights, biases


def _log_ratios(lesson: Lesson, smoothing: float) -> Array:
    """Term × label: how much likelier the term is under the label than under the average one.

    Smoothing grows with a label's size, so that a term which no label has speaks for none.
    """
    sums = lesson.rows.column_sums(lesson.marks).astype(np.float32)
    unit = float(lesson.rows.data.mean())
    totals = sums.sum(axis=0) + np.float32(unit)
    sums *= totals.mean() / totals
    sums += np.float32(smoothing * unit)
    ratios = np.log(sums, out=sums)
    ratios -= ratios.mean(axis=1, keepdims=True)
    return ratios
