"""Setting one level of an axis against another, as the papers do: each at its best."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from flekta.experiments.jobs import Trial
from flekta.experiments.outcomes import Cell, Outcome, Run
from flekta.experiments.setups import Axis, Setup, level_name
from flekta.experiments.significance import LEVEL, Difference, holm
from flekta.experiments.study import Study

_ASKED_BY_DEFAULT: tuple[Axis, ...] = ("features", "metric", "weights", "learner", "backend")


@dataclass(frozen=True, eq=False)
class Answer:
    axis: Axis
    first: Cell
    second: Cell
    difference: Difference
    holm: float  # The p-value, corrected for all the questions about the problem.
    significant: bool

    @property
    def levels(self) -> tuple[str, str]:
        return self.first.setup.level(self.axis), self.second.setup.level(self.axis)


def answers(study: Study, outcome: Outcome) -> list[Answer]:
    """Nothing is significant where nothing was learnt, though ways of guessing do differ."""
    pairs = [
        (axis, *cells)
        for axis, *levels in _questions(study, outcome)
        if (cells := _best_of_each(outcome, axis, *levels))
    ]
    tests = [outcome.difference(first, second) for _, first, second in pairs]
    learnt = beats_chance(outcome, study.seed)
    return [
        Answer(*pair, test, p, learnt and p < LEVEL)
        for pair, test, p in zip(pairs, tests, holm([test.p for test in tests]), strict=True)
    ]


def beats_chance(outcome: Outcome, seed: int) -> bool:
    """Whether the blind choice does better than its own labels dealt out at random."""
    dealt = np.random.default_rng(seed).permutation(outcome.blind.chosen)
    ends = np.cumsum([len(split.test) for split in outcome.problem.design.splits])
    trials = [Trial.of(marks, 0) for marks in np.split(dealt, ends[:-1])]
    test = outcome.difference(outcome.blind, Run(outcome.problem, trials))
    return test.value > 0 and test.p < LEVEL


def _questions(study: Study, outcome: Outcome) -> Iterator[tuple[Axis, str, str]]:
    """Where the study asks nothing about an axis, each of its levels is set against the first."""
    for axis in dict.fromkeys((*_ASKED_BY_DEFAULT, *study.questions)):
        first, *others = dict.fromkeys(cell.setup.level(axis) for cell in outcome.cells)
        for one, other in study.questions.get(axis, [(level, first) for level in others]):
            yield axis, level_name(one), level_name(other)


def _best_of_each(outcome: Outcome, axis: Axis, *levels: str) -> tuple[Cell, Cell] | None:
    """Among the set-ups that both levels were tried in, so that neither has more chances."""
    sides = [outcome.among({axis: [level]}) for level in levels]
    if not all(sides):
        return None
    rests = [[_without(cell.setup, axis) for cell in side] for side in sides]
    shared = set(rests[0]) & set(rests[1])
    first, second = (
        next((cell for cell, rest in zip(side, own, strict=True) if rest in shared), side[0])
        for side, own in zip(sides, rests, strict=True)
    )
    return first, second


def _without(setup: Setup, axis: Axis) -> Setup:
    return replace(setup, **{axis: None})  # type: ignore[arg-type]
