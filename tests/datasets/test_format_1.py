"""Files that the first release wrote. They are never written anew; see format-1/README.md."""

from pathlib import Path
from random import Random

import fuzz
import pytest

import flekta

FILES = Path(__file__).with_name("format-1")


@pytest.mark.parametrize("name", ["default-cs", "default-tr", "1nn-cs", "tree-cs"])
def test_a_model_still_labels_what_it_was_trained_on(samples, name):
    lang = name[-2:]
    (batch,) = flekta.read(samples / f"{lang}-sample.train.csv", lang)
    model = flekta.Categoriser.load(FILES / f"{name}.flekta")
    # A retrained analyser may change a few lemmas, but not the bulk of the labels.
    assert model.score(batch.texts, [label for (label,) in batch.metadata.labels]) > 0.85


@pytest.mark.parametrize("name", ["analysed.parquet", "analysed.conllu"])
def test_analysed_documents_are_as_they_were_stored(name):
    (batch,) = flekta.read(FILES / name, "cs")
    assert batch.texts[:2] == ["Hosté  dali dva góly.\nZápas skončil 2:1.", ""]
    assert batch.metadata.ids == ["007", "NA", "3"]
    assert batch.metadata.labels == [("sport",), ("kultura",), ("kultura",)]
    assert batch.metadata.columns == {"autor": ["Eva", "", "Jan"]}
    (sentence,) = batch.stored[2].sentences
    assert [token.lemma for token in sentence] == ["divadlo", "uvést", "nový", "hra", "."]
    assert [(c.kind, len(c.tokens)) for c in sentence.chunks] == [("NG", 1), ("VG", 1), ("NG", 2)]


def test_an_old_model_classifies_old_parquet(cli):
    done = cli("classify", FILES / "default-cs.flekta", FILES / "analysed.parquet")
    assert [line.split()[:2] for line in done.stdout.splitlines()[1::2]] == [
        ["007", "sport"],
        ["3", "kultura"],
    ]


def test_a_pack_still_analyses_known_and_new_words():
    analyser = flekta.load("cs", f"trained:{FILES / 'small.pack'}")
    (document,) = analyser.analyze(["Centrální banka ponechala sazby a kritizovala"])
    assert [(token.lemma, token.upos) for token in document] == [
        *[("centrální", "ADJ"), ("banka", "NOUN"), ("ponechat", "VERB")],
        *[("sazba", "NOUN"), ("a", "CCONJ"), ("kritizovat", "VERB")],
    ]


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_spoilt_files_are_read_or_refused(tmp_path, target):
    paths = (fuzz.spoilt(target, Random(seed), tmp_path) for seed in range(25))
    assert {fuzz.outcome_of(target, path) for path in paths} >= {"refused"}
