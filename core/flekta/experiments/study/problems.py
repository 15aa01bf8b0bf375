"""What a study asks of a corpus: to tell all its labels apart, or the two sides of each task."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Column
from flekta.categorisation.targets import Targets
from flekta.errors import FlektaError, listed
from flekta.experiments.study.corpus import StudyCorpus
from flekta.experiments.study.definition import Study, Task
from flekta.experiments.study.protocols import Design, design
from flekta.experiments.study.sampling import stratified_sample

ALL_LABELS = "all labels"

Labels = Sequence[tuple[str, ...]]  # For each document of the whole corpus.


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    type: str
    rows: Array  # Its documents in the corpus. The targets and the design count among these.
    targets: Targets
    text_ids: Array  # The same for copies of one text.
    design: Design


class _LabelledRows(NamedTuple):
    name: str
    type: str
    rows: Array
    labels: Labels


def problems_of(study: Study, whole: StudyCorpus) -> tuple[StudyCorpus, list[Problem]]:
    """Also the documents that they use, so that no other is analysed. No task affects another."""
    tasks = [_two_classes(task, whole, study.seed) for task in study.task]
    if not tasks:
        tasks = [_LabelledRows(ALL_LABELS, "", np.arange(len(whole)), whole.labels)]
    samples = [_sample(task.rows, task.labels, whole, study) for task in tasks]
    used = np.unique(np.concatenate(samples))
    problems = []
    for task, rows in zip(tasks, samples, strict=True):
        targets = Targets.of([task.labels[row] for row in rows])
        corpus = whole.take(rows)
        plan = design(corpus, targets, study.protocol, study.seed)
        problems.append(
            Problem(task.name, task.type, used.searchsorted(rows), targets, corpus.text_ids, plan)
        )
    return whole.take(used), problems


def _sample(rows: Array, labels: Labels, corpus: StudyCorpus, study: Study) -> Array:
    """The rows, cut down to the protocol's limits on training and on test documents."""
    strata = Column.of(own[:1] for own in labels).ids
    tested = corpus.given_test[rows]
    limits = (study.protocol.documents, study.protocol.test_documents)
    samples = [
        stratified_sample(side, strata, limit or len(side), study.seed)
        for side, limit in zip((rows[~tested], rows[tested]), limits, strict=True)
    ]
    return np.concatenate(samples)


def _two_classes(task: Task, corpus: StudyCorpus, seed: int) -> _LabelledRows:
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
    kept: list[Array] = []
    for part in (~corpus.given_test, corpus.given_test):
        sides = [np.flatnonzero(part & usable & side) for side in (positive, ~positive)]
        if part.any() and not all(map(len, sides)):
            where = "test set" if kept else "corpus"
            raise FlektaError(
                f"One side of the task '{task.name}' has no documents in the {where}."
            )
        size = min(map(len, sides)) if task.balance else len(corpus)
        kept += [np.random.default_rng(seed).permutation(side)[:size] for side in sides]
    labels = [("positive" if is_positive else "negative",) for is_positive in positive]
    return _LabelledRows(task.name, task.type, np.sort(np.concatenate(kept)), labels)
