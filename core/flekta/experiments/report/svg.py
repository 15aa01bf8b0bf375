"""Charts as SVG."""

from __future__ import annotations

import io
import warnings
from collections.abc import Sequence
from math import ceil
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator

from flekta.experiments.report.parts import Chart

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers serve in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^Dv<>P"
_PANEL_INCHES = (3.5, 2.8)
_LEGEND_ROW_INCHES = 0.2
_LEGEND_LETTERS, _KEY_LETTERS = 46, 8  # The width of a panel, and of a line's sample.
_PANELS_IN_A_ROW = 3
_LOGARITHMIC_FROM = 50  # The ratio of the largest x to the smallest.
_STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "svg.hashsalt": "flekta",
    "text.parse_math": False,
}


def draw(chart: Chart, panels: Sequence[str]) -> bytes:
    """One picture with the named panels side by side, and the legend below them."""
    names = list(dict.fromkeys(name for lines in chart.panels.values() for name in lines))
    columns = min(len(panels), _PANELS_IN_A_ROW)
    rows = ceil(len(panels) / columns)
    legend_columns = max(_LEGEND_LETTERS * columns // (max(map(len, names)) + _KEY_LETTERS), 1)
    legend_inches = _LEGEND_ROW_INCHES * ceil(len(names) / legend_columns)
    size = (_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows + legend_inches)
    picture = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(size, layout="constrained")
        for number, panel in enumerate(panels, 1):
            _plot(figure.add_subplot(rows, columns, number), chart, panel, names)
        keys = [Line2D([], [], **_look(number)) for number in range(len(names))]
        figure.legend(keys, names, loc="outside lower center", ncols=legend_columns)
        figure.savefig(picture, format="svg", metadata={"Date": None, "Creator": None})
    return picture.getvalue()


def _plot(axes: Axes, chart: Chart, panel: str, names: Sequence[str]) -> None:
    for name, line in chart.panels[panel].items():
        axes.plot(*zip(*line, strict=True), **_look(names.index(name)))
    lines = [line for panel in chart.panels.values() for line in panel.values()]
    everywhere = [point for line in lines for point in line]  # All panels share one scale.
    axes.update_datalim(everywhere)
    xs = sorted({x for x, _ in everywhere})
    if xs[-1] >= _LOGARITHMIC_FROM * xs[0]:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if xs[-1] < 1000 else (1,)))
        axes.minorticks_off()
    else:
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.autoscale_view()
    axes.set(title=panel, xlabel=chart.x_label, ylabel=chart.y_label)
    axes.grid(color="#e6e6e6")


def _look(number: int) -> dict[str, Any]:
    return {"color": _COLOURS[number % len(_COLOURS)], "marker": _MARKERS[number % len(_MARKERS)]}
