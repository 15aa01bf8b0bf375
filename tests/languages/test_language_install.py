"""Installing a language from a local server, and which provider of a language wins."""

import pickle
import tempfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

import flekta
from flekta import FlektaError
from flekta.analysis.discovery import registry
from flekta.analysis.recipe import recipe_of, restore
from flekta.analysis.treebank_catalogue import Treebank, catalogue
from flekta.cli.language.install import install as install_language
from flekta.cli.language.install import remove
from flekta.cli.language.listing import list_languages
from flekta.scaffolding import PluginRequest, installation, make_plugin
from flekta.scaffolding.download import git_hash
from flekta.scaffolding.training import PackTrainer

TRAIN, TEST = "tiny-ud-train.conllu", "tiny-ud-test.conllu"
SENTENCE = "Katuak zaldi handia ikusi du mendian."
LEMMAS = ["katu", "zaldi", "handi", "ikusi", "edun", "mendi"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The languages and the temporary files both go here."""
    monkeypatch.setenv("FLEKTA_LANGUAGES", str(tmp_path / "languages"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr("flekta.scaffolding.training.wordfreq_frequencies", lambda code: {})
    registry.cache_clear()
    yield tmp_path
    registry.cache_clear()


@pytest.fixture
def server(basque, monkeypatch):
    """Serves our Basque sentences as the treebank of `eu`, and of `is`, which simplemma has."""
    sentences = basque.read_bytes().split(b"\n\n")
    files = {TRAIN: b"\n\n".join(sentences[2:]), TEST: b"\n\n".join([*sentences[:2], b""])}
    hashes = {name: git_hash(content) for name, content in files.items()}
    treebank = Treebank("Some/UD_Tiny", "c0ffee", "CC BY 4.0", hashes)
    for code in "eu", "is":
        monkeypatch.setitem(catalogue(), code, treebank)
    state = SimpleNamespace(files=files, folder="/Some/UD_Tiny/c0ffee", cut=None, asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.asked.append(self.path)
            folder, _, name = self.path.rpartition("/")
            if folder != state.folder or name not in files:
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Length", str(len(files[name])))
            self.end_headers()
            self.wfile.write(files[name][: state.cut])

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        state.url = f"http://127.0.0.1:{http.server_port}"
        yield state
        http.shutdown()


def test_the_hash_is_that_of_git():
    assert git_hash(b"") == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


def test_each_treebank_has_a_test_file_and_something_to_train_on():
    for treebank in catalogue().values():
        assert sum(name.endswith("-test.conllu") for name in treebank.files) == 1
        assert any("-train" in name for name in treebank.files)


def test_a_language_is_installed_used_listed_and_removed(server, home, capsys):
    install_language("eu", mirror=server.url)
    said = capsys.readouterr()
    assert "UD_Tiny, under CC BY 4.0" in said.err
    assert "100.0" in said.out
    analyser = flekta.load("eu")
    assert analyser.lemmatise(SENTENCE) == LEMMAS
    (document,) = analyser.analyze(["Katua adib. Menditik kanpo bizi da."])
    (sentence,) = document.sentences
    assert [token.form for token in sentence.chunks[-1].tokens] == ["bizi", "da"]
    assert not list(home.rglob("*.py"))

    list_languages()
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    (basque,) = [row for row in rows if row.startswith("eu ")]
    assert basque.startswith("eu Basque installed 100.0% 0.")
    assert basque.endswith("MB CC BY 4.0")
    assert any(row.startswith("cs Czech built in") for row in rows)
    assert any(row.startswith("sk Slovak plugins/slovak 96.1% ") for row in rows)
    assert "it Italian UD_Italian-ISDT CC BY-NC-SA 3.0, non-commercial simplemma" in rows

    server.asked.clear()
    install_language("eu", mirror=server.url)
    assert "installed already" in capsys.readouterr().err
    assert not server.asked

    recipe = recipe_of(analyser)
    remove("eu")
    assert [path.name for path in home.rglob("*")] == ["languages"]
    with pytest.raises(FlektaError, match="Run: flekta language install eu"):
        restore(recipe)


def test_a_damaged_language_is_left_out_and_can_be_installed_again(server, home, caplog):
    server.folder = ""  # This mirror has all its files in one folder.
    folder = home / "languages" / "eu"
    folder.mkdir(parents=True)
    (folder / "language.json").write_text("{")
    assert flekta.load("cs").language.name == "Czech"
    assert "Run again: flekta language install eu" in caplog.text
    install_language("eu", mirror=server.url + "/")
    assert flekta.load("eu").lemmatise(SENTENCE) == LEMMAS


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda server: server.files.update({TEST: b"<html>"}), "is not the pinned file"),
        (lambda server: setattr(server, "cut", 1000), "the connection was cut"),
        (lambda server: server.files.pop(TEST), "Not Found"),
        (lambda server: setattr(server, "url", "treebanks/"), "starts with http"),
    ],
)
def test_a_failed_download_leaves_nothing(server, home, spoil, message):
    spoil(server)
    with pytest.raises(FlektaError, match=message):
        install_language("eu", mirror=server.url)
    assert not list(home.iterdir())


def test_an_interrupted_training_leaves_nothing(server, home, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(PackTrainer, "train", interrupt)
    with pytest.raises(KeyboardInterrupt):
        install_language("eu", mirror=server.url)
    assert not list(home.iterdir())


def test_refusals_come_before_any_download(server, monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda module: None)
    with pytest.raises(FlektaError, match=r"extra `embedding`\. Run: pip install"):
        install_language("eu", mirror=server.url, vectors=True)
    with pytest.raises(FlektaError, match="flekta language new eo"):
        install_language("eo", mirror=server.url)
    catalogue()["eu"] = replace(catalogue()["eu"], licence="CC BY-NC-SA 3.0")
    with pytest.raises(FlektaError, match="add --non-commercial"):
        install_language("eu", mirror=server.url)
    assert not server.asked
    server.files.clear()
    with pytest.raises(FlektaError, match="Not Found"):
        install_language("eu", mirror=server.url, non_commercial=True)


@pytest.mark.parametrize("code", ["cs", "..", "../other", ""])
def test_only_an_installed_language_is_removed(home, code):
    for name in "languages", "other":
        (home / name).mkdir()
        (home / name / "language.json").touch()
    with pytest.raises(FlektaError):
        remove(code)
    assert len(list(home.rglob("language.json"))) == 2


def test_a_finished_plugin_has_its_command():
    assert "plugins/slovak" in installation.plugin_command("sk")
    assert installation.plugin_command("el") is None


def test_a_finished_plugin_without_a_treebank_is_the_only_advice(server):
    with pytest.raises(FlektaError, match=r"run: pip install \S*plugins/polish"):
        install_language("pl", mirror=server.url)


def test_simplemma_stands_in_and_says_so_once(caplog):
    for _ in range(2):
        assert flekta.load("is").lemmatise("Húsum") == ["hús"]
    (record,) = caplog.records
    assert record.getMessage().endswith("flekta language install is")
    with pytest.raises(FlektaError, match="flekta language install eu"):
        flekta.load("eu")
    with pytest.raises(FlektaError, match=r"Did you mean 'el' \(Greek\)"):
        flekta.load("Greek")


def test_a_model_keeps_the_provider_that_it_was_trained_with(server, home, install):
    analysers = [flekta.load("is")]
    stored = [(recipe_of(analysers[-1]), pickle.dumps(analysers[-1]))]
    install_language("is", mirror=server.url)
    analysers.append(flekta.load("is"))
    stored.append((recipe_of(analysers[-1]), pickle.dumps(analysers[-1])))
    make_plugin(PluginRequest("is", "My Icelandic"), home / "mine", print)
    install(home / "mine")

    assert flekta.load("is").language.name == "My Icelandic"
    assert [analyser.backend.name for analyser in analysers] == ["simplemma", "installed"]
    for analyser, (recipe, pickled) in zip(analysers, stored, strict=True):
        for again in restore(recipe), pickle.loads(pickled):
            assert (again.language, again.identity) == (analyser.language, analyser.identity)


def test_an_own_plugin_wins_over_a_built_in_one(home, install, monkeypatch):
    recipe = recipe_of(flekta.load("en"))
    monkeypatch.chdir(home)
    (home / "shouting.py").write_text("lemma = str.upper\n")
    make_plugin(PluginRequest("en", "Loud", lemmatiser="shouting:lemma"), home / "mine", print)
    install(home / "mine")
    assert flekta.load("en").backend.name == recipe["backend"] == "builtin"
    assert flekta.load("en").lemmatise("cats") == ["CATS"]
    assert restore(recipe).lemmatise("cats") == ["cat"]
