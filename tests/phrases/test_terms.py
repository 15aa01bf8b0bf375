import csv
import json
from collections import Counter
from dataclasses import replace
from datetime import datetime

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from typer.testing import CliRunner

import flekta
from flekta import FlektaError
from flekta.cli.app import app
from flekta.phrases.inflection import Inflector
from flekta.phrases.listing import TermOptions, list_terms
from flekta.text.analyses import Analyses
from flekta.text.batch import Batch, batches_of

WORDS = ["kočka", "kočky", "pes", "psem", "vysoká", "daň", "daně", "a", "v", "12", ".", "Praha"]


def phrases(texts, lang="cs", **options):
    return {own.term: own.count for own in flekta.terms(texts, lang, kind="phrase", **options)}


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize(
    ("lang", "texts", "cited"),
    [
        ("cs", ["Žije v České republice.", "Česká republika roste."], "Česká republika"),
        ("cs", ["Vysoká škola roste.", "Chodí na vysokou školu."], "vysoká škola"),
        ("cs", ["Mluví o dani z přidané hodnoty.", "Platí daň z přidané hodnoty."], None),
        ("cs", ["Jde o lidská práva.", "Mluví o lidských právech."], "lidská práva"),
        (
            "cs",
            ["Jedná s ministerstvem financí.", "Píše ministerstvu financí."],
            "ministerstvo financí",
        ),
        ("cs", ["Stojí před novým divadlem.", "Jde k novému divadlu."], "nové divadlo"),
        ("cs", ["Mluví o nových autech.", "Přijeli novými auty."], "nová auta"),
        ("cs", ["Psal o Nejvyšším soudu.", "Jde k Nejvyššímu soudu."], "Nejvyšší soud"),
        ("cs", ["Bez sportovních událostí.", "O sportovních událostech."], "sportovní události"),
        ("cs", ["Bez platebních karet.", "Platí platebními kartami."], "platební karty"),
        ("cs", ["Bez drůbežího masa.", "Krmí je drůbežím masem."], "drůbeží maso"),
        ("cs", ["Psal o českých vojácích.", "Šel k českým vojákům."], "český voják"),
        ("cs", ["Sní o Nobelově ceně.", "Je bez Nobelovy ceny."], "Nobelova cena"),
        ("cs", ["Žije ve Spojených státech.", "Jel do Spojených států."], "Spojené státy"),
        ("cs", ["Psal o kyselině sírové.", "Bez kyseliny sírové."], "kyselina sírová"),
        ("tr", ["Dün kredi kartımı kaybettim.", "Bu kredi kartınızdan alındı."], "kredi kartı"),
        ("tr", ["Dün hesap numaramı verdim.", "Yine hesap numaramızı sordu."], "hesap numarası"),
        ("tr", ["Dün yeni arabasına bindi.", "Dün yeni arabayla geldi."], "yeni araba"),
        ("tr", ["Dün insan haklarını savundu.", "Bunlar insan haklarıdır."], "insan hakları"),
        ("tr", ["Dün hisse senedine baktı.", "Dün hisse senetlerini sattı."], "hisse senedi"),
        (
            "tr",
            ["Dün Merkez Bankası'na gitti.", "Dün Merkez Bankası'ndan geldi."],
            "Merkez Bankası",
        ),
    ],
)
def test_inflections_count_together_under_the_citation_form(lang, texts, cited):
    assert phrases(texts, lang)[cited or "daň z přidané hodnoty"] == 2


def test_a_superlative_is_another_phrase_and_quantities_are_none():
    found = phrases(["Má vysoký plat.", "Má nejvyšší plat.", "Dostal 5 zlatých mincí."])
    assert found == {"vysoký plat": 1, "nejvyšší plat": 1}


def test_a_piece_of_a_longer_phrase_is_counted_and_comes_late():
    texts = ["Podal návrh na zahájení řízení."] * 4 + ["Koupil staré auto.", "Prší."]
    found = [own.term for own in flekta.terms(texts, "cs", kind="phrase")]
    assert found[-1] == "návrh na zahájení"
    assert "návrh na zahájení řízení" in found
    texts = ["Dün karla karışık yağmur yağdı."] * 3 + ["Dün eski araba aldı.", "Geldi."]
    assert list(phrases(texts, "tr").items()) == [("eski araba", 1), ("karışık yağmur", 3)]


@pytest.mark.parametrize(
    ("odd_text", "odd_lemma"), [("Bez nových aut.", "auta"), ("S novými auty.", "autum")]
)
def test_a_phrase_that_is_spelt_or_cited_like_another_counts_for_it(czech, odd_text, odd_lemma):
    texts = [odd_text, "Nová auta.", "Bez nových aut.", "Bez nových aut."]
    documents = czech.analyze(texts)
    rows = [token.analysis for document in documents for token in document]
    rows[2] = replace(rows[2], lemma=odd_lemma)
    stored = replace(documents, analyses=Analyses.of(rows), analysis_ids=np.arange(len(rows)))
    (found,) = list_terms(czech, [Batch(texts, stored=stored)], TermOptions("phrase"))
    assert (found.term.lower(), found.count, found.documents) == ("nová auta", 4, 4)


