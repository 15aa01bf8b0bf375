"""What a page is made of. The terminal, HTML, CSV and LaTeX all show these same parts."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from flekta.arrays.ragged import Array

Line = Sequence[tuple[float, float]]

STAR = "A star: significant."


@dataclass(frozen=True, eq=False)
class ReportTable:
    name: str  # Of its exported files.
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    figures: Collection[int] = ()  # The columns that hold numbers.
    note: str = ""
    groups: Sequence[str] = ()  # Per column, a heading above its own.
    bold: Collection[tuple[int, int]] = ()  # Rows and columns.
    shades: Array | None = None  # From 0 to 1, for each cell to the right of the first column.
    bars: Sequence[float] = ()  # From 0 to 1, for each row. Drawn behind its first cell.

    @property
    def spans(self) -> list[tuple[str, int]]:
        """The upper headings, each with its number of columns."""
        spans = [(group, len(list(run))) for group, run in groupby(self.groups)]
        return spans if any(self.groups) else []

    def headings(self, joint: str) -> list[str]:
        """For a format that has one row of them."""
        pairs = zip(self.groups or [""] * len(self.header), self.header, strict=True)
        return [joint.join(filter(None, pair)) for pair in pairs]

    def slices(self, widths: Sequence[float], room: float) -> list[ReportTable]:
        """The table cut into parts that fit the room, each with the first column.

        `widths` has a number per column. The columns under one upper heading stay together.
        """
        sizes = [size for _, size in self.spans] or [1] * len(self.header)
        parts = [[0]]
        for first, end in pairwise(accumulate(sizes)):
            group = list(range(first, end))
            too_wide = sum(widths[column] for column in parts[-1] + group) > room
            if too_wide and len(parts[-1]) > 1:
                parts.append([0])
            parts[-1] += group
        return [self._take(columns) for columns in parts]

    def _take(self, columns: Sequence[int]) -> ReportTable:
        places = {column: place for place, column in enumerate(columns)}
        return replace(
            self,
            header=[self.header[column] for column in columns],
            rows=[[row[column] for column in columns] for row in self.rows],
            figures=[places[column] for column in self.figures if column in places],
            groups=[self.groups[column] for column in columns] if self.groups else (),
            bold=[(row, places[column]) for row, column in self.bold if column in places],
            shades=None,
        )


@dataclass(frozen=True)
class Chart:
    """Small plots on one scale."""

    name: str
    title: str
    x_label: str
    y_label: str
    panels: Mapping[str, Mapping[str, Line]]
    note: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    facts: Sequence[str]  # What was measured, and how.
    verdict: Sequence[str]
    parts: Sequence[ReportTable | Chart]
    command: str = ""
    chapters: Sequence[Page] = ()  # Details that the terminal leaves out.
    versions: Sequence[str] = ()


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def points(difference: float) -> str:
    return f"{round(100 * difference, 1) + 0.0:+.1f}"  # The sum turns -0.0 into 0.0.


def starred(text: str, significant: bool) -> str:
    return f"{text}*" if significant else text


def span(low: float, high: float) -> str:
    return f"[{percent(low)}, {percent(high)}]"


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def p_clause(p: float) -> str:
    return f"p {p_value(p)}" if p < 0.001 else f"p = {p_value(p)}"
