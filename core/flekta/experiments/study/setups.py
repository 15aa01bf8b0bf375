"""One way to build a model: a cell of a study's grid."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from flekta.categorisation.settings import Settings

Axis = Literal["features", "metric", "size", "weights", "learner", "backend", "share"]
Level = str | int | float  # What a set-up has on one axis.
Filter = Mapping[Axis, Sequence[Level]]  # Per axis, the levels to keep.

_UNSET = {"metric": "none", "size": "all", "backend": "default"}


@dataclass(frozen=True)
class Setup:
    """Each field is an axis of the grid."""

    features: str
    metric: str | None = None  # Without one, every term is kept.
    size: int | None = None  # How many terms the metric selects.
    weights: str = "tfidf"
    learner: str = "svm"
    backend: str | None = None  # Without one, that of `--backend`, or the language's own.
    share: float = 1.0  # Of the training documents. Below 1, a point of a learning curve.

    @property
    def select(self) -> str | None:
        return self.metric and f"{self.metric}:{self.size}"

    @property
    def settings(self) -> Settings:
        return Settings(self.features, self.select, self.weights, self.learner)

    @property
    def name(self) -> str:
        parts = (self.features, self.select, self.weights, self.learner, self.backend)
        return " ".join(filter(None, parts))

    def with_default_learner(self) -> Setup:
        unasked = Settings(self.features, self.select, self.weights)
        return replace(self, learner=unasked.learner_name)

    def share_of(self, documents: int) -> int:
        return max(round(self.share * documents), 1)

    def passes(self, only: Filter) -> bool:
        return all(self.level(axis) in map(level_name, levels) for axis, levels in only.items())

    def level(self, axis: Axis) -> str:
        """As a study file and a table spell it."""
        value = getattr(self, axis)
        return _UNSET[axis] if value is None else level_name(value)


def level_name(level: Level) -> str:
    return f"{level:g}" if isinstance(level, float) else str(level)
