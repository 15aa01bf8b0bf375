import csv
import json
from itertools import cycle

import openpyxl
import pytest
from typer.testing import CliRunner

import flekta
from flekta.cli.app import app

WRONG = {"Fotbalisté vyhráli zápas o dva góly.": "sport", "Banka zvýšila úroky.": "ekonomika"}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def spoilt(czech):
    return [*czech[0], *WRONG], [*czech[1], "kultura", "zdraví"]


@pytest.fixture(scope="module")
def corpus(spoilt, tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "corpus.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("zpráva", "rubrika"), *zip(*spoilt, strict=True)])
    return path


def test_wrong_labels_come_first_with_a_suggestion_and_its_words(spoilt):
    texts, labels = spoilt
    found = flekta.audit(["Bez štítku.", *texts], [None, *labels], lang="cs")
    assert {suspect.text: suspect.suggested_label for suspect in found[:2]} == WRONG
    assert all(texts[suspect.id - 1] == suspect.text for suspect in found)
    assert {"góly", "úroky"} <= {word for suspect in found[:2] for word in suspect.words}
    assert len(found) < len(texts) / 4 and not found.confused_labels


def test_a_copy_that_the_others_outvote_is_named(czech):
    texts, labels = czech
    numbers = [sorted(set(labels)).index(label) for label in labels]
    other = (numbers[0] + 1) % 4
    found = flekta.audit([*texts, texts[0], texts[0].upper()], [*numbers, other, other], "cs")
    (copy,) = (suspect for suspect in found if "same text" in suspect.reason)
    assert (copy.id, copy.label, copy.suggested_label) == (0, numbers[0], other)
    assert str(len(texts)) in copy.reason


def test_one_topic_under_two_labels_is_found(czech):
    texts, labels = czech
    leisure = cycle(["leisure 0", "leisure 1", "leisure 1", "leisure 0"])
    split = [next(leisure) if label in ("sport", "kultura") else label for label in labels]
    (pair,) = flekta.audit(texts, split, "cs").confused_labels
    assert (pair.first, pair.second) == ("leisure 0", "leisure 1")


def test_several_labels_get_lists(spoilt):
    texts, labels = spoilt
    lists = [[label] for label in labels]
    found = flekta.audit([*texts, f"{texts[0]} {texts[1]}"], [*lists, labels[:2]], "cs")
    assert ["sport"] in [suspect.suggested_label for suspect in found if suspect.text in WRONG]


def test_a_corpus_with_nothing_to_hold_out_is_refused():
    with pytest.raises(flekta.FlektaError, match="two different texts"):
        flekta.audit(["Padl gól.", "Rostou daně."], ["sport", "peníze"], "cs")


def test_json_lines_and_the_table_list_the_same_documents(corpus):
    lines = run("audit", corpus, "-l", "cs", "--to", "jsonl").stdout.splitlines()
    records = list(map(json.loads, lines))
    assert list(records[0])[:4] == ["id", "label", "suggested_label", "reason"]
    _, *rows = run("audit", corpus, "-l", "cs").stdout.splitlines()
    assert all(row.endswith(own["text"]) for row, own in zip(rows, records, strict=True))


def test_a_corrected_workbook_goes_back_into_training(corpus, czech, tmp_path):
    path = tmp_path / "suspects.xlsx"
    run("audit", corpus, "-l", "cs", "-o", path)
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows()
    assert [cell.value for cell in header[:3]] == ["zpráva", "rubrika", "suggested_label"]
    for _, label, suggestion, *_ in rows[:2]:
        label.value = suggestion.value
    book.save(path)
    run("train", corpus, path, "-l", "cs", "--features", "prefix5", "-o", tmp_path / "m")
    model = flekta.Categoriser.load(tmp_path / "m").model_
    expected = [*czech[1], *WRONG.values()]
    assert model.sizes == tuple(map(expected.count, model.labels))


def test_the_output_replaces_no_table_that_people_may_have_corrected(corpus, tmp_path):
    (tmp_path / "suspects.csv").write_text("text,label,suggested_label,reason,words\n")
    with pytest.raises(flekta.FlektaError, match=r"-o suspects-2\.csv"):
        run("audit", corpus, "-l", "cs", "-o", tmp_path / "suspects.csv")
    (tmp_path / "other.jsonl").write_text('{"text": "Prší."}\n')
    with pytest.raises(flekta.FlektaError, match="flekta audit"):
        run("audit", corpus, "-l", "cs", "-o", tmp_path / "other.jsonl")
