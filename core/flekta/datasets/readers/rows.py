"""A small table that need not have a header, such as a user's dictionary."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from flekta.datasets.cells import cell_text, is_blank
from flekta.datasets.detection import WORKBOOKS, format_of
from flekta.datasets.options import ReadOptions, ReadRequest
from flekta.datasets.readers.csv import numbered_rows
from flekta.datasets.readers.separators import best_layout
from flekta.datasets.readers.workbooks import sheet_rows
from flekta.datasets.source import Source
from flekta.text.conventions import FileHabits


def read_rows(path: Path, habits: FileHabits) -> Iterator[tuple[int, list[str]]]:
    """Each filled row of a CSV or TSV file or a workbook, with its line number."""
    with path.open("rb") as file:
        source = Source(str(path), file, ReadRequest(ReadOptions(), habits))
        if (kind := format_of(source)) in WORKBOOKS:
            rows = sheet_rows(source, kind)
        else:
            rows = numbered_rows(source, best_layout(source))
        for row in rows:
            if not is_blank(row.cells):
                yield row.number, list(map(cell_text, row.cells))
