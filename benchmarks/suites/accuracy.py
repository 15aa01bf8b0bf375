"""Default training beside every peer recipe, and how far its confidences can be trusted."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.harness import Bench
from benchmarks.inputs import write
from benchmarks.peers.recipes import RECIPES, read
from benchmarks.tables import Table
from flekta.text.spelling import strip_diacritics

CORPORA = (
    *("cs-ctdc", "cs-eltec", "cs-facebook", "cs-pirati-author", "cs-sib200"),
    *("tr-42bin", "tr-columnists", "tr-offenseval", "tr-sib200", "tr-ttc3600"),
)
_UNSEEN_NOVELS = "cs-eltec"
_RETYPED = ("cs-ctdc", "cs-facebook", "tr-columnists", "tr-ttc3600")


@dataclass(frozen=True)
class Trained:
    model: Path
    expected: dict[str, Any]  # What `train --json` says of the accuracy to expect.
    tested: dict[str, Any]  # What `evaluate --json` says of the test file.


def run(bench: Bench) -> Iterator[Table]:
    trained = {name: _trained(bench, name) for name in CORPORA}
    yield _accuracy(bench, trained)
    yield _confidence(bench, trained)
    header = ["Macro-F1", "As written", "Without diacritics", "In capitals"]
    yield Table("retyped", header, [_retyped(bench, name, trained[name]) for name in _RETYPED])
    yield _several_labels(bench, "cs-ctdc")


def _trained(bench: Bench, name: str, *training: str, reading: tuple[str, ...] = ()) -> Trained:
    model = bench.scratch / "".join([name, *training, *reading, ".flekta"])
    options = ("--lang", name[:2], "-o", model, *training, *reading)
    report = bench.flekta("train", bench.corpus(name, "train"), "--json", *options).output
    tested = _evaluated(bench, model, bench.corpus(name, "test"), *reading)
    return Trained(model, json.loads(report)["expected"], tested)


def _evaluated(bench: Bench, model: Path, corpus: Path, *options: str) -> dict[str, Any]:
    return dict(json.loads(bench.flekta("evaluate", model, corpus, "--json", *options).output))


def _accuracy(bench: Bench, trained: dict[str, Trained]) -> Table:
    scores = {}
    for name, ours in trained.items():
        peers = [bench.peer_score(recipe, name) for recipe in RECIPES]
        scores[name] = [100 * ours.tested["macro_f1"], *peers, max(peers)]
    scores["Mean"] = [fmean(column) for column in zip(*scores.values(), strict=True)]
    header = ["Corpus", "flekta", *RECIPES, "Best peer"]
    return Table("accuracy", header, [[name, *row] for name, row in scores.items()])


def _confidence(bench: Bench, trained: dict[str, Trained]) -> Table:
    def figures(ours: Trained) -> list[Any]:
        expected, accuracy = 100 * ours.expected["accuracy"], 100 * ours.tested["accuracy"]
        return [expected, accuracy, abs(expected - accuracy), ours.tested["calibration_error"]]

    rows = {name: figures(ours) for name, ours in trained.items() if name != _UNSEEN_NOVELS}
    rows["Mean"] = [fmean(column) for column in zip(*rows.values(), strict=True)]
    rows[_UNSEEN_NOVELS] = figures(trained[_UNSEEN_NOVELS])
    grouped = _trained(bench, _UNSEEN_NOVELS, "--group-column", "group")
    rows[f"{_UNSEEN_NOVELS}, `--group-column group`"] = figures(grouped)
    header = ["Corpus", "Expected accuracy", "Test accuracy", "Gap", "Calibration error"]
    return Table("confidence", header, [[n, *row[:3], f"{row[3]:.3f}"] for n, row in rows.items()])


def _retyped(bench: Bench, name: str, ours: Trained) -> list[object]:
    def score(retype: Callable[[str], str]) -> float:
        texts, labels = read(bench.corpus(name, "test"))
        corpus = bench.scratch / "retyped.jsonl.gz"
        write(str(corpus), zip(map(retype, texts), labels, strict=True))
        return float(100 * _evaluated(bench, ours.model, corpus)["macro_f1"])

    def capitals(text: str) -> str:
        return (text.replace("i", "İ") if name.startswith("tr") else text).upper()

    return [name, 100 * ours.tested["macro_f1"], score(strip_diacritics), score(capitals)]


def _several_labels(bench: Bench, name: str) -> Table:
    ours = _trained(bench, name, reading=("--label-column", "labels"))
    peer = ("-m", "benchmarks.peers.multilabel", name[:2])
    files = bench.corpus(name, "train"), bench.corpus(name, "test")
    theirs = bench.remembered(f"{name}.several", lambda: float(bench.python(*peer, *files).output))
    header = ["Micro-F1", "flekta", "`LinearSVC()` for each label"]
    return Table("several-labels", header, [[name, 100 * ours.tested["micro_f1"], theirs]])
