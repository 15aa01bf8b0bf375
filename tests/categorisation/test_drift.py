import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import flekta
from flekta.categorisation.prediction.drift import SIGNALS, DriftMonitor, drift_line
from flekta.categorisation.predictions import Predictions, Spread, WordTotals
from flekta.cli.inspect import inspect
from flekta.text.batch import Batch

FORMAT_1 = Path(__file__).parents[1] / "datasets" / "format-1" / "default-cs.flekta"


def summary_of(model, *batches, window=None):
    monitor = DriftMonitor(model, window)
    for batch in batches:
        monitor.add(batch if isinstance(batch, Predictions) else model.predict(Batch(batch)))
    return json.loads(json.dumps(monitor.summary(), allow_nan=False))


def drifted(summary):
    return [signal for signal in SIGNALS if summary[signal]["drifted"]]


@pytest.fixture(scope="module")
def model(default_model):
    """It expects a confidence of 0.8, a tenth of words unknown, and all labels equally often."""
    trained = default_model.model_
    expected = replace(
        trained.expected,
        confidence=Spread(1000, 0.8, 0.2),
        label_counts=(250,) * len(trained.labels),
    )
    classifier = replace(trained.classifier, expected=expected)
    return replace(trained, classifier=classifier, unknown_words=Spread(1000, 0.1, 0.1))


def predicted(model, documents=500, confidence=0.8, known=9, labels=None):
    ids = np.random.default_rng(0).integers(labels or len(model.labels), size=documents)
    chosen = ids[:, None] == np.arange(len(model.labels))
    words = WordTotals(np.full(documents, 10), np.full(documents, known))
    sure = chosen * confidence
    return Predictions(model.labels, sure, sure.max(axis=1), chosen, words.known > 0, words=words)


@pytest.mark.parametrize(
    ("change", "signals", "words"),
    [
        ({}, [], None),
        ({"confidence": 0.78}, [], None),
        ({"confidence": 0.99, "known": 10}, [], None),
        ({"confidence": 0.6}, ["confidence"], "confidence is 60% against 80%"),
        ({"known": 7}, ["unknown_words"], "unknown words are 30% against 10%"),
        ({"labels": 1}, ["labels"], "has 100% against"),
        ({"documents": 20, "confidence": 0.3, "known": 1, "labels": 1}, [], None),
    ],
)
def test_only_a_clear_change_for_the_worse_is_drift(model, change, signals, words):
    summary = summary_of(model, predicted(model, **change))
    assert drifted(summary) == signals and summary["drifted"] == bool(signals)
    assert words in drift_line(summary) if words else drift_line(summary) is None


def test_a_window_forgets_the_past(model):
    batches = [predicted(model)] * 20 + [predicted(model, confidence=0.6)] * 2
    assert drifted(summary_of(model, *batches)) == []
    assert drifted(summary_of(model, *batches, window=1000)) == ["confidence"]


def test_texts_of_the_training_kind_pass_and_another_language_does_not(
    default_model, czech_test, turkish, tmp_path
):
    default_model.save(tmp_path / "model")
    loaded = flekta.Categoriser.load(tmp_path / "model").model_
    assert loaded.expected == default_model.model_.expected
    own = summary_of(loaded, czech_test[0] * 5, [""] * 500)
    assert own["documents"] == 5 * len(czech_test[0]) >= 50 and not own["drifted"]
    assert drifted(summary_of(loaded, turkish[0] * 2))[:2] == ["confidence", "unknown_words"]


def test_a_word_of_one_training_document_counts_as_unknown():
    texts = ["a b c d", "a b", "a e e", "?"]
    model = flekta.Categoriser("cs", "style+word").fit(texts, list("xxyy")).model_
    assert model.unknown_words[:2] == (3, pytest.approx((2 / 4 + 0 + 1 / 2) / 3))


def test_a_model_of_format_1_has_figures_and_nothing_to_compare_them_with(turkish):
    old = flekta.Categoriser.load(FORMAT_1).model_
    summary = summary_of(old, turkish[0])
    assert summary["unknown_words"]["value"] > 0.5 and not summary["drifted"]
    assert [summary[signal]["expected"] for signal in SIGNALS] == [None] * 3
    assert summary_of(old)["confidence"]["value"] is None


def test_inspect_gives_json(default_model, tmp_path, capsys):
    default_model.save(tmp_path / "model")
    inspect(tmp_path / "model", top=2, as_json=True)
    data, trained = json.loads(capsys.readouterr().out), default_model.model_
    assert [label["name"] for label in data["labels"]] == list(trained.labels)
    assert all(len(label["strongest"]) == 2 for label in data["labels"])
    assert data["expected"]["accuracy"] == trained.expected.accuracy
    assert data["expected"]["unknown_words"] == trained.unknown_words.mean
