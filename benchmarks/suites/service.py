"""`flekta serve` under load on loopback, beside the same server around `tuned`."""

import re
import shutil
import time
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from benchmarks.harness import Bench, empty_kernel_cache
from benchmarks.load import Load, Server, p99_ms, send, serving
from benchmarks.peers.recipes import read
from benchmarks.tables import Table, ratio

CORPORA = ("cs-facebook", "tr-offenseval")
_WARM_UP, _COLD_REQUESTS, _MANY_CLIENTS, _REPEATS = 500, 1000, 64, 2
_SOAK_ROWS, _RELOADS_PER_ROW, _REQUESTS_PER_RELOAD = 5, 4, 10_000


def run(bench: Bench) -> Iterator[Table]:
    for corpus in CORPORA:
        lang, train = corpus[:2], bench.corpus(corpus, "train")
        bench.flekta("train", train, "--lang", lang, "-o", _model(bench, corpus))
        bench.peer("train", "tuned", lang, train, _pipeline(bench, corpus))
    header = ["Messages", "Clients", "Requests a second", "`tuned`'s", "Ratio"]
    header += ["99th percentile, ms", "`tuned`'s, ms"]
    rows = [_race(bench, corpus, clients) for clients in (1, _MANY_CLIENTS) for corpus in CORPORA]
    yield Table("service", header, rows)
    header = ["Messages", "99th percentile, ms", "Longest, ms", "Seconds until `/health` passes"]
    yield Table("service-cold", header, [_cold_start(bench, corpus) for corpus in CORPORA])
    header = ["Requests so far", "Models replaced", "Failed", "A second", "99th percentile, ms"]
    yield Table("service-soak", [*header, "Resident MB"], list(_soak(bench, CORPORA[0])))


def _race(bench: Bench, corpus: str, clients: int) -> list[object]:
    model, messages = _model(bench, corpus), _messages(bench, corpus)

    def timed(*command: object) -> Load:
        with serving(*command) as server:
            send(server, messages[:_WARM_UP], clients)
            return _without_failure(send(server, messages[_WARM_UP:], clients))

    peer = "benchmarks.peers.service", _pipeline(bench, corpus), model
    turns = [(timed("flekta", "serve", model), timed(*peer)) for _ in range(_REPEATS)]
    ours, theirs = (max(loads, key=attrgetter("per_second")) for loads in zip(*turns, strict=True))
    rates = ours.per_second, theirs.per_second
    waits = p99_ms(ours.latencies), p99_ms(theirs.latencies)
    return [corpus, clients, *rates, ratio(*rates), *waits]


def _cold_start(bench: Bench, corpus: str) -> list[object]:
    messages = _messages(bench, corpus)[:_COLD_REQUESTS]
    start = time.perf_counter()
    with (
        empty_kernel_cache(),
        serving("flekta", "serve", _model(bench, corpus), ready="/") as server,
    ):
        waits = _without_failure(send(server, messages)).latencies
        server.wait_for("/health")
        seconds = time.perf_counter() - start
    return [corpus, round(p99_ms(waits)), round(1e3 * max(waits)), round(seconds)]


def _soak(bench: Bench, corpus: str) -> Iterator[list[object]]:
    served = shutil.copy(_model(bench, corpus), bench.scratch / "served.flekta")
    messages = _messages(bench, corpus)
    part = [messages[number % len(messages)] for number in range(_REQUESTS_PER_RELOAD)]
    requests = 0
    with serving("flekta", "serve", served) as server:
        for _ in range(_SOAK_ROWS):
            loads = []
            for _ in range(_RELOADS_PER_ROW):
                shutil.copy(_model(bench, corpus), served)
                loads.append(send(server, part, _MANY_CLIENTS))
                requests += len(part)
            yield [
                f"{requests:,}",
                _reloads(server),
                sum(load.failed for load in loads),
                round(sum(load.per_second for load in loads) / len(loads)),
                p99_ms([seconds for load in loads for seconds in load.latencies]),
                round(server.process.memory_info().rss / 1e6),
            ]


def _reloads(server: Server) -> int:
    taken = re.search(r'outcome="taken"\} (\d+)', server.get("/metrics"))
    if not taken:
        raise RuntimeError("The service took up no new file.")
    return int(taken[1])


def _without_failure(load: Load) -> Load:
    if load.failed:
        raise RuntimeError(f"{load.failed} requests failed.")
    return load


def _model(bench: Bench, corpus: str) -> Path:
    return bench.scratch / f"{corpus}.flekta"


def _pipeline(bench: Bench, corpus: str) -> Path:
    return bench.scratch / f"{corpus}.pickle"


def _messages(bench: Bench, corpus: str) -> list[str]:
    return list(dict.fromkeys(read(bench.corpus(corpus, "test"))[0]))
