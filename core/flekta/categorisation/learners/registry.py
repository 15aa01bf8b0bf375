"""The learners by name, and what they all give."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Floats, Indices
from flekta.categorisation.learners import bayes
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.learners.logistic import fit_logistic
from flekta.categorisation.learners.neighbours import fit_knn
from flekta.categorisation.learners.sklearn import fit_sklearn
from flekta.categorisation.learners.svm import fit_svm
from flekta.categorisation.learners.tree import fit_tree
from flekta.categorisation.targets import Targets


class Predictor(Protocol):
    def scores(self, rows: CsrMatrix) -> Floats:
        """Document × label, the higher the likelier."""

    def contributions(self, rows: CsrMatrix, labels: Indices) -> Floats:
        """For each stored value: how much it speaks for the label given for its row."""


def _svm(rows: CsrMatrix, targets: Targets) -> Linear:
    return Linear.of(*fit_svm(rows, targets, np.arange(len(rows))))


LEARNERS: dict[str, Callable[[CsrMatrix, Targets], Predictor]] = {
    "svm": _svm,
    "nb": bayes.multinomial,
    "bernoulli": bayes.bernoulli,
    "logistic": fit_logistic,
    "tree": fit_tree,
    "1nn": partial(fit_knn, 1),
    "25nn": partial(fit_knn, 25),
}
COUNTING_LEARNERS = ("nb", "bernoulli")  # These cannot use vectors.


def learn(learner: Any, rows: CsrMatrix, targets: Targets) -> Predictor:
    """`learner` is a name in `LEARNERS`, or a scikit-learn classifier, which is cloned."""
    if not rows.width:  # With no terms, any learner is left with how common each label is.
        return bayes.multinomial(rows, targets)
    if isinstance(learner, str):
        return LEARNERS[learner](rows, targets)
    return fit_sklearn(learner, rows, targets)
