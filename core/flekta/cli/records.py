"""Rows of results as CSV, xlsx or JSON Lines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from enum import StrEnum
from typing import Any, BinaryIO

from flekta.errors import FlektaError


class RecordFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    XLSX = "xlsx"
    JSONL = "jsonl"


def write_records(
    form: RecordFormat, file: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Any format but the table, which each command lays out in its own way."""
    if form is RecordFormat.JSONL:
        from flekta.formats.escapes import json_line

        for row in rows:
            line = json_line(dict(zip(header, row, strict=True)))
            file.write(f"{line}\n".encode(errors="backslashreplace"))
        return
    from flekta.datasets.writers.spreadsheets import CsvSink, Header, workbook_sink

    if form is RecordFormat.XLSX and file.isatty():
        raise FlektaError("A workbook is not for a terminal. Name a file with -o.")
    with (
        workbook_sink(file, ()) if form is RecordFormat.XLSX else nullcontext(CsvSink(file)) as sink
    ):
        sink.start(Header(list(header), [], ""))
        for row in rows:
            sink.write(row, ())
