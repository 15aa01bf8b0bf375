"""What a study asks of a corpus: to tell all its labels apart, or the two sides of each task."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flekta.categorisation.targets import Targets
from flekta.errors import FlektaError
from flekta.experiments.corpus import Corpus
from flekta.experiments.protocols import Design, design
from flekta.experiments.report.parts import listed
from flekta.experiments.sampling import stratified_sample
from flekta.experiments.study import Study, Task
from flekta.text.columns import Array, Column

ALL_LABELS = "all labels"


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    type: str
    rows: Array  # Its documents in the corpus. The targets and the design count among these.
    targets: Targets
    design: Design


def sample_for(study: Study, corpus: Corpus) -> Corpus:
    """The documents that the study will use, so that no other is analysed."""
    protocol = study.protocol
    used = np.full(len(corpus), not study.task)
    for task in study.task:
        used[_task_rows(task, corpus, study.seed)[0]] = True
    strata = Column.of(labels[:1] for labels in corpus.labels).ids
    limits = (protocol.documents, protocol.test_documents)
    sides = (used & ~corpus.given_test, used & corpus.given_test)
    samples = [
        stratified_sample(np.flatnonzero(side), strata, limit or len(corpus), study.seed)
        for side, limit in zip(sides, limits, strict=True)
    ]
    return corpus.take(np.concatenate(samples))


def problems_of(study: Study, corpus: Corpus) -> list[Problem]:
    if not study.task:
        return [_problem(ALL_LABELS, "", np.arange(len(corpus)), corpus.labels, corpus, study)]
    return [
        _problem(task.name, task.type, *_task_rows(task, corpus, study.seed), corpus, study)
        for task in study.task
    ]


def _problem(
    name: str, type: str, rows: Array, labels: Sequence[Sequence[str]], corpus: Corpus, study: Study
) -> Problem:
    targets = Targets.of(labels)
    plan = design(corpus.take(rows), targets, study.protocol, study.seed)
    return Problem(name, type, rows, targets, plan)


def _task_rows(task: Task, corpus: Corpus, seed: int) -> tuple[Array, list[tuple[str]]]:
    """A document with labels of both sides is left out."""
    known = set().union(*corpus.labels)
    if unknown := sorted({*task.positive, *task.negative} - known):
        raise FlektaError(
            f"The task '{task.name}' names {listed(unknown)}, and the documents have only the "
            f"labels {listed(sorted(known), 30)}."
        )
    positive, negative = (
        np.array([not side.isdisjoint(labels) for labels in corpus.labels])
        for side in (set(task.positive), set(task.negative))
    )
    usable = positive != negative if task.negative else np.ones_like(positive)
    kept = []
    for part in (~corpus.given_test, corpus.given_test):
        sides = [np.flatnonzero(part & usable & side) for side in (positive, ~positive)]
        size = min(map(len, sides)) if task.balance else len(corpus)
        kept += [np.random.default_rng(seed).permutation(side)[:size] for side in sides]
    if not len(kept[0]) or not len(kept[1]):
        raise FlektaError(f"One side of the task '{task.name}' has no documents of its own.")
    rows = np.sort(np.concatenate(kept))
    return rows, [("positive" if positive[row] else "negative",) for row in rows]
