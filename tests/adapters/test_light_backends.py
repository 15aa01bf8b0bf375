import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import nltk
import pytest

import flekta
from flekta.analysis.discovery import registry
from flekta.cli.language.install import install
from flekta.cli.language.listing import list_languages
from flekta.plugin import Workers
from flekta.runtime.parallel import ordered_map
from flekta.testing import BackendContract

CZECH = ("Kdybyste přišli včas, stihli bychom to.", "Žluté kočky spaly na gauči.", "Prší.")
TURKISH = ("Çocuklar Bursa'da kitabı okudu.", "Görecek.", "Görebilir.", "Göremedim.")
FINNISH = ("Kissat nukkuivat pöydällä.", "Taloissa on 3 huonetta.")


class TestCzechDefault(BackendContract):
    lang, texts = "cs", CZECH


class TestTurkishDefault(BackendContract):
    lang, texts = "tr", TURKISH


class TestPrefix(BackendContract):
    lang, backend, texts = "fi", "prefix", FINNISH


class TestSimplemma(BackendContract):
    lang, backend, texts = "cs", "simplemma", CZECH


class TestSnowballOfNltk(BackendContract):
    lang, backend, texts = "fi", "snowball", FINNISH


class TestSnowballOfPyStemmer(BackendContract):
    lang, backend, texts = "tr", "snowball", TURKISH


@pytest.mark.parametrize(
    ("lang", "backend", "text", "lemmas"),
    [
        ("fi", "snowball", "Taloissa 3", ["talo", "3"]),
        ("cs", "snowball", "Kočkami", ["kočk"]),
        ("tr", "snowball", "IŞIKLARDAN Bursa'da", ["ışık", "bursa"]),
        ("is", "simplemma", "Húsum", ["hús"]),
        ("is", "simplemma", "Brzobohatý", ["brzobohatý"]),
        ("et", "prefix", "Majades", ["majad"]),
    ],
)
def test_lemmas(lang, backend, text, lemmas):
    assert [token.lemma for token in flekta.load(lang, backend).analyze([text])[0]] == lemmas


def test_a_language_that_snowball_lacks():
    with pytest.raises(flekta.FlektaError, match="no stemmer for 'sk'"):
        flekta.load("sk", "snowball")


def test_nltk_tagged_lists_and_trees():
    (document,) = flekta.load("tr").analyze(["Küçük çocuklar geldi. Evler yandı."])
    tagged = flekta.to_nltk_tagged(document)
    assert tagged[0] == [("Küçük", "ADJ"), ("çocuklar", "NOUN"), ("geldi", "VERB"), (".", "PUNCT")]
    trees = flekta.to_nltk_trees(document)
    assert trees[0] == nltk.RegexpParser("NG: {<ADJ><NOUN>}\nVG: {<VERB>}").parse(tagged[0])
    assert [tree.leaves() for tree in trees] == tagged


def test_install_commands_name_the_libraries_of_their_extras():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    extras = project["project"]["optional-dependencies"]
    backends = [offer.item for offer in registry().backends(registry().language("tr"))]
    commands = {backend.name: backend.install for backend in backends if backend.requires}
    assert commands.keys() == {"snowball", "spacy", "stanza", "udpipe", "zeyrek"}
    for name, command in commands.items():
        assert shlex.split(command) == ["pip", "install", *extras[name]]


def test_without_the_extras_flekta_runs_and_says_how_to_get_them():
    script = """
import sys
for name in "nltk", "spacy", "stanza", "Stemmer", "torch", "ufal", "zeyrek":
    sys.modules[name] = None
import flekta
documents = flekta.load("tr").analyze(["Evler"])
print(documents[0][0].lemma)
asks = [lambda b=b: flekta.load("tr", b) for b in "snowball spacy:x stanza udpipe zeyrek".split()]
for ask in *asks, lambda: flekta.to_spacy(documents), lambda: flekta.to_nltk_trees(documents[0]):
    try:
        ask()
    except flekta.FlektaError as error:
        print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    lemma, *errors = done.stdout.splitlines()
    assert lemma == "ev"
    assert ["Run: pip install" in error for error in errors] == [True] * 7


def test_the_list_shows_hooks_and_what_is_missing(cache, capsys):
    list_languages("cs")
    list_languages("tr")
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"cs: Czech", "tr: Turkish"} <= set(lines)
    assert "udpipe see below tokenise disambiguate chunk UDPipe 1" in lines
    assert any(line.endswith("Run: flekta language install cs --backend udpipe") for line in lines)
    assert any(line.startswith("zeyrek ready morph_analyse") for line in lines)


def test_installing_what_has_no_model():
    with pytest.raises(flekta.FlektaError, match="These have: udpipe, stanza"):
        install("cs", "prefix")


def _tool():
    """Its class is local, so that it reaches a worker by value."""

    class Tool:
        def process_ids(self, items):
            return [os.getpid()] * len(items)

        def die(self, items):
            os._exit(1)

    return Tool


def test_workers_respect_jobs_and_report_a_death(monkeypatch):
    monkeypatch.setattr("flekta.runtime.processes.worker_count", lambda jobs: jobs or 2)
    workers = Workers(_tool(), (), worthwhile=10)

    def process_ids(count):
        return set(workers.map("process_ids", range(count), [1] * count))

    assert process_ids(19) == {os.getpid()}
    assert list(ordered_map(process_ids, [100], jobs=1)) == [{os.getpid()}]
    assert os.getpid() not in process_ids(100)
    with pytest.raises(flekta.FlektaError, match="died"):
        workers.map("die", range(100), [1] * 100)
    assert os.getpid() not in process_ids(100)
