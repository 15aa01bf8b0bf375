import gzip
import os
import stat

import pytest

from flekta import FlektaError
from flekta.runtime.archive import Archive, archive_kind, write_archive
from flekta.runtime.output import OutputKind, atomic_output, check_output, open_output


def write(path, content):
    with atomic_output(path) as file:
        file.write(content)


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


def test_only_a_file_of_the_same_kind_is_replaced(tmp_path):
    kind = OutputKind("a list of results", rb"\Aresult")
    for name in ("out", "out.gz"):
        (tmp_path / name).touch()
        for content in (b"result 1", b"result 2"):
            with open_output(tmp_path / name, [], kind) as file:
                file.write(content)
    assert (tmp_path / "out").read_bytes() == b"result 2"
    write(corpus := tmp_path / "a.csv", b"text,label\nresult,a\n")
    with pytest.raises(FlektaError, match=r"a.csv exists and is not a list of results"):
        check_output(corpus, [], kind)


def test_an_archive_replaces_its_own_kind_even_if_that_is_cut_off(tmp_path):
    write_archive(path := tmp_path / "a", "model", 1, Archive({"note": "pack"}, {}))
    check_output(path, [], archive_kind("model"))
    with pytest.raises(FlektaError, match="is not a pack"):
        check_output(path, [], archive_kind("pack"))
    path.write_bytes(path.read_bytes()[:60])
    check_output(path, [], archive_kind("model"))


def test_the_result_is_kept_when_excel_holds_the_output(tmp_path, monkeypatch):
    def refuse(source, target):  # As Windows does.
        raise PermissionError(13, "Access is denied", str(source), 5, str(target))

    write(path := tmp_path / "out.xlsx", b"old")
    monkeypatch.setattr(os, "replace", refuse)
    for number in (2, 3):
        with pytest.raises(FlektaError, match="open in another program") as caught:
            write(path, b"new")
        kept = tmp_path / f"out ({number}).xlsx"
        assert str(path) in str(caught.value) and str(kept) in str(caught.value)
        assert (path.read_bytes(), kept.read_bytes()) == (b"old", b"new")
    assert len(list(tmp_path.iterdir())) == 3
