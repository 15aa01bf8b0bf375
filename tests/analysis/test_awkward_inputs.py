"""Kinds of text on which analysers go wrong. The right values are model-labelled."""

from functools import cache
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import flekta
from flekta.formats.conllu.writer import ConlluWriter
from flekta.formats.jsonl import JsonLinesWriter
from flekta.formats.parquet.writer import ParquetWriter
from flekta.runtime import limits

load = cache(flekta.load)


def tokens(lang, text):
    return {token.form: token for token in load(lang).analyze([text], candidates=True)[0]}


@pytest.mark.parametrize(
    ("lang", "text", "form", "lemma"),
    [
        *(("tr", f"İki TB{mark}lık disk", f"TB{mark}lık", "TB") for mark in "'’´`\u0092"),
        ("tr", "Vapur 07:20'de yanaştı.", "07:20'de", "07:20"),
        ("tr", "Gdańsk'tan Malmö'ye geçtik.", "Gdańsk'tan", "Gdańsk"),
        ("tr", "Sen nerelerdeydin?", "nerelerdeydin", "nere"),
        ("tr", "Kapıdaki kimmiş?", "kimmiş", "kim"),
        ("cs", "Kdybyste chtěli, zavolejte.", "Kdybyste", "když"),
        *(("cs", form, form, "aby") for form in ("abyste", "Abyste", "ABYSTE")),
        ("cs", "VELKÉ ZMĚNY V OSN", "ZMĚNY", "změna"),
        ("cs", "VELKÉ ZMĚNY V OSN", "OSN", "OSN"),
    ],
)
def test_one_token_with_its_lemma(lang, text, form, lemma):
    assert tokens(lang, text)[form].lemma == lemma


def test_names():
    town = tokens("tr", "Yazın İzmit’te çalıştık.")["İzmit’te"]
    assert (town.lemma, town.upos, town.feats["Case"]) == ("İzmit", "PROPN", "Loc")
    man = tokens("cs", "Ráno volal pan Kozlobrad.")["Kozlobrad"]
    assert (man.lemma, man.upos) == ("Kozlobrad", "PROPN")


def test_an_altered_stem_is_no_candidate():
    candidates = tokens("tr", "Bu senin köpeğin.")["köpeğin"].candidates
    assert {candidate.lemma for candidate in candidates} == {"köpek"}


def test_a_chain_of_derivations():
    verb = tokens("tr", "Takımı güçlendirdi.")["güçlendirdi"]
    assert (verb.upos, verb.stem, verb.source) == ("VERB", "güç", "lexicon")


def test_earlier_words_leave_no_state():
    texts = ["Yazacak.", "Yazabilir.", "Yazamadım."]
    found = {
        (document.text, document[0].analysis)
        for order in permutations(texts)
        for document in load("tr").analyze(order)
    }
    assert sorted((text, analysis.lemma) for text, analysis in found) == [
        (text, "yaz") for text in sorted(texts)
    ]


def test_ready_made_tokens_that_are_not_words(tmp_path):
    forms = ["Dal", "M.", "ové", "klíč", "."]
    lines = (f"{number}\t{form}" + "\t_" * 8 for number, form in enumerate(forms, 1))
    (tmp_path / "a.conllu").write_text("\n".join(lines), "utf-8")
    (document,) = load("cs").annotate(next(flekta.read(tmp_path / "a.conllu", "cs")).stored)
    assert [token.form for token in document if token.lemma] == forms


def test_the_limit_on_a_token(monkeypatch):
    monkeypatch.setattr(limits, "TOKEN_CHARACTERS", 50)
    assert len(load("cs").analyze(["a" * 50 + " " + "b" * 50])[0]) == 2
    with pytest.raises(flekta.FlektaError, match="document 3 has a token past the limit of 50"):
        load("cs").analyze(["Ano.", "", "Je to " + "a" * 51])


@pytest.mark.parametrize("lang", ["cs", "tr"])
@given(st.lists(st.text(st.characters() | st.sampled_from("aIıř'. \n\0\ud83d")), max_size=4))
def test_no_text_crashes_the_analysis_or_a_writer(lang, texts):
    documents = load(lang).analyze(texts, candidates=True)
    assert ["".join(t.form for t in d) for d in documents] == ["".join(t.split()) for t in texts]
    assert all(token.lemma for document in documents for token in document)
    for kind in (ConlluWriter, JsonLinesWriter, ParquetWriter):
        kind.encode(documents)
