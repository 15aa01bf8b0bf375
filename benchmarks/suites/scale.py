"""How time and memory grow with the input."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Run
from benchmarks.tables import Table


def run(bench: Bench) -> Iterator[Table]:
    corpus = bench.corpus("tr-42bin", "train")
    tenfold, short = bench.scratch / "tenfold.jsonl.gz", bench.scratch / "short.jsonl.gz"
    bench.python("-m", "benchmarks.inputs", "tenfold", corpus, tenfold)
    bench.python("-m", "benchmarks.inputs", "short", corpus, short)
    model, output = bench.scratch / "model.flekta", bench.scratch / "output"
    train = ("train", "--lang", "tr", "-o")
    rows = [
        _growth("Train", bench.flekta(*train, model, corpus), bench.flekta(*train, output, tenfold))
    ]
    for job, arguments in {
        "Analyse": ("analyze", "--lang", "tr", "--to", "parquet", "-o", output),
        "Classify": ("classify", model, "--to", "jsonl", "-o", output),
    }.items():
        rows.append(_growth(job, *(bench.flekta(*arguments, path) for path in (corpus, tenfold))))
    many = bench.flekta(*train, output, short)
    rows.append(
        ["Train, 200,000 short texts, 500 labels", many.seconds, None, round(many.peak_mb), None]
    )
    yield Table("scale", ["Job", "Seconds", "Tenfold", "Peak MB", "Tenfold MB"], rows)


def _growth(job: str, once: Run, tenfold: Run) -> list[object]:
    return [
        job,
        once.seconds,
        f"{tenfold.seconds:.1f} ({tenfold.seconds / once.seconds:.1f}×)",
        round(once.peak_mb),
        f"{tenfold.peak_mb:.0f} ({tenfold.peak_mb / once.peak_mb:.1f}×)",
    ]
