"""A study: what to try, how to test it, and what to show. See docs/guide/compare.md."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from flekta.experiments.study.setups import Axis, Level, Setup

Count = Annotated[int, Meta(ge=1)]
Names = Annotated[tuple[str, ...], Meta(min_length=1)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error."""


class Grid(Section, frozen=True):
    """Stands for every combination of its lists."""

    features: Names
    metric: Names = ("none",)
    size: tuple[Count, ...] = ()
    weights: Names = ("tfidf",)
    learner: Names = ("default",)  # What `train` takes: the blend for `auto`, or else the SVM.
    backend: Names = ("default",)
    share: Annotated[tuple[Annotated[float, Meta(gt=0, le=1)], ...], Meta(min_length=1)] = (1.0,)

    def __post_init__(self) -> None:
        if bool(self.size) != (set(self.metric) != {"none"}):
            raise ValueError('metric and size go together, as in metric = ["chi"], size = [500]')

    def setups(self) -> Iterator[Setup]:
        selections = [
            (None, None) if metric == "none" else (metric, size)
            for metric in self.metric
            for size in self.size or [None]
        ]
        backends = [None if backend == "default" else backend for backend in self.backend]
        axes = (self.features, selections, self.weights, self.learner, backends, self.share)
        for features, (metric, size), weights, learner, backend, share in product(*axes):
            setup = Setup(features, metric, size, weights, learner, backend, share)
            yield setup.with_default_learner() if learner == "default" else setup


class Protocol(Section, frozen=True):
    folds: Annotated[int, Meta(ge=2)] = 10
    group_column: str | None = None
    date_column: str | None = None
    newest: Annotated[float, Meta(gt=0, lt=1)] = 0.2  # The share that `date_column` tests on.
    documents: Count | None = None  # A larger corpus is sampled down to this.
    test_documents: Count | None = None


class Task(Section, frozen=True):
    """Two classes made of the corpus's labels."""

    name: str
    positive: Names
    negative: tuple[str, ...] = ()  # By default, all the other labels.
    type: str = ""
    balance: bool = False


class TablePlan(Section, frozen=True):
    title: str
    kind: Literal["best", "scores", "range", "gain", "chunks", "chunk-kinds"]
    rows: Axis = "learner"
    columns: Annotated[tuple[Axis, ...], Meta(min_length=1)] = ("features",)
    pairs: tuple[tuple[str, str], ...] = ()  # Of features.
    only: dict[Axis, tuple[Level, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if bool(self.pairs) != (self.kind == "gain"):
            raise ValueError('the kind "gain" goes with pairs, as in pairs = [["lemma", "word"]]')
        if self.pairs and "features" in (self.rows, *self.columns):
            raise ValueError("a table of gains needs rows and columns other than features")

    @property
    def name(self) -> str:
        return _file_name("table", self.title)


class FigurePlan(Section, frozen=True):
    title: str
    x: Literal["size", "share"]
    lines: Axis = "features"
    panels: Axis = "learner"
    only: dict[Axis, tuple[Level, ...]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return _file_name("figure", self.title)


class Study(Section, frozen=True):
    grid: Annotated[tuple[Grid, ...], Meta(min_length=1)]
    title: str = "Study"
    measure: Literal["accuracy", "macro_f1", "micro_f1"] = "accuracy"
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    protocol: Protocol = Protocol()
    task: tuple[Task, ...] = ()
    questions: dict[Axis, tuple[tuple[Level, Level], ...]] = field(default_factory=dict)
    table: tuple[TablePlan, ...] = ()
    figure: tuple[FigurePlan, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)  # What an exported study was run with.

    def __post_init__(self) -> None:
        for setup in self.setups():
            _ = setup.settings  # Checks the names of the metric, the weights and the learner.
        if len({task.name for task in self.task}) < len(self.task):
            raise ValueError("two tasks have the same name")
        if len({plan.name for plan in self.table + self.figure}) < len(self.table + self.figure):
            raise ValueError("two tables or two figures have the same title or number")
        if all(1 not in grid.share for grid in self.grid):
            raise ValueError("no grid has share = 1, so there is nothing to rank")

    def split_by(self, group_column: str | None, date_column: str | None) -> Study:
        """A column that is named here replaces the file's."""
        if not group_column and not date_column:
            return self
        protocol = replace(self.protocol, group_column=group_column, date_column=date_column)
        return replace(self, protocol=protocol)

    def setups(self) -> list[Setup]:
        return list(dict.fromkeys(setup for grid in self.grid for setup in grid.setups()))


def _file_name(kind: str, title: str) -> str:
    """`table-2` for "Table 2. Results", and `figure-learning-curves` for "Learning curves"."""
    words = re.findall(r"\w+", title.partition(". ")[0].lower().removeprefix(kind))
    return "-".join([kind, *words])[:50]
