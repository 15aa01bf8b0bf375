"""Setting one level of an axis against another, as the papers do: each at its best."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from flekta.experiments.significance import LEVEL, Difference, holm
from flekta.experiments.study.definition import Study
from flekta.experiments.study.outcomes import Cell, Outcome
from flekta.experiments.study.setups import Axis, Filter, Setup, level_name

_ASKED_BY_DEFAULT: tuple[Axis, ...] = ("features", "metric", "weights", "learner", "backend")
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Question:
    axis: Axis
    levels: tuple[str, str]
    only: Filter = field(default_factory=dict)  # The set-ups that may take part.


@dataclass(frozen=True, eq=False)
class Answer:
    question: Question
    first: Cell
    second: Cell
    difference: Difference
    holm: float  # The p-value, corrected for all the questions that were asked together.
    significant: bool


@dataclass(frozen=True, eq=False)
class Tally:
    """One question's answers, one for each task."""

    question: Question
    answers: Sequence[Answer]

    @property
    def mean(self) -> float:
        return fmean(answer.difference.value for answer in self.answers)

    @property
    def ahead(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.difference.value > _ROUNDING]

    @property
    def behind(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.difference.value < -_ROUNDING]

    @property
    def significant(self) -> int:
        return sum(answer.significant for answer in self.answers)


def questions_of(study: Study, setups: Sequence[Setup]) -> Iterator[Question]:
    """Where the study asks nothing about an axis, each of its levels is set against the first."""
    for axis in dict.fromkeys((*_ASKED_BY_DEFAULT, *study.questions)):
        first, *others = dict.fromkeys(setup.level(axis) for setup in setups)
        for one, other in study.questions.get(axis, [(level, first) for level in others]):
            yield Question(axis, (level_name(one), level_name(other)))


def answer(questions: Iterable[Question], outcome: Outcome) -> list[Answer]:
    """Nothing is significant where nothing was learnt, though ways of guessing do differ."""
    asked = [(q, *cells) for q in questions if (cells := _best_of_each(q, outcome))]
    tests = [outcome.difference(first, second) for _, first, second in asked]
    return [
        Answer(*contest, test, p, outcome.beats_chance and p < LEVEL)
        for contest, test, p in zip(asked, tests, holm([test.p for test in tests]), strict=True)
    ]


def tally(by_task: Iterable[Sequence[Answer]]) -> list[Tally]:
    found: dict[Question, list[Answer]] = defaultdict(list)
    for answers in by_task:
        for own in answers:
            found[own.question].append(own)
    return [Tally(*pair) for pair in found.items()]


def _best_of_each(question: Question, outcome: Outcome) -> tuple[Cell, Cell] | None:
    """Among the set-ups that both levels were tried in, so that neither has more chances."""
    axis = question.axis
    sides = [outcome.among({**question.only, axis: [level]}) for level in question.levels]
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
