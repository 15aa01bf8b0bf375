"""`find` against a treebank's lemmas, and the time of `terms` and `find` beside `analyze`."""

from collections import Counter
from collections.abc import Iterator

import flekta
from benchmarks.harness import Bench
from benchmarks.tables import Table, ratio
from flekta.datasets.in_memory import numbered_batches
from flekta.phrases.concordance import concordance
from flekta.phrases.query import Query
from flekta.plugin import read_treebank

NOUNS = 200
CORPUS, QUERY = "tr-42bin", "hisse senedi"


def run(bench: Bench) -> Iterator[Table]:
    yield Table("find", ["Gold tokens", "Recall", "Precision"], [_accuracy(bench)])
    header = ["Job", "Seconds", "Of `analyze`", "Peak MB"]
    yield Table("terms-speed", header, list(_speeds(bench)))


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


def _speeds(bench: Bench) -> Iterator[list[object]]:
    corpus, analysed = bench.corpus(CORPUS, "train"), bench.scratch / "analysed.parquet"
    jobs = {
        "`analyze` to Parquet": ("analyze", corpus, "-o", analysed),
        "`terms`": ("terms", corpus),
        "`terms --kind phrase`": ("terms", corpus, "--kind", "phrase"),
        "`find` in that Parquet": ("find", QUERY, analysed),
    }
    runs = {job: bench.flekta(*own, "--lang", "tr") for job, own in jobs.items()}
    baseline = runs["`analyze` to Parquet"].seconds
    for job, done in runs.items():
        yield [job, done.seconds, ratio(done.seconds, baseline), round(done.peak_mb)]
