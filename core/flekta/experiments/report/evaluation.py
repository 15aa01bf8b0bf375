"""An evaluation as a page and as JSON. `old` is the model that the new one is to replace."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np

from flekta.categorisation.metrics import MEASURES, Measures, confusion
from flekta.categorisation.predictions import coverage
from flekta.experiments.evaluation import Evaluation
from flekta.experiments.report.label_tables import label_tables
from flekta.experiments.report.parts import Page, ReportTable, p_clause, percent, points
from flekta.experiments.significance import LEVEL, accuracy_interval, mcnemar_test

_MISTAKES_IN_JSON = 100
_MISTAKES_IN_TABLE = 12


def evaluation_page(new: Evaluation, old: Evaluation | None, title: str, corpus_name: str) -> Page:
    measures = new.measures
    verdict = [
        f"Accuracy {percent(measures.accuracy)} "
        f"(95% interval {' to '.join(map(percent, accuracy_interval(measures.right)))}), "
        f"macro-F1 {percent(measures.macro_f1)}, micro-F1 {percent(measures.micro_f1)}."
    ]
    labels = np.count_nonzero(measures.support)
    facts = [f"Corpus: {corpus_name}.", f"{len(new.documents):,} documents, {labels} labels."]
    if confusion(new.truth, new.chosen) is None:
        facts.append("Accuracy counts the documents that got all their labels and no other.")
    parts = [*label_tables(new.labels, new.truth, new.chosen), _thresholds(new), _mistakes(new)]
    if old:
        verdict.append(_verdict(measures, old.measures))
        parts.insert(0, _changes(new, old))
    return Page(title, facts, verdict, [table for table in parts if table.rows])


def evaluation_data(new: Evaluation, old: Evaluation | None) -> dict[str, Any]:
    measures, matrix = new.measures, confusion(new.truth, new.chosen)
    data = {
        **measures.summary(),
        "accuracy_interval": accuracy_interval(measures.right),
        "calibration_error": new.calibration_error,
        "documents": len(new.documents),
        "labels": new.labels,
        "per_label": _per_label(new),
        "confusion": None if matrix is None else matrix.tolist(),
        "thresholds": [row._asdict() for row in coverage(new.predictions, new.known_truth)],
        "confident_mistakes": _mistake_records(new),
    }
    if old:
        changes = measures.f1 - old.measures.f1
        data["against"] = {
            **old.measures.summary(),
            "per_label": _per_label(old),
            "f1_change": dict(zip(new.labels, changes.tolist(), strict=True)),
            "mcnemar": asdict(mcnemar_test(measures.right, old.measures.right)),
            "verdict": _verdict(measures, old.measures),
        }
    return data


def _per_label(evaluation: Evaluation) -> dict[str, dict[str, float]]:
    names = ("precision", "recall", "f1", "support")
    columns = (getattr(evaluation.measures, name).tolist() for name in names)
    return {
        label: dict(zip(names, values, strict=True))
        for label, *values in zip(evaluation.labels, *columns, strict=True)
    }


def _mistake_records(evaluation: Evaluation) -> list[dict[str, Any]]:
    predictions = evaluation.predictions
    best, confidences = predictions.best, predictions.confidences
    return [
        {
            **asdict(evaluation.documents[document]),
            "predicted": predictions.labels[best[document]],
            "confidence": float(confidences[document]),
        }
        for document in evaluation.confident_mistakes(_MISTAKES_IN_JSON)
    ]


def _mistakes(evaluation: Evaluation) -> ReportTable:
    mistakes = _mistake_records(evaluation)
    rows = [
        [
            mistake["id"],
            " | ".join(mistake["labels"]),
            mistake["predicted"],
            f"{mistake['confidence']:.2f}",
            " ".join(mistake["text"].split()),
        ]
        for mistake in mistakes[:_MISTAKES_IN_TABLE]
    ]
    header = ["Id", "True label", "Predicted", "Confidence", "Text"]
    note = "The label in the corpus may be the mistake."
    if len(mistakes) > _MISTAKES_IN_TABLE:
        note += " The JSON lists more."
    return ReportTable("mistakes", "Confident mistakes", header, rows, [3], note)


def _thresholds(evaluation: Evaluation) -> ReportTable:
    rows = [
        [f"{threshold:.2f}", percent(share), "" if accuracy is None else percent(accuracy)]
        for threshold, share, accuracy in coverage(evaluation.predictions, evaluation.known_truth)
    ]
    header = ["--min-confidence", "Share labelled", "Their accuracy"]
    note = f"The expected calibration error is {evaluation.calibration_error:.3f}."
    return ReportTable("thresholds", "Leaving doubtful documents out", header, rows, range(3), note)


def _changes(new: Evaluation, old: Evaluation) -> ReportTable:
    before, after = old.measures, new.measures
    pairs = [(name, getattr(before, key), getattr(after, key)) for key, name in MEASURES.items()]
    changes = after.f1 - before.f1
    for label in sorted(np.flatnonzero(after.support), key=changes.item):
        pairs.append((f"F1 of {new.labels[label]}", before.f1[label], after.f1[label]))
    rows = [[name, percent(was), percent(now), points(now - was)] for name, was, now in pairs]
    header = ["Measure", "Old", "New", "Change"]
    return ReportTable("changes", "Against the old model", header, rows, range(1, 4))


def _verdict(new: Measures, old: Measures) -> str:
    test = mcnemar_test(new.right, old.right)
    finding = "better" if test.value > 0 else "worse"
    if test.p >= LEVEL:
        finding = "not measurably different"
    return (
        f"The new model is {finding}: {points(test.value)} points of accuracy, "
        f"{p_clause(test.p)} by McNemar's test. It puts right {(new.right & ~old.right).sum():,} "
        f"of the old one's mistakes, and makes {(old.right & ~new.right).sum():,} of its own."
    )
