"""Which separator parts the cells of a text file, if any does."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from flekta.datasets.cells import SAMPLE_ROWS, CellShape, Profile, is_blank
from flekta.datasets.readers.header import MOST_TITLE_ROWS
from flekta.datasets.source import Source
from flekta.runtime import limits

_SEPARATORS = "\t;,|"  # Of two that fit equally, the one that is rarer in prose is the separator.
NO_SEPARATOR = "\x1f"  # A single column is read with one that no text holds.
_FEWEST_ROWS = 4  # To judge a separator by.
# Excel takes a first line `sep=;` as naming the separator.
EXCEL_HINT = re.compile(r'\s*"?sep=(.)"?\1*\n', re.IGNORECASE)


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
        return any(
            c.is_categories or c.is_mostly(CellShape.NUMBER, CellShape.DATE) for c in columns
        )


def layout_of(source: Source) -> Layout:
    """The separator that fits best, or none if the file looks like a single column."""
    best = best_layout(source)
    if best.fit.names > 1 or EXCEL_HINT.match(source.opening):
        return best
    first = best.rows[0] if best.rows else [""]
    under_lone_name = len(first) == 1 and _names_in(first, source) == 1
    is_quoted = best.fit.even == 1 and f'"{best.separator}"' in source.opening
    is_plainly_split = (best.fit.tight > 0.5 or is_quoted) and not under_lone_name
    if best.width > 1 and (is_plainly_split or (best.fit.even > 0.8 and best.has_repeats)):
        return best
    return _layout(source, NO_SEPARATOR)


def best_layout(source: Source) -> Layout:
    hint = EXCEL_HINT.match(source.opening)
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
    # The unsplit rows at the top are titles, unless there are more of them than of the others.
    titles = min(rows.index(split[0]), len(split) - 1)
    tight = sum(separator != "," or _is_tight(row) for row in split) / (len(rows) - titles)
    second_cells = [row[1] for row in split[:MOST_TITLE_ROWS] if row[1]]
    is_padded = separator != "\t" and {cell[0] for cell in second_cells} == {" "}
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
