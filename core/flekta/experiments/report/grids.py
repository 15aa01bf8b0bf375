"""The tables of scores that a study file asks for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from flekta.categorisation.metrics import MEASURES
from flekta.experiments.report.parts import STAR, ReportTable, percent, points, span, starred
from flekta.experiments.report.wording import capitalised, scope
from flekta.experiments.study.definition import TablePlan
from flekta.experiments.study.outcomes import Cell, Outcome
from flekta.experiments.study.questions import Question, Tally, answer, tally
from flekta.experiments.study.setups import Axis, Filter, level_name

Heading = tuple[str, ...]  # A level on each of some axes.


def best_table(plan: TablePlan, outcome: Outcome) -> ReportTable:
    """A row per heading."""
    rows = [
        [*heading, _method(cell), _score(cell, outcome), span(*outcome.interval(cell))]
        for heading, cell in _winners(plan, outcome)
    ]
    interval = "95% interval"
    if outcome.tested_measure != outcome.measure:
        interval += f" of {MEASURES[outcome.tested_measure]}"
    header = [*map(capitalised, plan.columns), "With", _measure(outcome), interval]
    column = len(header) - 2
    bold = _highest(rows, product(range(len(rows)), [column]))
    return ReportTable(plan.name, plan.title, header, rows, (column, column + 1), bold=bold)


def best_table_by_task(plan: TablePlan, outcomes: Sequence[Outcome]) -> ReportTable:
    """Each heading has two columns: its best score, and the set-up."""
    headings = _headings(outcomes[0], plan.columns, plan.only)
    rows = []
    for outcome in outcomes if headings else ():
        rows.append([outcome.problem.name])
        for _, cell in _winners(plan, outcome):
            rows[-1] += [_score(cell, outcome), _method(cell)]
    header = ["Task", *[_measure(outcomes[0]), "With"] * len(headings)]
    groups = ["", *(" ".join(heading) for heading in headings for _ in range(2))]
    figures = range(1, len(header), 2)
    bold = [place for row in range(len(rows)) for place in _highest(rows, product([row], figures))]
    return ReportTable(plan.name, plan.title, header, rows, figures, "", groups, bold)


def score_table(plan: TablePlan, outcome: Outcome) -> ReportTable:
    """Of the set-ups that share a place, the best, and for the kind `range` the worst too."""
    ends: dict[Heading, int] = {("Worst",): -1, ("Best",): 0} if plan.kind == "range" else {(): 0}
    headings = _headings(outcome, plan.columns, plan.only)
    rows = []
    for level in _headings(outcome, [plan.rows], plan.only):
        places = [outcome.among(_place(plan, level, heading)) for heading in headings]
        scores = (_score(p[end], outcome) if p else "" for end in ends.values() for p in places)
        rows.append([*level, *scores])
    groups, header = _two_rows(plan, [(*end, *heading) for end in ends for heading in headings])
    bold = []
    for group in set(groups[1:]) - {"Worst"}:
        columns = [column for column in range(1, len(groups)) if groups[column] == group]
        bold += _highest(rows, product(range(len(rows)), columns))
    note = f"{_measure(outcome)}. {scope(plan.only)}".strip()
    return ReportTable(
        plan.name, plan.title, header, rows, range(1, len(header)), note, groups, bold
    )


def gain_table(plan: TablePlan, outcomes: Sequence[Outcome]) -> ReportTable:
    """By how much the first features of each pair lead the second, place by place."""
    pairs = [(level_name(first), level_name(second)) for first, second in plan.pairs]
    only = {**plan.only, "features": [first for first, _ in pairs]}
    levels, headings = (_headings(outcomes[0], axes, only) for axes in ([plan.rows], plan.columns))
    columns = list(product(pairs, headings))
    asked = {
        level: [Question("features", pair, _place(plan, level, own)) for pair, own in columns]
        for level in levels
    }
    questions = [question for row in asked.values() for question in row]
    found = {own.question: _gain(own) for own in tally(answer(questions, o) for o in outcomes)}
    rows = [[*level, *(found.get(q, "") for q in row)] for level, row in asked.items()]
    groups, header = _two_rows(plan, [(" vs ".join(pair), *own) for pair, own in columns])
    star = "The mean over the tasks. A star: significant in some." if len(outcomes) > 1 else STAR
    note = f"Points of {MEASURES[outcomes[0].tested_measure]}. {star} {scope(plan.only)}".strip()
    return ReportTable(plan.name, plan.title, header, rows, range(1, len(header)), note, groups)


def _gain(own: Tally) -> str:
    return starred(points(own.mean), own.significant > 0)


def _winners(plan: TablePlan, outcome: Outcome) -> Iterator[tuple[Heading, Cell]]:
    for heading in _headings(outcome, plan.columns, plan.only):
        yield heading, outcome.among(_place(plan, (), heading))[0]


def _headings(outcome: Outcome, axes: Sequence[Axis], only: Filter) -> list[Heading]:
    """In the order of the study, the first axis slowest."""
    kept = (c.setup for c in outcome.cells if c.setup.share == 1 and c.setup.passes(only))
    found = list(dict.fromkeys(tuple(map(setup.level, axes)) for setup in kept))
    levels = list(zip(*found, strict=True))
    return sorted(found, key=lambda heading: list(map(tuple.index, levels, heading)))


def _place(plan: TablePlan, row: Heading, column: Heading) -> Filter:
    levels = [*zip([plan.rows], row, strict=False), *zip(plan.columns, column, strict=True)]
    return {**plan.only, **{axis: [level] for axis, level in levels}}


def _two_rows(plan: TablePlan, headings: Sequence[Heading]) -> tuple[list[str], list[str]]:
    """The upper and the lower headings. Levels that all columns share at the end are dropped."""
    while headings and len(headings[0]) > 1 and len({heading[-1] for heading in headings}) == 1:
        headings = [heading[:-1] for heading in headings]
    groups = ["", *(" ".join(heading[:-1]) for heading in headings)]
    return groups, [capitalised(plan.rows), *(heading[-1] for heading in headings)]


def _highest(
    rows: Sequence[Sequence[str]], places: Iterable[tuple[int, int]]
) -> list[tuple[int, int]]:
    scores = {(row, column): float(rows[row][column] or 0) for row, column in places}
    return [place for place, score in scores.items() if score == max(scores.values())]


def _method(cell: Cell) -> str:
    return " ".join(filter(None, (cell.setup.select, cell.setup.learner)))


def _score(cell: Cell, outcome: Outcome) -> str:
    return percent(cell.mean(outcome.measure))


def _measure(outcome: Outcome) -> str:
    return capitalised(MEASURES[outcome.measure])
