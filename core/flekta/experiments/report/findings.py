"""A study's findings in plain sentences."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from flekta.categorisation.metrics import MEASURES
from flekta.errors import listed
from flekta.experiments.report.parts import p_clause, percent
from flekta.experiments.report.wording import (
    addition,
    capitalised,
    either,
    level_in_words,
    setup_in_words,
)
from flekta.experiments.significance import LEVEL
from flekta.experiments.study.outcomes import Outcome, rank_setups
from flekta.experiments.study.questions import Answer, Question, Tally
from flekta.experiments.study.setups import Axis


def task_verdict(outcome: Outcome, answers: Sequence[Answer]) -> list[str]:
    best, measure = outcome.ranked[0], outcome.measure
    score = f"{MEASURES[measure]} {percent(best.mean(measure))}"
    sentences = [f"Best: {setup_in_words(best.setup)}, with {score}."]
    if len(outcome.ranked) > 1:
        selected = outcome.selected_on_validation
        interval = " to ".join(map(percent, outcome.interval(selected)))
        accuracy = f"accuracy {percent(selected.mean('accuracy'))}, "
        about = "" if outcome.tested_measure == measure else accuracy
        unseen = f"{percent(selected.mean(measure))} ({about}95% interval {interval})"
        sentences.append(_caution(outcome, unseen))
    if not outcome.beats_chance:
        sentences.append("That is not measurably above chance, so no difference here counts.")
    unit = "points" if outcome.tested_measure == measure else "points of accuracy"
    victories = _victories([answer for answer in answers if answer.significant], unit)
    rest = [answer for answer in answers if not answer.significant]
    close = [answer for answer in rest if answer.difference.p < LEVEL and outcome.beats_chance]
    ties = _ties([answer.question for answer in rest if answer not in close])
    return [*sentences, *victories, *(_suspicion(answer, unit) for answer in close), *ties]


def overall_verdict(outcomes: Sequence[Outcome], tallies: Sequence[Tally]) -> list[str]:
    """Of a study with several tasks."""
    measure, best = outcomes[0].measure, rank_setups(outcomes)[0]
    score = f"{MEASURES[measure]} {percent(best.mean(measure))}"
    sentences = [f"Best on average: {setup_in_words(best.setup)}, with {score}."]
    if len(outcomes[0].ranked) > 1:
        unseen = fmean(outcome.selected_on_validation.mean(measure) for outcome in outcomes)
        sentences.append(_caution(outcomes[0], f"{percent(unseen)}, for each task on its own"))
    if hopeless := [outcome.problem.name for outcome in outcomes if not outcome.beats_chance]:
        sentences.append(f"Not measurably above chance: {listed(hopeless)}.")
    sentences += [_record(tally) for tally in tallies if tally.significant]
    return [*sentences, *_ties([tally.question for tally in tallies if not tally.significant])]


def _caution(outcome: Outcome, unseen: str) -> str:
    return (
        f"The best of {len(outcome.ranked):,} may be optimistic. Choosing without the test "
        f"documents gives {unseen}."
    )


def _victories(answers: Sequence[Answer], unit: str) -> list[str]:
    """A sentence per winner."""
    beaten: dict[str, list[str]] = defaultdict(list)
    for answer in answers:
        winner, loser = _sides(answer.question, answer.difference.value)
        beaten[winner].append(f"{loser} {_margin(answer, unit)}, {p_clause(answer.holm)}")
    return [f"{winner} beat {'; '.join(own)}." for winner, own in beaten.items()]


def _suspicion(answer: Answer, unit: str) -> str:
    """Of a lead that would be significant, were it the only question."""
    winner, loser = _sides(answer.question, answer.difference.value)
    margin = _margin(answer, unit)
    return f"{winner} led {loser} {margin}, which may be luck ({p_clause(answer.holm)})."


def _margin(answer: Answer, unit: str) -> str:
    return f"by {percent(abs(answer.difference.value))} {unit}"


def _sides(question: Question, lead: float) -> tuple[str, str]:
    """The winner, to open a sentence, and the loser."""
    winner, loser = question.levels if lead > 0 else question.levels[::-1]
    return capitalised(level_in_words(question.axis, winner)), _rival(question.axis, loser)


def _record(tally: Tally) -> str:
    winner, loser = _sides(tally.question, tally.mean)
    sides = (tally.ahead, tally.behind) if tally.mean > 0 else (tally.behind, tally.ahead)
    won, lost = ([answer.significant for answer in side] for side in sides)
    losses = f", and lost significantly in {sum(lost)}" if any(lost) else ""
    tasks = f"{len(won)} of {len(tally.answers)} tasks"
    return f"{winner} beat {loser} in {tasks}, significantly in {sum(won)}{losses}."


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
