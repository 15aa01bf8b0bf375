"""A user's own scikit-learn classifier in the place of a learner."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array, Floats, Indices
from flekta.categorisation.targets import Targets
from flekta.errors import FlektaError

_LEAST_PROBABILITY = 1e-9


@dataclass(frozen=True, eq=False)
class SklearnPredictor:
    estimator: Any
    columns: Indices  # For each of the estimator's `classes_`, its place among the model's labels.
    label_count: int
    multilabel: bool

    def scores(self, rows: CsrMatrix) -> Floats:
        """Logarithms of its own probabilities, where it has any."""
        scores = np.full((len(rows), self.label_count), np.log(_LEAST_PROBABILITY))
        if len(rows):
            scores[:, self.columns] = self._own_scores(_matrix_for(self.estimator, rows))
        return scores

    def contributions(self, rows: CsrMatrix, labels: Indices) -> Floats:
        raise FlektaError(f"flekta cannot explain {self.estimator}. Use one of its own learners.")

    def _own_scores(self, matrix: Any) -> Any:
        if hasattr(self.estimator, "predict_proba"):
            probabilities = np.maximum(self.estimator.predict_proba(matrix), _LEAST_PROBABILITY)
            if self.multilabel:
                return np.log(probabilities / np.maximum(1 - probabilities, _LEAST_PROBABILITY))
            return np.log(probabilities)
        if hasattr(self.estimator, "decision_function"):
            margins = self.estimator.decision_function(matrix)
            return margins if margins.ndim == 2 else np.stack([-margins, margins], axis=1)
        return self.estimator.predict(matrix)[:, None] == self.estimator.classes_


def fit_sklearn(estimator: Any, rows: CsrMatrix, targets: Targets) -> SklearnPredictor:
    """The estimator sees the user's own labels, to which its `class_weight` refers."""
    from sklearn.base import clone
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.utils.validation import has_fit_parameter

    fresh = OneVsRestClassifier(clone(estimator)) if targets.multilabel else clone(estimator)
    options = {}
    if targets.sample_weights is not None:
        if not has_fit_parameter(fresh, "sample_weight"):
            raise FlektaError(f"{fresh} takes no sample_weight. Choose another learner.")
        options["sample_weight"] = targets.sample_weights
    matrix = _matrix_for(fresh, rows)
    if targets.multilabel:
        columns = fresh.fit(matrix, targets.indicators, **options).classes_
    else:
        values = _class_values(targets)
        fresh.fit(matrix, values[targets.ids], **options)
        order = values.argsort()
        columns = order[values.searchsorted(fresh.classes_, sorter=order)]
    return SklearnPredictor(fresh, columns, len(targets.labels), targets.multilabel)


def refuses_negative_values(estimator: Any) -> bool:
    """Such as `MultinomialNB`, or a pipeline that has it or selects by `chi2`."""
    from sklearn.feature_selection import chi2
    from sklearn.utils import get_tags

    for part in (estimator, *estimator.get_params(deep=True).values()):
        is_estimator = hasattr(part, "__sklearn_tags__")
        if part is chi2 or (is_estimator and get_tags(part).input_tags.positive_only):
            return True
    return False


def _class_values(targets: Targets) -> Array:
    """The labels as the user gave them, unless scikit-learn would refuse them, as it does 1.5."""
    from sklearn.utils.multiclass import type_of_target

    if targets.values is not None and type_of_target(targets.values) in ("binary", "multiclass"):
        return targets.values
    return np.array(targets.labels)


def _matrix_for(estimator: Any, rows: CsrMatrix) -> Any:
    from sklearn.utils import get_tags

    matrix = rows.to_scipy()
    return matrix if get_tags(estimator).input_tags.sparse else matrix.toarray()
