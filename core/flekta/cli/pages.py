"""A page of results on the terminal, or its data as JSON."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flekta.cli import console

if TYPE_CHECKING:
    from flekta.experiments.report.parts import Page

AsJson = Annotated[bool, typer.Option("--json", help="Print every figure as JSON, from 0 to 1.")]
Report = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Also write a self-contained web page.")
]


def print_page(page: Page, skipped: tuple[str, ...] = ()) -> None:
    """The verdict comes last, where it stays in sight. `skipped` holds endings of tables' names."""
    from flekta.experiments.report.parts import Table

    print(console.printable(" ".join(page.facts)), end="\n\n")
    for part in page.parts:
        if isinstance(part, Table) and not part.name.endswith(skipped):
            console.print_table(part.header, part.rows, part.title, part.figures)
            print(console.printable(part.note), end="\n\n" if part.note else "\n")
    print(*map(console.printable, page.verdict), sep="\n")
    if page.command:
        print(f"\nTo train the best:\n  {console.printable(page.command)}")


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=1))


def write_report(page: Page, path: Path) -> None:
    from flekta.experiments.report.html import render
    from flekta.storage import atomic_output

    with atomic_output(path) as file:
        file.write(render(page))
    console.say(f"Wrote {path}.")
