"""CSV and TSV, with whichever separator."""

from __future__ import annotations

import csv
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from flekta.datasets.columns import ColumnNames
from flekta.datasets.readers.grid import (
    SAMPLE_ROWS,
    find_header,
    has_no_header,
    is_blank,
    tables_of_grid,
)
from flekta.datasets.readers.tables import Table
from flekta.datasets.source import Source
from flekta.errors import FlektaError
from flekta.runtime import limits


@dataclass(frozen=True)
class Layout:
    separator: str
    header: list[str]
    padded: bool  # Typed by hand as `id, "text"`.
    merit: tuple[bool, int, bool, float]


def read_delimited(source: Source) -> Iterator[Table]:
    layout = layout_of(source.opening, source.names)
    if layout is not None:
        yield from tables_of_grid(_checked_rows(source, layout), source.names)


def layout_of(opening: str, names: ColumnNames) -> Layout | None:
    """The separator under which the header has known names and the rows have its width."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS))
    lines = opening.lstrip().split("\n", 1000)[:1000]
    layouts = filter(None, (_layout(lines, separator, names) for separator in ",;\t|"))
    return max(layouts, key=lambda layout: layout.merit, default=None)


def _layout(lines: list[str], separator: str, names: ColumnNames) -> Layout | None:
    records = csv.reader((line + "\n" for line in lines), delimiter=separator)
    rows = list(islice((row for row in records if not is_blank(row)), SAMPLE_ROWS))
    if not rows:
        return None
    start = 0 if has_no_header(names, rows) else find_header(rows, names)
    header, (text, *others) = rows[start], names.recognised(rows[start])
    even = sum(len(row) == len(header) for row in rows[start:]) / len(rows[start:])
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    return Layout(separator, header, padded, (text, sum(others), len(header) > 1, even))


def _checked_rows(source: Source, layout: Layout) -> Iterator[list[str]]:
    width, in_table = len(layout.header), False
    short: list[str] = []
    for line, row in numbered_rows(source.lines(), layout, source.name):
        if in_table and len(row) > width and not is_blank(row[width:]):
            raise FlektaError(
                f"{source.name}, line {line}: {len(row)} cells under a header of {width}. "
                f'A cell that holds {layout.separator!r} must stand in "double quotes".'
            )
        if in_table and len(row) < width and not is_blank(row) and len(short) < 5:
            short.append(str(line))
        in_table = in_table or len(row) >= width
        yield row
    if short:
        logging.getLogger("flekta").warning(
            "%s has rows with fewer cells than its header, first on line %s. "
            "Is a line break in a text not in quotes?",
            source.name,
            ", ".join(short),
        )


def numbered_rows(
    lines: Iterable[str], layout: Layout, name: str
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line's number."""
    feed = _Feed(lines)
    reader = csv.reader(
        feed, delimiter=layout.separator, strict=True, skipinitialspace=layout.padded
    )
    number = 1
    while True:
        feed.taken.clear()
        try:
            row = next(reader)
            stray_quote = layout.separator == "\t" and _are_rows(feed.taken, len(layout.header))
        except StopIteration:
            return
        except csv.Error as error:
            if layout.separator != "\t":
                raise FlektaError(
                    f"{name}, line {number}: a cell opens with a quotation mark and is not closed "
                    f'properly ({error}). Inside a quoted cell, write the mark twice: "".'
                ) from error
            stray_quote = True
        if stray_quote:  # Much TSV knows no quoting: `"Dur!" diye bağırdı` is just text.
            row = feed.keep_first().split("\t")
        yield number, row
        number += len(feed.taken)


def _are_rows(lines: list[str], width: int) -> bool:
    return len(lines) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in lines)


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
