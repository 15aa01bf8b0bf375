"""A copy of the user's own xlsx workbook, with results beside its table.

The new cells are put into the sheet's XML, and all else is copied byte for byte. Libraries that
load and save a workbook lose its charts and the values of its formulas.
"""

from __future__ import annotations

import logging
import posixpath
import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO
from xml.sax.saxutils import escape, quoteattr

from openpyxl.utils import column_index_from_string, get_column_letter

from flekta.datasets.cells import cell_text
from flekta.datasets.detection import WORKBOOKS, format_of
from flekta.datasets.options import ReadRequest
from flekta.datasets.readers.tables import split_grid
from flekta.datasets.readers.workbooks import sheet_rows
from flekta.datasets.source import Source
from flekta.datasets.writers.spreadsheets import EXCEL_COLUMNS, Header, RowSink, inline_choices
from flekta.datasets.writers.workbook_parts import WorkbookParts, attribute, inline_string
from flekta.errors import FlektaError

_log = logging.getLogger("flekta")
_OUTSIDE_FILTER = "The added columns are outside the sheet's filter. Sort with care."

# Some programs write every tag with a prefix, as `<x:row>`.
_PREFIX = re.compile(r"<(\w+:|)sheetData\b")
_ROW = re.compile(r"<((?:\w+:)?row)\b([^>]*?)(?:/>|>(.*?)</\1>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?c)\b([^>]*?)(?:/>|>(.*?)</\1>)", re.DOTALL)
# The elements of a sheet that must stand after its data validations.
_AFTER_VALIDATIONS = (
    "hyperlinks|printOptions|pageMargins|pageSetup|headerFooter|rowBreaks|colBreaks|"
    "customProperties|cellWatches|ignoredErrors|smartTags|drawing|legacyDrawing|legacyDrawingHF|"
    "drawingHF|picture|oleObjects|controls|webPublishItems|tableParts|AlternateContent|extLst"
)


@dataclass(frozen=True)
class TablePlace:
    """Where the documents are in a workbook."""

    path: Path
    member: str  # The sheet's file in the zip archive.
    header_row: int
    rows: Sequence[int]  # Per document.


def find_table(path: Path, request: ReadRequest) -> TablePlace | None:
    """`None` for a file that cannot be copied so. If it is a workbook, the user is told why."""
    with path.open("rb") as file:
        source = Source(str(path), file, request)
        kind = format_of(source)
        if kind not in WORKBOOKS:
            return None
        if kind != "xlsx" or not zipfile.is_zipfile(path) or path.suffix.lower() == ".xlsm":
            why = "is not a plain xlsx file"
        else:
            header, rows = split_grid(sheet_rows(source, kind), source)
            numbers = [row.number for row in rows]
            if header:
                return TablePlace(path, source.findings.sheet_member, header.number, numbers)
            why = "has no header row to name the results in"
    _log.warning(
        "%s %s, so the output holds only the values of its table: "
        "no other sheets, formats, formulas or macros.",
        *(path, why),
    )
    return None


class _Collector:
    def __init__(self) -> None:
        self.header: Header | None = None
        self.results: list[Sequence[Any]] = []

    def start(self, header: Header) -> None:
        self.header = header

    def write(self, own: Sequence[Any], added: Sequence[Any]) -> None:
        self.results.append(added)


@contextmanager
def copy_sink(file: BinaryIO, place: TablePlace, labels: Sequence[str]) -> Iterator[RowSink]:
    collector = _Collector()
    yield collector
    if len(collector.results) != len(place.rows):
        raise FlektaError(f"{place.path} changed while it was read. Run the command again.")
    packed = BytesIO()  # A pipe or a gzipped file cannot be sought in.
    with zipfile.ZipFile(place.path) as original:
        changed: dict[str, str] = {}
        if collector.header:
            changed = _changed_members(original, place, collector.header, collector.results, labels)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as copy:
            for name in original.namelist():
                if name not in changed:
                    with original.open(name) as old, copy.open(name, "w") as new:
                        shutil.copyfileobj(old, new)
            for name, xml in changed.items():
                with copy.open(name, "w") as new:
                    new.write(xml.encode(errors="replace"))
        if any(name.startswith("_xmlsignatures/") for name in original.namelist()):
            _log.warning("The digital signature of %s does not hold for the copy.", place.path)
    file.write(packed.getbuffer())


