"""What the user asks of training."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from flekta.categorisation.features.selection import METRICS
from flekta.categorisation.features.space import WEIGHTS
from flekta.categorisation.learners.registry import COUNTING_LEARNERS, LEARNERS
from flekta.categorisation.learners.sklearn import refuses_negative_values
from flekta.categorisation.views.registry import names_in
from flekta.errors import FlektaError

_BLEND = "blend"


@dataclass(frozen=True)
class Settings:
    """The options of `flekta train` that choose the method."""

    features: str = "auto"
    select: str | None = None  # `chi:500`
    weights: str = "tfidf"
    # A name, or a scikit-learn classifier. With None, `auto` blends, and other features get an SVM.
    learner: Any = None

    def __post_init__(self) -> None:
        _check_name("weights", self.weights, WEIGHTS)
        if self.learner is not None and not self.has_sklearn_learner:
            _check_name("learner", self.learner, (_BLEND, *LEARNERS))
        if self.learner == _BLEND and not self.uses_auto_views:
            raise FlektaError("The blend needs --features auto, without --select or --weights.")
        if self.select is not None:
            if not re.fullmatch(r"\w+:0*[1-9][0-9]{0,17}", str(self.select)):
                raise FlektaError(
                    f"Cannot select by '{self.select}'. Give a metric and how many terms to "
                    "keep, as in chi:500."
                )
            _check_name("selection metric", self.select.partition(":")[0], (*METRICS, "tf"))
        elif self.weights == "metric":
            raise FlektaError("The weights 'metric' need a metric. Add, say, --select ig:500.")

    @property
    def uses_auto_views(self) -> bool:
        """Selection and other weights are methods for words: with them `auto` is lemma+prefix5."""
        weighs_by_default = self.select is None and self.weights == "tfidf"
        return weighs_by_default and "auto" in names_in(self.features)

    @property
    def blends(self) -> bool:
        """Whether several learners are trained, and weighed by cross-validation."""
        return self.uses_auto_views and self.learner in (None, _BLEND)

    @property
    def has_sklearn_learner(self) -> bool:
        return hasattr(self.learner, "fit")

    @property
    def needs_counts(self) -> bool:
        """Whether the learner refuses negative values, which word vectors have."""
        if self.has_sklearn_learner:
            return refuses_negative_values(self.learner)
        return self.learner in COUNTING_LEARNERS

    @property
    def learner_name(self) -> str:
        """`blend`, a name in `LEARNERS`, or the class of a scikit-learn classifier."""
        if self.has_sklearn_learner:
            return type(self.learner).__name__
        if self.learner is None:
            return _BLEND if self.blends else "svm"
        return str(self.learner)

    @property
    def selection(self) -> tuple[str, int] | None:
        if self.select is None:
            return None
        metric, _, size = self.select.partition(":")
        return metric, int(size)


def _check_name(what: str, name: object, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise FlektaError(f"There is no {what} {name!r}. Choose from: {', '.join(known)}.")