def test_a_stop_word_may_depend_on_its_tag():
    assert [own.count for own in flekta.terms(["Náš stát chce stát v čele."], "cs")] == [1, 1]


@pytest.mark.parametrize("rule", ["<ADJ> lemma ý$", "<ADJ> form ( á", "<ADJ; Case> lemma a b"])
def test_a_bad_rule_for_endings_is_named_by_its_line(czech, tmp_path, rule):
    path = tmp_path / "nominatives.txt"
    path.write_text(f"# Endings\n{rule}\n", encoding="utf-8")
    with pytest.raises(FlektaError, match=r"nominatives\.txt, line 2"):
        Inflector(replace(czech.language, nominatives=path))


def test_function_words_light_verbs_numbers_and_addresses_are_left_out():
    text = "A ten má 12 koček na www.kocky.cz, jan@kocky.cz. Kočka byla tam."
    assert [(own.term, own.count) for own in flekta.terms([text], "cs")] == [("kočka", 2)]
    assert {"a", "mít", "12"} <= {own.term for own in flekta.terms([text], "cs", all_words=True)}


def test_a_telling_term_comes_before_a_merely_common_one():
    texts = ["Byl to rok."] * 30 + ["Povodeň přišla, povodeň odešla a rok skončil."] * 6
    assert flekta.terms(texts, "cs")[0].term == "povodeň"
    assert flekta.terms(texts, "cs", sort="count")[0].term == "rok"


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), max_size=8))
def test_counts_are_those_of_the_analysers_lemmas_in_batches_of_any_size(czech, texts):
    lemmas = [[own.lower() for own in text] for text in czech.lemmatise(texts)]
    counts = Counter(lemma for text in lemmas for lemma in text)
    documents = Counter(lemma for text in lemmas for lemma in set(text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("flekta.text.batch.BATCH_CHARACTERS", 40)
        patch.setattr("flekta.phrases.corpus._ROWS_WORTH_SUMMING", 3)
        found = list(list_terms(czech, batches_of(texts), TermOptions(all_words=True)))
    assert {own.term.lower(): (own.count, own.documents) for own in found} == {
        lemma: (count, documents[lemma]) for lemma, count in counts.items()
    }


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from([*WORDS, "z"]), max_size=9).map(" ".join), max_size=6))
def test_phrases_do_not_depend_on_the_order_of_documents_or_on_batches(czech, texts):
    options = TermOptions("phrase")
    apart = [Batch([text]) for text in reversed(texts)]
    assert list(list_terms(czech, apart, options)) == list(
        list_terms(czech, [Batch(texts)], options)
    )


def test_a_groups_score_is_the_log_likelihood_against_the_rest():
    texts = ["gól " * 30 + "pes " * 10, "gól " * 2 + "pes " * 58]
    found = flekta.terms(texts, "cs", by=["sport", "zvířata"])
    assert [(own.group, own.term) for own in found] == [("sport", "gól"), ("zvířata", "pes")]
    table = chi2_contingency([[30, 10], [2, 58]], correction=False, lambda_="log-likelihood")
    assert found[0].score == pytest.approx(table.statistic, abs=0.01)
    assert found[0].log_ratio == pytest.approx(4.49, abs=0.01)


def test_dates_are_grouped_by_month():
    dates = ["15. 3. 2024", "2. 3. 2024", "20. 1. 2024"]
    found = flekta.terms(["jaro", "jaro", "zima"], "cs", by=dates)
    assert [(own.group, own.term, own.documents) for own in found] == [
        ("2024-01", "zima", 1),
        ("2024-03", "jaro", 2),
    ]
    with pytest.raises(FlektaError, match="day may come first"):
        flekta.terms(["jaro", "zima"], "cs", by=["1/2/2024", "3/4/2024"])


def groups(values):
    words = ["jaro", "léto", "podzim", "zima", "sníh", "déšť"][: len(values)]
    return [(own.group, own.term) for own in flekta.terms(words, "cs", by=values)]


def test_dates_may_be_written_in_several_ways_and_some_may_be_missing(caplog):
    march = [datetime(2024, 3, 1, 9, 30), "2. 3. 2024 7.05", "Sun, 03 Mar 2024 23:30:00 -0500"]
    assert groups([*march, "13/1/2024", "2/1/2024", "neví se"]) == [
        *[("2024-01", "sníh"), ("2024-01", "zima")],
        *[("2024-03", "jaro"), ("2024-03", "léto"), ("2024-03", "podzim")],
    ]
    assert "'neví se'" in caplog.text


