"""The figures that a study file asks for."""

from __future__ import annotations

from collections import defaultdict

from flekta.categorisation.metrics import MEASURES
from flekta.experiments.report.parts import Chart, Line
from flekta.experiments.report.wording import capitalised, level_in_words, scope
from flekta.experiments.study.definition import FigurePlan
from flekta.experiments.study.outcomes import Outcome
from flekta.experiments.study.setups import Axis, Setup


def chart(plan: FigurePlan, outcome: Outcome) -> Chart:
    """Where several set-ups share a point, it shows the best."""
    scores: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for cell in outcome.cells:
        setup = cell.setup
        x = cell.training_documents if plan.x == "share" else setup.share == 1 and setup.size
        if x and setup.passes(plan.only):
            line = scores[_caption(plan.panels, setup), _caption(plan.lines, setup)]
            line[x] = max(line.get(x, 0), 100 * cell.mean(outcome.measure))
    panels: dict[str, dict[str, Line]] = {}
    for (panel, name), line in scores.items():
        panels.setdefault(panel, {})[name] = sorted(line.items())
    x_label = "Features" if plan.x == "size" else "Training documents"
    y_label = f"{capitalised(MEASURES[outcome.measure])} (%)"
    return Chart(plan.name, plan.title, x_label, y_label, panels, scope(plan.only))


def _caption(axis: Axis, setup: Setup) -> str:
    level = setup.level(axis)
    if axis == "features":
        return level
    return capitalised(level_in_words(axis, level).removeprefix("the "))
