"""Noticing CSV rows that a missing or stray quotation mark has joined, shifted or cut.

Such a file is valid CSV, so only the contents of its other rows can tell.
"""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest

from flekta.datasets.cells import CLAUSES, PROSE, CellShape, Profile, is_blank, shape_of
from flekta.datasets.readers.header import Row
from flekta.datasets.readers.separators import Layout
from flekta.errors import FlektaError

_QUOTE_THE_SEPARATOR = 'A cell that holds the separator must stand in "double quotes".'


def are_rows(lines: Sequence[str], layout: Layout) -> bool:
    """Whether lines that quotation marks have joined are each a row of the table."""
    rows = [line.split(layout.separator) for line in lines if line.strip()]
    if layout.width < 2 or any(len(row) < layout.width for row in rows):
        return False
    if layout.separator == "\t":
        return all(len(row) == layout.width for row in rows)
    # Prose has commas too, but does not open or close each of its lines with a label or a number.
    whole = [row for row in layout.rows if len(row) == layout.width]
    if _continues_column([row[-1] for row in rows], Profile([row[-1] for row in whole])):
        return True
    if not layout.is_padded and any(row[1].startswith(" ") for row in rows):
        return False
    return _continues_column([row[0] for row in rows], Profile([row[0] for row in whole]))


def _continues_column(cells: Sequence[str], column: Profile) -> bool:
    """Whether these could be more cells of a column of ids, dates or labels."""
    is_bare = all(cell and cell == cell.strip(' "') for cell in cells)
    if not is_bare or column.is_mostly(*CLAUSES):
        return False
    shapes = set(map(shape_of, cells))
    if shapes in ({CellShape.NUMBER}, {CellShape.CODE}, {CellShape.DATE}):
        return column.is_mostly(*shapes)
    if not shapes <= {CellShape.WORD, CellShape.NAME}:
        return False
    known = sum(cell in column.counts for cell in cells)
    if known > 1 or len(set(cells)) < len(cells):
        return True
    # Where many labels are rare, one that stands nowhere else is no surprise.
    has_rare_labels = column.is_mostly(CellShape.WORD) and 4 * column.rare > column.filled
    return shapes == {CellShape.WORD} and has_rare_labels


def checked_rows(
    name: str, rows: Iterable[Row], header: Row | None, sample: Sequence[Row]
) -> Iterator[Row]:
    """Passes rows on, and refuses one that is shifted or cut. `sample` holds the first of them."""
    columns = _Columns(header, sample)
    short_rows, first_short = 0, 0
    cut = None
    for row in rows:
        if cut:  # Only the last row may be a note under the table.
            raise FlektaError(
                f"{name}, line {cut.number}: this looks like the rest of the text above. "
                'A cell that holds a line break must stand in "double quotes".'
            )
        if columns.overflow(row.cells):
            raise FlektaError(
                f"{name}, line {row.number}: {len(row.cells)} cells in a table of "
                f"{columns.named} columns. {_QUOTE_THE_SEPARATOR}"
            )
        if cell := columns.text_among_labels(row.cells):
            raise FlektaError(
                f"{name}, line {row.number}: {cell[:40]!r} looks like the rest of the text "
                f"before it. {_QUOTE_THE_SEPARATOR}"
            )
        if len(row.cells) < columns.named:
            short_rows, first_short = short_rows + 1, first_short or row.number
            cut = None if columns.may_open_with(row.cells[0]) else row
        yield row
    if short_rows:
        logging.getLogger("flekta").warning(
            "Rows of %s with fewer cells than the others: %s, the first on line %d. "
            "Their last cells count as empty.",
            *(name, f"{short_rows:,}", first_short),
        )


class _Columns:
    """What a table's first rows lead one to expect of the others."""

    def __init__(self, header: Row | None, sample: Sequence[Row]) -> None:
        widths = Counter(len(row.cells) for row in sample)
        # A header may end in cells without a name, as Excel saves a sheet with a note on one side.
        self._width = self.named = max(widths, key=widths.__getitem__, default=0)
        if header and len(header.cells) > 1:
            self._width = len(header.cells)
            self.named = max(n for n, cell in enumerate(header.cells, 1) if cell.strip())
        whole = (row.cells for row in sample if len(row.cells) >= self.named)
        self._profiles = [Profile(cells) for cells in zip_longest(*whole)]
        self._labels_after_prose = [
            column
            for column, (before, own) in enumerate(pairwise(self._profiles[: self.named]), 1)
            if before.is_mostly(*PROSE)
            and own.is_mostly(CellShape.WORD, CellShape.NUMBER, CellShape.CODE)
        ]

    def overflow(self, cells: Sequence[str]) -> bool:
        """Whether a cell was pushed beyond the named columns, and is not just a note there."""
        named = self.named
        if len(cells) <= named or is_blank(cells[named:]):
            return False
        if not is_blank(cells[self._width :]):
            return True
        if len(self._profiles) < named:
            return False
        last, *unnamed = self._profiles[named - 1 :]
        if unnamed and 2 * unnamed[0].filled > last.filled + 1:
            return False  # A column like any other, but for its name.
        if any(cell.startswith(" ") and cell.strip() for cell in cells[1 : named + 1]):
            return True
        return cells[named].strip() in last.counts and last.counts[cells[named - 1].strip()] <= 1

    def text_among_labels(self, cells: Sequence[str]) -> str:
        """A cell such as ` a pak další`, which a comma has cut off the text before it."""
        for column in self._labels_after_prose:
            cell = cells[column] if column < len(cells) else ""
            if cell.startswith(" ") and cell[1:2].islower() and shape_of(cell) in PROSE:
                return cell if self._profiles[column].counts[cell.strip()] <= 1 else ""
        return ""

    def may_open_with(self, cell: str) -> bool:
        """Whether the first column holds such things. If not, a short row is no row."""
        if not self._profiles:
            return True
        first = self._profiles[0]
        if first.is_categories:
            return cell.strip() in first.counts
        return first.is_mostly(shape_of(cell)) or first.is_mostly(CellShape.WORD, *PROSE)
