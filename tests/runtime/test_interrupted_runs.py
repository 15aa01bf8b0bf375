"""Signals, a full disk and a closed pipe, through the real command line."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

FLEKTA = Path(sys.executable).with_name("flekta")
OLD = '# flekta = {"format": 1}'  # Enough to pass for an earlier result of `analyze`.
QUICK = ["--lang", "cs", "--backend", "prefix"]


def start(*arguments, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([FLEKTA, *arguments], **(pipes | options))


@pytest.fixture(scope="module")
def model(cli, samples, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "cs.flekta"
    cli("train", samples / "cs-sample.train.csv", *QUICK, "--features", "word", "-o", path)
    return path


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_old_output(tmp_path, number):
    (output := tmp_path / "out.conllu").write_text(OLD)

    def heed():
        """A background job inherits that these are ignored."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with start("analyze", "-", *QUICK, "-o", output, preexec_fn=heed) as process:
        while len(list(tmp_path.iterdir())) == 1:
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(30) != 0
        assert b"Traceback" not in process.stderr.read()
    assert output.read_text() == OLD
    assert number == signal.SIGKILL or list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize("name", ["out.conllu", "out.parquet", "out.xlsx", "out.flekta"])
def test_a_full_disk_leaves_the_old_output(tmp_path, samples, model, name, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would keep a cut-off cache file.
    old = {"out.xlsx": b"", "out.flekta": model.read_bytes()}.get(name, OLD.encode())
    (output := tmp_path / name).write_bytes(old)
    command = {
        "out.xlsx": ["classify", model],
        "out.flekta": ["train", *QUICK, "--features", "word"],
    }.get(name, ["analyze", *QUICK])
    fill = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))  # noqa: E731
    with start(*command, samples / "cs-sample.train.csv", "-o", output, preexec_fn=fill) as process:
        errors = process.communicate(timeout=60)[1].decode()
    assert errors.splitlines()[-1] == f"Error: {output}: File too large."
    assert "Traceback" not in errors
    assert process.returncode == 2
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


@pytest.mark.parametrize("form", ["conllu", "parquet", "csv"])
def test_a_closed_pipe_ends_quietly(samples, model, form):
    command = ["classify", model] if form == "csv" else ["analyze", *QUICK]
    with start(*command, samples / "cs-sample.train.csv", "--to", form) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode != 0


@pytest.mark.parametrize(("closed", "status"), [((0, 2), 0), ((1,), 2)])
def test_a_closed_standard_stream_gives_no_traceback(cli, closed, status):
    close = lambda: list(map(os.close, closed))  # noqa: E731
    cli("analyze", *QUICK, "-", status=status, input="Prší.", preexec_fn=close)


def test_output_never_overwrites_an_input(cli, model, tmp_path):
    (table := tmp_path / "a.csv").write_text("text\nAno.\n")
    assert "one of the inputs" in cli("classify", model, table, "-o", table, status=2).stderr
    with table.open("ab") as appended, table.open("rb") as fed:
        for arguments, pipe in [
            ([table], {"stdout": appended}),
            (["-", "-o", table], {"stdin": fed}),
        ]:
            with start("classify", model, *arguments, **pipe) as process:
                assert process.wait(60) == 2
    assert table.read_text() == "text\nAno.\n"


def test_stored_analyses_give_the_labels_of_the_raw_text(cli, samples, model, tmp_path):
    corpus = samples / "cs-sample.test.csv"

    def results(*arguments, **options):
        lines = cli("classify", model, *arguments, "--to", "jsonl", **options).stdout.splitlines()
        return [{**json.loads(line), "columns": None} for line in lines]

    expected = results(corpus)
    for backend in ("prefix", "simplemma"):
        analysed = cli("analyze", corpus, "--lang", "cs", "--backend", backend, "--to", "conllu")
        assert results("-", input=analysed.stdout) == expected
