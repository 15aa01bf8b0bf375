"""The user's own table with results added, as CSV or xlsx that Excel opens as it should."""

from __future__ import annotations

import csv
import datetime
import io
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from flekta.datasets.columns import key_of
from flekta.datasets.readers.tables import cell_text
from flekta.errors import FlektaError
from flekta.text.batch import Batch

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CELL = 1_048_576, 16_384, 32_767

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?[\d.,]*(?:[eE][+-]?\d+)?%?")


class TableWriter:
    """Lines batches up under one header. Its subclasses store the rows."""

    def __init__(self) -> None:
        self._own: list[str] | None = None

    def write(self, batch: Batch, added: Mapping[str, Sequence[Any]]) -> None:
        table = batch.as_table()
        if self._own is None:
            self._own = list(table)
            self._row([*table, *_free_names(list(added), self._own)])
        if late := [name for name in table if name not in self._own]:
            raise FlektaError(
                f"The column {late[0]!r} appears only in later rows, after the header was "
                "written. Give one file at a time, with the same columns in each row."
            )
        own = [table.get(name) or [None] * len(batch.texts) for name in self._own]
        for row in zip(*own, *added.values(), strict=True):
            self._row(row)

    def _row(self, cells: Sequence[Any]) -> None:
        raise NotImplementedError


def _free_names(wanted: list[str], own: list[str]) -> list[str]:
    """Beside the user's `label`, ours is `predicted_label`."""
    taken = set(map(key_of, own))
    names = []
    for name in wanted:
        while key_of(name) in taken:
            name = f"predicted_{name}"
        taken.add(key_of(name))
        names.append(name)
    return names


class _CsvWriter(TableWriter):
    def __init__(self, file: io.TextIOBase) -> None:
        super().__init__()
        self._writer = csv.writer(file)

    def _row(self, cells: Sequence[Any]) -> None:
        self._writer.writerow(map(_inert, map(cell_text, cells)))


def csv_writer(file: BinaryIO) -> Callable[[Sequence[Any]], None]:
    """A function that writes one row, for a table that stands beside no documents."""
    return _CsvWriter(_Utf8(file))._row


def _inert(text: str) -> str:
    """A spreadsheet would run `=1+1`, but shows `'=1+1` as text. `-5` may stay a number."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


class _SheetWriter(TableWriter):
    def __init__(self, workbook: Any) -> None:
        super().__init__()
        self._sheet = workbook.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        self._day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._count = 0

    def _row(self, cells: Sequence[Any]) -> None:
        if self._count == EXCEL_ROWS or len(cells) > EXCEL_COLUMNS:
            raise FlektaError(
                f"Excel holds at most {EXCEL_ROWS:,} rows and {EXCEL_COLUMNS:,} columns. "
                "Use --to csv or --to jsonl."
            )
        if not self._count:
            self._sheet.set_column(0, len(cells) - 1, 20)
        for column, value in enumerate(cells):
            self._cell(column, value)
        self._count += 1

    def _cell(self, column: int, value: Any) -> None:
        text = cell_text(value).encode(errors="replace").decode()
        if len(text.encode("utf-16-le")) > 2 * EXCEL_CELL:
            raise FlektaError(
                f"A cell in row {self._count + 1} has {len(text):,} characters, and Excel holds "
                f"at most {EXCEL_CELL:,}. Use --to csv or --to jsonl."
            )
        if isinstance(value, bool):
            self._sheet.write_boolean(self._count, column, value)
        elif isinstance(value, int | float) and abs(value) < 10**15:  # Excel keeps 15 digits.
            self._sheet.write_number(self._count, column, value)
        elif _is_excel_date(value):
            style = self._moment if " " in text else self._day
            self._sheet.write_datetime(self._count, column, value, style)
        elif text.startswith("<r>") and text.endswith("</r>"):  # Would be taken for markup.
            self._sheet.write_rich_string(self._count, column, text[0], text[1], text[2:])
        elif text:
            self._sheet.write_string(self._count, column, text)


def _is_excel_date(value: Any) -> bool:
    is_date = isinstance(value, datetime.date)
    return is_date and value.year > 1900 and getattr(value, "tzinfo", None) is None


@contextmanager
def table_writer(kind: str, file: BinaryIO) -> Iterator[TableWriter]:
    """`kind` is `csv` or `xlsx`."""
    if kind == "csv":
        # Without the byte-order mark Excel reads the file in a legacy encoding.
        yield _CsvWriter(_Utf8(file))
        return
    import xlsxwriter

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        packed = io.BytesIO()
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        workbook.use_zip64()
        try:
            yield _SheetWriter(workbook)
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in workbook.worksheets():
                sheet.row_data_fh.close()
    file.write(packed.getbuffer())


class _Utf8(io.TextIOBase):
    """Unlike `TextIOWrapper`, it never closes the file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._mark = "\ufeff"

    def write(self, text: str) -> int:
        mark, self._mark = self._mark, ""
        return self._file.write((mark + text).encode(errors="replace"))
