"""How much of a cluster's work is left to its client."""

import gzip
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, cycle
from pathlib import Path

from benchmarks.harness import Bench
from benchmarks.tables import Table

_PARTS = 16


def run(bench: Bench) -> Iterator[Table]:
    model = bench.scratch / "model.flekta"
    bench.flekta("train", bench.sample("tr-42bin", 2000), "--lang", "tr", "-o", model)
    parts = _split([bench.corpus("tr-42bin", part) for part in ("train", "test")], bench.scratch)
    analyze = ("analyze", "--lang", "tr", "--to", "parquet")
    classify = ("classify", model, "--to", "jsonl")
    rows = []
    for name, job in {"Analyse to Parquet": analyze, "Classify": classify}.items():
        bench.flekta(*job, min(parts.iterdir()), "-o", bench.scratch / f"{job[0]}.warm-up")
        folder = f"{bench.scratch / job[0]}.parts/"
        rows.append([name, *_on_a_cluster(bench, *job, parts, "-o", folder)])
    header = ["Job", "Client", "Scheduler", "Workers", "Client's share"]
    yield Table("cluster", header, rows)


def _split(files: list[Path], scratch: Path) -> Path:
    """Deal the documents into parts, and give their folder."""
    folder = scratch / "parts"
    folder.mkdir()
    with ExitStack() as stack:
        lines = chain.from_iterable(stack.enter_context(gzip.open(file)) for file in files)
        paths = (folder / f"{number:02}.jsonl.gz" for number in range(_PARTS))
        parts = [stack.enter_context(gzip.open(path, "wb", compresslevel=1)) for path in paths]
        for line, part in zip(lines, cycle(parts)):
            part.write(line)
    return folder


def _on_a_cluster(bench: Bench, *arguments: object) -> list[object]:
    """The scheduler runs in this process."""
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as observer,
    ):
        scheduler = -time.process_time()
        workers = -sum(observer.run(time.process_time).values())
        client = bench.flekta(*arguments, "--scheduler", cluster.scheduler_address).cpu_seconds
        workers += sum(observer.run(time.process_time).values())
        scheduler += time.process_time()
    return [client, scheduler, workers, f"{client / (client + scheduler + workers):.1%}"]
