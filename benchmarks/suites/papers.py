"""The two papers' studies on public corpora, for docs/papers.md."""

from collections.abc import Iterator

from benchmarks import czech_paper, turkish_paper
from benchmarks.harness import Bench
from benchmarks.tables import Table


def run(bench: Bench) -> Iterator[Table]:
    yield from czech_paper.tables(bench)
    yield from turkish_paper.tables(bench)
