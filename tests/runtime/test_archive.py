import gzip
import os
import stat
import zipfile

import numpy as np
import pytest

from flekta import FlektaError
from flekta.runtime import limits
from flekta.runtime.storage import (
    Archive,
    atomic_output,
    check_output,
    open_output,
    read_archive,
    write_archive,
)

ARCHIVE = Archive({"labels": ["kůň"]}, {"weights": np.arange(6.0).reshape(2, 3)})


@pytest.fixture
def model(tmp_path):
    write_archive(tmp_path / "model", "model", 1, ARCHIVE)
    return tmp_path / "model"


def write(path, content):
    with atomic_output(path) as file:
        file.write(content)


def repack(path, changes):
    with zipfile.ZipFile(path) as bundle:
        members = {name: bundle.read(name) for name in bundle.namelist()} | changes
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in members.items():
            if content is not None:
                bundle.writestr(name, content)


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    write(path := tmp_path / "out", b"old")
    with pytest.raises(KeyboardInterrupt), atomic_output(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out", b"old")]


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    write(real := tmp_path / ("x" * 250), b"old")
    real.chmod(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o600)


def test_a_named_pipe_is_written_to_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(pipe, b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


def test_a_name_in_gz_is_gzipped(tmp_path):
    with open_output(tmp_path / "out.conllu.gz") as file:
        file.write(b"new")
    assert gzip.decompress((tmp_path / "out.conllu.gz").read_bytes()) == b"new"


def test_an_input_is_never_an_output(tmp_path):
    (tmp_path / "corpus").mkdir()
    write(source := tmp_path / "corpus/a.csv", b"")
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for output, given in [("soft", source), ("hard", source), ("corpus/a.csv", source.parent)]:
        with pytest.raises(FlektaError, match="one of the inputs"):
            check_output(tmp_path / output, [given])


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("no/out", "no folder")])
def test_outputs_that_cannot_be_written(tmp_path, name, cause):
    with pytest.raises(FlektaError, match=cause):
        check_output(tmp_path / name)


def test_an_archive_round_trips_to_the_same_bytes(model, tmp_path):
    write_archive(tmp_path / "again", "model", 1, read_archive(model, "model", 2))
    assert (tmp_path / "again").read_bytes() == model.read_bytes()


def test_any_cut_is_refused(model):
    content = model.read_bytes()
    for size in range(0, len(content), 7):
        model.write_bytes(content[:size])
        with pytest.raises(FlektaError, match="cut off" if size > 3 else "damaged"):
            read_archive(model, "model", 1)


def test_any_changed_byte_is_refused_or_changes_nothing(model):
    content = model.read_bytes()
    for place in range(len(content)):
        model.write_bytes(content[:place] + bytes([content[place] ^ 0x11]) + content[place + 1 :])
        try:
            archive = read_archive(model, "model", 1)
        except FlektaError:
            continue
        assert archive.manifest["labels"] == ["kůň"]
        assert np.array_equal(archive.arrays["weights"], ARCHIVE.arrays["weights"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"manifest.json": '{"kind": "model", "format": 1, "labels": []}'}, "altered"),
        ({"weights.npy": None}, "altered"),
        ({"checksum": None}, "altered"),
        ({"manifest.json": '{"kind": "model", "format": 2}'}, "format 2, from a newer flekta"),
        ({"manifest.json": '{"kind": "language pack", "format": 1}'}, "is not a model"),
        ({"manifest.json": "[]"}, "damaged"),
        ({"zeros.npy": bytes(3_000_000)}, "unpacks to over 1 MB"),
    ],
)
def test_a_repacked_archive_is_refused_with_the_reason(model, monkeypatch, changes, cause):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 1_000_000)
    repack(model, changes)
    with pytest.raises(FlektaError, match=cause):
        read_archive(model, "model", 1)


def test_what_we_write_is_within_the_limit(model, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 1_000_000)
    write_archive(model, "model", 1, Archive({}, {"zeros": np.zeros(1_000_000)}))
    assert len(read_archive(model, "model", 1).arrays["zeros"]) == 1_000_000