def _changed_members(
    original: zipfile.ZipFile,
    place: TablePlace,
    header: Header,
    results: Sequence[Sequence[Any]],
    labels: Sequence[str],
) -> dict[str, str]:
    sheet = _Sheet(original.read(place.member).decode(), len(header.added))
    if sheet.last > EXCEL_COLUMNS:
        raise FlektaError(f"{place.path} has no room for more columns. Use --to csv.")
    by_row = {place.header_row: header.added, **dict(zip(place.rows, results, strict=True))}
    sheet.add_cells(by_row, place.header_row)
    changed = {}
    for member in _tables_of(original, place.member):
        table = original.read(member).decode()
        if 'tableType="queryTable"' in table:  # Its columns belong to its query.
            _log.warning(_OUTSIDE_FILTER)
        elif (wider := sheet.widened(table, "table", place.header_row)) != table:
            wider = sheet.widened(wider, "autoFilter", place.header_row)
            changed[member] = _with_table_columns(wider, header.added)
    parts = WorkbookParts(original, place.member)
    if (wider := sheet.widened(sheet.xml, "autoFilter", place.header_row)) != sheet.xml:
        sheet.xml = wider
        parts.widen_filter(get_column_letter(sheet.last))
    column = header.own.index(header.label) + 1 if header.label in header.own else sheet.first
    if not sheet.has_rule(column):
        choices = inline_choices(labels)
        if choices is None and parts.are_usual:
            choices = parts.add_choices(labels, sheet.namespace)
        if choices:
            sheet.add_drop_down(column, place.header_row + 1, max(place.rows), choices)
        else:
            _log.warning("The copy of %s has no drop-down of the labels.", place.path)
    return {**changed, **parts.changed, place.member: sheet.xml}


def _tables_of(original: zipfile.ZipFile, member: str) -> list[str]:
    """The members that define what "Format as Table" made on this sheet."""
    folder, name = posixpath.split(member)
    relations = f"{folder}/_rels/{name}.rels"
    if relations not in original.namelist():
        return []
    targets = re.findall(r'Target="([^"]*tables/[^"]*)"', original.read(relations).decode())
    paths = (posixpath.normpath(posixpath.join(folder, path)).lstrip("/") for path in targets)
    return [path for path in paths if path in original.namelist()]


def _with_table_columns(table: str, names: Sequence[str]) -> str:
    ids = [int(id_) for id_ in re.findall(r'<(?:\w+:)?tableColumn\b[^>]*?\sid="(\d+)"', table)]
    count = len(ids) + len(names)

    def with_new_columns(end: re.Match[str]) -> str:
        numbered = enumerate(names, max(ids) + 1)
        new = (f'<{end[1]}tableColumn id="{n}" name={quoteattr(name)}/>' for n, name in numbered)
        return "".join(new) + end[0]

    table = re.sub(r'(tableColumns\s+count=")\d+', rf"\g<1>{count}", table)
    return re.sub(r"</(\w+:|)tableColumns>", with_new_columns, table)


