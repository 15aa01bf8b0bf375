import json

import pytest

import flekta
from flekta.analysis.recipe import recipe_of, restore

ENTRIES = [("ajťáci", "ajťák", ""), ("šéfíky", "šéfík", "NOUN")]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("ajťáci\tajťák\nšéfíky\tšéfík\tNOUN\n", "utf-8"),
        ("šéfíky šéfík noun\r\n\r\najťáci ajťák", "utf-8-sig"),
        ("Můj slovník;;\n\nTvar;Lemma;Druh\najťáci;ajťák;\nšéfíky;šéfík;NOUN\n", "cp1250"),
        ("UPOS,lemma,form\n_,ajťák,ajťáci\nNOUN,šéfík,šéfíky\n", "utf-16"),
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, content, encoding):
    path = tmp_path / "dictionary.csv"
    path.write_bytes(content.encode(encoding))
    assert flekta.load("cs", "prefix", path).dictionary.entries == ENTRIES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\nc,d,noun-ish\n", "line 2: 'noun-ish' is not one of"),
        ("a,b\na,c\n", "line 2: 'a' is already 'b'"),
        ("a,b\nc\n", "line 2: expected a form"),
        ("a b,c\nd,e\n", "several words"),
        ("\n", "no entries"),
    ],
)
def test_a_bad_row_is_named(tmp_path, content, message):
    path = tmp_path / "dictionary.csv"
    path.write_text(content)
    with pytest.raises(flekta.FlektaError, match=message):
        flekta.load("cs", "prefix", path)


def test_it_wins_over_the_back_end_and_minds_capitals():
    analyser = flekta.load("cs", "simplemma", {"Mostu": "Most", "ženu": "hnát"})
    tokens = analyser.analyze(["Mostu MOSTU mostu Ženu"])[0]
    assert [token.lemma for token in tokens] == ["Most", "Most", "most", "hnát"]
    assert tokens[0].source == "dictionary"


def test_a_turkish_name_matches_with_its_ending():
    analyser = flekta.load("tr", "prefix", [("Irgatlı", "Irgatlı", "PROPN")])
    token = analyser.analyze(["IRGATLI’DA"])[0][0]
    assert (token.lemma, token.upos) == ("Irgatlı", "PROPN")


def test_it_travels_in_a_recipe():
    analyser = flekta.load("cs", "prefix", ENTRIES)
    restored = restore(json.loads(json.dumps(recipe_of(analyser))))
    assert restored.identity == analyser.identity != flekta.load("cs", "prefix").identity
    assert restored.analyze(["ajťáci"])[0][0].lemma == "ajťák"


def test_a_recipe_cannot_name_a_file_to_read(tmp_path):
    (tmp_path / "own.csv").write_text("private,words,here")
    recipe = recipe_of(flekta.load("cs", "prefix")) | {"dictionary": str(tmp_path / "own.csv")}
    with pytest.raises(flekta.FlektaError, match="Dictionary row 1"):
        restore(recipe)


def test_a_header_without_forms_is_refused(tmp_path):
    (tmp_path / "own.csv").write_text("lemma,upos\nspát,VERB\n", encoding="utf-8")
    with pytest.raises(flekta.FlektaError, match="no column of forms"):
        flekta.load("cs", "prefix", tmp_path / "own.csv")
