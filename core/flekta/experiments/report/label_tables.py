"""The tables about single labels, for a model and for a study's winner alike."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.arrays.ragged import Array, Flags
from flekta.categorisation.metrics import Measures, confusion
from flekta.experiments.report.parts import ReportTable, percent

_WIDEST_MATRIX = 30
_LISTED_CONFUSIONS = 30


def label_tables(labels: Sequence[str], truth: Flags, chosen: Flags) -> list[ReportTable]:
    measures, matrix = Measures.of(truth, chosen), confusion(truth, chosen)
    tables = [_per_label(labels, measures)]
    if matrix is not None:
        shown = measures.occurring
        make = _matrix if len(shown) <= _WIDEST_MATRIX else _commonest_confusions
        tables.append(make([labels[label] for label in shown], matrix[np.ix_(shown, shown)]))
    return tables


def _per_label(labels: Sequence[str], measures: Measures) -> ReportTable:
    shares = np.c_[measures.precision, measures.recall, measures.f1]
    rows = [
        [labels[label], *map(percent, shares[label]), str(measures.support[label])]
        for label in measures.occurring
    ]
    header = ["Label", "Precision", "Recall", "F1", "Documents"]
    return ReportTable("labels", "Each label", header, rows, range(1, 5))


def _matrix(labels: Sequence[str], matrix: Array) -> ReportTable:
    numbers = range(1, len(labels) + 1)
    rows = [
        [f"{number} {label}", *map(str, counts)]
        for number, label, counts in zip(numbers, labels, matrix, strict=True)
    ]
    return ReportTable(
        "confusion",
        "Confusion matrix",
        ["True label", *map(str, numbers)],
        rows,
        numbers,
        "Rows are true labels. Columns are predicted labels, by their numbers.",
        shades=matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1),
    )


def _commonest_confusions(labels: Sequence[str], matrix: Array) -> ReportTable:
    wrong = matrix - np.diag(matrix.diagonal())
    cells = np.argsort(-wrong, axis=None, kind="stable")[:_LISTED_CONFUSIONS]
    rows = [
        [labels[true], labels[given], str(wrong[true, given])]
        for true, given in zip(*np.divmod(cells, len(labels)), strict=True)
        if wrong[true, given]
    ]
    header = ["True label", "Predicted", "Documents"]
    return ReportTable("confusion", "Commonest confusions", header, rows, [2])
