"""The tables of scores and the charts that a study file asks for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from flekta.experiments.measures import MEASURES
from flekta.experiments.outcomes import Cell, Outcome
from flekta.experiments.report.parts import Chart, Line, Table, percent
from flekta.experiments.setups import Axis, Filter
from flekta.experiments.study import FigurePlan, TablePlan

Heading = tuple[str, ...]  # A level on each of some axes.


def best_table(name: str, plan: TablePlan, outcomes: Sequence[Outcome]) -> Table:
    """A row per task. Each heading has two columns: its best score, and the set-up."""
    headings = _headings(outcomes[0].cells, plan.columns, plan.only)
    rows = []
    for outcome in outcomes:
        row = [outcome.problem.name]
        for heading in headings:
            best = _under(outcome.among(plan.only), plan.columns, heading)[0]
            how = filter(None, (best.setup.select, best.setup.learner))
            row += [percent(best.mean(outcome.measure)), " ".join(how)]
        rows.append(row)
    header = ["Task", *(cell for heading in headings for cell in (" ".join(heading), "with"))]
    note = f"The highest {MEASURES[outcomes[0].measure]}, with its selection and learner."
    return Table(name, plan.title, header, rows if headings else [], range(1, len(header), 2), note)


def score_table(name: str, plan: TablePlan, outcome: Outcome) -> Table:
    """Of the set-ups that share a place, the best, and for the kind `range` the worst too."""
    ends = {"worst ": -1, "best ": 0} if plan.kind == "range" else {"": 0}
    headings = _headings(outcome.cells, plan.columns, plan.only)
    rows = []
    for (level,) in _headings(outcome.cells, [plan.rows], plan.only):
        cells = _under(outcome.among(plan.only), [plan.rows], (level,))
        places = [_under(cells, plan.columns, heading) for heading in headings]
        scores = (
            percent(place[end].mean(outcome.measure)) if place else ""
            for end in ends.values()
            for place in places
        )
        rows.append([level, *scores])
    header = [plan.rows.title(), *(end + " ".join(heading) for end in ends for heading in headings)]
    return Table(name, plan.title, header, rows, range(1, len(header)), _measure(outcome) + ".")


def chart(name: str, plan: FigurePlan, outcome: Outcome) -> Chart:
    """Where several set-ups share a point, it shows the best."""
    cells = [cell for cell in outcome.cells if cell.setup.passes(plan.only)]
    if plan.x == "size":
        cells = [cell for cell in cells if cell.setup.size and cell.setup.share == 1]
    panels: dict[str, dict[str, Line]] = {}
    for panel, line in dict.fromkeys(_heading(cell, (plan.panels, plan.lines)) for cell in cells):
        points: dict[float, float] = {}
        for cell in _under(cells, (plan.panels, plan.lines), (panel, line)):
            x = (plan.x == "size" and cell.setup.size) or cell.training_documents
            points[x] = max(points.get(x, 0), 100 * cell.mean(outcome.measure))
        lines = panels.setdefault(_caption(plan.panels, panel), {})
        lines[_caption(plan.lines, line)] = sorted(points.items())
    x_label = "Features" if plan.x == "size" else "Training documents"
    fixed = (f"{axis}: {levels[0]}" for axis, levels in plan.only.items() if len(levels) == 1)
    return Chart(name, plan.title, x_label, _measure(outcome), panels, "; ".join(fixed))


def _headings(cells: Iterable[Cell], axes: Sequence[Axis], only: Filter) -> list[Heading]:
    """In the order of the study, the first axis slowest."""
    kept = (cell for cell in cells if cell.setup.share == 1 and cell.setup.passes(only))
    found = list(dict.fromkeys(_heading(cell, axes) for cell in kept))
    levels = list(zip(*found, strict=True))
    return sorted(found, key=lambda heading: list(map(tuple.index, levels, heading)))


def _heading(cell: Cell, axes: Sequence[Axis]) -> Heading:
    return tuple(map(cell.setup.level, axes))


def _under(cells: Iterable[Cell], axes: Sequence[Axis], heading: Heading) -> list[Cell]:
    return [cell for cell in cells if _heading(cell, axes) == heading]


def _caption(axis: Axis, level: str) -> str:
    return f"{level} features" if axis == "size" else level


def _measure(outcome: Outcome) -> str:
    name = MEASURES[outcome.measure]
    return name[0].upper() + name[1:]
