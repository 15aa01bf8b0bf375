"""A Basque treebank made from a few paradigms, and plugins installed for one test."""

import itertools
import re
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from flekta.analysis.discovery import registry

NOUNS = re.findall(r"\w+", "katu zaldi ume otso behi txori sagu oilo ardi untxi azeri erle")
PLACES = re.findall(r"\w+", "mendi baso herri kale ibai etxe zubi hiri soro portu bide leku")
ADJECTIVES = re.findall(r"\w+", "handi txiki gazte gorri berri luze hori berde bizi lodi mehe gose")


def _sentences():
    """A word is its form, lemma, UPOS, features, head and relation."""
    rows = zip(NOUNS, PLACES, ADJECTIVES, strict=True)
    for (noun, place, quality), other in itertools.product(rows, NOUNS[:4]):
        yield [
            (f"{noun.title()}ak", noun, "NOUN", "Case=Erg", 4, "nsubj"),
            (other, other, "NOUN", "_", 4, "obj"),
            (f"{quality}a", quality, "ADJ", "Case=Abs", 2, "amod"),
            ("ikusi", "ikusi", "VERB", "VerbForm=Part", 0, "root"),
            ("du", "edun", "AUX", "VerbForm=Fin", 4, "aux"),
            (f"{place}an", place, "NOUN", "Case=Ine", 4, "obl"),
            (".", ".", "PUNCT", "_", 4, "punct"),
        ]
        yield [
            (f"{noun.title()}a", noun, "NOUN", "Case=Abs", 6, "nsubj"),
            ("adib", "adib", "ADV", "Abbr=Yes", 6, "advmod"),
            (".", ".", "PUNCT", "_", 2, "punct"),
            (f"{place}tik", place, "NOUN", "Case=Abl", 6, "obl"),
            ("kanpo", "kanpo", "ADP", "_", 4, "case"),
            ("bizi", "bizi", "VERB", "VerbForm=Part", 0, "root"),
            ("da", "izan", "AUX", "VerbForm=Fin", 6, "aux"),
            (".", ".", "PUNCT", "_", 6, "punct"),
        ]


def _lines(words):
    for number, (form, lemma, upos, feats, head, relation) in enumerate(words, 1):
        misc = "SpaceAfter=No" if words[number:] and words[number][0] == "." else "_"
        yield f"{number}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t{misc}\n"
    yield "\n"


@pytest.fixture(scope="session")
def basque(tmp_path_factory):
    path = tmp_path_factory.mktemp("treebank") / "eu_bdt-ud-train.conllu"
    path.write_text("".join(line for words in _sentences() for line in _lines(words)), "utf-8")
    return path


@pytest.fixture
def install(tmp_path_factory, monkeypatch):
    """Builds a folder's wheel, and shows it to this process and to those that it starts."""
    site = tmp_path_factory.mktemp("site")

    def run(folder):
        (wheel,) = WheelBuilder(str(folder)).build(directory=str(site), versions=["standard"])
        zipfile.ZipFile(wheel).extractall(site)
        monkeypatch.syspath_prepend(site)
        monkeypatch.setenv("PYTHONPATH", str(site))
        registry.cache_clear()

    yield run
    for name in list(sys.modules):
        if (site / name.partition(".")[0]).exists():
            del sys.modules[name]
    registry.cache_clear()
