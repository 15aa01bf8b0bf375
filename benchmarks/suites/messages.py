"""One message at a time, as a web handler or `DataFrame.apply` calls flekta."""

import json
from collections.abc import Iterator

from benchmarks.harness import Bench, empty_kernel_cache
from benchmarks.tables import Table, ratio

CORPORA = ("cs-facebook", "tr-offenseval")
_REPEATS = 2


def run(bench: Bench) -> Iterator[Table]:
    rows = [row for corpus in CORPORA for row in _races(bench, corpus)]
    header = ["Job", "Messages", "Peer", "flekta, µs", "Peer, µs", "Faster by"]
    yield Table("messages", header, rows)
    rows = [row for corpus in CORPORA for row in _waits(bench, corpus)]
    yield Table("message-waits", ["Job", "Messages", "First call, ms", "Longest later, ms"], rows)


def _races(bench: Bench, corpus: str) -> Iterator[list[object]]:
    lang, train = corpus[:2], bench.corpus(corpus, "train")
    ours, theirs = bench.scratch / f"{corpus}.flekta", bench.scratch / f"{corpus}.pickle"
    bench.flekta("train", train, "--lang", lang, "-o", ours)
    bench.peer("train", "tuned", lang, train, theirs)
    for title, our_job, peer, their_job in (
        ("`lemmatise`", ("lemmatise", lang), "simplemma", ("simplemma", lang)),
        ("`analyze`, each lemma and tag read", ("analyze", lang), "simplemma", ("simplemma", lang)),
        ("`predict`", ("predict", ours), "tuned", ("predict", theirs)),
    ):
        our_time, their_time = (_median(bench, job, corpus) for job in (our_job, their_job))
        microseconds = round(1e6 * our_time), round(1e6 * their_time)
        yield [title, corpus, peer, *microseconds, ratio(their_time, our_time)]


def _waits(bench: Bench, corpus: str) -> Iterator[list[object]]:
    with empty_kernel_cache():
        times = _latency(bench, ("analyze", corpus[:2]), corpus, "--paced")
    yield ["`analyze`", corpus, round(1e3 * times["first"]), round(1e3 * times["longest"])]


def _median(bench: Bench, job: tuple[str, object], corpus: str) -> float:
    return min(_latency(bench, job, corpus)["median"] for _ in range(_REPEATS))


def _latency(bench: Bench, job: tuple[str, object], corpus: str, *options: str) -> dict[str, float]:
    done = bench.python("-m", "benchmarks.latency", *job, bench.corpus(corpus, "test"), *options)
    return json.loads(done.output)
