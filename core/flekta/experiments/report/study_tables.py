"""The tables that every study has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import median

from flekta.experiments.measures import MEASURES
from flekta.experiments.outcomes import Outcome
from flekta.experiments.questions import Answer
from flekta.experiments.report.parts import Table, p_value, percent, points, span
from flekta.experiments.setups import Axis, Setup

_RANKED = 15
_SHOWN: tuple[Axis, ...] = ("features", "metric", "size", "weights", "learner", "backend")


def ranking_table(outcome: Outcome) -> Table:
    ranked = outcome.ranked
    varied = [axis for axis in _SHOWN if len({cell.setup.level(axis) for cell in ranked}) > 1]
    axes = varied or _SHOWN[:1]
    other = "macro_f1" if outcome.measure == "accuracy" else "accuracy"
    rows = [
        [
            *map(cell.setup.level, axes),
            percent(cell.mean(outcome.measure)),
            percent(cell.mean(other)),
            span(*outcome.interval(cell)),
        ]
        for cell in ranked[:_RANKED]
    ]
    header = [*axes, MEASURES[outcome.measure], MEASURES[other], "95% interval"]
    title = (
        "Ranking" if len(ranked) <= _RANKED else f"The best {_RANKED} of {len(ranked):,} set-ups"
    )
    note = f"The interval is that of {MEASURES[outcome.tested_measure]}."
    return Table("ranking", title, header, rows, range(len(axes), len(header)), note)


def answer_table(outcome: Outcome, answers: Sequence[Answer]) -> Table:
    rows = [
        [
            *answer.levels,
            points(answer.difference.value),
            f"[{points(answer.difference.low)}, {points(answer.difference.high)}]",
            p_value(answer.difference.p),
            p_value(answer.holm),
            "yes" if answer.significant else "no",
        ]
        for answer in answers
    ]
    header = ["This", "against", "Points", "95% interval", "p", "Holm's p", "Significant"]
    test = (
        "Paired t-test, corrected for overlapping folds" if outcome.has_folds else "McNemar's test"
    )
    note = (
        f"{test}, on {MEASURES[outcome.tested_measure]}. Each side is at its best among the "
        "set-ups that both were tried in."
    )
    return Table("questions", "Are the differences real?", header, rows, range(2, 6), note)


def time_table(outcome: Outcome, preparation: Mapping[Setup, float]) -> Table:
    learners = list(dict.fromkeys(cell.setup.learner for cell in outcome.cells))
    methods = {(cell.setup.features, cell.setup.backend): cell.setup for cell in outcome.cells}
    rows = []
    for (features, backend), setup in methods.items():
        own = outcome.among({"features": [features], "backend": [setup.level("backend")]})
        times = ([c.seconds for c in own if c.setup.learner == learner] for learner in learners)
        name = f"{features} ({backend})" if backend else features
        rows.append(
            [name, f"{preparation[setup]:.2f}", *(f"{median(t):.3f}" if t else "" for t in times)]
        )
    note = (
        "Processor seconds to analyse and count the corpus, and then the median for each learner "
        "to select terms, learn and label one split."
    )
    header = ["Features", "Analysis", *learners]
    return Table("time", "What each method costs", header, rows, range(1, len(header)), note)
