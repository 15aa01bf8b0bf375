"""Training and classifying a corpus, beside the peer recipes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Bench, Run
from benchmarks.tables import RACE_HEADER, Table, race

# The other recipes take minutes on the Turkish corpus, so only the Czech one meets them all.
PEERS = {
    "cs-ctdc": {"lemma+prefix5": ["plain"], "auto": ["fasttext", "chars", "tuned"]},
    "tr-42bin": {"lemma+prefix5": ["plain"], "auto": ["plain"]},
}


class _Trial(NamedTuple):
    train: Run
    classify: Run
    one_sentence: Run
    megabytes: float

    def footprint(self) -> list[object]:
        return [f"{self.one_sentence.seconds:.2f}", self.megabytes]


def run(bench: Bench) -> Iterator[Table]:
    races, footprints = [], []
    for corpus, peers in PEERS.items():
        trials = {}
        for features, recipes in peers.items():
            _compile(bench, corpus, features)
            ours = _flekta(bench, corpus, features)
            footprints.append([corpus, f"flekta, `{features}`", *ours.footprint()])
            for recipe in recipes:
                if recipe not in trials:
                    trials[recipe] = _peer(bench, corpus, recipe)
                    footprints.append([corpus, recipe, *trials[recipe].footprint()])
                theirs = trials[recipe]
                races += [
                    race(f"Train `{features}`", corpus, recipe, ours.train, theirs.train),
                    race(f"Classify, `{features}`", corpus, recipe, ours.classify, theirs.classify),
                ]
    yield Table("training", RACE_HEADER, races)
    yield Table("classifiers", ["Trained on", "Tool", "One sentence, s", "Model, MB"], footprints)


def _compile(bench: Bench, corpus: str, features: str) -> None:
    """A small job first, so that its loops are on disk as the peers' libraries are."""
    sample, model = bench.sample(corpus, 400), bench.scratch / "model.flekta"
    bench.flekta("train", sample, "--lang", corpus[:2], "--features", features, "-o", model)
    bench.flekta("classify", model, sample, "--to", "jsonl")


def _flekta(bench: Bench, corpus: str, features: str) -> _Trial:
    model = bench.scratch / "model.flekta"
    options = "--lang", corpus[:2], "--features", features, "-o", model
    return _Trial(
        bench.flekta("train", bench.corpus(corpus, "train"), *options),
        bench.flekta("classify", model, bench.corpus(corpus, "test"), "--to", "jsonl"),
        bench.flekta("classify", model, bench.sentence(corpus[:2]), "--to", "jsonl", repeats=2),
        model.stat().st_size / 1e6,
    )


def _peer(bench: Bench, corpus: str, recipe: str) -> _Trial:
    folder = Path(tempfile.mkdtemp(dir=bench.scratch))
    model = folder / "model.pickle"
    return _Trial(
        bench.peer("train", recipe, corpus[:2], bench.corpus(corpus, "train"), model),
        bench.peer("classify", model, bench.corpus(corpus, "test")),
        bench.peer("classify", model, bench.sentence(corpus[:2]), repeats=2),
        sum(path.stat().st_size for path in (model, *folder.glob("*.bin"))) / 1e6,
    )
