"""The tables that every study has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from flekta.categorisation.metrics import MEASURES
from flekta.experiments.report.parts import (
    STAR,
    ReportTable,
    p_value,
    percent,
    points,
    span,
    starred,
)
from flekta.experiments.report.wording import capitalised
from flekta.experiments.study.outcomes import Outcome, RankedSetup, rank_setups
from flekta.experiments.study.questions import Answer, Tally
from flekta.experiments.study.setups import Setup

_RANKED = 15
_SHOWN = {
    "features": "Features",
    "select": "Selection",
    "weights": "Weights",
    "learner": "Learner",
    "backend": "Back end",
}
_UNSET = {"select": "none", "backend": "default"}
_QUESTIONS = "Are the differences real?"


class _TableColumn(NamedTuple):
    heading: str
    cells: list[str]


def ranking_table(outcomes: Sequence[Outcome]) -> ReportTable:
    ranked = rank_setups(outcomes)
    best = ranked[:_RANKED]
    measure = outcomes[0].measure
    other = "macro_f1" if measure == "accuracy" else "accuracy"
    scores = _score_columns(outcomes, best, measure)
    levels = _level_columns(ranked, best)
    columns = [*scores, *levels, *_score_columns(outcomes, best, other)]
    header = [column.heading for column in columns]
    rows = list(zip(*(column.cells for column in columns), strict=True))
    figures = [number for number, column in enumerate(columns) if column not in levels]
    title = (
        "Ranking" if len(best) == len(ranked) else f"The best {_RANKED} of {len(ranked):,} set-ups"
    )
    note = f"The mean over {len(outcomes)} tasks." if len(outcomes) > 1 else ""
    return ReportTable("ranking", title, header, rows, figures, note)


def _score_columns(
    outcomes: Sequence[Outcome], setups: Sequence[RankedSetup], measure: str
) -> list[_TableColumn]:
    """A measure, and right beside it its interval if it has one."""
    means = [percent(setup.mean(measure)) for setup in setups]
    columns = [_TableColumn(capitalised(MEASURES[measure]), means)]
    if len(outcomes) == 1 and measure == outcomes[0].tested_measure:
        intervals = [span(*outcomes[0].interval(setup.cells[0])) for setup in setups]
        columns.append(_TableColumn("95% interval", intervals))
    return columns


def _level_columns(
    ranked: Sequence[RankedSetup], shown: Sequence[RankedSetup]
) -> list[_TableColumn]:
    """A column for each setting in which the set-ups differ."""
    varied = [name for name in _SHOWN if len({getattr(own.setup, name) for own in ranked}) > 1]
    return [
        _TableColumn(
            _SHOWN[name], [getattr(own.setup, name) or _UNSET.get(name, "") for own in shown]
        )
        for name in varied or ["features"]
    ]


def task_table(outcomes: Sequence[Outcome]) -> ReportTable:
    rows = [
        [
            outcome.problem.name,
            f"{len(outcome.problem.rows):,}",
            *(
                percent(run.mean(outcome.measure))
                for run in (outcome.ranked[0], outcome.selected_on_validation)
            ),
            outcome.ranked[0].setup.name,
        ]
        for outcome in outcomes
    ]
    header = ["Task", "Documents", "Best", "Unseen", "Best set-up"]
    note = (
        f"{capitalised(MEASURES[outcomes[0].measure])}. Unseen: of a set-up that was chosen "
        "without the test documents."
    )
    return ReportTable("tasks", "Each task", header, rows, range(1, 4), note)


def answer_table(outcome: Outcome, answers: Sequence[Answer]) -> ReportTable:
    rows = [
        [
            *answer.question.levels,
            starred(points(answer.difference.value), answer.significant),
            f"[{points(answer.difference.low)}, {points(answer.difference.high)}]",
            p_value(answer.difference.p),
            p_value(answer.holm),
        ]
        for answer in answers
    ]
    header = ["This", "Against", "Points", "95% interval", "p", "Holm's p"]
    bold = [(row, 2) for row, answer in enumerate(answers) if answer.significant]
    note = f"{_method(outcome)} {STAR}"
    return ReportTable("questions", _QUESTIONS, header, rows, range(2, 6), note, bold=bold)


def tally_table(outcome: Outcome, tallies: Sequence[Tally]) -> ReportTable:
    rows = [
        [
            *own.question.levels,
            points(own.mean),
            *(f"{len(s)} ({sum(a.significant for a in s)})" for s in (own.ahead, own.behind)),
        ]
        for own in tallies
    ]
    header = ["This", "Against", "Mean points", "Tasks ahead", "Tasks behind"]
    note = f"{_method(outcome)} In brackets: the tasks in which the difference is significant."
    return ReportTable("questions", _QUESTIONS, header, rows, range(2, 5), note)


def time_table(outcomes: Sequence[Outcome], preparation: Mapping[Setup, float]) -> ReportTable:
    cells = [cell for outcome in outcomes for cell in outcome.cells if cell.setup.share == 1]
    learners = list(dict.fromkeys(cell.setup.learner for cell in cells))
    methods = {(cell.setup.features, cell.setup.backend): cell.setup for cell in cells}
    rows = []
    for method, setup in methods.items():
        own = [cell for cell in cells if (cell.setup.features, cell.setup.backend) == method]
        times = ([c.seconds for c in own if c.setup.learner == learner] for learner in learners)
        medians = (f"{median(seconds):.3f}" if seconds else "" for seconds in times)
        rows.append([", ".join(filter(None, method)), f"{preparation[setup]:.2f}", *medians])
    note = (
        "Seconds on one core. Analysis is of the whole corpus, loading included. A learner's time "
        "is the median to select terms, learn and label one split."
    )
    header = ["Features", "Analysis", *learners]
    return ReportTable("time", "What each method costs", header, rows, range(1, len(header)), note)


def _method(outcome: Outcome) -> str:
    test = (
        "Paired t-test, corrected for overlapping folds," if outcome.has_folds else "McNemar's test"
    )
    return (
        f"{test} on {MEASURES[outcome.tested_measure]}. Each side is at its best among the "
        "set-ups that both were tried in."
    )
