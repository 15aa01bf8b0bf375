"""A program that writes a line to a command and waits for the answer, and a pipe that is full."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.harness import ROOT, Bench
from benchmarks.load import p99_ms
from benchmarks.peers.recipes import read
from benchmarks.tables import Table

CORPUS = "cs-facebook"
_WARM_UP, _TIMED, _COPIES, _REPEATS = 500, 1000, 10, 2


def run(bench: Bench) -> Iterator[Table]:
    model, file = bench.scratch / "model.flekta", bench.scratch / "messages.jsonl"
    bench.flekta("train", bench.corpus(CORPUS, "train"), "--lang", CORPUS[:2], "-o", model)
    file.write_bytes(_COPIES * b"".join(_lines(bench, "train")))
    rows = []
    for arguments in (("classify", model), ("analyze", "--lang", CORPUS[:2])):
        command = [sys.executable, "-m", "flekta", *map(str, arguments), "--to", "jsonl"]
        from_file = min(_seconds([*command, str(file)]) for _ in range(_REPEATS))
        from_pipe = min(_seconds([*command, "-"], file) for _ in range(_REPEATS))
        waits = _waits([*command, "-"], _lines(bench, "test")[: _WARM_UP + _TIMED])[_WARM_UP:]
        milliseconds = 1e3 * statistics.median(waits), p99_ms(waits), 1e3 * max(waits)
        rows.append([f"`{arguments[0]}`", *milliseconds, from_pipe, from_file])
    header = ["Command", "Median, ms", "99th percentile, ms", "Longest, ms"]
    yield Table("pipes", [*header, "A full pipe, s", "The same as a file, s"], rows)


def _lines(bench: Bench, part: str) -> list[bytes]:
    messages = dict.fromkeys(read(bench.corpus(CORPUS, part))[0])
    return [json.dumps({"text": message}).encode() + b"\n" for message in messages]


def _seconds(command: list[str], piped: Path | None = None) -> float:
    content = piped.read_bytes() if piped else None
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    subprocess.run(command, input=content, stdout=quiet, stderr=quiet, cwd=ROOT, check=True)
    return time.perf_counter() - start


def _waits(command: list[str], lines: Sequence[bytes]) -> list[float]:
    pipe, waits = subprocess.PIPE, []
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=ROOT) as process:
        for line in lines:
            start = time.perf_counter()
            process.stdin.write(line)
            process.stdin.flush()
            if not process.stdout.readline():
                raise RuntimeError(process.stderr.read().decode())
            waits.append(time.perf_counter() - start)
        process.communicate()
    return waits
