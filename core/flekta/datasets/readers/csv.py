"""CSV and TSV, with whichever separator."""

from __future__ import annotations

import csv
import io
import logging
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from flekta.datasets.cells import CLAUSES, PROSE, SAMPLE_ROWS, Profile, Shape, is_blank, shape_of
from flekta.datasets.columns import Table, added_columns
from flekta.datasets.readers.header import MOST_TITLE_ROWS, Row
from flekta.datasets.readers.tables import tables_of_grid
from flekta.datasets.source import Source
from flekta.datasets.spreadsheets import unescaped
from flekta.errors import FlektaError
from flekta.runtime import limits

_SEPARATORS = "\t;,|"  # Of two that fit equally, the one that is rarer in prose is the separator.
_NO_SEPARATOR = "\x1f"  # A single column is read with one that no text holds.
_FEWEST_ROWS = 4  # To judge a separator by.
_EXCEL_HINT = re.compile(r'\s*"?sep=(.)"?\1*\n', re.IGNORECASE)


class Fit(NamedTuple):
    """How well a separator fits. Fits are compared in this order."""

    names: int  # The usual names in the row that has most.
    even: float  # The share of rows that have the commonest width.
    tight: float  # The share of rows with a separator that no space follows, as it would in prose.
    unquoted: int  # Minus the number of quotation marks left inside cells.


@dataclass(frozen=True)
class Layout:
    separator: str
    rows: list[list[str]]  # The first filled ones.
    width: int
    fit: Fit
    is_padded: bool = False  # Typed by hand as `id, "text"`.

    @property
    def has_repeats(self) -> bool:
        """Whether some column holds labels or numbers. Prose cut at its commas has none such."""
        full = [row for row in self.rows if len(row) >= self.width]
        columns = [Profile(cells) for cells in zip(*full, strict=False)]
        if sum(column.filled > 0 for column in columns) < 2 or len(full) < 3:
            return False
        return any(c.is_categories or c.is_mostly(Shape.NUMBER, Shape.DATE) for c in columns)


def read_delimited(source: Source) -> Iterator[Table]:
    layout = layout_of(source)
    is_escaped = None
    for table in tables_of_grid(numbered_rows(source, layout), source, partial(_checked, source)):
        if is_escaped is None:
            is_escaped = bool(added_columns(table))
        if is_escaped:
            table = {unescaped(name): list(map(unescaped, table[name])) for name in table}
        yield table


def layout_of(source: Source) -> Layout:
    """The separator that fits best, or none if the file looks like a single column."""
    best = best_layout(source)
    if best.fit.names > 1 or _EXCEL_HINT.match(source.opening):
        return best
    first = best.rows[0] if best.rows else [""]
    under_lone_name = len(first) == 1 and source.usual.is_text(first[0])
    is_plainly_split = best.fit.tight > 0.5 and not under_lone_name
    if best.width > 1 and (is_plainly_split or (best.fit.even > 0.8 and best.has_repeats)):
        return best
    return _layout(source, _NO_SEPARATOR)


def best_layout(source: Source) -> Layout:
    hint = _EXCEL_HINT.match(source.opening)
    while True:
        layouts = [_layout(source, separator) for separator in (hint[1] if hint else _SEPARATORS)]
        # A cell may hold a whole book.
        if min(len(each.rows) for each in layouts) >= _FEWEST_ROWS or not source.extend_opening():
            return max(layouts, key=lambda layout: layout.fit)


def _layout(source: Source, separator: str) -> Layout:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS))

    def parsed(is_padded: bool) -> list[list[str]]:
        lines = io.StringIO(source.opening, newline="\n")
        records = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded)
        rows = list(islice((row for row in records if not is_blank(row)), SAMPLE_ROWS))
        return rows[:-1] if source.is_opening_cut and len(rows) > 1 else rows

    rows = parsed(False)
    split = [row for row in rows if len(row) > 1]
    if not split:
        return Layout(separator, rows, 1, Fit(0, 0, 0, 0))
    titles = min(rows.index(split[0]), len(split) - 1)
    tight = sum(separator != "," or _is_tight(row) for row in split) / (len(rows) - titles)
    is_padded = all(row[1].startswith(" ") or not row[1] for row in split[:MOST_TITLE_ROWS])
    is_padded = is_padded and separator != "\t" and any(row[1] for row in split[:MOST_TITLE_ROWS])
    rows = parsed(True) if is_padded else rows
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, even = max(widths.items(), key=lambda item: item[1], default=(1, 0))
    names = max(_names_in(row, source) for row in rows[:MOST_TITLE_ROWS])
    quotes = sum(cell.count('"') for row in rows for cell in row)
    # One name may be chance: `Text, který jste poslal`.
    fit = Fit(names if names > 1 else 0, round(even / len(rows), 1), round(tight, 1), -quotes)
    return Layout(separator, rows, width, fit, is_padded)


def _is_tight(row: Sequence[str]) -> bool:
    """In prose a space follows a comma, or else it stands inside a number, as in `3,5`."""
    if any("," in cell or "\n" in cell for cell in row):  # So it stood in quotes.
        return True
    for before, after in pairwise(row):
        in_number = " " in before and before[-1:].isdecimal() and re.match(r"\d+\W", after)
        if not after.startswith(" ") and not in_number:
            return True
    return False


def _names_in(row: Sequence[str], source: Source) -> int:
    options = source.options
    given = (*options.text_columns, options.label_column, *source.request.model_columns)
    names = [cell.strip() for cell in row if len(cell) < 100 and not cell.strip().isdecimal()]
    return sum(source.usual.is_usual(name) or name in given for name in names)


