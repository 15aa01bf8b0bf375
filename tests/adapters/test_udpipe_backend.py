import dataclasses
import json
import shutil
import subprocess
import sys

import pytest
from ufal import udpipe

import flekta
from flekta.analysis.recipe import recipe_of, restore
from flekta.cli.language.install import install
from flekta.plugin import read_treebank, treebank_documents
from flekta.testing import BackendContract, check_document

PUBLISHED = "/czech-pdt-ud-2.5-191206.udpipe"


@pytest.fixture
def analyser(udpipe_model):
    return flekta.load("cs", f"udpipe:{udpipe_model}")


class TestUDPipe(BackendContract):
    lang = "cs"
    texts = ("Kdybyste viděli malou kočku.", "Žena hledá malou sovu.", "Ryba vidí příliš.")

    @pytest.fixture
    def spec(self, udpipe_model):
        return f"udpipe:{udpipe_model}"


def test_lemmas_tags_offsets_and_words(analyser, check_czech):
    wish = check_czech(analyser)
    assert [(w.form, w.analysis.lemma) for w in wish.words] == [("Když", "když"), ("byste", "být")]


def test_lemmas_are_those_of_udpipe_by_itself(analyser, udpipe_model):
    text = "Neznámá slova hledají malou rybu. Žena vidí 3 kočky!\n\nSova spí"
    model = udpipe.Model.load(str(udpipe_model))
    conllu = udpipe.Pipeline(model, "tokenize", "", "none", "conllu").process(text)
    rows = [line.split("\t") for line in conllu.splitlines() if line[:1].isdigit()]
    tokens = analyser.analyze([text])[0]
    assert [(t.form, t.lemma, t.upos) for t in tokens] == [tuple(row[1:4]) for row in rows]


def test_given_tokens_and_their_words_are_tagged(analyser, czech_treebank):
    gold = treebank_documents(read_treebank(czech_treebank))
    blank = {
        token: tuple(dataclasses.replace(w, analysis=type(w.analysis)()) for w in words)
        for token, words in gold.words.items()
    }
    tagged = analyser.annotate(dataclasses.replace(gold, words=blank))
    assert list(tagged.layer("lemma")) == list(gold.layer("lemma"))
    assert [word.analysis.upos for word in tagged[1][0].words] == ["SCONJ", "AUX"]


def test_a_long_text_is_cut_into_passages_without_loss(analyser, monkeypatch):
    monkeypatch.setattr("flekta.adapters.passages._ENOUGH", 30)
    monkeypatch.setattr("flekta.adapters.passages._MOST", 100)
    text = "Z\u030cena vidí malou sovu.\n\n" * 5 + "Sova hledá malou rybu. " * 9 + "x" * 250
    (document,) = analyser.analyze([text])
    check_document(document)
    assert [token.lemma for token in document].count("žena") == 5


def test_all_cores_in_a_script_without_a_main_guard(analyser, udpipe_model, tmp_path):
    texts = [f"Sova hledá malou rybu. Žena vidí {n}." for n in range(1200)]
    script = tmp_path / "script.py"
    script.write_text(
        "import json, sys, flekta\n"
        "documents = flekta.load('cs', sys.argv[1]).analyze(json.load(sys.stdin))\n"
        "print(json.dumps([[token.lemma for token in d] for d in documents]))\n"
    )
    command = [sys.executable, script, f"udpipe:{udpipe_model}"]
    done = subprocess.run(command, input=json.dumps(texts), capture_output=True, text=True)
    assert done.stderr == ""
    wanted = [[token.lemma for token in document] for document in analyser.analyze(texts[::100])]
    assert json.loads(done.stdout)[::100] == wanted


def test_a_file_that_is_no_model(tmp_path):
    with pytest.raises(flekta.FlektaError, match="no UDPipe model file"):
        flekta.load("cs", f"udpipe:{tmp_path / 'absent'}")
    (tmp_path / "page").write_text("<html>")
    with pytest.raises(flekta.FlektaError, match="damaged or is not a model"):
        flekta.load("cs", f"udpipe:{tmp_path / 'page'}").analyze(["Ahoj"])


def test_a_stored_model_knows_its_udpipe_file(udpipe_model, tmp_path):
    path = shutil.copy(udpipe_model, tmp_path / "mine.udpipe")
    recipe = recipe_of(flekta.load("lt", f"udpipe:{path}"))
    path.write_bytes(udpipe_model.read_bytes() + b"\0")
    with pytest.raises(flekta.FlektaError, match="another one"):
        restore(recipe, folders=[tmp_path])
    path.unlink()
    with pytest.raises(flekta.FlektaError, match="--backend"):
        restore(recipe, folders=[tmp_path])
    assert restore(recipe, f"udpipe:{udpipe_model}").analyze(["malou"])[0][0].lemma == "malý"


class TestDownload:
    @pytest.fixture(autouse=True)
    def repository(self, server, cache, udpipe_model, monkeypatch):
        monkeypatch.setenv("FLEKTA_UDPIPE_URL", server.url)
        server.files[PUBLISHED] = udpipe_model.read_bytes()

    def test_once_and_then_offline(self, server, check_czech, capsys):
        with pytest.raises(flekta.FlektaError, match="language install cs --backend udpipe"):
            flekta.load("cs", "udpipe")
        install("cs", "udpipe")
        said = capsys.readouterr().err
        assert "CC BY-NC-SA" in said and "100%" in said
        install("cs", "udpipe")
        check_czech(flekta.load("cs", "udpipe"))
        assert server.asked == [PUBLISHED]

    @pytest.mark.parametrize("fault", ["interrupted", "a web page", "missing"])
    def test_a_failure_installs_nothing(self, server, cache, fault, check_czech):
        whole = dict(server.files)
        if fault == "interrupted":
            server.cut = {PUBLISHED}
        else:
            server.files = {PUBLISHED: b"<html>Log in</html>"} if fault == "a web page" else {}
        with pytest.raises(flekta.FlektaError, match="nothing was installed"):
            install("cs", "udpipe")
        assert not [path for path in cache.rglob("*") if path.is_file()]
        server.files, server.cut = whole, set()
        install("cs", "udpipe")
        check_czech(flekta.load("cs", "udpipe"))

    def test_another_treebank_and_a_language_without_a_plugin(self, server):
        server.files["/finnish-ftb-ud-2.5-191206.udpipe"] = server.files[PUBLISHED]
        install("fi", "udpipe:finnish-ftb")
        assert flekta.load("fi", "udpipe:finnish-ftb").gives_tags
        with pytest.raises(flekta.FlektaError, match="finnish-tdt, finnish-ftb"):
            install("fi", "udpipe:czech-pdt")
