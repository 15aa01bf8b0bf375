"""The linear learners that `auto` blends. Each learns from some of the rows of one view."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from flekta.categorisation.rows import Rows
from flekta.categorisation.svm import fit_svm
from flekta.categorisation.targets import Targets
from flekta.text.columns import Array

_TOLERANCE = 0.1  # A blend evens out what each SVM leaves unfinished.
_SMOOTHING = 0.3  # In mean values of a term.
_SHRINKAGE = 0.7
_VECTORS_AT_ONCE = 1 << 14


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
    return fit_svm(lesson.rows, lesson.targets, lesson.documents, _TOLERANCE)


def flat_svm(lesson: Lesson) -> tuple[Array, Array]:
    """Without IDF: an author shows in the commonest words."""
    return _rescaled_svm(lesson, 1 / lesson.idf)


def bayes_svm(lesson: Lesson) -> tuple[Array, Array]:
    """With Naive Bayes weights in the place of IDF, after Wang and Manning (2012)."""
    return _rescaled_svm(lesson, _log_ratios(lesson, 1.0).max(axis=1) / lesson.idf)


def bayes(lesson: Lesson) -> tuple[Array, Array]:
    return _log_ratios(lesson, _SMOOTHING), np.zeros(len(lesson.targets.labels))


def discriminant(lesson: Lesson) -> tuple[Array, Array]:
    """Linear discriminant analysis of a dense view, its covariance shrunk towards a sphere."""
    rows, marks = lesson.rows, lesson.marks[lesson.rows.sizes > 0]
    vectors, sizes = rows.data.reshape(-1, rows.width), np.maximum(marks.sum(axis=0), 1)
    sums, scatter = np.zeros((rows.width, len(sizes))), np.zeros((rows.width, rows.width))
    for first in range(0, len(vectors), _VECTORS_AT_ONCE):
        part = slice(first, first + _VECTORS_AT_ONCE)
        block = vectors[part].astype(np.float64)
        sums += block.T @ marks[part]
        block *= np.sqrt(marks[part].sum(axis=1, keepdims=True))
        scatter += block.T @ block
    means = sums / sizes
    within = (scatter - means @ sums.T) / sizes.sum()
    sphere = max(within.trace() / rows.width, 1e-6) * np.eye(rows.width)
    weights = np.linalg.solve(within + _SHRINKAGE * (sphere - within), means)
    return weights.astype(np.float32), -(weights * means).sum(axis=0) / 2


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
