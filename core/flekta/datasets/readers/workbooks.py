"""Workbooks: xlsx through openpyxl, which streams rows; xls and ods through calamine."""

from __future__ import annotations

import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from typing import IO, Any, NamedTuple

from flekta.datasets.cells import CLAUSES, SAMPLE_ROWS, Profile, cell_text, is_blank
from flekta.datasets.columns import Table, added_columns
from flekta.datasets.readers.header import MOST_TITLE_ROWS, Row
from flekta.datasets.readers.tables import tables_of_grid
from flekta.datasets.source import Source
from flekta.errors import FlektaError, listed
from flekta.runtime import limits
from flekta.text.batch import column_key

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
# Excel writes a carriage return as `_x000D_`, and the underscore of such a text as `_x005F_`.
_ESCAPE = re.compile("_x(00[01][0-9A-F]|005F|FFF[EF])_")
_MOST_ROWS_OF_NOTE = 5
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Merge(NamedTuple):
    """Cells merged down a column. Rows count from 1, columns from 0."""

    column: int
    first_row: int
    last_row: int


class Sheet(NamedTuple):
    name: str
    is_visible: bool
    rows: Callable[[], Iterable[list[Any]]]  # From the first row, with the empty ones.
    merges: Callable[[], Iterable[Merge]]
    member: str = ""


def read_workbook(source: Source, kind: str) -> Iterator[Table]:
    return tables_of_grid(sheet_rows(source, kind), source)


def sheet_rows(source: Source, kind: str) -> Iterator[Row]:
    """The rows of the sheet that holds the table. `kind` is `xlsx`, `xls` or `ods`."""
    file = source.contents.seekable()
    try:
        if source.head.startswith(b"PK"):
            check_zip(file, source.name)
        sheets = _xlsx_sheets(file) if kind == "xlsx" else _other_sheets(file, kind, source.name)
        sheet = _chosen(sheets, source)
        source.findings.sheet_member = sheet.member
        yield from with_merged_cells(sheet.rows(), sheet.merges())
    except FlektaError:
        raise
    except Exception as error:  # Damage surfaces as any of a dozen kinds, from zip, XML or cells.
        raise FlektaError(
            f"{source.name} is damaged or is not a workbook in the format {kind} ({error}). "
            "Save it as xlsx or CSV, without a password; if it is an archive, unpack it."
        ) from error


def check_zip(file: IO[bytes], name: str) -> None:
    with zipfile.ZipFile(file) as bundle:
        members = bundle.infolist()
    packed = sum(member.compress_size for member in members)
    limits.check_expansion(name, packed, sum(member.file_size for member in members))
    file.seek(0)


def with_merged_cells(rows: Iterable[list[Any]], merges: Iterable[Merge]) -> Iterator[Row]:
    """A cell that spans several rows counts in each of them that holds anything else."""
    starting: dict[int, list[Merge]] = {}
    for merge in merges:
        starting.setdefault(merge.first_row, []).append(merge)
    spanning: list[tuple[Merge, Any]] = []
    for number, cells in enumerate(rows, 1):
        spanning = [(merge, value) for merge, value in spanning if number <= merge.last_row]
        if spanning and not is_blank(cells):
            for merge, value in spanning:
                cells += [None] * (merge.column + 1 - len(cells))
                cells[merge.column] = value
        for merge in starting.get(number, ()):
            if merge.column < len(cells):
                spanning.append((merge, cells[merge.column]))
        yield Row(number, cells)


def _chosen(sheets: Sequence[Sheet], source: Source) -> Sheet:
    names = [sheet.name for sheet in sheets]
    asked = source.options.sheet
    if asked:
        for sheet in sorted(sheets, key=lambda sheet: sheet.name != asked):
            if column_key(sheet.name) == column_key(asked):
                source.findings.sheet = sheet.name
                return sheet
    filled = [sheet for sheet in sheets if not all(map(is_blank, sheet.rows()))]
    candidates = [sheet for sheet in filled if sheet.is_visible] or filled
    if len(candidates) > 1:
        candidates = list(filter(_has_predictions, candidates)) or candidates
    if len(candidates) > 1:
        candidates = _without_notes(candidates, source)
    # Among several workbooks, the name is meant for those that offer a choice.
    has_others = source.request.several_inputs or source.request.in_folder
    if asked and (len(candidates) > 1 or not has_others):
        raise FlektaError(f"{source.name} has no sheet {asked!r}. Its sheets: {listed(names, 20)}.")
    if len(candidates) > 1:
        names = [sheet.name for sheet in candidates]
        raise FlektaError(
            f"{source.name} has several filled sheets: {listed(names, 20)}. Choose with --sheet."
        )
    chosen = (candidates or sheets)[0]
    source.findings.sheet = chosen.name if len(filled) > 1 else ""
    return chosen


