"""Naive Bayes, as weights per term and label."""

from __future__ import annotations

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.targets import Targets
from flekta.errors import FlektaError

_NEVER = -1e9  # The log prior of a label without documents.


def multinomial(rows: CsrMatrix, targets: Targets) -> Linear:
    """The median value of a term counts as one occurrence, and smooths as Laplace's 1 does."""
    _check(rows)
    positive = rows.data[rows.data > 0]
    smoothing = float(np.median(positive)) if len(positive) else 1.0

    def fit(indicators: Array) -> tuple[Array, Array]:
        sums = rows.column_sums(indicators) + smoothing
        return np.log(sums / sums.sum(axis=0)) / smoothing, _log_priors(indicators)

    weights, biases = fit(targets.indicators)
    rival_weights, rival_biases = fit(~targets.indicators) if targets.multilabel else (None, 0.0)
    return Linear.of(_relative(weights, rival_weights), biases - rival_biases)


def bernoulli(rows: CsrMatrix, targets: Targets) -> Linear:
    """Sees only which terms a document has, and which it lacks."""
    _check(rows)

    def fit(indicators: Array) -> tuple[Array, Array]:
        shares = (rows.column_sums(indicators, presence=True) + 1) / (indicators.sum(axis=0) + 2)
        absent = np.log1p(-shares)
        return np.log(shares) - absent, _log_priors(indicators) + absent.sum(axis=0)

    weights, biases = fit(targets.indicators)
    rival_weights, rival_biases = fit(~targets.indicators) if targets.multilabel else (None, 0.0)
    return Linear.of(_relative(weights, rival_weights), biases - rival_biases, binary=True)


def _log_priors(indicators: Array) -> Array:
    sizes = indicators.sum(axis=0)
    return np.where(sizes > 0, np.log(np.maximum(sizes, 1) / len(indicators)), _NEVER)


def _relative(weights: Array, rivals: Array | None) -> Array:
    """With one label per document, what a term adds to every label alike decides nothing."""
    return np.asarray(weights - (weights.mean(axis=1, keepdims=True) if rivals is None else rivals))


def _check(rows: CsrMatrix) -> None:
    if (rows.data < 0).any():
        raise FlektaError(
            "Naive Bayes needs counts, and the views meaning and embedding give vectors. "
            "Leave them out, or use --learner svm."
        )
