"""The learners by name, and what they all give."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array
from flekta.categorisation.learners import bayes
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.learners.neighbours import fit_knn
from flekta.categorisation.learners.sklearn import fit_sklearn
from flekta.categorisation.learners.svm import fit_svm
from flekta.categorisation.learners.tree import fit_tree
from flekta.categorisation.targets import Targets

_LOGISTIC_COST = 30.0
_NEVER = -30.0  # The log odds of a label without documents.


class Predictor(Protocol):
    def scores(self, rows: CsrMatrix) -> Array:
        """Document × label, the higher the likelier."""

    def contributions(self, rows: CsrMatrix, labels: Array) -> Array:
        """For each stored value: how much it speaks for the label given for its row."""


def _svm(rows: CsrMatrix, targets: Targets) -> Linear:
    return Linear.of(*fit_svm(rows, targets, np.arange(len(rows))))


def _logistic(rows: CsrMatrix, targets: Targets) -> Linear:
    from sklearn.linear_model import LogisticRegression

    scale = (float(rows.squares().mean()) or 1.0) ** -0.5
    matrix = rows.to_scipy().astype(np.float64) * scale
    learner = LogisticRegression(C=_LOGISTIC_COST, class_weight="balanced", max_iter=1000)
    sizes = targets.sizes
    weights, biases = np.zeros((rows.width, len(sizes))), np.where(sizes > 0, -_NEVER, _NEVER)
    if targets.multilabel or (sizes > 0).sum() <= 2:
        for label in np.flatnonzero((sizes > 0) & (sizes < len(rows))):
            learner.fit(matrix, targets.indicators[:, label])
            weights[:, label], biases[label] = learner.coef_[0], learner.intercept_[0]
    else:
        learner.fit(matrix, targets.ids)
        weights[:, sizes > 0], biases[sizes > 0] = learner.coef_.T, learner.intercept_
    return Linear.of(weights * scale, biases)


LEARNERS: dict[str, Callable[[CsrMatrix, Targets], Predictor]] = {
    "svm": _svm,
    "nb": bayes.multinomial,
    "bernoulli": bayes.bernoulli,
    "logistic": _logistic,
    "tree": fit_tree,
    "1nn": partial(fit_knn, 1),
    "25nn": partial(fit_knn, 25),
}


def learn(learner: Any, rows: CsrMatrix, targets: Targets) -> Predictor:
    """`learner` is a name in `LEARNERS`, or a scikit-learn classifier, which is cloned."""
    if not rows.width:  # With no terms, any learner is left with how common each label is.
        return bayes.multinomial(rows, targets)
    if isinstance(learner, str):
        return LEARNERS[learner](rows, targets)
    return fit_sklearn(learner, rows, targets)
