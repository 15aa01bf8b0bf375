"""A weight per term and label: what the SVM, Naive Bayes, logistic regression and `auto` learn."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array, Ints, owners
from flekta.runtime.kernels import kernel, subroutine

_LEVELS = 127
_WEIGHTS_AT_ONCE = 1 << 17  # They fit in the processor's cache.
_LEAST_STEP = 1e-30  # So that a term without weights has a step to divide by.
_LABELS_AT_ONCE = 64  # A cache line of levels.


@dataclass(frozen=True, eq=False)
class Linear:
    """A byte per weight keeps the model file small and quick to load, at no cost in accuracy."""

    levels: Array  # Term × label, int8.
    steps: Array  # Per term, float32: what one level weighs.
    biases: Array  # Per label.
    binary: bool = False  # Whether any value counts as 1.

    @staticmethod
    def of(weights: Array, biases: Array, binary: bool = False) -> Linear:
        """Rounds `weights`, term × label. A term's largest weight gets the highest level."""
        levels, steps = np.empty(weights.shape, np.int8), np.empty(len(weights), np.float32)
        terms_at_once = 1 + _WEIGHTS_AT_ONCE // len(biases)
        for first in range(0, len(weights), terms_at_once):
            terms = slice(first, first + terms_at_once)
            by_label = np.ascontiguousarray(weights[terms].T)
            steps[terms] = np.maximum(abs(by_label).max(axis=0) / _LEVELS, _LEAST_STEP)
            levels[terms] = np.rint(by_label / steps[terms]).T
        return Linear(levels, steps, biases.astype(np.float64), binary)

    def fits(self, width: int, labels: int) -> bool:
        """Whether the arrays, as a file gave them, suit so many terms and labels."""
        shapes = (self.levels.shape, self.steps.shape, self.biases.shape)
        return shapes == ((width, labels), (width,), (labels,))

    def scores(self, rows: CsrMatrix) -> Array:
        """Document × label."""
        scores = self.biases[None].repeat(len(rows), axis=0)
        multiply = _multiply.sized(len(rows.data) * (len(self.biases) + 4))
        multiply(rows.indptr, rows.indices, self._values(rows), self.levels, self.steps, scores)
        return scores

    def contributions(self, rows: CsrMatrix, labels: Array) -> Array:
        """For each stored value: what it adds to its row's label, beyond the labels' mean."""
        terms, back = np.unique(rows.indices, return_inverse=True)
        means = self.levels[terms].mean(axis=1)[back]
        levels = self.levels[rows.indices, labels[owners(rows.indptr)]]
        return np.asarray((levels - means) * self.steps[rows.indices] * self._values(rows))

    def strongest(self, terms: Array, count: int) -> list[Array]:
        """Per label, those of `terms` that speak most for it, the strongest first."""
        means, steps = self.levels.mean(axis=1, dtype=np.float32)[terms], self.steps[terms]
        strongest = []
        for first in range(0, len(self.biases), _LABELS_AT_ONCE):
            by_label = self.levels[terms, first : first + _LABELS_AT_ONCE].T.copy()
            strongest += [terms[_best((levels - means) * steps, count)] for levels in by_label]
        return strongest

    def _values(self, rows: CsrMatrix) -> Array:
        return np.ones_like(rows.data) if self.binary else rows.data


def _best(values: Array, count: int) -> Array:
    """The positions of at most so many positive values, the highest first."""
    terms = np.flatnonzero(values > 0)
    if len(terms) > count:
        terms = np.sort(terms[(-values[terms]).argpartition(count)[:count]])
    return np.asarray(terms[(-values[terms]).argsort(kind="stable")])


@kernel
def _multiply(
    indptr: Ints, indices: Ints, data: Array, levels: Array, steps: Array, scores: Array
) -> None:
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            add_term(indices[entry], data[entry], levels, steps, scores, row)


@subroutine
def add_term(term: int, value: float, levels: Array, steps: Array, scores: Array, row: int) -> None:
    """Adds a term's weights, times its value, to a row of scores."""
    factor = 1.0 * value * steps[term]
    for label in range(scores.shape[1]):
        scores[row, label] += factor * levels[term, label]
