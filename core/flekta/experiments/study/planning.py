"""From a problem and set-ups to jobs, and from the jobs' trials back to cells."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from flekta.arrays.ragged import Array
from flekta.categorisation.features.counts import Counts
from flekta.experiments.study.jobs import Job, Trial
from flekta.experiments.study.outcomes import Cell
from flekta.experiments.study.problems import Problem
from flekta.experiments.study.sampling import stratified_sample
from flekta.experiments.study.setups import Setup


def jobs_for(
    problem: Problem, counts: Mapping[Setup, Sequence[Counts]], seed: int
) -> Iterator[Job]:
    """Each set-up meets the splits in order, then the validation splits."""
    groups: dict[object, list[Setup]] = defaultdict(list)
    for setup in counts:
        views = tuple(counted.view for counted in counts[setup])
        groups[setup.backend, views, setup.features, setup.settings.blends, setup.share].append(
            setup
        )
    design, targets, rows = problem.design, problem.targets, problem.rows
    for setups in groups.values():
        first = setups[0]
        # The functions that spell terms would not pickle.
        unnamed = [replace(counted, names=_unnamed) for counted in counts[first]]
        validated = first.share == 1 and sum(setup.share == 1 for setup in counts) > 1
        for split in (*design.splits, *(design.validation_splits if validated else ())):
            size = first.share_of(len(split.train))
            train = stratified_sample(split.train, targets.ids, size, seed)
            copies = problem.text_ids[train]
            yield Job(unnamed, rows[train], rows[split.test], targets.take(train), copies, setups)


def cells_of(
    problem: Problem, setups: Iterable[Setup], jobs: Iterable[Job], done: Mapping[Job, list[Trial]]
) -> list[Cell]:
    trials: dict[Setup, list[Trial]] = {setup: [] for setup in setups}
    for job in jobs:
        for setup, trial in zip(job.setups, done[job], strict=True):
            trials[setup].append(trial)
    splits = len(problem.design.splits)
    return [Cell(problem, own[:splits], setup, own[splits:]) for setup, own in trials.items()]


def _unnamed(columns: Array) -> list[str]:
    return list(map(str, columns))
