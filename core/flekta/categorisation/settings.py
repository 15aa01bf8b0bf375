"""What the user asks of training."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from flekta.categorisation.features.selection import METRICS
from flekta.categorisation.features.space import WEIGHTS
from flekta.categorisation.learners.registry import LEARNERS
from flekta.categorisation.views.registry import names_in
from flekta.errors import FlektaError


@dataclass(frozen=True)
class Settings:
    """`auto` blends its own learners. With any other setting it stands for `lemma+prefix5`."""

    features: str = "auto"
    select: str | None = None  # `chi:500`
    weights: str = "tfidf"
    learner: Any = "svm"  # A name, or a scikit-learn classifier.

    def __post_init__(self) -> None:
        _check_name("weights", self.weights, WEIGHTS)
        if isinstance(self.learner, str) or not hasattr(self.learner, "fit"):
            _check_name("learner", self.learner, LEARNERS)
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
    def blends(self) -> bool:
        """Whether cross-validation weighs the views."""
        plain = (self.select, self.weights, self.learner) == (None, "tfidf", "svm")
        return plain and "auto" in names_in(self.features)

    @property
    def selection(self) -> tuple[str, int] | None:
        if self.select is None:
            return None
        metric, _, size = self.select.partition(":")
        return metric, int(size)


def _check_name(what: str, name: object, known: Collection[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise FlektaError(f"There is no {what} {name!r}. Choose from: {', '.join(known)}.")
