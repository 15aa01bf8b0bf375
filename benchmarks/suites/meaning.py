"""Short topical texts with few labels, beside the sentence transformer."""

from collections.abc import Iterator
from math import isnan

from benchmarks.harness import Bench
from benchmarks.tables import Table

CORPORA = ("cs-sib200", "tr-sib200")
FEATURES = ("transformer", "meaning", "auto", "auto+embedding")


def run(bench: Bench) -> Iterator[Table]:
    header = ["Corpus", "Features", "Test", "Cross-validated", "Documents a second", "Faster by"]
    yield Table("meaning", header, [row for corpus in CORPORA for row in _rows(bench, corpus)])


def _rows(bench: Bench, corpus: str) -> Iterator[list[object]]:
    files = bench.corpus(corpus, "train"), bench.corpus(corpus, "test")
    speeds = []
    for features in FEATURES:
        done = bench.python("-m", "benchmarks.peers.transformer", features, corpus[:2], *files)
        tested, validated, speed = map(float, done.output.split())
        speeds.append(speed)
        name = "Sentence transformer" if features == "transformer" else f"`{features}`"
        scores = tested, None if isnan(validated) else validated
        yield [corpus, name, *scores, f"{speed:,.0f}", f"{speed / speeds[0]:.0f}×"]
