"""Whether the check for drift speaks when it should, and only then."""

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchmarks.harness import Bench
from benchmarks.peers.recipes import read
from benchmarks.tables import Table

if TYPE_CHECKING:
    from flekta.categorisation.model import Model

# Corpora that were split at random, each with the closest other corpus in its language.
OTHERS = {
    "cs-sib200": "cs-facebook",
    "tr-sib200": "tr-offenseval",
    "cs-facebook": "cs-sib200",
    "tr-offenseval": "tr-sib200",
    "cs-pirati-author": "cs-ctdc",
    "tr-columnists": "tr-ttc3600",
    "tr-ttc3600": "tr-columnists",
    "cs-ctdc": "cs-pirati-author",
    "tr-42bin": "tr-columnists",
}
TOPICS = ("cs-sib200", "tr-sib200", "tr-ttc3600", "cs-ctdc", "tr-42bin")
TRAINING_DOCUMENTS, NEW_DOCUMENTS = 2500, 500

Rows = list[tuple[str, str]]


def run(bench: Bench) -> Iterator[Table]:
    header = ["Trained on", "Its own test file", "Another corpus", "Topics left out"]
    yield Table("drift", header, [_row(bench, corpus) for corpus in OTHERS])


def _row(bench: Bench, corpus: str) -> list[object]:
    training, test = _shuffled(bench, corpus, "train"), _shuffled(bench, corpus, "test")
    model, other = _trained(corpus, training), _shuffled(bench, OTHERS[corpus], "train")
    row: list[object] = [corpus, _signals(model, test), _signals(model, other)]
    if corpus not in TOPICS:
        return [*row, "no topics"]
    left_out = sorted({label for _, label in training})[::3]
    model = _trained(corpus, [pair for pair in training if pair[1] not in left_out])
    return [*row, _signals(model, [pair for pair in test + training if pair[1] in left_out])]


def _shuffled(bench: Bench, corpus: str, part: str) -> Rows:
    rows = list(zip(*read(bench.corpus(corpus, part)), strict=True))
    return random.Random(0).sample(rows, len(rows))


def _trained(corpus: str, rows: Rows) -> "Model":
    import flekta

    texts, labels = zip(*rows[:TRAINING_DOCUMENTS], strict=True)
    return flekta.Categoriser(corpus[:2]).fit(texts, labels).model_


def _signals(model: "Model", rows: Rows) -> str:
    from flekta.categorisation.prediction.drift import SIGNALS, DriftMonitor
    from flekta.text.batch import Batch

    monitor = DriftMonitor(model)
    monitor.add(model.predict(Batch([text for text, _ in rows[:NEW_DOCUMENTS]])))
    summary = monitor.summary()
    found = [signal.replace("_", " ") for signal in SIGNALS if summary[signal]["drifted"]]
    return ", ".join(found) or "no drift"
