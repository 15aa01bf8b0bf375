"""The formats that `classify` writes."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from flekta.categorisation.verdicts import Prediction, Request
from flekta.cli.console import printable
from flekta.text.batch import Batch

Write = Callable[[Batch, Sequence[Prediction]], None]

_EXCERPT = 50
_encode = json.JSONEncoder(ensure_ascii=False).encode
# JSON may hold these raw, but many programs would take them for the end of a line.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")


@contextmanager
def verdict_writer(
    form: str, file: BinaryIO, request: Request, multilabel: bool
) -> Iterator[Write]:
    if form == "jsonl":
        yield lambda batch, verdicts: _write_lines(file, batch, verdicts, request, multilabel)
    elif form == "table":
        yield _PlainTable(file, request, multilabel).write
    else:
        from flekta.datasets.spreadsheets import table_writer

        with table_writer(form, file) as table:
            yield lambda batch, verdicts: table.write(
                batch, _columns(verdicts, request, multilabel)
            )


def _write_lines(
    file: BinaryIO, batch: Batch, verdicts: Sequence[Prediction], request: Request, multilabel: bool
) -> None:
    pairs = zip(batch.metadata.ids or (), verdicts, strict=True)
    text = "".join(_encode(_record(id_, v, request, multilabel)) + "\n" for id_, v in pairs)
    for mark in _LINE_BREAKS:
        text = text.replace(mark, json.dumps(mark)[1:-1])
    file.write(text.encode(errors="backslashreplace"))


def _record(id_: str, verdict: Prediction, request: Request, multilabel: bool) -> dict[str, Any]:
    record: dict[str, Any] = {"id": id_}
    if multilabel:
        record["labels"] = [label for label, _ in verdict.labels]
        record["confidences"] = [confidence for _, confidence in verdict.labels]
    else:
        record["label"] = verdict.labels[0][0] if verdict.labels else None
        record["confidence"] = verdict.confidence
    if request.top:
        record["top"] = [{"label": label, "confidence": c} for label, c in verdict.top]
    if request.explain:
        record["explanation"] = [
            {**vars(reason), "weight": float(f"{reason.weight:.3g}")} for reason in verdict.reasons
        ]
    return record


def _columns(
    verdicts: Sequence[Prediction], request: Request, multilabel: bool
) -> dict[str, list[Any]]:
    """Several labels are written as a list that `train` reads back: `["sport", "politika"]`."""
    labels = ([label for label, _ in verdict.labels] for verdict in verdicts)
    columns: dict[str, list[Any]] = {
        "label": [_encode(some) if len(some) > 1 else "".join(some) or None for some in labels],
        "confidence": [
            _encode([c for _, c in v.labels]) if len(v.labels) > 1 else v.confidence
            for v in verdicts
        ],
    }
    if request.top:
        columns["top"] = [_ranking(verdict.top) for verdict in verdicts]
    if request.explain:
        columns["explanation"] = [_because(verdict, multilabel) for verdict in verdicts]
    return columns


def _ranking(pairs: Sequence[tuple[str, float]]) -> str:
    return "; ".join(f"{label} {confidence:.2f}" for label, confidence in pairs)


def _because(verdict: Prediction, multilabel: bool) -> str:
    by_label: dict[str, list[str]] = {}
    for reason in verdict.reasons:
        by_label.setdefault(reason.label, []).append(" ".join(reason.text.split()))
    return "; ".join(
        f"{label}: " * multilabel + ", ".join(texts) for label, texts in by_label.items()
    )


class _PlainTable:
    """Aligned columns that can be written batch by batch. They widen when they must."""

    def __init__(self, file: BinaryIO, request: Request, multilabel: bool) -> None:
        self._file, self._request, self._several = file, request, multilabel
        self._widths: list[int] = []

    def write(self, batch: Batch, verdicts: Sequence[Prediction]) -> None:
        columns = {
            "id": list(batch.metadata.ids or ()),
            "label": ["; ".join(label for label, _ in v.labels) or "-" for v in verdicts],
            "confidence": [
                "; ".join(f"{c:.2f}" for _, c in v.labels) or f"{v.confidence:.2f}"
                for v in verdicts
            ],
        }
        if self._request.top:
            columns["top"] = [_ranking(verdict.top) for verdict in verdicts]
        if self._request.explain:
            columns["explanation"] = [_because(verdict, self._several) for verdict in verdicts]
        else:
            columns["text"] = list(map(_excerpt, batch.texts))
        cells = [[name] * (not self._widths) + [*map(printable, c)] for name, c in columns.items()]
        needed = [max(map(len, column), default=0) for column in cells]
        self._widths = list(map(max, needed, self._widths or needed))
        rows = ("  ".join(map(str.ljust, row, self._widths)) for row in zip(*cells, strict=True))
        text = "".join(row.rstrip() + "\n" for row in rows)
        self._file.write(text.encode(errors="backslashreplace"))


def _excerpt(text: str) -> str:
    start = " ".join(text[: 4 * _EXCERPT].split())
    return start if len(start) <= _EXCERPT else start[: _EXCERPT - 1] + "…"
