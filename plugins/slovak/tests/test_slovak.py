from pathlib import Path

import pytest

import flekta
from flekta.testing import BackendContract, lemma_accuracy

LINES = Path(__file__).with_name("examples.tsv").read_text(encoding="utf-8").splitlines()
EXAMPLES = dict(line.split("\t") for line in LINES if "\t" in line)


class TestContract(BackendContract):
    lang, texts = "sk", tuple(EXAMPLES)


@pytest.mark.parametrize("text", EXAMPLES)
def test_lemmas(text):
    (document,) = flekta.load("sk").analyze([text])
    assert " ".join(token.lemma for token in document) == EXAMPLES[text]


def test_abbreviations_ordinals_and_addresses():
    sentences = ["Prof. Malá prišla 5. mája.", "Kúpili chlieb, syr atď.", "Píše o tom sme.sk."]
    (document,) = flekta.load("sk").analyze([" ".join(sentences)])
    assert [document.text[s[0].start : s[-1].end] for s in document.sentences] == sentences
    assert document.sentences[-1][-2].form == "sme.sk"


def test_chunks():
    (document,) = flekta.load("sk").analyze(["Nová vláda by sa mala k jeho návrhu vrátiť."])
    assert [(c.kind, " ".join(t.form for t in c.tokens)) for c in document.sentences[0].chunks] == [
        ("NG", "Nová vláda"),
        ("VG", "by sa mala vrátiť"),
        ("PG", "k jeho návrhu"),
    ]


def test_an_old_spreadsheet_with_slovak_headings(tmp_path):
    path = tmp_path / "správy.csv"
    path.write_text("rubrika;správa\nšport;Ľudia ťažko bežali cez kopce.\n", encoding="cp1250")
    (batch,) = flekta.read(path, lang="sk")
    assert list(batch.texts) == ["Ľudia ťažko bežali cez kopce."]
    assert list(batch.metadata.labels) == [("šport",)]


def test_word_vectors_know_related_words():
    hockey, football, bank = flekta.Vectoriser("sk", "meaning").fit_transform(
        ["hokeja", "futbalom", "bankách"]
    )
    assert (hockey @ football.T).sum() > (hockey @ bank.T).sum()


def test_lemma_accuracy_on_messages_that_no_training_file_holds():
    assert lemma_accuracy("sk", Path(__file__).with_name("messages.txt")) >= 95.5


def test_a_phrase_is_cited_in_the_nominative():
    texts = ["Hovorí o novej vláde.", "Bez leteckých spoločností to nejde."]
    cited = {own.term for own in flekta.terms(texts, "sk", kind="phrase")}
    assert cited == {"nová vláda", "letecké spoločnosti"}
