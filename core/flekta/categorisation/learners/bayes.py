"""Naive Bayes, as weights per term and label."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Flags, Floats
from flekta.categorisation.learners.coefficients import Coefficients
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.targets import Targets
from flekta.errors import FlektaError

_LOG_PRIOR_OF_ABSENT_LABEL = -1e9


def multinomial(rows: CsrMatrix, targets: Targets) -> Linear:
    """The median value of a term counts as one occurrence, and smooths as Laplace's 1 does."""
    _check_are_counts(rows)
    positive = rows.data[rows.data > 0]
    unit = float(np.median(positive)) if len(positive) else 1.0

    def log_likelihoods(indicators: Flags) -> Coefficients:
        sums = rows.column_sums(indicators, weights=targets.weights) + unit
        weights = np.log(sums / sums.sum(axis=0)) / unit
        return Coefficients(weights, _log_priors(indicators, targets.weights))

    return Linear.of(*_log_odds(log_likelihoods, targets))


def bernoulli(rows: CsrMatrix, targets: Targets) -> Linear:
    """Sees only which terms a document has, and which it lacks."""
    _check_are_counts(rows)

    def log_likelihoods(indicators: Flags) -> Coefficients:
        having = rows.column_sums(indicators, presence=True, weights=targets.weights)
        shares = (having + 1) / (targets.weights @ indicators + 2)
        absent = np.log1p(-shares)
        biases = _log_priors(indicators, targets.weights) + absent.sum(axis=0)
        return Coefficients(np.log(shares) - absent, biases)

    return Linear.of(*_log_odds(log_likelihoods, targets), binary=True)


def _log_odds(log_likelihoods: Callable[[Flags], Coefficients], targets: Targets) -> Coefficients:
    own = log_likelihoods(targets.indicators)
    if targets.multilabel:
        rest = log_likelihoods(~targets.indicators)
        return Coefficients(own.weights - rest.weights, own.biases - rest.biases)
    # With one label per document, what a term adds to every label alike decides nothing.
    return Coefficients(own.weights - own.weights.mean(axis=1, keepdims=True), own.biases)


def _log_priors(indicators: Flags, weights: Floats) -> Floats:
    shares = weights @ indicators / weights.sum()
    priors = np.full(len(shares), _LOG_PRIOR_OF_ABSENT_LABEL)
    return np.asarray(np.log(shares, out=priors, where=shares > 0))


def _check_are_counts(rows: CsrMatrix) -> None:
    if (rows.data < 0).any():
        raise FlektaError(
            "Naive Bayes needs counts, and the views meaning and embedding give vectors. "
            "Leave them out, or use --learner svm."
        )
