"""The two papers' studies on public corpora, for docs/results/papers.md."""

from collections.abc import Iterator

from benchmarks.harness import Bench
from benchmarks.papers import czech, turkish
from benchmarks.tables import Table


def run(bench: Bench) -> Iterator[Table]:
    yield from czech.tables(bench)
    yield from turkish.tables(bench)
