"""A study's findings in plain sentences."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from flekta.experiments.measures import MEASURES
from flekta.experiments.outcomes import Outcome, standings
from flekta.experiments.questions import Answer, Question, Tally
from flekta.experiments.report.parts import listed, p_clause, percent
from flekta.experiments.setups import Axis
from flekta.experiments.wording import (
    addition,
    capitalised,
    either,
    level_in_words,
    setup_in_words,
)


def task_verdict(outcome: Outcome, answers: Sequence[Answer]) -> list[str]:
    best, blind, measure = outcome.ranked[0], outcome.blind, outcome.measure
    score = f"{MEASURES[measure]} {percent(best.mean(measure))}"
    sentences = [f"Best: {setup_in_words(best.setup)}, with {score}."]
    if len(outcome.ranked) > 1:
        interval = " to ".join(map(percent, outcome.interval(blind)))
        about = "" if outcome.tested_measure == measure else " of its accuracy"
        unseen = f"{percent(blind.mean(measure))} (95% interval{about} {interval})"
        sentences.append(_caution(outcome, unseen))
    if not outcome.beats_chance:
        sentences.append("That is not measurably above chance, so no difference here counts.")
    unit = "points" if outcome.tested_measure == measure else "points of accuracy"
    victories = _victories([answer for answer in answers if answer.significant], unit)
    return [*sentences, *victories, *_ties([a.question for a in answers if not a.significant])]


def overall_verdict(outcomes: Sequence[Outcome], tallies: Sequence[Tally]) -> list[str]:
    """Of a study with several tasks."""
    measure, best = outcomes[0].measure, standings(outcomes)[0]
    score = f"{MEASURES[measure]} {percent(best.mean(measure))}"
    sentences = [f"Best on average: {setup_in_words(best.setup)}, with {score}."]
    if len(outcomes[0].ranked) > 1:
        unseen = fmean(outcome.blind.mean(measure) for outcome in outcomes)
        sentences.append(_caution(outcomes[0], f"{percent(unseen)}, for each task on its own"))
    if hopeless := [outcome.problem.name for outcome in outcomes if not outcome.beats_chance]:
        sentences.append(f"Not measurably above chance: {listed(hopeless)}.")
    sentences += [_record(tally) for tally in tallies if tally.significant]
    return [*sentences, *_ties([tally.question for tally in tallies if not tally.significant])]


def _caution(outcome: Outcome, unseen: str) -> str:
    return (
        f"The best of {len(outcome.ranked):,} is optimistic. Choosing without the test documents "
        f"gives {unseen}."
    )


def _victories(answers: Sequence[Answer], unit: str) -> list[str]:
    """A sentence per winner."""
    beaten: dict[str, list[str]] = defaultdict(list)
    for answer in answers:
        axis, value = answer.question.axis, answer.difference.value
        winner, loser = answer.question.levels[:: 1 if value > 0 else -1]
        beaten[level_in_words(axis, winner)].append(
            f"{_rival(axis, loser)} by {percent(abs(value))} {unit}, {p_clause(answer.holm)}"
        )
    return [f"{capitalised(winner)} beat {'; '.join(own)}." for winner, own in beaten.items()]


def _record(tally: Tally) -> str:
    axis, step = tally.question.axis, 1 if tally.mean > 0 else -1
    winner, loser = tally.question.levels[::step]
    won, lost = ([a.significant for a in side] for side in (tally.ahead, tally.behind)[::step])
    losses = f", and lost significantly in {sum(lost)}" if any(lost) else ""
    return (
        f"{capitalised(level_in_words(axis, winner))} beat {_rival(axis, loser)} in {len(won)} of "
        f"{len(tally.answers)} tasks, significantly in {sum(won)}{losses}."
    )


def _ties(questions: Sequence[Question]) -> list[str]:
    rivals: dict[str, list[str]] = defaultdict(list)
    for question in questions:
        axis, (first, second) = question.axis, question.levels
        if axis == "features" and (added := addition(first, second)):
            opening = f"{capitalised(added)} add nothing measurable to"
        else:
            opening = f"No measurable difference between {level_in_words(axis, first)} and"
        rivals[opening].append(_rival(axis, second))
    return [f"{opening} {either(names)}." for opening, names in rivals.items()]


def _rival(axis: Axis, level: str) -> str:
    """Named after another level of its axis."""
    return level_in_words(axis, level).removeprefix("selection by ")
