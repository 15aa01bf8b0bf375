"""Finding the table in a grid of cells: CSV and spreadsheets have titles, gaps and margins."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from flekta.datasets.columns import ColumnNames
from flekta.datasets.readers.tables import ROWS_AT_A_TIME, Table, cell_text

SAMPLE_ROWS = 50

Row = Sequence[Any]


def is_blank(row: Row) -> bool:
    return not any(cell_text(cell).strip() for cell in row)


def find_header(rows: Sequence[Row], names: ColumnNames) -> int:
    """The first of the rows that name the most known columns, or else the first full row."""
    cells = [[text for text in map(cell_text, row) if text.strip()] for row in rows]
    usual = Counter(map(len, cells)).most_common(1)[0][0]
    # A title `Comments` fills one cell; a data row labelled `topic` stands below a fuller row.
    full = next(number for number, row in enumerate(cells) if len(row) >= usual)
    found = [names.recognised(row) for row in cells]
    ranks = [(text, len(cells[n]) > 1, sum(more)) for n, (text, *more) in enumerate(found)]
    best = ranks.index(max(ranks))
    return best if ranks[best][0] and (best <= full or ranks[best][2]) else full


def has_no_header(names: ColumnNames, rows: Sequence[Row]) -> bool:
    """The user gave the text column by a number that is no column's name."""
    asked = names.options.text_columns
    return bool(asked) and asked[0].isdecimal() and asked[0] not in map(cell_text, rows[0][1:])


def tables_of_grid(grid: Iterable[Row], names: ColumnNames) -> Iterator[Table]:
    rows = (row for row in grid if not is_blank(row))
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    start = -1 if has_no_header(names, sample) else find_header(sample, names)
    header = sample[start] if start >= 0 else ()
    # Files joined end to end repeat their header.
    body = (row for row in chain(sample[start + 1 :], rows) if row != header)
    width = max(map(_filled_width, sample[max(start, 0) :]))
    while part := list(islice(body, ROWS_AT_A_TIME)):
        width = max(width, *map(_filled_width, part))
        yield {
            name: [row[index] if index < len(row) else None for row in part]
            for index, name in enumerate(_column_names(header, width))
        }


def _filled_width(row: Row) -> int:
    return next((n for n in range(len(row), 0, -1) if row[n - 1] not in (None, "")), 0)


def _column_names(header: Row, width: int) -> list[str]:
    """A column without a name goes by its number; a repeated name becomes `text (2)`."""
    names: dict[str, None] = {}
    for index in range(width):
        name = (cell_text(header[index]).strip() if index < len(header) else "") or str(index + 1)
        while name in names:
            name = f"{name} ({index + 1})"
        names[name] = None
    return list(names)
