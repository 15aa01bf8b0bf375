"""The user's own table with results added, as CSV or xlsx that Excel opens as it should."""

from __future__ import annotations

import datetime
import io
import re
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

from flekta.datasets.batching import stacked
from flekta.datasets.cells import cell_text
from flekta.datasets.columns import Table, added_columns, may_hold_labels
from flekta.errors import FlektaError
from flekta.text.batch import Batch, column_key

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CELL = 1_048_576, 16_384, 32_767
_EXCEL_LIST = 255  # The characters of a drop-down that lists its choices itself.

# JSON records and several files may bring new columns, so the header waits for so much text.
_CHARACTERS_BEFORE_HEADER = 3_000_000

# A text that already has an apostrophe before such a sign gets one more, to be told apart.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@])")
_NUMBER = re.compile(r"[+-]?[\d.,]*(?:[eE][+-]?\d+)?%?")
# Excel with Czech or Turkish settings splits at semicolons.
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


class Header(NamedTuple):
    own: list[str]  # The user's columns.
    added: list[str]
    label: str  # Where people's labels go: the column that `train` will read.


class RowSink(Protocol):
    """Stores a table in one format."""

    def start(self, header: Header) -> None: ...

    def write(self, own: Sequence[Any], added: Sequence[Any]) -> None: ...


def check_is_new(path: Path | None) -> None:
    """For a table that people are to type labels into. An earlier one may hold hours of work."""
    if path is not None and path.is_file() and path.stat().st_size:
        raise FlektaError(
            f"{path} exists and may hold labels that you typed, so it is left alone. Name a new "
            f"file, such as -o {free_path(path).name}, and give both to `flekta train`."
        )


def free_path(path: Path) -> Path:
    """`to-label.xlsx`, or else `to-label-2.xlsx` and so on."""
    stem = re.sub(r"-\d{1,3}$", "", path.stem)
    numbered = (path.with_stem(f"{stem}-{number}") for number in count(2))
    return next(each for each in chain([path], numbered) if not each.exists())


class TableWriter:
    """Lines batches and their results up under one header."""

    def __init__(self, sink: RowSink, to_correct: bool = False) -> None:
        self._sink, self._to_correct = sink, to_correct
        self._waiting: list[tuple[Batch, Table]] = []
        self._characters = 0
        self.header: Header | None = None

    def write(self, batch: Batch, added: Table) -> None:
        """The first column of `added` is `label`."""
        self._waiting.append((batch, added))
        self._characters += sum(map(len, batch.texts)) + len(batch.texts)
        if self.header or batch.ends_burst or self._characters >= _CHARACTERS_BEFORE_HEADER:
            self.flush()

    def flush(self) -> None:
        if self._waiting and self.header is None:
            batches = [batch for batch, _ in self._waiting]
            self.header = _header(batches, list(self._waiting[0][1]), self._to_correct)
            self._sink.start(self.header)
        for batch, added in self._waiting:
            self._write(batch, added)
        self._waiting.clear()

    def _write(self, batch: Batch, added: Table) -> None:
        assert self.header is not None
        table = batch.as_table()
        wanted = _without_results(table) if self._to_correct else table
        if late := [name for name in wanted if name not in self.header.own]:
            raise FlektaError(
                f"The column {late[0]!r} appears only in later rows, after the header was "
                "written. Use --to jsonl, or give files that have the same columns."
            )
        blank = [None] * len(batch.texts)
        own = zip(*(table.get(name, blank) for name in self.header.own), strict=True)
        for cells, results in zip(own, zip(*added.values(), strict=True), strict=True):
            self._sink.write(cells, results)


def _header(batches: Sequence[Batch], added: list[str], to_correct: bool) -> Header:
    """A prediction is called `label` only where no column of the user's could hold labels."""
    own = list(dict.fromkeys(name for batch in batches for name in batch.as_table()))
    if to_correct:
        own = _without_results(own)
    parts = [batch.metadata for batch in batches]
    others = stacked([part.columns for part in parts], [len(batch.texts) for batch in batches])
    named = [
        part.label_column or "label"
        for part in parts
        if part.labels is not None and part.label_column not in part.columns
    ]
    if not named and to_correct and "label" in own:  # An earlier round is among the inputs.
        named = ["label"]
    if not named and not may_hold_labels(others) and not added_columns(own):
        added = _free_names(added, own)
        return Header(own, added, added[0])
    if not named and to_correct:
        # Perhaps one of the user's columns is for labels, and perhaps none is.
        named = _free_names(["label"], own)
        own += named
    added = _free_names(["predicted_label", *added[1:]], own)
    return Header(own, added, named[0] if named else added[0])


