"""Analysing a corpus, beside simplemma and UDPipe."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from benchmarks.harness import Bench, Run
from benchmarks.tables import RACE_HEADER, Table, race, ratio

CORPORA = ("cs-ctdc", "tr-42bin")
_PLUGINS = {"cs": "flekta_czech", "tr": "flekta_turkish"}
_UDPIPE_DOCUMENTS = 100
_WARM_UP_DOCUMENTS = 500
_START_UP_DOCUMENTS = 50  # Enough for the job to load its compiled loops.


def run(bench: Bench) -> Iterator[Table]:
    races, cores = [], []
    for corpus in CORPORA:
        for form in ("lemmas", "parquet", "conllu"):  # Compiles whatever is not yet on disk.
            _analyze(bench, corpus, bench.sample(corpus, _WARM_UP_DOCUMENTS), form)
        to_parquet = _analyze(bench, corpus, bench.corpus(corpus, "train"), "parquet")
        megabytes = (bench.scratch / "analysed.parquet").stat().st_size / 1e6
        races += _races(bench, corpus, to_parquet)
        cores.append([corpus, *_core_times(bench, corpus, to_parquet), megabytes])
    yield Table("analysis", RACE_HEADER, races)
    header = ["Corpus", "One core, s", "Two cores, s", "Faster by", "Parquet, MB"]
    yield Table("cores", header, cores)
    rows = [row for lang in _PLUGINS for row in _footprints(bench, lang)]
    yield Table("analysers", ["Language", "Tool", "One sentence, s", "Model, MB"], rows)


def _analyze(bench: Bench, corpus: str, path: Path, form: str, *options: object) -> Run:
    output = "--to", form, "-o", bench.scratch / f"analysed.{form}"
    return bench.flekta("analyze", "--lang", corpus[:2], path, *output, *options)


def _races(bench: Bench, corpus: str, to_parquet: Run) -> Iterator[list[object]]:
    path = bench.corpus(corpus, "train")
    to_lemmas = _analyze(bench, corpus, path, "lemmas")
    lemmas = bench.scratch / "simplemma.txt"
    simplemma = bench.peer("lemmatise", corpus[:2], path, lemmas)
    yield race("Lemmas", corpus, "simplemma", to_lemmas, simplemma)
    yield race("Full analysis to Parquet", corpus, "simplemma", to_parquet, simplemma)
    if corpus.startswith("cs"):
        to_conllu = _analyze(bench, corpus, path, "conllu")
        yield race("Full analysis to CoNLL-U", corpus, "UDPipe", to_conllu, _udpipe(bench, path))


def _core_times(bench: Bench, corpus: str, on_two: Run) -> list[object]:
    """Less the start-up, which no number of cores shortens."""
    on_one = _analyze(bench, corpus, bench.corpus(corpus, "train"), "parquet", "--jobs", 1)
    sample = bench.sample(corpus, _START_UP_DOCUMENTS)
    start_up = _analyze(bench, corpus, sample, "parquet").seconds
    one, two = on_one.seconds - start_up, on_two.seconds - start_up
    return [one, two, ratio(one, two)]


def _udpipe(bench: Bench, corpus: Path) -> Run:
    model = bench.kept / "cs.udpipe"
    udpipe = "-m", "benchmarks.peers.udpipe"
    if not model.exists():
        treebank = bench.data / "treebanks" / "cs" / "train" / "cs_cac-ud-dev.conllu"
        bench.python(*udpipe, "train-briefly", model, treebank)
    timed = bench.python(*udpipe, "time", model, corpus, _UDPIPE_DOCUMENTS)
    return replace(timed, seconds=float(timed.output))


def _footprints(bench: Bench, lang: str) -> Iterator[list[object]]:
    sentence = bench.sentence(lang)
    ours = bench.flekta("analyze", "--lang", lang, sentence, "--to", "lemmas", repeats=3)
    data = Path(str(files(_PLUGINS[lang]))) / "data"
    size = sum(path.stat().st_size for path in data.iterdir() if path.suffix != ".vectors")
    yield [lang, "flekta", f"{ours.seconds:.2f}", size / 1e6]
    theirs = bench.peer("lemmatise", lang, sentence, bench.scratch / "simplemma.txt", repeats=3)
    data = Path(str(files("simplemma"))) / "strategies" / "dictionaries" / "data"
    size = sum(path.stat().st_size for path in data.glob(f"{lang}.*"))
    yield [lang, "simplemma", f"{theirs.seconds:.2f}", size / 1e6]
