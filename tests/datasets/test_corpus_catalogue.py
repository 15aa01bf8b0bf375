import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import flekta
from flekta import FlektaError
from flekta.datasets.catalogue import catalogue, fetch, find

CONTENT = "index_id\tcategory\ttext\n1\tsports\tPadl gól.\n".encode()


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "train.tsv").write_bytes(CONTENT)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield replace(
            find("cs-sib200"),
            address=f"http://127.0.0.1:{server.server_port}/",
            files={"train.tsv": hashlib.sha256(CONTENT).hexdigest()},
        )
        server.shutdown()


def test_a_download_is_readable_and_not_repeated(served, tmp_path):
    (path,) = fetch(served, tmp_path / "new")
    assert next(flekta.read(path, "cs")).metadata.labels == [("sports",)]
    (tmp_path / "train.tsv").unlink()
    assert fetch(served, tmp_path / "new") == [path]


@pytest.mark.parametrize(
    ("name", "cause"), [("train.tsv", "checksum differs"), ("gone.tsv", "Could not download")]
)
def test_a_bad_download_leaves_nothing(served, tmp_path, name, cause):
    with pytest.raises(FlektaError, match=cause):
        fetch(replace(served, files={name: "0" * 64}), tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_a_sample_is_fetched_offline_and_never_over_a_users_file(cli, samples, tmp_path):
    names = cli("corpora", "fetch", "tr-sample", cwd=tmp_path).stdout.split()
    assert names == ["tr-sample.train.csv", "tr-sample.test.csv"]
    assert all((tmp_path / name).read_bytes() == (samples / name).read_bytes() for name in names)
    (tmp_path / names[0]).write_text("mine")
    with pytest.raises(FlektaError, match="exists and differs"):
        fetch(find("tr-sample"), tmp_path)


def test_the_list_gives_credit_and_licence(cli):
    listed = cli("corpora", "list").stdout
    assert all(c.credit in listed and c.licence in listed for c in catalogue().values())
    with pytest.raises(FlektaError, match="The catalogue has cs-sample"):
        find("hu-news")
