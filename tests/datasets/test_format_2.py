"""Model files of format 2. They are never written anew; see format-2/README.md."""

from pathlib import Path

import pytest

import flekta
from flekta.categorisation.prediction.drift import SIGNALS, DriftMonitor

FILES = Path(__file__).with_name("format-2")


@pytest.mark.parametrize("name", ["pack-cs", "words-tr"])
def test_a_model_still_labels_what_it_was_trained_on_and_knows_what_to_expect(samples, name):
    lang = name[-2:]
    (batch,) = flekta.read(samples / f"{lang}-sample.train.csv", lang)
    loaded = flekta.Categoriser.load(FILES / f"{name}.flekta")
    assert loaded.score(batch.texts, [label for (label,) in batch.metadata.labels]) > 0.95

    model = loaded.model_
    assert (model.text_columns, model.label_column) == (("text",), "label")
    monitor = DriftMonitor(model)
    monitor.add(model.predict(batch))
    assert all(monitor.summary()[signal]["expected"] for signal in SIGNALS)
