"""The unit of a study's work: some set-ups on one split. It pickles, and needs no analyser."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np

from flekta.arrays.ragged import Array, Flags
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.selection import Ranking, rank
from flekta.categorisation.features.space import fit_space
from flekta.categorisation.learners.registry import learn
from flekta.categorisation.targets import Targets
from flekta.categorisation.training import training
from flekta.experiments.study.setups import Setup


@dataclass(frozen=True, eq=False)
class Trial:
    """What one set-up said about one split's test documents."""

    chosen: Array  # The positions of the indicators that are set, which take far less room.
    seconds: float  # Of the processor, with work that set-ups share counted in full for each.

    @staticmethod
    def of(indicators: Flags, seconds: float) -> Trial:
        return Trial(np.flatnonzero(indicators), seconds)

    def indicators(self, shape: tuple[int, ...]) -> Flags:
        indicators = np.zeros(shape, np.bool_)
        indicators.flat[self.chosen] = True
        return indicators


@dataclass(frozen=True, eq=False)
class Job:
    counts: Sequence[Counts]  # The views that all the set-ups use, over the whole corpus.
    train: Array  # Documents.
    test: Array
    targets: Targets  # Of those in `train`. A job never sees a test document's label.
    duplicate_groups: Array  # Of those in `train`: a number that copies of a text share.
    setups: Sequence[Setup]


def run_job(job: Job) -> list[Trial]:
    """A trial per set-up. Terms are ranked once per metric, and weighed once for all learners."""
    train, test = ([c.take(rows) for c in job.counts] for rows in (job.train, job.test))
    if job.targets.multilabel or job.setups[0].settings.blends:
        return [_with_inner_folds(setup, job, train, test) for setup in job.setups]

    @cache
    def ranked(metric: str) -> tuple[Ranking, float]:
        start = time.thread_time()
        return rank(train, job.targets, metric), time.thread_time() - start

    trials = []
    for _, group in groupby(job.setups, lambda setup: (setup.select, setup.weights)):
        first, *_ = setups = list(group)
        ranking, shared = ranked(first.metric) if first.metric else (None, 0.0)
        start = time.thread_time()
        if ranking and first.size:
            space = fit_space(train, first.weights, ranking.top(first.size))
        else:
            space = training.space_for(train, job.targets, first.settings)
        known, unknown = space.weigh(train), space.weigh(test)
        shared += time.thread_time() - start
        for setup in setups:
            start = time.thread_time()
            best = learn(setup.learner, known, job.targets).scores(unknown).argmax(axis=1)
            indicators = best[:, None] == np.arange(len(job.targets.labels))
            trials.append(Trial.of(indicators, shared + time.thread_time() - start))
    return trials


def _with_inner_folds(
    setup: Setup, job: Job, train: Sequence[Counts], test: Sequence[Counts]
) -> Trial:
    """Only these need folds of their own: to weigh the views, or to set a threshold for labels."""
    start = time.thread_time()
    classifier = training.fit(train, job.targets, setup.settings, job.duplicate_groups, jobs=1)
    chosen = classifier.predict(test).chosen
    return Trial.of(chosen, time.thread_time() - start)
