import zipfile

import openpyxl
import pytest
import xlsxwriter
from typer.testing import CliRunner

import flekta
from flekta.categorisation.prediction.least_sure import least_sure
from flekta.categorisation.prediction.results import Prediction
from flekta.cli.app import app
from flekta.text.batch import Batch, Metadata

LABELS = ["daně, cla & <poplatky>", "sport"]
TEXTS = [f"Zpráva o tom, že {word} {n}." for n, word in enumerate(["gól", "daně", "prší"] * 4)]


def results(texts, predicted, labels=None):
    """Each text is less doubtful than the one before."""
    margins = [0.3 + place / 100 for place in range(len(texts))]
    predictions = [
        Prediction([(label, margin)], margin, margin, (), ())
        for label, margin in zip(predicted, margins, strict=True)
    ]
    return Batch(texts, Metadata(labels=labels, label_column="label")), predictions


def chosen(parts, count):
    return "".join(batch.texts[0] for batch, _ in least_sure(parts, count))


def test_a_text_that_is_labelled_in_any_file_comes_last():
    book = results("abcd", "xxxx", [(), ("x",), (), ()])
    first_round = results("A", "x", [("y",)])
    assert chosen([book, first_round], 2) == "cd"
    assert chosen([book, first_round], 3) == "cda"


def test_one_label_does_not_take_every_place():
    parts = [results("abcdefghijkl", "xxxxxxxxyzyz")]
    assert chosen(parts, 7) == "abcdeij"
    assert chosen(parts, 10) == "abcdefijkl"


@pytest.fixture
def classify(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flekta.Categoriser("cs", "word").fit(["Padl gól.", "Rostou daně."], LABELS).save("m")
    with xlsxwriter.Workbook("book.xlsx") as book:
        book.add_worksheet("labels1").autofilter("A1:B2")
        sheet = book.add_worksheet("Podněty")
        for row, cells in enumerate([("text", "pobočka"), *zip(TEXTS, "AB" * 6, strict=True)]):
            sheet.write_row(row, 0, cells)
        sheet.autofilter("A1:B13")
        sheet.set_column("A:A", 40)

    def run(*arguments):
        return CliRunner().invoke(app, ["classify", "m", *arguments], catch_exceptions=False)

    return run


def test_a_second_round_asks_for_other_texts_and_leaves_the_first_alone(classify):
    classify("book.xlsx", "--least-sure", "3", "-o", "round.xlsx")
    book = openpyxl.load_workbook("round.xlsx")
    for row in book.active["C2:C4"]:
        row[0].value = LABELS[0]
    book.save("round.xlsx")
    with pytest.raises(flekta.FlektaError, match=r"-o round-2\.xlsx"):
        classify("book.xlsx", "--least-sure", "3", "-o", "round.xlsx")

    told = classify("book.xlsx", "round.xlsx", "--least-sure", "9", "-o", "round-2.xlsx").stderr
    header, *rows = openpyxl.load_workbook("round-2.xlsx").active.values
    assert header == ("text", "pobočka", "label", "predicted_label", "confidence")
    assert "the column 'label'" in told
    assert {row[0] for row in [*rows, *book.active.values]} == {"text", *TEXTS}


def test_a_copy_offers_labels_of_any_length_and_widens_the_filter_s_name(classify):
    classify("book.xlsx", "-o", "out.xlsx")
    copy = openpyxl.load_workbook("out.xlsx")
    (rule,) = copy["Podněty"].data_validations.dataValidation
    assert rule.formula1 == "'labels2'!$A$1:$A$2" and copy["labels2"].sheet_state == "hidden"
    assert [label for (label,) in copy["labels2"].values] == LABELS
    assert copy["Podněty"].column_dimensions["C"].width == 16
    names = zipfile.Path("out.xlsx", "xl/workbook.xml").read_text("utf-8")
    assert "!$A$1:$D$13<" in names and "!$A$1:$B$2<" in names
    assert next(flekta.read("out.xlsx", "cs")).texts == TEXTS
