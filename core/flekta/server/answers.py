"""Each text's answer as JSON, made by the same code as the commands' JSON Lines."""

from __future__ import annotations

import io
import json

from flekta.analysis.analyser import Analyser
from flekta.categorisation.model import Model
from flekta.categorisation.prediction.drift import DriftMonitor
from flekta.categorisation.prediction.results import PredictionOptions, predict, prediction_records
from flekta.formats.jsonl import JsonLinesWriter
from flekta.text.batch import Batch

# Drift is judged on at least so many of a worker's latest texts, and about twice as many at most.
_DRIFT_WINDOW = 1_000
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class MonitoredModel:
    """One version of a model, with what it has made of the latest requests."""

    def __init__(self, model: Model, version: str = "") -> None:
        self.model = model
        self.version = version  # The same in every worker that has read the same file.
        self.drift = DriftMonitor(model, _DRIFT_WINDOW)


def classify(monitored: MonitoredModel, batch: Batch, options: PredictionOptions) -> list[bytes]:
    model = monitored.model
    _, predictions, arrays = predict(model, options, batch)
    monitored.drift.add(arrays)
    return list(map(as_json, prediction_records(batch, predictions, options, model.multilabel)))


def analyze(analyser: Analyser, batch: Batch) -> list[bytes]:
    lines = io.BytesIO()
    writer = JsonLinesWriter(lines)
    writer.write(writer.encode(analyser.analyze(batch)))
    return lines.getvalue().splitlines()


def lemmatise(analyser: Analyser, batch: Batch) -> list[bytes]:
    return list(map(as_json, analyser.lemmatise(batch.texts)))


def as_json(value: object) -> bytes:
    return _encode(value).encode(errors="backslashreplace")
