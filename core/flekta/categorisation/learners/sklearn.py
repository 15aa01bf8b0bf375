"""A user's own scikit-learn classifier in the place of a learner."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array
from flekta.categorisation.targets import Targets
from flekta.errors import FlektaError

_LEAST_PROBABILITY = 1e-9


@dataclass(frozen=True, eq=False)
class SklearnPredictor:
    estimator: Any
    labels: int
    multilabel: bool

    def scores(self, rows: CsrMatrix) -> Array:
        """Logarithms of its own probabilities, where it has any."""
        matrix = _matrix_for(self.estimator, rows)
        if hasattr(self.estimator, "predict_proba"):
            sure = np.clip(self.estimator.predict_proba(matrix), _LEAST_PROBABILITY, None)
            rest = np.clip(1 - sure, _LEAST_PROBABILITY, None) if self.multilabel else 1
            found = np.log(sure / rest)
        elif hasattr(self.estimator, "decision_function"):
            found = self.estimator.decision_function(matrix)
            found = found if found.ndim == 2 else np.stack([-found, found], axis=1)
        else:
            found = self.estimator.predict(matrix)[:, None] == self.estimator.classes_
        scores = np.full((len(rows), self.labels), np.log(_LEAST_PROBABILITY))
        scores[:, self.estimator.classes_] = found
        return scores

    def contributions(self, rows: CsrMatrix, labels: Array) -> Array:
        raise FlektaError(f"flekta cannot explain {self.estimator}. Use one of its own learners.")


def fit_sklearn(estimator: Any, rows: CsrMatrix, targets: Targets) -> SklearnPredictor:
    from sklearn.base import clone
    from sklearn.multiclass import OneVsRestClassifier

    fresh = OneVsRestClassifier(clone(estimator)) if targets.multilabel else clone(estimator)
    fresh.fit(_matrix_for(fresh, rows), targets.indicators if targets.multilabel else targets.ids)
    return SklearnPredictor(fresh, len(targets.labels), targets.multilabel)


def _matrix_for(estimator: Any, rows: CsrMatrix) -> Any:
    from sklearn.utils import get_tags

    matrix = rows.to_scipy()
    return matrix if get_tags(estimator).input_tags.sparse else matrix.toarray()
