"""Short topical texts with few labels, beside the sentence transformer."""

from collections.abc import Iterator

from benchmarks.harness import Bench
from benchmarks.tables import Table, ratio

CORPORA = ("cs-sib200", "tr-sib200")
FEATURES = ("transformer", "meaning", "auto")


def run(bench: Bench) -> Iterator[Table]:
    header = ["Corpus", "Features", "Test", "Cross-validated", "Documents a second", "Faster by"]
    yield Table("meaning", header, [row for corpus in CORPORA for row in _rows(bench, corpus)])


def _rows(bench: Bench, corpus: str) -> Iterator[list[object]]:
    files = bench.corpus(corpus, "train"), bench.corpus(corpus, "test")
    script, model = ("-m", "benchmarks.peers.transformer"), bench.scratch / "model.pickle"
    speeds = {}
    for features in FEATURES:
        scored = bench.python(*script, "score", features, corpus[:2], *files, model)
        tested, validated = map(float, scored.output.split())
        speed = speeds[features] = float(
            bench.python(*script, "time", features, model, *files).output
        )
        name = "Sentence transformer" if features == "transformer" else f"`{features}`"
        yield [
            corpus,
            name,
            tested,
            validated,
            f"{speed:,.0f}",
            ratio(speed, speeds["transformer"]),
        ]
