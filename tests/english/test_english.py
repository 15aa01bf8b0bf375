from pathlib import Path

import pytest

import flekta
from flekta.analysis.trainable.pack import Pack
from flekta.plugin import Analysis
from flekta.testing import BackendContract, lemma_accuracy
from flekta_english import PACK
from flekta_english.training.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def english():
    return flekta.load("en")


class TestContract(BackendContract):
    lang = "en"
    texts = ("The cats didn't sleep on John’s sofa.", "We cannot visit the U.S. café, Mr. Müller.")


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The children were running to better schools.", "the child be run to good school"),
        ("I don't know, and she can’t tell.", "I do not know and she can not tell"),
        ("It's John's car, and I'd sell it.", "it be John 's car and I would sell it"),
        ("We'll see if they've left.", "we will see if they have leave"),
        ("i dont think im going", "I do not think I be go"),
        ("You cannot win, and he won't try.", "you can not win and he will not try"),
        ("We saw the leaves as he leaves a meeting.", "we see the leaf as he leave a meeting"),
        ("Charles flew from Texas to the U.S. today.", "Charles fly from Texas to the U.S. today"),
    ],
)
def test_lemmas(english, text, lemmas):
    assert english.lemmatise(text) == lemmas.split()


def test_a_ready_made_token_has_the_lemma_of_its_first_word(english):
    (document,) = english.analyze([["Zelinka's", "sister", "doesn't", "swim"]])
    assert [token.lemma for token in document] == ["Zelinka", "sister", "do", "swim"]


def test_abbreviations_and_addresses(english):
    sentences = [
        "Dr. J.R. Smith met the U.S. President at 9 a.m. on Jan. 5.",
        "They sell tea, e.g. Assam, at Acme Inc.",
        "See bbc.co.uk for more.",
    ]
    (document,) = english.analyze([" ".join(sentences)])
    assert [document.text[s[0].start : s[-1].end] for s in document.sentences] == sentences


def test_chunks(english):
    (document,) = english.analyze(["The new sales manager has not yet replied to our last letter."])
    assert [(c.kind, " ".join(t.form for t in c.tokens)) for c in document.sentences[0].chunks] == [
        ("NG", "The new sales manager"),
        ("VG", "has not replied"),
        ("PG", "to our last letter"),
    ]


def test_lemma_accuracy_on_messages_that_no_training_file_holds():
    assert lemma_accuracy("en", Path(__file__).with_name("messages.txt")) >= 98.5


def test_the_pack_is_small_and_names_its_sources():
    assert PACK.stat().st_size < 4_300_000
    assert "CC BY-SA 4.0" in Pack.load(PACK).credits[0]


def test_training_finds_the_base_of_a_regular_verb():
    words = "hope hopes hoped hoping hop hops hopped hopping unit units unite unites united uniting"
    listed = Vocabulary(dict.fromkeys(words.split(), 1e-5), ()).listed()
    verbs = {(form, analysis.lemma) for form, analysis in listed if analysis.upos == "VERB"}
    assert {("hoping", "hope"), ("hopped", "hop"), ("united", "unite")} <= verbs
    assert not {("hoping", "hop"), ("united", "unit")} & verbs
    assert ("units", Analysis("unit", "NOUN", "Number=Plur")) in listed


def test_word_vectors_know_related_words():
    hockey, football, bank = flekta.Vectoriser("en", "meaning").fit_transform(
        ["hockey", "footballers", "banks"]
    )
    assert (hockey @ football.T).sum() > (hockey @ bank.T).sum() + 0.2
