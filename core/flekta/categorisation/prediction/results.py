"""What `classify` says about each document, as plain values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from flekta.arrays.ragged import Flags
from flekta.categorisation.model import Model
from flekta.categorisation.prediction.explanations import Reason, explain
from flekta.categorisation.predictions import Predictions
from flekta.text.batch import Batch

_STEPS = 10_000  # Probabilities are given to four decimals.


@dataclass(frozen=True)
class PredictionOptions:
    """The options of `classify` that shape its results."""

    min_confidence: float = 0.0
    top: int = 0
    explain: bool = False
    least_sure: int | None = None


class Prediction(NamedTuple):
    labels: Sequence[tuple[str, float]]  # Those given, the likeliest first. Perhaps none.
    confidence: float  # In the likeliest label, given or not.
    margin: float  # With several labels, that of the closest decision. Else the confidence.
    top: Sequence[tuple[str, float]]
    reasons: Sequence[Reason]


class BatchResults(NamedTuple):
    batch: Batch
    predictions: list[Prediction]  # Per document.
    arrays: Predictions  # The same as the model gave it, for a `DriftMonitor`.


def predict(model: Model, options: PredictionOptions, batch: Batch) -> BatchResults:
    reasons: Sequence[Sequence[Reason]] = [()] * len(batch.texts)
    if options.explain:
        predictions, reasons = explain(model, batch)
    else:
        predictions = model.predict(batch)
    confidences = predictions.confidences.tolist()
    results = list(
        map(
            Prediction,
            _listed(predictions, predictions.kept(options.min_confidence)),
            map(_rounded, confidences),
            _closest_decisions(predictions) if predictions.multilabel else confidences,
            _likeliest(predictions, options.top) if options.top else [()] * len(confidences),
            reasons,
        )
    )
    for document, error in enumerate(batch.metadata.errors or ()):
        if error:
            results[document] = Prediction((), 0.0, 0.0, (), ())
    return BatchResults(batch, results, predictions)


def prediction_records(
    batch: Batch, predictions: Sequence[Prediction], options: PredictionOptions, multilabel: bool
) -> list[dict[str, Any]]:
    """The objects of `classify --to jsonl`. The input's own fields are under `columns`."""
    table = dict(batch.as_table())
    if not batch.metadata.table:
        table.pop("id", None)
    rows = zip(*(map(_json_value, cells) for cells in table.values()), strict=True)
    ids, errors = batch.metadata.ids or (), batch.metadata.errors or [""] * len(predictions)
    records = []
    for id_, prediction, row, error in zip(ids, predictions, rows, errors, strict=True):
        fields = {"error": error} if error else _fields(prediction, options, multilabel)
        records.append({"id": id_, **fields, "columns": dict(zip(table, row, strict=True))})
    return records


def _fields(prediction: Prediction, options: PredictionOptions, multilabel: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if multilabel:
        fields["labels"] = [label for label, _ in prediction.labels]
        fields["confidences"] = [confidence for _, confidence in prediction.labels]
    else:
        fields["label"] = prediction.labels[0][0] if prediction.labels else None
        fields["confidence"] = prediction.confidence
    if options.top:
        fields["top"] = [{"label": label, "confidence": c} for label, c in prediction.top]
    if options.explain:
        fields["explanation"] = [
            {**vars(reason), "weight": float(f"{reason.weight:.3g}")}
            for reason in prediction.reasons
        ]
    return fields


def _json_value(cell: Any) -> Any:
    """JSON has no NaN, which is how pandas leaves a cell empty."""
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _closest_decisions(predictions: Predictions) -> list[float]:
    """Per document, the least probability of a decision for or against a label."""
    probabilities = predictions.probabilities
    decisions = np.where(predictions.chosen, probabilities, 1 - probabilities)
    closest: list[float] = decisions.min(axis=1).tolist()
    return closest


def _likeliest(predictions: Predictions, count: int) -> list[list[tuple[str, float]]]:
    ranked = (-predictions.probabilities).argsort(kind="stable")
    is_among = np.zeros(ranked.shape, np.bool_)
    np.put_along_axis(is_among, ranked[:, :count], True, axis=1)
    return _listed(predictions, is_among)


def _listed(predictions: Predictions, indicators: Flags) -> list[list[tuple[str, float]]]:
    """Per document, the indicated labels with their probabilities, the likeliest first."""
    places = indicators.ravel().nonzero()[0]
    entries = zip(predictions.probabilities.take(places).tolist(), places.tolist(), strict=True)
    listed: list[list[tuple[str, float]]] = [[] for _ in range(len(indicators))]
    for probability, place in sorted(entries, key=itemgetter(0), reverse=True):
        document, label = divmod(place, len(predictions.labels))
        listed[document].append((predictions.labels[label], _rounded(probability)))
    return listed


def _rounded(probability: float) -> float:
    """Three times as fast as `round(probability, 4)`."""
    return round(probability * _STEPS) / _STEPS
