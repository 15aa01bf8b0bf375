from pathlib import Path

import pytest

import flekta
from flekta.testing import BackendContract, lemma_accuracy

LINES = Path(__file__).with_name("examples.tsv").read_text(encoding="utf-8").splitlines()
EXAMPLES = dict(line.split("\t") for line in LINES if "\t" in line)


class TestContract(BackendContract):
    lang, texts = "pl", tuple(EXAMPLES)


@pytest.mark.parametrize("text", EXAMPLES)
def test_lemmas(text):
    (document,) = flekta.load("pl").analyze([text])
    assert " ".join(token.lemma for token in document) == EXAMPLES[text]


def test_abbreviations_and_addresses():
    sentences = [
        "Prof. Mała mieszka przy ul. Długiej.",
        "Kupili chleb itd.",
        "Pisze o tym onet.pl.",
    ]
    (document,) = flekta.load("pl").analyze([" ".join(sentences)])
    assert [document.text[s[0].start : s[-1].end] for s in document.sentences] == sentences
    assert document.sentences[-1][-2].form == "onet.pl"


def test_a_verb_has_the_person_and_mood_of_its_clitics():
    (document,) = flekta.load("pl").analyze(["Napisałabyś list?"])
    features = set(document[0].analysis.feats.split("|"))
    assert {"Mood=Cnd", "Person=2", "Gender=Fem"} <= features


def test_clitics_that_a_corpus_has_cut_off():
    (document,) = flekta.load("pl").analyze([["Nie", "mogł", "em", "spać", "."]])
    assert [token.lemma for token in document] == ["nie", "móc", "być", "spać", "."]


def test_chunks():
    (document,) = flekta.load("pl").analyze(["Nowy rząd nie mógł się zgodzić na jego propozycję."])
    assert [(c.kind, " ".join(t.form for t in c.tokens)) for c in document.sentences[0].chunks] == [
        ("NG", "Nowy rząd"),
        ("VG", "mógł się zgodzić"),
        ("PG", "na jego propozycję"),
    ]


@pytest.mark.parametrize("encoding", ["cp1250", "iso8859-2"])
def test_an_old_spreadsheet_with_polish_headings(tmp_path, encoding):
    text = "Śnieg zasypał ścieżki, a mieszkańcy wciąż czekają na pługi."
    path = tmp_path / "wiadomości.csv"
    path.write_text(f"dział;treść\npogoda;{text}\n", encoding=encoding)
    (batch,) = flekta.read(path, lang="pl")
    assert list(batch.texts) == [text]
    assert list(batch.metadata.labels) == [("pogoda",)]


def test_lemma_accuracy_on_messages_that_no_training_file_holds():
    assert lemma_accuracy("pl", Path(__file__).with_name("messages.txt")) >= 98


def test_a_phrase_is_cited_in_the_nominative():
    texts = ["Mówił o wojnie domowej.", "Nie ma polskiej szkoły."]
    cited = {own.term for own in flekta.terms(texts, "pl", kind="phrase")}
    assert cited == {"wojna domowa", "polska szkoła"}


def test_word_vectors_know_related_words():
    hockey, football, bank = flekta.Vectoriser("pl", "meaning").fit_transform(
        ["hokeja", "piłkarzami", "bankach"]
    )
    assert (hockey @ football.T).sum() > (hockey @ bank.T).sum() + 0.2
