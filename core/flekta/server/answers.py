"""The service's answers as JSON, made by the same code as the commands' JSON Lines."""

from __future__ import annotations

import io
import json
from collections.abc import Sequence

from flekta.analysis.analyser import Analyser
from flekta.categorisation.model import Model
from flekta.categorisation.prediction.drift import DriftMonitor
from flekta.categorisation.prediction.results import PredictionOptions, predict, prediction_records
from flekta.formats.jsonl import JsonLinesWriter
from flekta.text.batch import Batch, Metadata

# Drift is judged on at least so many of the latest texts, and at most twice as many.
_DRIFT_WINDOW = 1_000


class MonitoredModel:
    """One version of a model, with what it has made of the latest requests."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.drift = DriftMonitor(model, _DRIFT_WINDOW)


def classify(monitored: MonitoredModel, texts: Sequence[str], options: PredictionOptions) -> bytes:
    model = monitored.model
    batch, predictions, arrays = predict(model, options, _numbered(texts))
    monitored.drift.add(arrays)
    return as_json({"results": prediction_records(batch, predictions, options, model.multilabel)})


def analyze(analyser: Analyser, texts: Sequence[str]) -> bytes:
    lines = io.BytesIO()
    writer = JsonLinesWriter(lines)
    writer.write(writer.encode(analyser.analyze(_numbered(texts))))
    return b'{"results": [' + b", ".join(lines.getvalue().splitlines()) + b"]}"


def lemmatise(analyser: Analyser, texts: Sequence[str]) -> bytes:
    return as_json({"results": analyser.lemmatise(texts)})


def as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def _numbered(texts: Sequence[str]) -> Batch:
    """With the ids that `--text` gives."""
    ids = [str(number) for number in range(1, len(texts) + 1)]
    return Batch(texts, Metadata(ids))
