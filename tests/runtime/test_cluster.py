import json
import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest
from distributed import Client, LocalCluster

from flekta.runtime.parallel import ordered_map
from flekta.text.batch import BATCH_CHARACTERS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def folder(samples, tmp_path_factory):
    """Three batches' worth of files. Padding makes them long and keeps the work light."""
    folder = tmp_path_factory.mktemp("documents")
    lines = (samples / "cs-sample.train.csv").read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines[1:13]):
        (folder / f"{number:02}.txt").write_text(line + " " * (BATCH_CHARACTERS // 4), "utf-8")
    return folder


def test_a_worker_killed_in_mid_run_changes_nothing(cli, cluster, folder, tmp_path):
    analyze = ["analyze", folder, "--lang", "cs", "-o"]
    cli(*analyze, tmp_path / "alone.parquet", "--jobs", 1)
    command = [*analyze, tmp_path / "spread.parquet", "--scheduler", cluster.scheduler_address]
    with (
        Client(cluster) as client,
        subprocess.Popen([sys.executable, "-m", "flekta", *command]) as process,
    ):
        pids, busy = client.run(os.getpid), []
        while not busy and process.poll() is None:
            tasks = client.processing().items()
            busy = [worker for worker, keys in tasks if any("call" in key for key in keys)]
            time.sleep(0.01)
        os.kill(pids[busy[0]], signal.SIGKILL)
    assert process.returncode == 0
    assert (tmp_path / "spread.parquet").read_bytes() == (tmp_path / "alone.parquet").read_bytes()


def test_classifying_a_parquet_data_set(cli, cluster, folder, samples, tmp_path):
    model, parts = tmp_path / "model.flekta", tmp_path / "parts"
    parts.mkdir()
    cli(
        "train", samples / "cs-sample.train.csv", "--lang", "cs", "--features", "lemma", "-o", model
    )
    for name, source in {"a": folder, "b": samples / "cs-sample.test.csv"}.items():
        cli("analyze", source, "--lang", "cs", "-o", parts / f"{name}.parquet")
    classify = ["classify", model, parts, "--to", "jsonl"]
    alone = cli(*classify, "--jobs", 1).stdout
    assert len(alone.splitlines()) > 12
    assert cli(*classify, "--scheduler", cluster.scheduler_address).stdout == alone


def test_workers_read_and_write_their_own_parts(cli, cluster, samples, tmp_path):
    (tmp_path / "in").mkdir()
    for name in "abc":
        shutil.copy(samples / "cs-sample.test.csv", tmp_path / "in" / f"{name}.csv")
    analyze = ["analyze", "in", "--lang", "cs", "--to", "parquet", "-o"]
    alone = cli(*analyze, "alone/", "--jobs", 1, cwd=tmp_path)
    spread = [*analyze, "spread/", "--scheduler", cluster.scheduler_address]
    assert cli(*spread, cwd=tmp_path).stderr.replace("spread", "alone") == alone.stderr
    (tmp_path / "spread/b.parquet").unlink()
    assert "done now: 1. Already in spread: 2." in cli(*spread, cwd=tmp_path).stderr
    for name in ("a.parquet", "b.parquet", "c.parquet"):
        assert (tmp_path / "spread" / name).read_bytes() == (tmp_path / "alone" / name).read_bytes()


def test_comparing(cli, cluster, samples):
    compare = ["compare", samples / "cs-sample.train.csv", "--lang", "cs", "--json"]

    def without_times(*options):
        def timeless(pairs):
            return {name: value for name, value in pairs if "seconds" not in name}

        return json.loads(cli(*compare, *options).stdout, object_pairs_hook=timeless)

    assert without_times("--scheduler", cluster.scheduler_address) == without_times()


def test_an_address_where_nobody_answers_is_explained(monkeypatch):
    monkeypatch.setattr("flekta.runtime.cluster._CONNECTING_SECONDS", 0.2)
    with socket.socket() as silent, pytest.raises(ValueError, match="No Dask scheduler answers"):
        silent.bind(("127.0.0.1", 0))
        list(ordered_map(str, [1], None, f"tcp://127.0.0.1:{silent.getsockname()[1]}"))