def _without_results(columns: Collection[str]) -> list[str]:
    """What an earlier round added is out of date, but for the column that people corrected."""
    earlier = set(added_columns(columns)) - {"label"}
    return [name for name in columns if name not in earlier]


def _free_names(wanted: list[str], own: list[str]) -> list[str]:
    taken = set(map(column_key, own))
    names = []
    for name in wanted:
        while column_key(name) in taken:
            name = f"predicted_{name}"
        taken.add(column_key(name))
        names.append(name)
    return names


class CsvSink:
    def __init__(self, file: BinaryIO) -> None:
        self._write_row = csv_writer(file)

    def start(self, header: Header) -> None:
        self.write(header.own, header.added)

    def write(self, own: Sequence[Any], added: Sequence[Any]) -> None:
        self._write_row([*own, *added])


def csv_writer(file: BinaryIO) -> Callable[[Sequence[Any]], None]:
    """A function that writes one row."""
    mark = "\ufeff"  # Without it, Excel reads the file in a legacy encoding.

    def write_row(cells: Sequence[Any]) -> None:
        nonlocal mark
        line = ",".join(csv_cell(cell_text(cell)) for cell in cells)
        file.write(f"{mark}{line}\r\n".encode(errors="replace"))
        mark = ""

    return write_row


def csv_cell(text: str) -> str:
    return _quoted(_escaped(text))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _escaped(text: str) -> str:
    """A spreadsheet would run `=1+1`, but shows `'=1+1` as text. `-5` may stay a number."""
    return "'" + text if _is_formula(text) else text


def unescaped(text: Any) -> Any:
    """A cell of our own CSV as it was before `_escaped`."""
    is_escaped = text and text[0] == "'" and _is_formula(text[1:])
    return text[1:] if is_escaped else text


def _is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NUMBER.fullmatch(text)


def inline_choices(labels: Sequence[str]) -> str | None:
    """The formula of a drop-down of these labels, if they can stand in it."""
    joined = ",".join(labels)
    is_plain = not any(re.search(r'[,;"\x00-\x1f]|^[=+@]', label) for label in labels)
    return f'"{joined}"' if is_plain and len(joined) <= _EXCEL_LIST else None


class _SheetSink:
    def __init__(self, workbook: Any, labels: Sequence[str]) -> None:
        self._workbook, self._labels = workbook, labels
        self._sheet = workbook.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        self._day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self._count = 0

    def start(self, header: Header) -> None:
        names = [*header.own, *header.added]
        self._sheet.set_column(0, len(names) - 1, 20)
        self.write(header.own, header.added)
        if self._labels and header.label in names:
            self._add_drop_down(names.index(header.label))

    def _add_drop_down(self, column: int) -> None:
        source: Any = list(self._labels)
        if inline_choices(self._labels) is None:
            choices = self._workbook.add_worksheet("labels")
            choices.hide()
            for row, label in enumerate(self._labels):
                choices.write_string(row, 0, label)
            source = f"=labels!$A$1:$A${len(self._labels)}"
        # People may still type a new label, or several.
        rule = {"validate": "list", "source": source, "show_error": False}
        self._sheet.data_validation(1, column, EXCEL_ROWS - 1, column, rule)

    def write(self, own: Sequence[Any], added: Sequence[Any]) -> None:
        cells = [*own, *added]
        if self._count == EXCEL_ROWS or len(cells) > EXCEL_COLUMNS:
            raise FlektaError(
                f"Excel holds at most {EXCEL_ROWS:,} rows and {EXCEL_COLUMNS:,} columns. "
                "Use --to csv or --to jsonl."
            )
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
def workbook_sink(file: BinaryIO, labels: Sequence[str]) -> Iterator[RowSink]:
    """A new workbook, with a drop-down of `labels`."""
    import xlsxwriter

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        packed = io.BytesIO()
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        workbook.use_zip64()
        try:
            yield _SheetSink(workbook, labels)
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in workbook.worksheets():
                sheet.row_data_fh.close()
    file.write(packed.getbuffer())
