"""Excel workbooks."""

from __future__ import annotations

import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from flekta.datasets.columns import key_of, listing
from flekta.datasets.readers.grid import is_blank, tables_of_grid
from flekta.datasets.readers.tables import Table
from flekta.datasets.source import Source
from flekta.errors import FlektaError
from flekta.runtime import limits


def read_workbook(source: Source) -> Iterator[Table]:
    return tables_of_grid(sheet_rows(source), source.names)


def sheet_rows(source: Source) -> Iterator[list[Any]]:
    import openpyxl

    file = source.contents.seekable()
    try:
        with zipfile.ZipFile(file) as bundle:
            members = bundle.infolist()
        packed = sum(member.compress_size for member in members)
        limits.check_expansion(source.name, packed, sum(member.file_size for member in members))
        # It warns of styles and extensions that it would lose in saving, which we never do.
        warnings.filterwarnings("ignore", module="openpyxl")
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        yield from _rows(_sheet(workbook, source))
    except FlektaError:
        raise
    except Exception as error:  # Damage surfaces as any of a dozen kinds, from zip, XML or cells.
        raise FlektaError(
            f"{source.name} is damaged or is not an xlsx workbook ({error}). "
            "Save it again as xlsx or CSV; if it is an archive, unpack it."
        ) from error


def _sheet(workbook: Any, source: Source) -> Any:
    sheets = {sheet.title: sheet for sheet in workbook.worksheets}
    if asked := source.options.sheet:
        for title in sorted(sheets, key=lambda title: title != asked):
            if key_of(title) == key_of(asked):
                return sheets[title]
        raise FlektaError(f"{source.name} has no sheet {asked!r}. Its sheets: {listing(sheets)}.")
    filled = [title for title, sheet in sheets.items() if not all(map(is_blank, _rows(sheet)))]
    if len(filled) > 1:
        raise FlektaError(
            f"{source.name} has several filled sheets: {listing(filled)}. Choose with --sheet."
        )
    return sheets[filled[0]] if filled else workbook.worksheets[0]


def _rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
    return (list(map(_value, row)) for row in sheet.iter_rows())


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):  # Excel writes a carriage return as `_x000D_`.
        return re.sub("_x(00[01][0-9A-F])_", lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # Shown as `007`.
        return str(value).zfill(len(cell.number_format))
    return value
