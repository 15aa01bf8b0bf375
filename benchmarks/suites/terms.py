"""`find` against a treebank's lemmas, and the time and memory of `terms` and `find`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import flekta
from benchmarks.harness import Bench, Run
from benchmarks.tables import Table, ratio
from flekta.datasets.in_memory import numbered_batches
from flekta.phrases.concordance import concordance
from flekta.phrases.query import Query
from flekta.plugin import read_treebank

NOUNS = 200
CORPUS = "tr-42bin"
BASELINE = "`analyze` to Parquet"


def run(bench: Bench) -> Iterator[Table]:
    yield Table("find", ["Gold tokens", "Recall", "Precision"], [_accuracy(bench)])
    corpus = bench.corpus(CORPUS, "train")
    yield _table("terms-speed", _runs(bench, corpus))
    tenfold = bench.scratch / "tenfold.jsonl.gz"
    bench.python("-m", "benchmarks.inputs", "remixed", corpus, tenfold)
    yield _table("terms-tenfold", _runs(bench, tenfold))


def _accuracy(bench: Bench) -> list[object]:
    sentences = list(read_treebank(bench.data / "treebanks/cs/test/cs_cac-ud-test.conllu"))
    texts = [sentence.text for sentence in sentences]
    gold: dict[str, set[tuple[str, int]]] = {}
    nouns: Counter[str] = Counter()
    for number, sentence in enumerate(sentences):
        start = 0
        for token in sentence.tokens:
            word = token.words[0]
            gold.setdefault(word.lemma.lower(), set()).add((str(number), start))
            nouns[word.lemma] += word.upos == "NOUN"
            start += len(token.form) + token.space_after
    analyser = flekta.load("cs")
    right = wanted = found = 0
    for noun, _ in nouns.most_common(NOUNS):
        batches = concordance(Query(noun, analyser), numbered_batches(texts, {}))
        places = {(match.id, match.start) for matches in batches for match in matches}
        right += len(places & gold[noun.lower()])
        wanted += len(gold[noun.lower()])
        found += len(places)
    return [wanted, 100 * right / wanted, 100 * right / found]


def _runs(bench: Bench, corpus: Path) -> dict[str, Run]:
    analysed, found = bench.scratch / "analysed.parquet", bench.scratch / "found.csv.gz"
    jobs = {
        BASELINE: ("analyze", corpus, "-o", analysed),
        "`terms`": ("terms", corpus),
        "`terms --kind phrase`": ("terms", corpus, "--kind", "phrase"),
        '`find "hisse senedi"` in that Parquet': ("find", "hisse senedi", analysed),
        "`find ve` in it, the commonest word": ("find", "ve", analysed, "-o", found),
    }
    return {job: bench.flekta(*own, "--lang", "tr") for job, own in jobs.items()}


def _table(name: str, runs: dict[str, Run]) -> Table:
    baseline = runs[BASELINE].seconds
    rows = [
        [job, done.seconds, ratio(done.seconds, baseline), round(done.peak_mb)]
        for job, done in runs.items()
    ]
    return Table(name, ["Job", "Seconds", "Of `analyze`", "Peak MB"], rows)