def _without_notes(sheets: list[Sheet], source: Source) -> list[Sheet]:
    """The one table of texts, if each other sheet is a short note or a list without prose."""
    tables = []
    longest_other = 0
    for sheet in sheets:
        rows = list(islice((row for row in sheet.rows() if not is_blank(row)), SAMPLE_ROWS))
        columns = [Profile(cells) for cells in zip_longest(*rows) if not is_blank(cells)]
        names_text = any(source.usual.is_text(cell_text(cell)) for row in rows[:5] for cell in row)
        is_note = len(columns) == 1 and len(rows) <= _MOST_ROWS_OF_NOTE
        has_prose = any(column.is_mostly(*CLAUSES) for column in columns)
        if names_text or (has_prose and not is_note):
            tables.append((sheet, len(rows)))
        else:
            longest_other = max(longest_other, len(rows))
    if len(tables) == 1 and tables[0][1] > longest_other:
        return [tables[0][0]]
    return sheets


def _has_predictions(sheet: Sheet) -> bool:
    first = islice(sheet.rows(), MOST_TITLE_ROWS)
    return any(added_columns(list(map(cell_text, cells))) for cells in first)


def _xlsx_sheets(file: IO[bytes]) -> list[Sheet]:
    import openpyxl

    # It warns of styles and extensions that it would lose in saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
    return [
        Sheet(
            sheet.title,
            sheet.sheet_state == "visible",
            partial(_xlsx_rows, sheet),
            partial(_xlsx_merges, sheet),
            sheet._worksheet_path,
        )
        for sheet in workbook.worksheets
    ]


def _xlsx_rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
    return (list(map(_xlsx_value, row)) for row in sheet.iter_rows())


def _xlsx_value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e":  # `#N/A`
        return None
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # Shown as `007`.
        return str(value).zfill(len(cell.number_format))
    return value


def _xlsx_merges(sheet: Any) -> Iterator[Merge]:
    """They are listed after the last row, where openpyxl's streaming reader does not look."""
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as xml:
        rest = b""
        while chunk := xml.read(1 << 20):
            whole, _, rest = (rest + chunk).rpartition(b">")
            for letters, first, last in _MERGED.findall(whole):
                column = column_index_from_string(letters.decode()) - 1
                yield Merge(column, int(first), int(last))


def _other_sheets(file: IO[bytes], kind: str, file_name: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    ods_merges = _ods_merges(file, file_name) if kind == "ods" else {}
    workbook = CalamineWorkbook.from_filelike(file)

    def rows(name: str) -> Iterable[list[Any]]:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        return sheet.to_python(skip_empty_area=False, empty_as_none=True)

    def merges(name: str) -> Iterable[Merge]:
        if kind == "ods":
            return ods_merges.get(name, ())
        ranges = workbook.get_sheet_by_name(name, load_merged_cells=True).merged_cell_ranges
        return [Merge(left, top + 1, bottom + 1) for (top, left), (bottom, _) in ranges]

    return [
        Sheet(
            sheet.name,
            sheet.visible == SheetVisibleEnum.Visible,
            partial(rows, sheet.name),
            partial(merges, sheet.name),
        )
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _ods_merges(file: IO[bytes], name: str) -> dict[str, list[Merge]]:
    """By sheet. calamine does not report them for this format.

    A few bytes of ods can repeat a row a million times, so the limit is checked here too.
    """
    from defusedxml.ElementTree import iterparse  # type: ignore[import-untyped]

    merges: dict[str, list[Merge]] = {}
    sheet, number, unpacked = "", 1, 0
    packed = file.seek(0, os.SEEK_END)
    with zipfile.ZipFile(file) as bundle, bundle.open("content.xml") as xml:
        for event, element in iterparse(xml, ("start", "end")):
            if event == "start" and element.tag == f"{_ODS}table":
                sheet, number = element.get(f"{_ODS}name"), 1
            if event != "end" or element.tag != f"{_ODS}table-row":
                continue
            column, rows = 0, int(element.get(f"{_ODS}number-rows-repeated", 1))
            for cell in element:
                columns = int(cell.get(f"{_ODS}number-columns-repeated", 1))
                spanned = int(cell.get(f"{_ODS}number-rows-spanned", 1))
                if spanned > 1:
                    merges.setdefault(sheet, []).append(Merge(column, number, number + spanned - 1))
                if text := "".join(cell.itertext()):
                    unpacked += rows * columns * (len(text) + limits.BYTES_PER_ROW)
                column += columns
            limits.check_expansion(name, packed, unpacked)
            number += rows
            element.clear()
    file.seek(0)
    return merges
