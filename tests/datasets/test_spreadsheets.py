import csv
import datetime
import io
from contextlib import nullcontext

import openpyxl
import pytest

from flekta import FlektaError
from flekta.datasets.writers import spreadsheets
from flekta.text.batch import Batch, Metadata

TEXTS = ["=1+1", "-5", "@kůň", "<r>a & b</r>", "https://example.org"]
TABLE = {
    "Label": ["007", None, 12, 10**18, datetime.datetime(2024, 2, 1)],
    "=text": TEXTS,
}


def written(kind, *tables):
    file = io.BytesIO()
    is_csv = kind == "csv"
    opened = (
        nullcontext(spreadsheets.CsvSink(file)) if is_csv else spreadsheets.workbook_sink(file, ())
    )
    with opened as sink:
        writer = spreadsheets.TableWriter(sink)
        for table in tables:
            size = len(next(iter(table.values())))
            added = {"label": ["+a"] * size, "confidence": [0.5] * size}
            writer.write(Batch([""] * size, Metadata(table=table)), added)
            writer.flush()
    return file.getvalue()


def test_csv_is_marked_as_utf8_and_holds_no_formula():
    content = written("csv", TABLE).decode()
    assert content.startswith("\ufeffLabel,'=text,predicted_label,confidence\r\n007,'=1+1,'+a,0.5")
    assert [row[1] for row in csv.reader(io.StringIO(content))][2:4] == ["-5", "'@kůň"]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    sheet = openpyxl.load_workbook(io.BytesIO(written("xlsx", TABLE))).active
    first, texts, labels, confidences = ([cell.value for cell in cells] for cells in sheet.columns)
    assert first == ["Label", "007", None, 12, str(10**18), datetime.datetime(2024, 2, 1)]
    assert (texts[1:], labels[:2], confidences[1]) == (TEXTS, ["predicted_label", "+a"], 0.5)
    assert not any(cell.data_type == "f" for row in sheet.rows for cell in row)


def test_what_excel_cannot_hold_is_refused(monkeypatch):
    with pytest.raises(FlektaError, match="row 2 has 16,384 characters"):
        written("xlsx", {"text": ["😀" * 16_384]})
    monkeypatch.setattr(spreadsheets, "EXCEL_ROWS", 5)
    with pytest.raises(FlektaError, match="at most 5 rows"):
        written("xlsx", TABLE)


def test_later_rows_line_up_under_the_first_header():
    assert written("csv", {"a": [1], "b": [2]}, {"b": [3]}).splitlines()[2].startswith(b",3,")
    with pytest.raises(FlektaError, match="'b' appears only in later rows"):
        written("csv", {"a": [1]}, {"b": [3]})
