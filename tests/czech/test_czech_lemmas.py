import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import flekta
from flekta.analysis.trainable.pack import Pack
from flekta.testing import lemma_accuracy
from flekta_czech import PACK

LINES = Path(__file__).with_name("lemmas.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.split(" | ") for line in LINES if not line.startswith("#")]


@pytest.fixture(scope="module")
def czech():
    return flekta.load("cs")


def analyses(document):
    return [(token.lemma, token.upos, token.feats) for token in document]


@pytest.mark.parametrize(("text", "lemmas"), CASES)
def test_lemmas(czech, text, lemmas):
    (document,) = czech.analyze([text])
    assert [token.lemma for token in document if token.form.isalpha()] == lemmas.split()


def test_a_passive_participle_has_its_verb_as_stem(czech):
    token = czech.analyze(["Firma byla zastoupena ředitelem."])[0][2]
    assert (token.lemma, token.stem, token.upos) == ("zastoupený", "zastoupit", "ADJ")


def test_negation_and_case_are_features(czech):
    verb, _, noun = czech.analyze(["Nevěřil svým očím"])[0]
    assert verb.feats["Polarity"] == "Neg"
    assert noun.feats["Case"] == "Dat"


def test_each_lemma_knows_its_source(czech):
    tokens = list(czech.analyze(["Přijel pan Chrumplovec"])[0])
    assert [token.source for token in tokens] == ["lexicon", "lexicon", "guesser"]
    assert tokens[2].upos == "PROPN"


def test_decomposed_accents_and_soft_hyphens_change_nothing(czech):
    text = "Žlutého koně koupila společnost."
    odd = unicodedata.normalize("NFD", text).replace("spo", "spo\u00ad")
    assert analyses(czech.analyze([odd])[0]) == analyses(czech.analyze([text])[0])


def test_a_document_does_not_depend_on_its_batch(czech):
    texts = [text for text, _ in CASES]
    fresh = flekta.load("cs")
    alone = [analyses(fresh.analyze([text])[0]) for text in reversed(texts)]
    assert list(map(analyses, czech.analyze(texts))) == alone[::-1]


@given(st.text() | st.text("neNEjačěýůŘßİǅ0_-.'§ \x00\x04"))
def test_every_token_of_any_text_has_a_lemma_and_a_tag(czech, text):
    assert all(token.lemma and token.upos for token in czech.analyze([text])[0])


def test_the_pack_is_small_and_names_its_sources():
    credits = Pack.load(PACK).credits
    assert PACK.stat().st_size < 9_000_000
    assert "CC BY-SA 4.0" in credits[0]
    assert not any("simplemma" in credit for credit in credits)


def test_lemma_accuracy_on_messages_that_no_training_file_holds():
    assert lemma_accuracy("cs", Path(__file__).with_name("messages.txt")) >= 97
