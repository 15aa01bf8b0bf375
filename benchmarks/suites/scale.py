"""How time and memory grow with the documents, the distinct words and the labels."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Run
from benchmarks.tables import Table, ratio

CORPUS = "cs-ctdc"
_EVER_NEW_WORDS = """
import random, sys
import flekta
analyser = flekta.load(sys.argv[1])
generator = random.Random(0)
syllables = [a + b for a in "bcdhjklmnprstvz" for b in "aeiou"]
for _ in range(1_000):
    words = ("".join(generator.choices(syllables, k=4)) for _ in range(1_000))
    analyser.analyze([" ".join(words)])
"""


def run(bench: Bench) -> Iterator[Table]:
    header = ["Job", "Seconds", "Tenfold", "Peak MB", "Tenfold MB"]
    yield Table("scale", header, list(_tenfold(bench)))
    yield Table("extremes", ["Job", "Seconds", "Peak MB"], list(_extremes(bench)))


def _tenfold(bench: Bench) -> Iterator[list[object]]:
    corpus, tenfold = bench.corpus(CORPUS, "test"), bench.scratch / "tenfold.jsonl.gz"
    bench.python("-m", "benchmarks.inputs", "tenfold", corpus, tenfold)
    model, output = bench.scratch / "model.flekta", bench.scratch / "output"
    train = "train", "--lang", "cs", "-o"
    yield _growth(
        "Train", bench.flekta(*train, model, corpus), bench.flekta(*train, output, tenfold)
    )
    for job, arguments in {
        "Analyse": ("analyze", "--lang", "cs", "--to", "parquet", "-o", output),
        "Classify": ("classify", model, "--to", "jsonl", "-o", output),
    }.items():
        yield _growth(job, bench.flekta(*arguments, corpus), bench.flekta(*arguments, tenfold))


def _growth(job: str, once: Run, tenfold: Run) -> list[object]:
    return [
        job,
        once.seconds,
        f"{tenfold.seconds:.1f} ({ratio(tenfold.seconds, once.seconds)})",
        round(once.peak_mb),
        f"{tenfold.peak_mb:.0f} ({ratio(tenfold.peak_mb, once.peak_mb)})",
    ]


def _extremes(bench: Bench) -> Iterator[list[object]]:
    for lang, name in (("cs", "Czech"), ("tr", "Turkish")):
        done = bench.python("-c", _EVER_NEW_WORDS, lang)
        yield [f"One {name} analyser, a million invented words", done.seconds, round(done.peak_mb)]
    short = bench.scratch / "short.jsonl.gz"
    bench.python("-m", "benchmarks.inputs", "short", bench.corpus("tr-42bin", "train"), short)
    done = bench.flekta("train", "--lang", "tr", short, "-o", bench.scratch / "short.flekta")
    yield ["Train 5,000 labels on 20,000 short texts", done.seconds, round(done.peak_mb)]