def test_a_date_may_name_its_month():
    dates = ["15. července 2024", "cerven 2024", "May 3, 2024", "1 Apr 2024 10:00", "2024. mar 5."]
    assert [month[5:] for month, _ in groups(dates)] == ["03", "04", "05", "06", "07"]
    assert [group for group, _ in groups(["Praha 2024", "May"])] == ["May", "Praha 2024"]


def test_groups_are_cleaned_as_labels_are(caplog):
    assert [group for group, _ in groups([10, 2.0, "2 ", "#N/A", None])] == ["2", "2", "10"]
    assert groups(["x", float("nan")]) == [("x", "jaro")]
    assert groups([("a", "b"), "A"]) == [("A", "léto"), ("a", "jaro"), ("b", "jaro")]
    assert "look alike" in caplog.text
    with pytest.raises(FlektaError, match="values differ"):
        groups(["x", "x"])


def test_each_document_gets_its_own_terms():
    found = flekta.terms(["pes a kočka", "", "pes a myš"], "cs", per_document=True, top=1)
    assert [(own.group, own.term) for own in found] == [("0", "kočka"), ("2", "myš")]


def test_a_back_end_without_tags_has_lemmas_and_no_phrases():
    assert flekta.terms(["kočkami, kočkami 12"], "cs", backend="prefix")[0].term == "kočka"
    with pytest.raises(FlektaError, match="--kind lemma"):
        flekta.terms(["kočkami"], "cs", backend="prefix", kind="phrase")


def test_short_common_words_come_last_in_a_language_without_tags_or_stop_words():
    texts = [f"Det er {word} som {word} och {word}." for word in ("regn", "vinter", "sommar")] * 4
    found = [own.term for own in flekta.terms([*texts, *["Hej!"] * 2], "sv", backend="prefix")]
    assert set(found[:3]) == {"regn", "vinte", "somma"}


def test_inspect_shows_chunks_as_they_are_spelt_and_none_of_two_documents(tmp_path):
    home = ["Žije v České republice.", "Česká republika roste.", "Zná Českou republiku."]
    home += ["Ano, Česká republika spí.", "Asi Českou republiku zná."]
    other = ["Má tajnou nemoc.", "Skrývá tajnou nemoc.", "Prší."]
    model, path = flekta.Categoriser("cs", features="chunk"), tmp_path / "model.flekta"
    model.fit(home + other, ["doma"] * 5 + ["jinde"] * 3).save(path)
    page = run("inspect", path)
    assert '"Česká republika"' in page
    assert "tajn" not in page + run("inspect", path, "--json")


@pytest.mark.parametrize("stored", ["parquet", "conllu"])
def test_analysed_files_give_the_same_terms(samples, tmp_path, stored):
    corpus, path = samples / "tr-sample.train.csv", tmp_path / f"analysed.{stored}"
    run("analyze", corpus, "-l", "tr", "-o", path)
    options = "-l", "tr", "--kind", "phrase", "--by", "label", "--to", "jsonl"
    assert run("terms", path, *options) == run("terms", corpus, *options) != ""


def test_phrases_are_made_of_another_tools_lemmas_and_tags(tmp_path):
    path, agreeing = tmp_path / "gold.conllu", "Case=Loc|Gender=Fem|Number=Sing"
    words = [("mlsné", "mlsný", "ADJ"), ("Micce", "kočka", "NOUN")]
    lines = [[str(n), *word, "_", agreeing, *"____"] for n, word in enumerate(words, 1)]
    path.write_text("".join("\t".join(line) + "\n" for line in lines) + "\n", encoding="utf-8")
    assert [term.lower() for term in phrases(flekta.read(path, "cs"))] == ["mlsná kočka"]


def test_every_format_holds_the_same_rows_and_text_stays_text(tmp_path):
    corpus = tmp_path / "corpus.csv"
    corpus.write_text("text,Oddělení\nPes štěká.,=1+1\nKočka spí.,<b>\n", encoding="utf-8")
    command = "terms", corpus, "-l", "cs", "--by", "oddeleni"
    records = list(map(json.loads, run(*command, "--to", "jsonl").splitlines()))
    assert list(records[0]) == ["group", "term", "count", "documents", "score", "log_ratio"]
    for name in (
        "out.csv",
        "out.xlsx",
        "out.txt",
        "out.jsonl",
    ) * 2:  # Each may replace its own kind.
        run(*command, "-o", tmp_path / name, "--report", tmp_path / "page.html")
    sheet = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows(min_row=2))
    assert [[cell.value for cell in row] for row in sheet] == [[*own.values()] for own in records]
    assert {row[0].data_type for row in sheet} == {"s"}
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert {row["group"] for row in csv.DictReader(file)} == {"'=1+1", "<b>"}
    assert "&lt;b&gt;" in (tmp_path / "page.html").read_text("utf-8")
    corpus.write_text("Each term has a count of documents and a score.\n", encoding="utf-8")
    with pytest.raises(FlektaError, match="exists and is not"):
        run("terms", "--text", "pes", "-l", "cs", "-o", corpus)