class _Sheet:
    """A sheet's XML. The new columns, `first` to `last`, follow the last that holds anything."""

    def __init__(self, xml: str, count: int) -> None:
        self.xml = xml
        prefix = _PREFIX.search(xml)
        self._prefix = prefix[1] if prefix else ""
        rows = (_cells_of(row[3] or "") for row in _ROW.finditer(xml))
        used = (column for cells in rows for column, cell in cells.items() if _is_used(cell))
        self.first = max(used, default=0) + 1
        self.last = self.first + count - 1

    def add_cells(self, by_row: Mapping[int, Sequence[Any]], header_row: int) -> None:
        number = 0
        pending = sorted(by_row, reverse=True)

        def with_results(row: re.Match[str]) -> str:
            nonlocal number
            number = int(attribute(row[2], "r") or number + 1)
            # An empty row in a single column is a document, though the sheet may not store it.
            missing = ""
            while pending and pending[-1] <= number:
                if (above := pending.pop()) < number:
                    missing += self._row(f' r="{above}"', {}, above, by_row[above], "")
            if number not in by_row:
                return missing + row[0]
            cells = _cells_of(row[3] or "")
            style = ""
            if number == header_row:
                last_name = [cell for cell in cells.values() if _is_used(cell)][-1]
                style = attribute(last_name[2], "s")
            attributes = re.sub(r'\sspans="[^"]*"', "", row[2])
            return missing + self._row(attributes, cells, number, by_row[number], style)

        self.xml = _ROW.sub(with_results, self.xml)
        self.xml = re.sub(
            r'(dimension\s+ref="[A-Z]+\d+:)([A-Z]+)', self._reaching, self.xml, count=1
        )
        self._set_widths()

    def _set_widths(self) -> None:
        """Of the new columns, but for those that the user has formatted."""
        p = self._prefix
        head = self.xml[: self.xml.index(f"<{p}sheetData")]
        formatted = [
            int(attribute(tag, "max") or 0) for tag in re.findall(rf"<{p}col\s[^>]*>", head)
        ]
        first = max(self.first, max(formatted, default=0) + 1)
        if first > self.last:
            return
        widths = f'<{p}col min="{first}" max="{self.last}" width="16" customWidth="1"/></{p}cols>'
        if f"</{p}cols>" in head:
            self.xml = self.xml.replace(f"</{p}cols>", widths, 1)
        else:
            self.xml = f"{head}<{p}cols>{widths}{self.xml[len(head) :]}"

    def _reaching(self, match: re.Match[str]) -> str:
        last = max(column_index_from_string(match[2]), self.last)
        return f"{match[1]}{get_column_letter(last)}"

    def _row(
        self,
        attributes: str,
        cells: Mapping[int, re.Match[str]],
        number: int,
        results: Sequence[Any],
        style: str,
    ) -> str:
        merged = {column: cell[0] for column, cell in cells.items()}
        for column, value in enumerate(results, self.first):
            merged[column] = self._cell(f"{get_column_letter(column)}{number}", value, style)
        inside = "".join(merged[column] for column in sorted(merged))
        return f"<{self._prefix}row{attributes}>{inside}</{self._prefix}row>"

    def _cell(self, place: str, value: Any, style: str) -> str:
        p = self._prefix
        opening = f'<{p}c r="{place}"' + (f' s="{style}"' if style else "")
        if isinstance(value, float):
            return f"{opening}><{p}v>{value!r}</{p}v></{p}c>"
        if not (text := cell_text(value)):
            return f"{opening}/>"
        return f'{opening} t="inlineStr">{inline_string(text, p)}</{p}c>'

    def widened(self, xml: str, tag: str, header_row: int) -> str:
        """A filter must take in the new columns, or sorting by it would leave them behind."""

        def wider(match: re.Match[str]) -> str:
            last = column_index_from_string(match[2])
            if last == self.first - 1:
                return f"{match[1]}{get_column_letter(self.last)}"
            if last < self.last:
                _log.warning(_OUTSIDE_FILTER)
            return match[0]

        pattern = rf'(<(?:\w+:)?{tag}\b[^>]*?\sref="[A-Z]+{header_row}:)([A-Z]+)'
        return re.sub(pattern, wider, xml)

    @property
    def namespace(self) -> str:
        return attribute(self.xml, f"xmlns:{self._prefix}".rstrip(":"))

    def has_rule(self, column: int) -> bool:
        """Whether the user has a drop-down or another check of their own there."""
        tail = self.xml[self.xml.rindex("sheetData>") :]
        ruled = re.findall(r'dataValidation\b[^>]*?sqref="([^"]*)"|sqref>([^<]+)</', tail)
        return any(_covers("".join(ranges), column) for ranges in ruled)

    def add_drop_down(self, column: int, first_row: int, last_row: int, choices: str) -> None:
        p, letter = self._prefix, get_column_letter(column)
        data_end = self.xml.rindex("sheetData>")
        head, tail = self.xml[:data_end], self.xml[data_end:]
        cells = f"{letter}{first_row}:{letter}{last_row}"
        rule = (
            f'<{p}dataValidation type="list" allowBlank="1" sqref="{cells}">'
            f"<{p}formula1>{escape(choices)}</{p}formula1></{p}dataValidation>"
        )
        end = f"</{p}dataValidations>"
        tail = re.sub(rf"<{p}dataValidations\b[^>]*/>", "", tail)
        if end in tail:
            tail = re.sub(rf'(<{p}dataValidations\b[^>]*?)\scount="\d+"', r"\1", tail)
            tail = tail.replace(end, rule + end, 1)
        else:
            # Saved views and formatting rules have elements of the same names inside them.
            nested = re.finditer(rf"</{p}(?:customSheetViews|conditionalFormatting)>", tail)
            start = max((match.end() for match in nested), default=0)
            following = re.compile(rf"<(?:\w+:)?(?:{_AFTER_VALIDATIONS})\b|</{p}worksheet>")
            match = following.search(tail, start)
            at = match.start() if match else len(tail)
            tail = f"{tail[:at]}<{p}dataValidations>{rule}{end}{tail[at:]}"
        self.xml = head + tail


def _covers(ranges: str, column: int) -> bool:
    for cells in ranges.split():
        columns = [column_index_from_string(letters) for letters in re.findall("[A-Z]+", cells)]
        if columns and columns[0] <= column <= columns[-1]:
            return True
    return False


def _cells_of(row: str) -> dict[int, re.Match[str]]:
    """By column, from 1. A cell that does not state its place follows the one before."""
    cells, column = {}, 0
    for cell in _CELL.finditer(row):
        letters = attribute(cell[2], "r").rstrip("0123456789")
        column = column_index_from_string(letters) if letters else column + 1
        cells[column] = cell
    return cells


def _is_used(cell: re.Match[str]) -> bool:
    """Whether it has a value or a formula, and not just a format."""
    return bool((cell[3] or "").strip())
