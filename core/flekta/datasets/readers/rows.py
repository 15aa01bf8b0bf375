"""A small table that need not have a header, such as a user's dictionary."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from flekta.datasets.columns import ColumnNames
from flekta.datasets.detection import format_of
from flekta.datasets.options import ReadOptions
from flekta.datasets.readers.csv import layout_of, numbered_rows
from flekta.datasets.readers.grid import is_blank
from flekta.datasets.readers.tables import cell_text
from flekta.datasets.readers.xlsx import sheet_rows
from flekta.datasets.source import Source
from flekta.text.conventions import FileHabits


def read_rows(path: Path, habits: FileHabits) -> Iterator[tuple[int, list[str]]]:
    """Each filled row of a CSV, TSV or xlsx file, with its line number."""
    names = ColumnNames(ReadOptions(), habits)
    with path.open("rb") as file:
        source = Source(str(path), file, names)
        if format_of(source) == "xlsx":
            rows: Iterator[tuple[int, list[str]]] = enumerate(sheet_rows(source), 1)
        else:
            layout = layout_of(source.opening, names)
            rows = numbered_rows(source.lines(), layout, source.name) if layout else iter(())
        for number, row in rows:
            if not is_blank(row):
                yield number, list(map(cell_text, row))