def numbered_rows(source: Source, layout: Layout) -> Iterator[Row]:
    """Each row with the number of its first line."""
    feed = _Feed(source.lines())
    number = 1
    if hint := _EXCEL_HINT.match(source.opening):
        number += len(list(islice(feed, hint[0].count("\n"))))
    reader = csv.reader(
        feed, delimiter=layout.separator, strict=True, skipinitialspace=layout.is_padded
    )
    # Much TSV knows no quoting, and nor does a list of texts: `"Dur!" diye bağırdı` is just text.
    may_be_unquoted = layout.separator in ("\t", _NO_SEPARATOR)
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
        if len(feed.taken) > 1 and not source.options.format and _are_rows(feed.taken, layout):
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


def _are_rows(lines: Sequence[str], layout: Layout) -> bool:
    """Whether lines that quotation marks have joined are each a row of the table."""
    rows = [line.split(layout.separator) for line in lines if line.strip()]
    if layout.width < 2 or any(len(row) < layout.width for row in rows):
        return False
    if layout.separator == "\t":
        return all(len(row) == layout.width for row in rows)
    # Prose has commas too, but does not open or close each of its lines with a label or a number.
    for edge in (0, -1):
        column = Profile([row[edge] for row in layout.rows if len(row) == layout.width])
        cells = Profile([row[edge] for row in rows])
        is_bare = all(row[edge] == row[edge].strip(' "') and row[edge] for row in rows)
        if not is_bare or column.is_mostly(*CLAUSES):
            continue
        if edge == 0 and not layout.is_padded and any(row[1].startswith(" ") for row in rows):
            continue
        shapes = set(map(shape_of, cells.counts))
        if shapes in ({Shape.NUMBER}, {Shape.CODE}, {Shape.DATE}) and column.is_mostly(*shapes):
            return True
        known = sum(cell in column.counts for cell in cells.counts.elements())
        if shapes <= {Shape.WORD, Shape.NAME} and (known > 1 or len(cells.counts) < len(rows)):
            return True
        # Where many labels are rare, one that stands nowhere else is no surprise.
        if (
            shapes == {Shape.WORD}
            and column.is_mostly(Shape.WORD)
            and 4 * column.rare > column.filled
        ):
            return True
    return False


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


def _checked(
    source: Source, rows: Iterable[Row], header: Row | None, sample: Sequence[Row]
) -> Iterator[Row]:
    """Refuses a row that a separator or a line break outside quotes has shifted or cut."""
    commonest = Counter(len(row.cells) for row in sample).most_common(1)
    width = commonest[0][0] if commonest else 0
    named = width
    if header and (len(header.cells) > 1 or width == 1):
        width = len(header.cells)
        named = max(n for n, cell in enumerate(header.cells, 1) if cell.strip())
    whole = (row.cells for row in sample if len(row.cells) >= named)
    columns = [Profile(cells) for cells in zip_longest(*whole)]
    labels = [n for n in range(1, min(named, len(columns))) if _follows_prose(columns, n)]
    short: list[int] = []
    cut = None
    for row in rows:
        if cut:  # Only the last row may be a note under the table.
            raise FlektaError(
                f"{source.name}, line {cut.number}: this looks like the rest of the text above. "
                'A cell that holds a line break must stand in "double quotes".'
            )
        spills = len(row.cells) > named and not is_blank(row.cells[named:])
        if spills and (not is_blank(row.cells[width:]) or _is_shifted(row, named, columns)):
            raise FlektaError(
                f"{source.name}, line {row.number}: {len(row.cells)} cells in a table of {named} "
                'columns. A cell that holds the separator must stand in "double quotes".'
            )
        for column in labels:
            cell = row.cells[column] if column < len(row.cells) else ""
            is_new = cell.startswith(" ") and columns[column].counts[cell.strip()] <= 1
            if is_new and cell[1:2].islower() and shape_of(cell) in PROSE:
                raise FlektaError(
                    f"{source.name}, line {row.number}: {cell[:40]!r} looks like the rest of the "
                    'text before it. A cell that holds the separator must stand in "double quotes".'
                )
        if len(row.cells) < named:
            short.append(row.number)
            cut = row if columns and _is_rest_of_text(row, columns[0]) else None
        yield row
    if short:
        logging.getLogger("flekta").warning(
            "Rows of %s with fewer cells than the others: %s, the first on line %d. "
            "Their last cells count as empty.",
            *(source.name, f"{len(short):,}", short[0]),
        )


def _follows_prose(columns: Sequence[Profile], column: int) -> bool:
    """Whether this is a column of labels into which the text before it could spill."""
    is_labels = columns[column].is_mostly(Shape.WORD, Shape.NUMBER, Shape.CODE)
    return is_labels and columns[column - 1].is_mostly(*PROSE)


def _is_shifted(row: Row, named: int, columns: Sequence[Profile]) -> bool:
    """Whether a cell beyond the named columns was pushed there, and is not just a note."""
    if len(columns) <= named or 2 * columns[named].filled > columns[named - 1].filled + 1:
        return False
    if any(cell.startswith(" ") and cell.strip() for cell in row.cells[1 : named + 1]):
        return True
    last = columns[named - 1].counts
    return last[row.cells[named].strip()] > 0 and last[row.cells[named - 1].strip()] <= 1


def _is_rest_of_text(row: Row, first_column: Profile) -> bool:
    """Whether a short row opens with something that its first column does not hold."""
    first = row.cells[0].strip()
    if first in first_column.counts or first_column.is_mostly(shape_of(first)):
        return first_column.is_categories and first not in first_column.counts
    return first_column.is_categories or not first_column.is_mostly(Shape.WORD, *PROSE)
