"""Rows of any tabular format into batches."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from flekta.datasets.batching import stacked
from flekta.datasets.cells import SAMPLE_ROWS, cell_labels, cell_text, is_blank, is_paragraphs
from flekta.datasets.columns import ColumnChooser, Roles, Table, added_columns
from flekta.datasets.readers.header import Row, find_start
from flekta.datasets.source import Source
from flekta.errors import FlektaError
from flekta.text.batch import Batch, Metadata

# Few enough that even long documents make no large batch. The reader joins small ones.
ROWS_AT_A_TIME = 64
# Holds what is wrong with a record that is skipped. No file has a column of this name.
ERROR_COLUMN = "\0error"

# Passes rows on, or refuses one. It also gets the header, if any, and the first rows of data.
RowCheck = Callable[[Iterable[Row], Row | None, Sequence[Row]], Iterable[Row]]


def batches_of_tables(tables: Iterable[Table], source: Source) -> Iterator[Batch]:
    """The same columns are read throughout. One that comes and goes is empty where it is not."""
    rest = iter(tables)
    seen = _first_tables(rest)
    if not seen:
        return
    if source.findings.roles is None and any(table.keys() - {ERROR_COLUMN} for table in seen):
        chooser = _chooser(seen, source)
        if source.request.labelled and not chooser.has_named_labels():
            # Many corpora are sorted by label or labelled in part, so first rows tell too little.
            seen += rest
            chooser = _chooser(seen, source)
        source.findings.roles = chooser.roles(first_columns=seen[0])
    roles = source.findings.roles or Roles((), None, None)
    columns = dict.fromkeys(chain(*seen, roles.texts, filter(None, (roles.label, roles.id))))
    source.findings.is_own_output |= bool(added_columns(columns))
    seen.reverse()
    for table in chain((seen.pop() for _ in range(len(seen))), rest):
        columns.update(dict.fromkeys(table))
        blank = [None] * _size(table)
        whole = {name: table.get(name, blank) for name in columns if name != ERROR_COLUMN}
        yield _batch(
            whole, [error or "" for error in table.get(ERROR_COLUMN, blank)], roles, source
        )


def _first_tables(tables: Iterator[Table]) -> list[Table]:
    first, rows = [], 0
    for table in tables:
        first.append(table)
        rows += _size(table)
        if rows >= SAMPLE_ROWS:
            break
    return first


def _chooser(tables: Sequence[Table], source: Source) -> ColumnChooser:
    sample = stacked(tables, list(map(_size, tables)))
    sample.pop(ERROR_COLUMN, None)
    return ColumnChooser(sample, source.request, source.name)


def _size(table: Table) -> int:
    return len(next(iter(table.values()), ()))


def _batch(table: Table, errors: list[str], roles: Roles, source: Source) -> Batch:
    texts = []
    for row, error in enumerate(errors):
        try:
            parts = [_text(table[name][row], name, source.name) for name in roles.texts]
        except FlektaError as no_text:
            error = errors[row] = source.bad_record(str(no_text)).error
        texts.append("" if error else "\n\n".join(filter(None, parts)))
    taken = {*roles.texts, roles.id, None if roles.is_label_guessed else roles.label}
    metadata = Metadata(
        ids=None if roles.id is None else list(map(cell_text, table[roles.id])),
        labels=None if roles.label is None else list(map(cell_labels, table[roles.label])),
        columns={name: cells for name, cells in table.items() if name not in taken},
        table=table,
        text_columns=roles.texts,
        label_column=roles.label or "",
        errors=errors if any(errors) else None,
    )
    return Batch(texts, metadata)


def _text(cell: Any, column: str, file: str) -> str:
    if isinstance(cell, str):
        return cell
    if is_paragraphs(cell):
        return "\n\n".join(cell)
    if isinstance(cell, list | dict | bytes):
        raise FlektaError(
            f"The column {column!r} of {file} holds {str(cell)[:40]}, which is not text. "
            "Name another with --text-column."
        )
    return cell_text(cell)


def tables_of_grid(
    grid: Iterable[Row], source: Source, check: RowCheck | None = None
) -> Iterator[Table]:
    header, rows = split_grid(grid, source, check)
    names = header.cells if header else ()
    width = _filled_width(names)
    while part := [row.cells for row in islice(rows, ROWS_AT_A_TIME)]:
        columns = list(zip_longest(*part))
        while len(columns) > max(width, 1) and is_blank(columns[-1]):
            columns.pop()
        width = max(width, len(columns))
        columns += [(None,) * len(part)] * (width - len(columns))
        yield dict(zip(_column_names(names, width), map(list, columns), strict=True))


def split_grid(
    grid: Iterable[Row], source: Source, check: RowCheck | None = None
) -> tuple[Row | None, Iterator[Row]]:
    """The header, if any, and a row for each document. Around them may be titles and gaps."""
    quoted_empty: list[int] = []  # The last line that holds only `""`.

    def is_filled(row: Row) -> bool:
        if row.cells == [""]:
            quoted_empty[:] = [row.number]
        return not is_blank(row.cells)

    filled = filter(is_filled, grid)
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        return None, iter(())
    start = find_start(sample, source)
    header = None if start.header is None else sample[start.header]
    source.findings.has_header = header is not None
    source.findings.title_rows = start.data if start.header is None else start.header
    rows: Iterable[Row] = chain(sample[start.data :], filled)
    if check:
        rows = check(rows, header, sample[start.data :])
    table = [row.cells for row in sample[source.findings.title_rows :]]
    if sum(not is_blank(column) for column in zip_longest(*table)) == 1:
        return header, _with_gaps(rows, header, quoted_empty)
    return header, _without_repeats(rows, header)


def _with_gaps(rows: Iterable[Row], header: Row | None, quoted_empty: list[int]) -> Iterator[Row]:
    """In a single column an empty row is an empty text, so that the results line up with it.

    Empty lines at the end are not, unless they are in quotes.
    """
    following = header.number + header.lines if header else None
    for row in rows:
        yield from (Row(number, [None]) for number in range(following or row.number, row.number))
        yield row
        following = row.number + row.lines
    if following and quoted_empty:
        yield from (Row(number, [None]) for number in range(following, quoted_empty[0] + 1))


def _without_repeats(rows: Iterable[Row], header: Row | None) -> Iterator[Row]:
    """Files joined end to end repeat their header, perhaps with its byte-order mark."""
    repeats = []
    if header:
        first, *others = header.cells
        repeats = [header.cells, [f"\ufeff{first}", *others]]
    return (row for row in rows if row.cells not in repeats)


def _filled_width(cells: Sequence[Any]) -> int:
    return max((n for n, cell in enumerate(cells, 1) if not is_blank([cell])), default=0)


def _column_names(header: Sequence[Any], width: int) -> list[str]:
    """A column without a name goes by its number; a repeated name becomes `text (2)`."""
    names: dict[str, None] = {}
    for number, cell in zip_longest(range(1, width + 1), header[:width]):
        name = cell_text(cell).strip() or str(number)
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)
