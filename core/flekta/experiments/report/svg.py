"""Charts as SVG."""

from __future__ import annotations

import io
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from flekta.experiments.report.parts import Chart

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers serve in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^Dv<>P"
_PANEL_INCHES = (3.5, 3.1)
_PANELS_IN_A_ROW = 3
_STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "svg.hashsalt": "flekta",
    "text.parse_math": False,
}


def draw(chart: Chart, panels: Sequence[str]) -> bytes:
    """One picture with the named panels side by side."""
    columns = min(len(panels), _PANELS_IN_A_ROW)
    rows = -(-len(panels) // columns)
    size = (_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows)
    picture = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(size, layout="constrained")
        for number, panel in enumerate(panels, 1):
            _plot(figure.add_subplot(rows, columns, number), chart, panel)
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()


def _plot(axes: Axes, chart: Chart, panel: str) -> None:
    names = list(dict.fromkeys(name for lines in chart.panels.values() for name in lines))
    for name, line in chart.panels[panel].items():
        number = names.index(name)
        colour, marker = _COLOURS[number % len(_COLOURS)], _MARKERS[number % len(_MARKERS)]
        axes.plot(*zip(*line, strict=True), color=colour, marker=marker, ms=3.5, lw=1.3, label=name)
    everywhere = [p for lines in chart.panels.values() for line in lines.values() for p in line]
    axes.update_datalim(everywhere)
    xs = [x for x, _ in everywhere]
    if max(xs) >= 50 * min(xs):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.autoscale_view()
    axes.set(title=panel, xlabel=chart.x_label, ylabel=chart.y_label)
    axes.grid(color="#e6e6e6")
    if any(names):
        axes.legend(frameon=False, fontsize=8)
