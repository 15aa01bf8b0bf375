"""`flekta serve` under load on loopback, beside the same server around `tuned`."""

import asyncio
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import psutil

from benchmarks.harness import ROOT, Bench, empty_kernel_cache
from benchmarks.peers.recipes import read
from benchmarks.tables import Table, ratio

CORPORA = ("cs-facebook", "tr-offenseval")
_WARM_UP, _COLD_REQUESTS = 500, 1000
_SOAK_REQUESTS, _SOAK_CLIENTS, _SOAK_PARTS = 200_000, 64, 4
_MOST_SECONDS = 300  # For starting, and for any one run of requests.


class _Server(NamedTuple):
    port: int
    process: psutil.Process


class _Load(NamedTuple):
    per_second: float
    latencies: list[float]
    failed: int

    @property
    def p99_ms(self) -> float:
        return 1e3 * statistics.quantiles(self.latencies, n=100)[-1]


def run(bench: Bench) -> Iterator[Table]:
    header = ["Messages", "Requests a second", "`tuned`'s", "Ratio", "99th percentile, ms"]
    header += ["`tuned`'s, ms", "Nothing compiled, ms"]
    yield Table("service", header, [_race(bench, corpus) for corpus in CORPORA])
    header = ["Requests so far", "Failed", "A second", "99th percentile, ms", "Resident MB"]
    yield Table("service-soak", header, list(_soak(bench, CORPORA[0])))


def _race(bench: Bench, corpus: str) -> list[object]:
    model, pipeline = bench.scratch / f"{corpus}.flekta", bench.scratch / f"{corpus}.pickle"
    bench.flekta("train", bench.corpus(corpus, "train"), "--lang", corpus[:2], "-o", model)
    bench.peer("train", "tuned", corpus[:2], bench.corpus(corpus, "train"), pipeline)
    messages = _messages(bench, corpus)
    loads = []
    for command in (("flekta", "serve", model), ("benchmarks.peers.service", pipeline, model)):
        with _serving(*command) as server:
            _load(server, messages[:_WARM_UP])
            loads.append(_load(server, messages[_WARM_UP:]))
    with empty_kernel_cache(), _serving("flekta", "serve", model, ready="/") as server:
        cold = _load(server, messages[:_COLD_REQUESTS])
    ours, theirs = loads
    rates = round(ours.per_second), round(theirs.per_second)
    return [corpus, *rates, ratio(*rates), ours.p99_ms, theirs.p99_ms, cold.p99_ms]


def _soak(bench: Bench, corpus: str) -> Iterator[list[object]]:
    """The model's file is replaced in the middle of each part."""
    model, served = bench.scratch / f"{corpus}.flekta", bench.scratch / "served.flekta"
    shutil.copy(model, served)
    size = _SOAK_REQUESTS // _SOAK_PARTS
    messages = _messages(bench, corpus)
    part = [messages[number % len(messages)] for number in range(size)]
    with _serving("flekta", "serve", served) as server:
        for number in range(1, _SOAK_PARTS + 1):
            load = _load(server, part, _SOAK_CLIENTS, halfway=lambda: shutil.copy(model, served))
            megabytes = round(server.process.memory_info().rss / 1e6)
            yield [
                f"{number * size:,}",
                load.failed,
                round(load.per_second),
                load.p99_ms,
                megabytes,
            ]
        taken = re.search(r'outcome="taken"\} (\d+)', _get(server.port, "/metrics"))
        if not taken or int(taken[1]) < _SOAK_PARTS:
            raise RuntimeError("The service did not take up each new file.")


def _messages(bench: Bench, corpus: str) -> list[str]:
    return list(dict.fromkeys(read(bench.corpus(corpus, "test"))[0]))


@contextmanager
def _serving(*arguments: object, ready: str = "/health") -> Iterator[_Server]:
    command = [sys.executable, "-m", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            address = next(line for line in process.stderr if line.startswith("Serving at"))
            port = int(re.search(r":(\d+)", address)[1])
            _wait_for(port, ready)
            yield _Server(port, psutil.Process(process.pid))
        finally:
            process.terminate()
            process.communicate()


def _wait_for(port: int, path: str) -> None:
    deadline = time.monotonic() + _MOST_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError):
            _get(port, path)
            return
        time.sleep(0.05)
    raise TimeoutError(f"{path} never passed.")


def _get(port: int, path: str) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}{path}", timeout=_MOST_SECONDS) as response:
        return response.read().decode()


def _load(
    server: _Server,
    messages: Sequence[str],
    clients: int = 1,
    halfway: Callable[[], object] = lambda: None,
) -> _Load:
    """Each client sends one message at a time on a connection of its own."""
    waiting = iter(enumerate(messages))
    latencies, statuses = [], []

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        for number, message in waiting:
            if number == len(messages) // 2:
                halfway()
            start = time.perf_counter()
            statuses.append(await _post(reader, writer, message))
            latencies.append(time.perf_counter() - start)
        writer.close()

    async def crowd() -> None:
        await asyncio.wait_for(asyncio.gather(*(client() for _ in range(clients))), _MOST_SECONDS)

    start = time.perf_counter()
    asyncio.run(crowd())
    per_second = len(messages) / (time.perf_counter() - start)
    return _Load(per_second, latencies, len(messages) - statuses.count(200))


async def _post(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, message: str) -> int:
    """Written out, since an HTTP library would cost as much as the request that it times."""
    body = json.dumps({"texts": [message]}).encode()
    head = f"POST /classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    writer.write(head.encode() + body)
    answer = await reader.readuntil(b"\r\n\r\n")
    await reader.readexactly(int(re.search(rb"content-length: (\d+)", answer)[1]))
    return int(answer.split()[1])
