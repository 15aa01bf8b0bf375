"""The figures that a study file asks for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from flekta.categorisation.metrics import MEASURES
from flekta.experiments.report.parts import Chart, Line
from flekta.experiments.report.wording import capitalised, level_in_words, scope
from flekta.experiments.study.definition import FigurePlan
from flekta.experiments.study.outcomes import Cell, Outcome
from flekta.experiments.study.setups import Axis, Setup


def chart(plan: FigurePlan, outcome: Outcome) -> Chart:
    """Where several set-ups share a point, it shows the best."""
    cells = [cell for cell in outcome.cells if cell.setup.passes(plan.only) and _x(plan, cell)]
    scores: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for cell in cells:
        x, y = _x(plan, cell), 100 * cell.mean(outcome.measure)
        for panel in _panels_of(cell, plan, cells):
            line = scores[panel, _caption(plan.lines, cell.setup)]
            line[x] = max(line.get(x, 0), y)
    panels: dict[str, dict[str, Line]] = {}
    for (panel, name), line in scores.items():
        panels.setdefault(panel, {})[name] = sorted(line.items())
    x_label = "Features" if plan.x == "size" else "Training documents"
    y_label = f"{capitalised(MEASURES[outcome.measure])} (%)"
    return Chart(plan.name, plan.title, x_label, y_label, panels, scope(plan.only))


def _x(plan: FigurePlan, cell: Cell) -> int:
    """0 if the cell has no place on the axis."""
    if plan.x == "share":
        return cell.training_documents
    if cell.setup.share < 1:
        return 0
    return cell.setup.size or 0


def _panels_of(cell: Cell, plan: FigurePlan, cells: Sequence[Cell]) -> list[str]:
    """The blend is no single learner, so it stands in every learner's panel as the one to beat."""
    shown_with = [cell]
    if plan.panels == "learner" and cell.setup.settings.blends:
        shown_with = [other for other in cells if not other.setup.settings.blends] or shown_with
    return list(dict.fromkeys(_caption(plan.panels, other.setup) for other in shown_with))


def _caption(axis: Axis, setup: Setup) -> str:
    level = setup.level(axis)
    if axis == "features":
        return level
    return capitalised(level_in_words(axis, level).removeprefix("the "))
