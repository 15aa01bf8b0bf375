"""Each job beside the peer that a user would otherwise run."""

import gzip
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from benchmarks.harness import Bench, Run
from benchmarks.tables import Table

CORPORA = ("cs-ctdc", "tr-42bin")
SENTENCES = {"cs": "Vláda včera schválila rozpočet.", "tr": "Hükümet dün bütçeyi onayladı."}
_PLUGINS = {"cs": "flekta_czech", "tr": "flekta_turkish"}
_UDPIPE_DOCUMENTS = 300

Row = list[object]


def run(bench: Bench) -> Iterator[Table]:
    races = [_Race(bench, corpus) for corpus in CORPORA]
    rows = [row for race in races for row in race.analysis()]
    rows += [row for race in races for row in race.categorisation()]
    header = ["Job", "Input", "Peer", "flekta, s", "Peer, s", "Faster by", "flekta, MB", "Peer, MB"]
    yield Table("speed", header, rows)
    footprints = [row for race in races for row in race.footprints]
    yield Table("footprint", ["Job", "Input", "Tool", "Start-up, s", "Model, MB"], footprints)
    yield Table("first-run", ["Job", "First run, s", "Later runs, s"], list(_first_runs(bench)))


class _Race:
    def __init__(self, bench: Bench, name: str) -> None:
        self.bench, self.name, self.lang = bench, name, name[:2]
        self.train, self.test = bench.corpus(name, "train"), bench.corpus(name, "test")
        self.sentence = SENTENCES[self.lang]
        self.sentence_file = bench.scratch / f"{name}.jsonl.gz"
        record = json.dumps({"text": self.sentence, "label": ""})
        self.sentence_file.write_bytes(gzip.compress(record.encode()))
        self.footprints: list[Row] = []

    def analysis(self) -> Iterator[Row]:
        bench, analyze = self.bench, ("analyze", "--lang", self.lang)
        to_parquet = (*analyze, self.train, "-o", bench.scratch / "a.parquet")
        parquet = bench.flekta(*to_parquet, repeats=3)
        simplemma = bench.peer("lemmatise", self.lang, self.train, repeats=2)
        yield _row("Analyse to Parquet", self.name, "simplemma", parquet, simplemma)
        if self.lang == "cs":
            yield _row("Analyse to Parquet", self.name, "UDPipe", parquet, self._udpipe())
        conllu = bench.flekta(*analyze, self.train, "-o", bench.scratch / "a.conllu", repeats=2)
        yield _row("Analyse to CoNLL-U", self.name, "own Parquet run", conllu, parquet)
        one_core = bench.flekta(*to_parquet, "--jobs", 1, repeats=2)
        yield _row("Analyse to Parquet", self.name, "own run on one core", parquet, one_core)

        cold = bench.flekta(*analyze, "--text", self.sentence, repeats=5)
        yield self._from_cold("Analyse from cold", cold)
        data = Path(str(files(_PLUGINS[self.lang]))) / "data"
        self._note("Analyse", "flekta", cold, (p for p in data.iterdir() if p.suffix != ".vectors"))
        cold = bench.peer("lemmatise", self.lang, self.sentence_file, repeats=3)
        data = Path(str(files("simplemma"))) / "strategies" / "dictionaries" / "data"
        self._note("Analyse", "simplemma", cold, data.glob(f"{self.lang}.*"))

    def _udpipe(self) -> Run:
        bench, model = self.bench, self.bench.kept / "cs.udpipe"
        udpipe = ("-m", "benchmarks.peers.udpipe")
        if not model.exists():
            treebanks = sorted((bench.data / "treebanks" / "cs" / "train").glob("*.conllu"))
            bench.python(*udpipe, "train-briefly", model, *treebanks)
        cold = bench.python(*udpipe, "time", model, self.sentence_file, 1, repeats=3)
        self._note("Analyse", "UDPipe", cold, [model])
        return _self_timed(bench.python(*udpipe, "time", model, self.train, _UDPIPE_DOCUMENTS))

    def categorisation(self) -> Iterator[Row]:
        bench, ours = self.bench, self.bench.scratch / "model.flekta"
        for setting, options, peers in (
            ("lemma+prefix5", ("--features", "lemma+prefix5"), ("plain",)),
            ("the default", (), ("fasttext", "tuned")),
        ):
            train = ("train", self.train, "--lang", self.lang, *options, "-o", ours)
            trained = bench.flekta(*train, repeats=2)
            for peer in peers:
                theirs, by_peer = self._train_peer(peer)
                yield _row(f"Train {setting}", self.name, peer, trained, by_peer)
            classified = bench.flekta("classify", ours, self.test, "--to", "jsonl", repeats=3)
            by_peer = bench.peer("classify", theirs, self.test)
            yield _row(f"Classify with {setting}", self.name, peer, classified, by_peer)
        cold = bench.flekta("classify", ours, "--text", self.sentence, repeats=5)
        yield self._from_cold("Classify from cold", cold)
        self._note("Classify", "flekta", cold, [ours])
        timed = (bench.python("-m", "benchmarks.latency", m, self.test) for m in (ours, theirs))
        yield _row("`predict`, loaded", f"one {self.lang} sentence", peer, *map(_self_timed, timed))

    def _train_peer(self, recipe: str) -> tuple[Path, Run]:
        folder = Path(tempfile.mkdtemp(dir=self.bench.scratch))
        model = folder / "model.pickle"
        trained = self.bench.peer("train", recipe, self.lang, self.train, model)
        cold = self.bench.peer("classify", model, self.sentence_file, repeats=2)
        self._note("Classify", recipe, cold, [model, *folder.glob("*.bin")])
        return model, trained

    def _from_cold(self, job: str, ours: Run) -> Row:
        theirs = self.bench.python("-c", "import sklearn.svm", repeats=3)
        return _row(job, f"one {self.lang} sentence", "importing sklearn", ours, theirs)

    def _note(self, job: str, tool: str, cold: Run, model: Iterable[Path]) -> None:
        megabytes = sum(path.stat().st_size for path in model) / 1e6
        self.footprints.append([job, self.name, tool, f"{cold.seconds:.2f}", megabytes])


def _row(job: str, source: str, peer: str, ours: Run, theirs: Run) -> Row:
    times = (f"{run.seconds:.{2 if run.seconds > 0.1 else 4}f}" for run in (ours, theirs))
    ratio = f"{theirs.seconds / ours.seconds:.{2 if theirs.seconds < 10 * ours.seconds else 0}f}×"
    return [job, source, peer, *times, ratio, round(ours.peak_mb), round(theirs.peak_mb)]


def _self_timed(run: Run) -> Run:
    """For a process that prints the time that counts."""
    return Run(float(run.output), 0, run.peak_mb, "")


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
