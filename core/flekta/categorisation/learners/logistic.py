"""Logistic regression with balanced labels, by scikit-learn."""

from __future__ import annotations

import math

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.targets import Targets

_COST = 30.0  # For rows of unit length.
_MOST_ITERATIONS = 1000
_CERTAIN = 30.0  # The log odds of a label that every document has. Negated, of one that none has.


def fit_logistic(rows: CsrMatrix, targets: Targets) -> Linear:
    from sklearn.linear_model import LogisticRegression

    scale = 1 / math.sqrt(float(rows.squares().mean()) or 1.0)
    matrix = rows.to_scipy().astype(np.float64) * scale
    learner = LogisticRegression(C=_COST, solver="newton-cg", max_iter=_MOST_ITERATIONS)
    present = targets.sizes > 0
    weights = np.zeros((rows.width, len(present)))
    biases = np.where(present, _CERTAIN, -_CERTAIN)
    if targets.multilabel or present.sum() <= 2:
        for label in np.flatnonzero(present & (targets.sizes < len(rows))):
            has_label = targets.indicators[:, label]
            learner.fit(matrix, has_label, _balanced(has_label) * targets.weights)
            weights[:, label], biases[label] = learner.coef_[0], learner.intercept_[0]
    else:
        learner.fit(matrix, targets.ids, _balanced(targets.ids) * targets.weights)
        weights[:, present], biases[present] = learner.coef_.T, learner.intercept_
    return Linear.of(weights * scale, biases)


def _balanced(labels: Indices | Flags) -> Floats:
    """Per document. `class_weight="balanced"` would undo a user's weights for a whole label."""
    from sklearn.utils.class_weight import compute_sample_weight

    return np.asarray(compute_sample_weight("balanced", labels))
