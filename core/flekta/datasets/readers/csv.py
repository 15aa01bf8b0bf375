"""CSV and TSV."""

from __future__ import annotations

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from flekta.datasets.columns import Table, added_columns
from flekta.datasets.readers.broken_rows import are_rows, checked_rows
from flekta.datasets.readers.header import Row
from flekta.datasets.readers.separators import EXCEL_HINT, NO_SEPARATOR, Layout, layout_of
from flekta.datasets.readers.tables import tables_of_grid
from flekta.datasets.source import Source
from flekta.datasets.writers.spreadsheets import unescaped
from flekta.errors import FlektaError


def read_delimited(source: Source) -> Iterator[Table]:
    rows = numbered_rows(source, layout_of(source))
    is_ours = None
    for table in tables_of_grid(rows, source, partial(checked_rows, source.name)):
        if is_ours is None:
            is_ours = bool(added_columns(table))
        if is_ours:
            table = {unescaped(name): list(map(unescaped, table[name])) for name in table}
        yield table


def numbered_rows(source: Source, layout: Layout) -> Iterator[Row]:
    """Each row with the number of its first line."""
    feed = _Feed(source.lines())
    number = 1
    if hint := EXCEL_HINT.match(source.opening):
        number += len(list(islice(feed, hint[0].count("\n"))))
    reader = csv.reader(
        feed, delimiter=layout.separator, strict=True, skipinitialspace=layout.is_padded
    )
    # Much TSV knows no quoting, and nor does a list of texts: `"Dur!" diye bağırdı` is just text.
    may_be_unquoted = layout.separator in ("\t", NO_SEPARATOR)
    is_ours = bool(layout.rows and added_columns(layout.rows[0]))
    trusts_quotes = is_ours or source.options.format == "csv"
    while True:
        feed.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if not may_be_unquoted and not _opens_with_speech(feed.taken, layout):
                raise FlektaError(
                    f"{source.name}, line {number}: a cell opens with a quotation mark and is not "
                    f'closed properly ({error}). Inside a quoted cell, write the mark twice: "".'
                ) from error
            cells = feed.keep_first().split(layout.separator)
        if len(feed.taken) > 1 and not trusts_quotes and are_rows(feed.taken, layout):
            if not may_be_unquoted:
                raise FlektaError(
                    f"{source.name}, line {number}: a quotation mark joins {len(feed.taken)} lines "
                    'that look like rows. Inside a quoted cell, write the mark twice: "". '
                    "If the lines are one cell, pass --from csv."
                )
            cells = feed.keep_first().split(layout.separator)
        yield Row(number, cells, len(feed.taken))
        number += len(feed.taken)


def _opens_with_speech(lines: Sequence[str], layout: Layout) -> bool:
    """Whether a line is a whole row once its quotation marks are taken for part of the text."""
    cells = lines[0].split(layout.separator)
    quoted = [cell for cell in cells if '"' in cell]
    is_speech = all(cell.count('"') % 2 == 0 and not cell.endswith('"') for cell in quoted)
    return len(lines) == 1 and len(cells) == layout.width and is_speech


class _Feed:
    """Lines for the csv module, which can be given back when it took too many."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> _Feed:
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1] + "\n"

    def keep_first(self) -> str:
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0]
