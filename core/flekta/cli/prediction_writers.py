"""The formats that `classify` writes."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO

from flekta.categorisation.prediction.results import (
    Prediction,
    PredictionOptions,
    prediction_records,
)
from flekta.cli import console
from flekta.datasets.cells import cell_text
from flekta.formats.terminal import AlignedColumns
from flekta.runtime.output import OutputKind
from flekta.text.batch import Batch, labels_as_cell

if TYPE_CHECKING:
    from flekta.datasets.writers.workbook_copy import TablePlace

Write = Callable[[Batch, Sequence[Prediction]], object]

# A heading in a workbook, the first line of a table, or the first record of JSON Lines.
RESULT_KIND = OutputKind(
    "a result of flekta classify",
    rb">(?:predicted_)*confidence</"
    rb"|\A[^\n]*label(?:[,;\t]| +)(?:predicted_)*confidence\b"
    rb'|\A\{"id": [^\n]*"confidences?": ',
)

_EXCERPT = 50
_encode = json.JSONEncoder(ensure_ascii=False, default=cell_text).encode
# JSON may hold these raw, but many programs would take them for the end of a line.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")


@dataclass(frozen=True)
class ResultFormat:
    """How predictions are written."""

    name: str  # `table`, `csv`, `xlsx` or `jsonl`.
    options: PredictionOptions
    labels: Sequence[str]  # The model's.
    multilabel: bool
    workbook: TablePlace | None = None  # The user's own, if the xlsx is to be a copy of it.

    @contextmanager
    def writer(self, file: BinaryIO) -> Iterator[Write]:
        if self.name == "jsonl":
            yield lambda batch, predictions: file.write(self._lines(batch, predictions))
        elif self.name == "table":
            table = AlignedColumns()
            yield lambda batch, predictions: _put(
                file, table.lines(self._shown(batch, predictions))
            )
        else:
            with self._spreadsheet_writer(file) as write:
                yield write

    @contextmanager
    def _spreadsheet_writer(self, file: BinaryIO) -> Iterator[Write]:
        from flekta.datasets.writers.spreadsheets import CsvSink, TableWriter, workbook_sink

        to_correct = bool(self.options.least_sure)
        opened: Any = nullcontext(CsvSink(file))
        if self.workbook:
            from flekta.datasets.writers.workbook_copy import copy_sink

            opened = copy_sink(file, self.workbook, self.labels)
        elif self.name == "xlsx":
            opened = workbook_sink(file, self.labels)
        with opened as sink:
            table = TableWriter(sink, to_correct)
            yield lambda batch, predictions: table.write(batch, self._added(batch, predictions))
            table.flush()
        if to_correct and table.header:
            console.say(
                f"Fill in or correct the column {table.header.label!r}. "
                "Then give this file to `flekta train`, after your corpus."
            )

    def _lines(self, batch: Batch, predictions: Sequence[Prediction]) -> bytes:
        records = prediction_records(batch, predictions, self.options, self.multilabel)
        return json_lines(records)

    def _added(self, batch: Batch, predictions: Sequence[Prediction]) -> dict[str, Sequence[Any]]:
        """The columns that a spreadsheet gains."""
        labels, confidences = [], []
        for prediction in predictions:
            labels.append(labels_as_cell([label for label, _ in prediction.labels]))
            several = [confidence for _, confidence in prediction.labels]
            confidences.append(_encode(several) if len(several) > 1 else prediction.confidence)
        return {"label": labels, "confidence": confidences, **self._details(batch, predictions)}

    def _shown(self, batch: Batch, predictions: Sequence[Prediction]) -> dict[str, Sequence[str]]:
        """The columns of the table for a terminal."""
        labels, confidences = [], []
        for prediction in predictions:
            given = prediction.labels or [("-", prediction.confidence)]
            labels.append("; ".join(label for label, _ in given))
            confidences.append("; ".join(f"{confidence:.2f}" for _, confidence in given))
        columns = {"id": batch.metadata.ids or (), "label": labels, "confidence": confidences}
        columns |= self._details(batch, predictions)
        if not self.options.explain:
            columns["text"] = list(map(excerpt, batch.texts))
        return columns

    def _details(self, batch: Batch, predictions: Sequence[Prediction]) -> dict[str, list[str]]:
        columns = {}
        if self.options.top:
            columns["top"] = list(map(_ranking, predictions))
        if self.options.explain:
            columns["explanation"] = list(map(self._explanation, predictions))
        if batch.metadata.errors is not None:
            columns["error"] = list(batch.metadata.errors)
        return columns

    def _explanation(self, prediction: Prediction) -> str:
        by_label: dict[str, list[str]] = {}
        for reason in prediction.reasons:
            by_label.setdefault(reason.label, []).append(" ".join(reason.text.split()))
        parts = []
        for label, words in by_label.items():
            heading = f"{label}: " if self.multilabel else ""
            parts.append(heading + ", ".join(words))
        return "; ".join(parts)


def json_lines(records: Iterable[Mapping[str, Any]]) -> bytes:
    text = "".join(_encode(record) + "\n" for record in records)
    for mark in _LINE_BREAKS:
        text = text.replace(mark, json.dumps(mark)[1:-1])
    return text.encode(errors="backslashreplace")


def _put(file: BinaryIO, text: str) -> None:
    file.write(text.encode(errors="backslashreplace"))


def _ranking(prediction: Prediction) -> str:
    return "; ".join(f"{label} {confidence:.2f}" for label, confidence in prediction.top)


def excerpt(text: str, length: int = _EXCERPT) -> str:
    """The start of a text, on one line."""
    start = " ".join(text[: 4 * length].split())
    return start if len(start) <= length else start[: length - 1] + "…"
