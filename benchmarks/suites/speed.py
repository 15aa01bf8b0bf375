"""Each job beside the peer that a user would otherwise run."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Run
from benchmarks.tables import Table

CORPORA = ("cs-ctdc", "tr-42bin")
SENTENCES = {"cs": "Vláda včera schválila rozpočet.", "tr": "Hükümet dün bütçeyi onayladı."}
_UDPIPE_DOCUMENTS = 300

Row = list[object]


def run(bench: Bench) -> Iterator[Table]:
    rows = [row for corpus in CORPORA for row in _analysis(bench, corpus)]
    rows += [row for corpus in CORPORA for row in _categorisation(bench, corpus)]
    header = ["Job", "Input", "Peer", "flekta, s", "Peer, s", "Faster by", "flekta, MB", "Peer, MB"]
    yield Table("speed", header, rows)
    yield Table("first-run", ["Job", "First run, s", "Later runs, s"], list(_first_runs(bench)))


def _row(job: str, source: str, peer: str, ours: Run, theirs: Run) -> Row:
    times = (f"{run.seconds:.{2 if run.seconds > 0.1 else 4}f}" for run in (ours, theirs))
    ratio = f"{theirs.seconds / ours.seconds:.1f}×"
    return [job, source, peer, *times, ratio, round(ours.peak_mb), round(theirs.peak_mb)]


def _analysis(bench: Bench, name: str) -> Iterator[Row]:
    lang, corpus = name[:2], bench.corpus(name, "train")
    analyze = ("analyze", "--lang", lang)
    parquet = bench.flekta(*analyze, corpus, "-o", bench.scratch / "a.parquet", repeats=3)
    simplemma = bench.peer("lemmatise", lang, corpus, repeats=2)
    yield _row("Analyse to Parquet", name, "simplemma", parquet, simplemma)
    if lang == "cs":
        yield _row("Analyse to Parquet", name, "UDPipe", parquet, _udpipe(bench, corpus))
    conllu = bench.flekta(*analyze, corpus, "-o", bench.scratch / "a.conllu", repeats=2)
    yield _row("Analyse to CoNLL-U", name, "own Parquet run", conllu, parquet)
    one_core = bench.flekta(*analyze, corpus, "-o", bench.scratch / "a.parquet", "-j", 1, repeats=2)
    yield _row("Analyse to Parquet", name, "own run on one core", parquet, one_core)
    cold = bench.flekta(*analyze, "--text", SENTENCES[lang], repeats=5)
    yield _row(
        "Analyse from cold", f"one {lang} sentence", "importing sklearn", cold, _import(bench)
    )


def _udpipe(bench: Bench, corpus: Path) -> Run:
    model = bench.kept / "cs.udpipe"
    if not model.exists():
        treebanks = sorted((bench.data / "treebanks" / "cs" / "train").glob("*.conllu"))
        bench.python("-m", "benchmarks.udpipe_peer", "train-briefly", model, *treebanks)
    tagged = bench.python("-m", "benchmarks.udpipe_peer", "time", model, corpus, _UDPIPE_DOCUMENTS)
    return Run(float(tagged.output), 0, tagged.peak_mb, "")


def _import(bench: Bench) -> Run:
    return bench.python("-c", "import sklearn.svm", repeats=3)


def _categorisation(bench: Bench, name: str) -> Iterator[Row]:
    lang, corpus, test = name[:2], bench.corpus(name, "train"), bench.corpus(name, "test")
    ours, theirs = bench.scratch / "model.flekta", bench.scratch / "model.pickle"
    for setting, options, recipe in (
        ("lemma+prefix5", ("--features", "lemma+prefix5"), "plain"),
        ("the default", (), "tuned"),
    ):
        trained = bench.flekta("train", corpus, "--lang", lang, *options, "-o", ours, repeats=2)
        for peer in (recipe,) if options else ("fasttext", recipe):
            by_peer = bench.peer("train", peer, lang, corpus, theirs)
            yield _row(f"Train {setting}", name, peer, trained, by_peer)
        classified = bench.flekta("classify", ours, test, "--to", "jsonl", repeats=3)
        by_peer = bench.peer("classify", theirs, test)
        yield _row(f"Classify with {setting}", name, recipe, classified, by_peer)
    source = f"one {lang} sentence"
    cold = bench.flekta("classify", ours, "--text", SENTENCES[lang], repeats=5)
    yield _row("Classify from cold", source, "importing sklearn", cold, _import(bench))
    yield _row(
        "`predict`, loaded", source, "tuned", *(_latency(bench, m, test) for m in (ours, theirs))
    )


def _latency(bench: Bench, model: Path, corpus: Path) -> Run:
    timed = bench.python("-m", "benchmarks.latency", model, corpus)
    return Run(float(timed.output), 0, timed.peak_mb, "")


def _first_runs(bench: Bench) -> Iterator[Row]:
    """With an empty cache of compiled loops, as straight after installing."""
    sample, model = bench.scratch / "sample.jsonl.gz", bench.scratch / "first.flekta"
    bench.python(
        "-m", "benchmarks.inputs", "sample", bench.corpus("tr-42bin", "train"), sample, 1000
    )
    for job, arguments in {
        "`--help`": ("--help",),
        "Analyse one sentence": ("analyze", "--lang", "tr", "--text", SENTENCES["tr"]),
        "Analyse 1,000 articles": ("analyze", "--lang", "tr", sample, "--to", "parquet"),
        "Train the default on them": ("train", "--lang", "tr", sample, "-o", model),
        "Classify them": ("classify", model, sample, "--to", "jsonl"),
    }.items():
        os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=bench.scratch)
        yield [job, *(f"{bench.flekta(*arguments).seconds:.2f}" for _ in range(2))]
        del os.environ["NUMBA_CACHE_DIR"]
