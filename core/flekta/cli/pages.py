"""A page of results on the terminal, or its data as JSON."""

from __future__ import annotations

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flekta.cli import console

if TYPE_CHECKING:
    from flekta.experiments.report.parts import Page, Table

_PIPED_WIDTH, _GAP = 200, 3  # As in `console.print_table`.

AsJson = Annotated[bool, typer.Option("--json", help="Print every figure as JSON, from 0 to 1.")]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write a self-contained web page.")
]


def print_page(page: Page, skipped: tuple[str, ...] = ()) -> None:
    """The verdict comes last, where it stays in sight. `skipped` holds tables' names."""
    from flekta.experiments.report.parts import Table

    print(console.printable(" ".join(page.facts)), end="\n\n")
    for part in page.parts:
        if isinstance(part, Table) and part.name not in skipped:
            _print_table(part)
            print(console.printable(part.note), end="\n\n" if part.note else "\n")
    print(*map(console.printable, page.verdict), sep="\n")
    if page.command:
        print(f"\nTo train the best:\n  {console.printable(page.command)}")


def _print_table(table: Table) -> None:
    """A table that is too wide comes in slices, each with the first column."""
    header = table.headings("\n")
    for number, columns in enumerate(_slices(table)):
        rows = ([row[column] for column in columns] for row in table.rows)
        figures = [place for place, column in enumerate(columns) if column in table.figures]
        title = " " if number else table.title
        console.print_table([header[column] for column in columns], rows, title, figures)


def _slices(table: Table) -> Iterator[list[int]]:
    """Only matrices and tables with groups of columns are cut. A group stays whole."""
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH
    spans = table.spans or [("", 1)] * len(table.header)
    lines = [table.groups or table.header, table.header, *table.rows]
    widths = [max(map(len, cells)) + _GAP for cells in zip(*lines, strict=True)]
    columns, first = [0], 1
    for _, size in spans[1:]:
        group, first = list(range(first, first + size)), first + size
        too_wide = sum(widths[column] for column in columns + group) - _GAP > room
        if too_wide and columns[1:] and (table.spans or table.shades is not None):
            yield columns
            columns = [0]
        columns += group
    yield columns


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=1))


def write_report(page: Page, path: Path) -> None:
    from flekta.experiments.report.html import render
    from flekta.runtime.storage import atomic_output

    with atomic_output(path) as file:
        file.write(render(page))
    console.say(f"Wrote {path}.")
