import zipfile

import numpy as np
import pytest

from flekta import FlektaError
from flekta.runtime import limits
from flekta.runtime.archive import Archive, read_archive, write_archive

ARCHIVE = Archive({"labels": ["kůň"]}, {"weights": np.arange(6.0).reshape(2, 3)})


@pytest.fixture
def model(tmp_path):
    write_archive(tmp_path / "model", "model", 1, ARCHIVE)
    return tmp_path / "model"


def repack(path, changes):
    with zipfile.ZipFile(path) as bundle:
        members = {name: bundle.read(name) for name in bundle.namelist()} | changes
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in members.items():
            if content is not None:
                bundle.writestr(name, content)


def test_an_archive_round_trips_to_the_same_bytes(model, tmp_path):
    write_archive(tmp_path / "again", "model", 1, read_archive(model, "model", 2))
    assert (tmp_path / "again").read_bytes() == model.read_bytes()


def test_any_cut_is_refused(model):
    content = model.read_bytes()
    for size in range(0, len(content), 7):
        model.write_bytes(content[:size])
        with pytest.raises(FlektaError, match="cut off" if size > 3 else "damaged"):
            read_archive(model, "model", 1)


@pytest.mark.parametrize("mapped", [False, True])
def test_any_changed_byte_is_refused_or_changes_nothing(model, mapped):
    write_archive(model, "model", 1, ARCHIVE, mapped)
    content = model.read_bytes()
    for place in range(len(content)):
        model.write_bytes(content[:place] + bytes([content[place] ^ 0x11]) + content[place + 1 :])
        try:
            archive = read_archive(model, "model", 1, mapped)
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


@pytest.mark.parametrize("mapped", [False, True])
def test_arrays_of_every_shape_come_back_writable(model, mapped):
    arrays = {
        "ž": np.arange(300_001, dtype=np.uint8),
        "empty": np.zeros((0, 3)),
        "scalar": np.array(7),
        "by column": np.arange(6).reshape(2, 3).T,
        "big-endian": np.arange(3, dtype=">i4"),
    }
    write_archive(model, "model", 1, Archive({}, arrays), mapped)
    content = model.read_bytes()
    found = read_archive(model, "model", 1, mapped).arrays
    for name, array in arrays.items():
        assert np.array_equal(found[name], array)
        found[name][...] = 0
    assert model.read_bytes() == content
    assert not mapped or found["ž"].ctypes.data % 64 == 0
