import json

import openpyxl
import pyarrow.compute as pc
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from typer.testing import CliRunner

import flekta
import flekta_czech
import flekta_turkish
from flekta import FlektaError
from flekta.cli.app import app
from flekta.datasets.in_memory import numbered_batches
from flekta.phrases.concordance import concordance
from flekta.phrases.query import Query
from flekta.phrases.sieve import sieve_pattern
from flekta.text.spelling import normalise, strip_diacritics

TAXES = ["Bojují s vysokými daněmi.", "Nízká daň je vysoká. Daň roste.", "Plati vysokou dan."]


def matches(query, texts, lang="cs", **options):
    return [own.match for own in flekta.find(query, texts, lang, **options)]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize("query", ["vysoká daň", "vysoka dan", "VYSOKÝCH DANÍ"])
def test_a_query_matches_every_inflection_within_a_sentence(query):
    assert matches(query, TAXES) == ["vysokými daněmi", "vysokou dan"]


def test_a_word_may_be_a_tag():
    assert matches("ADJ daň", TAXES[:2]) == ["vysokými daněmi", "Nízká daň"]
    with pytest.raises(FlektaError, match="gives none"):
        matches("ADJ daň", TAXES, backend="prefix")


def test_a_word_without_diacritics_finds_the_others_of_its_part_of_speech():
    texts = ["Městská rada má řadu úkolů.", "Ten byt musí být velký.", "Platí daně."]
    assert matches("rada", texts) == ["rada", "řadu"]
    assert matches("radě", texts) + matches("řada", texts) == ["rada", "řadu"]
    assert matches("byt", texts) + matches("dan", texts) == ["byt", "daně"]


def test_a_superlative_or_a_negated_adjective_finds_only_its_like():
    texts = ["Šel k Nejvyššímu soudu a k vysokému soudu.", "Je to zákonný i nezákonný krok."]
    assert matches("nejvyšší soud", texts) == ["Nejvyššímu soudu"]
    assert matches("nezákonný", texts) == ["nezákonný"]


def test_turkish():
    texts = ["Çocuklar okullardan geldi.", "İZMİR'DE okul yok."]
    assert matches("okul", texts, "tr") == ["okullardan", "okul"]
    assert matches("cocuk", texts, "tr") == ["Çocuklar"]
    assert matches("izmir", texts, "tr") == ["İZMİR'DE"]
    assert matches("gelmek", texts, "tr") == ["geldi"]


@given(st.lists(st.sampled_from(["kočka", "kočkami", "ko\u010d\u200bku", "😀", "\n", "pes"])))
def test_offsets_and_context_are_pieces_of_the_text(czech, words):
    text = " ".join(words)
    (found,) = concordance(Query("kočka", czech), numbered_batches(["", text], {}), context=5)
    assert len(found) == sum(word.startswith("ko") for word in words)
    for own in found:
        assert (own.id, own.match) == ("1", text[own.start : own.end])
        assert own.left + own.match + own.right == text[max(own.start - 5, 0) : own.end + 5]


def test_the_table_aligns_matches_and_shows_control_characters_as_text():
    texts = ("--text", "Kočka \x1b[31m spí.", "--text", "Hladí\nkočku.")
    lines = run("find", "kočka", *texts, "-l", "cs", "--context", 9).splitlines()
    assert lines == [r"1           [Kočka] \x1b[31m sp", "2     Hladí [kočku]."]


@pytest.mark.parametrize("stored", ["parquet", "conllu"])
def test_analysed_files_give_the_same_matches(samples, tmp_path, stored):
    corpus, path = samples / "cs-sample.train.csv", tmp_path / f"analysed.{stored}"
    run("analyze", corpus, "-l", "cs", "-o", path)
    for query in ("být", "ADJ NOUN", "novy NOUN"):
        wanted = run("find", query, corpus, "-l", "cs", "--to", "jsonl")
        assert run("find", query, path, "-l", "cs", "--to", "jsonl") == wanted
        assert list(json.loads(wanted.split("\n")[0]))[:4] == ["id", "left", "match", "right"]


@given(st.text("kocčKČıİIiß’'&<;‑\u030c\xadＫﬁ€ж", min_size=1, max_size=5), st.booleans())
@example("ko&#269;ka", False)
def test_the_sieve_passes_every_token_that_a_query_could_match(form, is_turkish):
    fold = (flekta_turkish.TURKISH if is_turkish else flekta_czech.CZECH).orthography.fold
    for wanted in (fold(form), fold(normalise(form)), strip_diacritics(fold(normalise(form)))):
        assert pc.match_substring_regex(form, sieve_pattern([wanted], fold)).as_py()


def test_the_sieve_stops_other_tokens():
    others = ["kočkami", "koč", "pes", "“", "…", "😀"]
    assert not any(
        pc.match_substring_regex(others, sieve_pattern(["kočka"], str.lower)).to_pylist()
    )


def test_another_tools_lemmas_are_used_as_they_are(tmp_path):
    path = tmp_path / "gold.conllu"
    path.write_text("1\tMicka\tkočka\tNOUN\t_\t_\t_\t_\t_\t_\n\n", encoding="utf-8")
    assert matches("kočka", flekta.read(path, "cs")) == ["Micka"]
    assert matches("NOUN", flekta.read(path, "cs"), backend="prefix") == ["Micka"]


@pytest.mark.parametrize("name", ["out.txt", "out.csv", "out.jsonl", "out.xlsx"])
def test_only_an_earlier_result_is_replaced(tmp_path, name):
    command = "find", "kočka", "--text", "Hladí kočku a kočky.", "-l", "cs", "-o", tmp_path / name
    run(*command)
    run(*command)
    (tmp_path / name).write_text("He left  the match [1] right away.\nMore.\n", encoding="utf-8")
    with pytest.raises(FlektaError, match="exists and is not"):
        run(*command)


def test_matches_stay_text_in_a_spreadsheet(tmp_path):
    command = "find", "kočka", "--text", "=1+kočka-2*A1", "-l", "cs"
    assert "1,'=1+,kočka,'-2*A1,3,8" in run(*command, "--to", "csv")
    run(*command, "-o", tmp_path / "out.xlsx")
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in row[1:3]] == [("=1+", "s"), ("kočka", "s")]


def test_an_empty_query_is_an_error():
    with pytest.raises(FlektaError, match="empty"):
        flekta.find(" ", TAXES, "cs")
