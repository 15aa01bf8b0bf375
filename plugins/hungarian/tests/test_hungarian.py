from pathlib import Path

import pytest

import flekta
from flekta.testing import BackendContract, lemma_accuracy

LINES = Path(__file__).with_name("examples.tsv").read_text(encoding="utf-8").splitlines()
EXAMPLES = dict(line.split("\t") for line in LINES if "\t" in line)


class TestContract(BackendContract):
    lang, texts = "hu", tuple(EXAMPLES)


@pytest.mark.parametrize("text", EXAMPLES)
def test_lemmas(text):
    (document,) = flekta.load("hu").analyze([text])
    assert " ".join(token.lemma for token in document) == EXAMPLES[text]


def test_abbreviations_dates_and_addresses():
    sentences = ["Dr. Kiss 2004. május 3-án jött.", "Vettek sajtot, bort stb.", "Megírta a hvg.hu."]
    (document,) = flekta.load("hu").analyze([" ".join(sentences)])
    assert [document.text[s[0].start : s[-1].end] for s in document.sentences] == sentences
    assert document.sentences[-1][-2].form == "hvg.hu"


def test_chunks():
    text = "Az új kormánynak meg kellett volna állnia a három régi ház mögött."
    (document,) = flekta.load("hu").analyze([text])
    assert [(c.kind, " ".join(t.form for t in c.tokens)) for c in document.sentences[0].chunks] == [
        ("NG", "Az új kormánynak"),
        ("VG", "meg kellett volna állnia"),
        ("PG", "a három régi ház mögött"),
    ]


def test_an_old_spreadsheet_with_hungarian_headings(tmp_path):
    text = "A győztes műsorvezető előbb érkezett, mint a nézők."
    path = tmp_path / "hírek.csv"
    path.write_text(f"rovat;szöveg\nkultúra;{text}\n", encoding="cp1250")
    (batch,) = flekta.read(path, lang="hu")
    assert list(batch.texts) == [text]
    assert list(batch.metadata.labels) == [("kultúra",)]


def test_lemma_accuracy_on_messages_that_no_training_file_holds():
    assert lemma_accuracy("hu", Path(__file__).with_name("messages.txt")) >= 97.5


def test_a_phrase_is_cited_in_the_nominative():
    texts = ["Az emberi jogokról beszélt.", "A belső piacon dolgozik."]
    cited = {own.term for own in flekta.terms(texts, "hu", kind="phrase")}
    assert cited == {"emberi jogok", "belső piac"}


def test_word_vectors_know_related_words():
    basketball, football, bank = flekta.Vectoriser("hu", "meaning").fit_transform(
        ["kosárlabdában", "futballal", "bankokban"]
    )
    assert (basketball @ football.T).sum() > (basketball @ bank.T).sum() + 0.2
