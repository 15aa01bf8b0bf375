"""A page of results on the terminal, or its data as JSON."""

from __future__ import annotations

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flekta.cli import console
from flekta.errors import listed

if TYPE_CHECKING:
    from flekta.experiments.report.parts import Page, ReportTable

_PIPED_WIDTH, _GAP = 200, 3  # As in `console.print_table`.
_LONGEST_CELL = 500  # In characters: a message is shown whole, and an article by its opening.

AsJson = Annotated[bool, typer.Option("--json", help="Print every figure as JSON, from 0 to 1.")]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write a self-contained web page.")
]


def print_page(page: Page, skipped: tuple[str, ...] = ()) -> None:
    """The verdict comes last, where it stays in sight. `skipped` holds tables' names."""
    from flekta.experiments.report.parts import ReportTable

    print(console.printable(" ".join(page.facts)), end="\n\n")
    for part in page.parts:
        if isinstance(part, ReportTable) and part.name not in skipped:
            _print_table(part)
            print(console.printable(part.note), end="\n\n" if part.note else "\n")
    print(*map(console.printable, page.verdict), sep="\n")
    if page.command:
        print(f"\nTo train the best:\n  {console.printable(page.command)}")


def _print_table(table: ReportTable) -> None:
    """A matrix, or a table with groups of columns, comes in slices if it is too wide."""
    parts = [table]
    if table.spans or table.shades is not None:
        room = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH
        lines = [table.groups or table.header, table.header, *table.rows]
        widths = [max(map(len, cells)) + _GAP for cells in zip(*lines, strict=True)]
        parts = table.slices(widths, room + _GAP)
    for part in parts:
        title = table.title if part is parts[0] else " "
        rows = ([_shortened(cell) for cell in row] for row in part.rows)
        console.print_table(part.headings("\n"), rows, title, part.figures)


def _shortened(cell: str) -> str:
    if len(cell) <= _LONGEST_CELL:
        return cell
    return f"{cell[:_LONGEST_CELL]}… (--report has the rest)"


def corpus_name(paths: Sequence[Path] | None) -> str:
    """For a page that may be passed on, so without the folders that the files lie in."""
    names = [path.absolute().name for path in paths or () if str(path) != "-"]
    return listed(names) if names else "standard input"


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=1))


def write_report(page: Page, path: Path) -> None:
    from flekta.experiments.report.html import render
    from flekta.runtime.output import atomic_output

    with atomic_output(path) as file:
        file.write(render(page))
    console.say(f"Wrote {path}.")
