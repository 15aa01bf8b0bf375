"""What compiling costs the first jobs after installing."""

from collections.abc import Iterator

from benchmarks.harness import Bench, empty_kernel_cache
from benchmarks.tables import Table

CORPORA = ("cs-ctdc", "tr-42bin")
DOCUMENTS = 1000


def run(bench: Bench) -> Iterator[Table]:
    rows = [row for corpus in CORPORA for row in _rows(bench, corpus)]
    yield Table("first-run", ["Job", "Corpus", "First run, s", "Next run, s", "Lost, s"], rows)


def _rows(bench: Bench, corpus: str) -> Iterator[list[object]]:
    sample, model = bench.sample(corpus, DOCUMENTS), bench.scratch / "model.flekta"
    jobs = {"Analyse to Parquet": ("analyze", "--lang", corpus[:2], sample, "--to", "parquet")}
    if corpus == CORPORA[0]:  # Training's own loops are the same in any language.
        jobs["Train"] = "train", "--lang", corpus[:2], sample, "-o", model
    for job, arguments in jobs.items():
        with empty_kernel_cache():
            first = bench.flekta(*arguments).seconds
            later = bench.flekta(*arguments).seconds
        yield [job, corpus, first, later, first - later]
