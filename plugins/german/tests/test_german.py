from pathlib import Path

import pytest

import flekta
from flekta.testing import BackendContract, lemma_accuracy
from flekta_german.spelling import respell
from flekta_german.training.genders import Genders
from flekta_german.training.paradigms import verb_cells

LINES = Path(__file__).with_name("examples.tsv").read_text(encoding="utf-8").splitlines()
EXAMPLES = dict(line.split("\t") for line in LINES if "\t" in line)


@pytest.fixture(scope="module")
def german():
    return flekta.load("de")


class TestContract(BackendContract):
    lang, texts = "de", tuple(EXAMPLES)


@pytest.mark.parametrize("text", EXAMPLES)
def test_lemmas(german, text):
    (document,) = german.analyze([text])
    assert " ".join(token.lemma for token in document) == EXAMPLES[text]


def test_lemma_accuracy_on_messages_that_no_training_file_holds():
    assert lemma_accuracy("de", Path(__file__).with_name("messages.txt")) >= 97.5


def test_stand_ins_for_umlauts_and_sharp_s():
    typed = "Gruesse UEBER Strasse geuebt Aepfel-Tuete europaeisch aeusserst heisst"
    meant = "Grüße ÜBER Straße geübt Äpfel-Tüte europäisch äußerst heißt"
    assert list(map(respell, typed.split())) == meant.split()


def test_words_that_only_look_like_them():
    words = "Feuer Quelle Goethe zuerst Klimaerwärmung Wasser Masse Preissenkung dass 3ue"
    assert list(map(respell, words.split())) == words.split()


def test_abbreviations_ordinals_and_addresses(german):
    sentences = [
        "Prof. Weber kam am 3. Mai, d. h. vor dem 2. Weltkrieg.",
        "Es gab z.B. Brot, Käse usw.",
        "Mehr steht auf heise.de.",
    ]
    (document,) = german.analyze([" ".join(sentences)])
    assert [document.text[s[0].start : s[-1].end] for s in document.sentences] == sentences
    assert document.sentences[-1][-2].form == "heise.de"


def test_chunks(german):
    (document,) = german.analyze(["Die neue Regierung hat sich mit den Ländern geeinigt."])
    assert [(c.kind, " ".join(t.form for t in c.tokens)) for c in document.sentences[0].chunks] == [
        ("NG", "Die neue Regierung"),
        ("VG", "hat sich geeinigt"),
        ("PG", "mit den Ländern"),
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "cp850"])
def test_an_old_spreadsheet_with_german_headings(tmp_path, encoding):
    path, text = tmp_path / "meldungen.csv", "Die Läufer grüßten fröhlich über die Straße."
    path.write_text(f"Rubrik;Nachricht\nSport;{text}\n", encoding=encoding)
    (batch,) = flekta.read(path, lang="de")
    assert (list(batch.texts), list(batch.metadata.labels)) == ([text], [("Sport",)])


def test_training_tags_a_bare_paradigm():
    forms = ["anrufen", "anruft", "anrief", "anriefen", "anzurufen"]
    cells = verb_cells("anrufen", forms, attested={"angerufen"})
    feats = {cell.form: cell.feats[0] for cell in cells if cell.upos == "VERB"}
    assert (feats["angerufen"], feats["anzurufen"]) == ("VerbForm=Part", "VerbForm=Inf")
    assert "Tense=Past" in feats["anrief"]
    assert "Tense=Pres" in feats["anruft"]


def test_training_gives_a_compound_the_gender_of_its_head():
    genders = Genders([("Buch", "Neut")], {})
    assert genders.of("Kochbuch", ["Kochbuch", "Kochbuchs", "Kochbücher"]) == "Neut"
    assert genders.of("Peter", ["Peter", "Peters"]) is None


def test_a_phrase_is_cited_as_without_its_article():
    texts = ["Der neue Präsident kommt.", "Sie wohnt in einem alten Haus."]
    cited = {own.term for own in flekta.terms(texts, "de", kind="phrase")}
    assert cited == {"neuer Präsident", "altes Haus"}


def test_word_vectors_know_related_words():
    hockey, football, bank = flekta.Vectoriser("de", "meaning").fit_transform(
        ["Eishockey", "Fußballern", "Banken"]
    )
    assert (hockey @ football.T).sum() > (hockey @ bank.T).sum() + 0.2


def test_an_unknown_compound_means_both_its_parts():
    compound, *parts, other = flekta.Vectoriser("de", "meaning").fit_transform(
        ["Vulkanzahnarzt", "Vulkan", "Zahnarzt", "Fußball"]
    )
    assert all((compound @ part.T).sum() > (compound @ other.T).sum() + 0.2 for part in parts)


def test_an_explanation_names_a_compound():
    texts = ["Arzt und Patient", "Klinik und Arzt", "Tor und Trainer", "Spiel und Trainer"]
    model = flekta.Categoriser("de", features="meaning").fit(texts, list("aabb"))
    assert "Qxzvzahnarzt" in str(model.explain(["Ein Qxzvzahnarzt."]))
