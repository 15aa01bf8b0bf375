import csv
import json
import zipfile
from functools import cache
from random import Random

import openpyxl
import pytest
import xlsxwriter
from typer.testing import CliRunner

import flekta
from flekta import FlektaError
from flekta.categorisation import model_file
from flekta.cli.app import app
from flekta.datasets import language

SPORT, MONEY = "Brankář chytil dva góly.", "Banka zdražila úvěry."
# Each has the label that the model will not give.
WRONG = [
    (SPORT, "ekonomika"),
    (MONEY, "sport"),
    ("Padl gól.", "ekonomika"),
    ("Daně rostou.", "sport"),
]
load_once = cache(model_file.load_model)


def invoke(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)


def records(*arguments, stdin=None):
    output = invoke("classify", *arguments, "--to", "jsonl", stdin=stdin).stdout
    return list(map(json.loads, output.splitlines()))


def save(path, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
        csv.writer(file).writerows(rows)
    return path


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.reader(file))


def documents(*paths, **options):
    found = []
    for batch in flekta.read(paths, "cs", **options):
        labels = batch.metadata.labels or [()] * len(batch.texts)
        found += zip(batch.metadata.ids, batch.texts, labels, strict=True)
    return found


def labelled(*paths):
    return [(text, *labels) for _, text, labels in documents(*paths, labelled=True)]


@pytest.fixture(scope="module")
def model(tmp_path_factory, samples):
    path = tmp_path_factory.mktemp("model") / "news.flekta"
    invoke("train", samples / "cs-sample.train.csv", "-l", "cs", "--features", "lemma", "-o", path)
    return path


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Loading the analyser again, and telling the language of nonsense, would take most of the time.
    monkeypatch.setattr(model_file, "load_model", load_once)
    monkeypatch.setattr(language, "passages_of", lambda texts: [])


def test_the_way_a_text_arrives_changes_nothing(model, tmp_path):
    results = [records(model, "--text", SPORT)]
    for typed in (SPORT, SPORT + "\n"):
        (tmp_path / "one.txt").write_text(typed, encoding="utf-8")
        results += [records(model, "one.txt"), records(model, "-", stdin=typed.encode())]
    assert len({(row["label"], row["confidence"]) for (row,) in results}) == 1


@pytest.mark.parametrize("name", ["analysed.conllu", "analysed.parquet"])
def test_analysed_input_gives_the_same_result(model, samples, name):
    invoke("analyze", samples / "cs-sample.test.csv", "--lang", "cs", "-o", name)
    stored, raw = (records(model, x, "--explain") for x in (name, samples / "cs-sample.test.csv"))
    assert stored == [
        {**row, "columns": own["columns"]} for row, own in zip(raw, stored, strict=True)
    ]
    assert [row["columns"]["text"] for row in stored] == [row["columns"]["text"] for row in raw]


def test_doubtful_documents_keep_their_place_unlabelled(model):
    texts = ("--text", "", "--text", "qxzv wqpj", "--text", "Padl gól.")
    found = records(model, *texts, "--min-confidence", 0.2, "--top", 2, "--explain")
    assert [row["label"] for row in found] == [None, None, "sport"]
    assert found[2]["top"][0]["label"] == "sport" and len(found[2]["top"]) == 2
    assert found[2]["explanation"][0]["text"] == "gól"


def test_the_table_shows_text_as_text(model):
    header, row = invoke("classify", model, "--text", "[b]gól\x1b[31m\nzápas").stdout.splitlines()
    assert header.split() == ["id", "label", "confidence", "text"]
    assert row.endswith(r"[b]gól\x1b[31m zápas")


def test_json_lines_pass_on_the_inputs_fields(model):
    (found,) = records(
        model, save("a.csv", [("id", "text", "label", "kdo"), (7, SPORT, "x", "Eva")])
    )
    assert (found["id"], found["label"]) == ("7", "sport")
    assert found["columns"] == {"id": "7", "text": SPORT, "label": "x", "kdo": "Eva"}


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.jsonl"])
@pytest.mark.parametrize(
    "header", [("text", "rubrika"), ("Vzkaz", "Druh"), ("text", "label"), None]
)
def test_a_prediction_is_never_read_as_the_truth(model, header, output, caplog):
    invoke("classify", model, save("a.csv", [header, *WRONG] if header else WRONG), "-o", output)
    assert labelled(output) == WRONG and "own predictions" not in caplog.text


def test_evaluating_the_output_is_evaluating_the_input(model):
    invoke("classify", model, save("a.csv", [("text", "rubrika"), *WRONG]), "-o", "out.csv")
    assert table("out.csv")[0] == ["text", "rubrika", "predicted_label", "confidence"]
    assert json.loads(invoke("evaluate", model, "out.csv", "--json").stdout)["accuracy"] == 0


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl"])
@pytest.mark.parametrize("name", ["label", "Moje třída"])
def test_an_empty_label_column_stays_the_users(model, name, output, caplog):
    rows = [("text", name), *((text, "") for text, _ in WRONG)]
    invoke("classify", model, save("a.csv", rows), "--explain", "--top", 2, "-o", output)
    with pytest.raises(FlektaError, match=r"no labels.*'predicted_label'"):
        labelled(output)
    found = documents(output, labelled=True, label_column="predicted_label")
    assert found[0][1:] == (SPORT, ("sport",)) and "own predictions" in caplog.text


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl"])
def test_where_the_only_labels_are_predictions_that_is_said(model, output, caplog):
    invoke("classify", model, save("a.csv", [("text",), (SPORT,)]), "-o", output)
    assert labelled(output) == [(SPORT, "sport")] and "own predictions" in caplog.text


def test_the_users_column_outranks_a_prediction_called_label():
    rows = [("text", "téma", "label", "confidence"), *((*row, "kultura", 0.5) for row in WRONG)]
    assert labelled(save("old.csv", rows)) == WRONG


@pytest.mark.parametrize(
    ("other", "cell", "to_correct"),
    [
        ("Datum", "2024-01-01", "label"),
        ("label", "", "label"),
        ("kategorie", "kultura", "kategorie"),
        ("Odkud", "web", "label"),
    ],
)
def test_the_column_to_correct_is_the_one_that_is_read(model, other, cell, to_correct):
    save("new.csv", [("text", other), *((text, cell) for text, _ in WRONG)])
    lowest = sorted(row["confidence"] for row in records(model, "new.csv"))[:2]
    told = invoke("classify", model, "new.csv", "--least-sure", 2, "-o", "check.csv").stderr
    assert f"correct the column {to_correct!r}" in told
    header, *rows = table("check.csv")
    assert [float(row[-1]) for row in rows] == lowest
    for row in rows:
        row[header.index(to_correct)] = "zdraví"
    corpus = save("corpus.csv", [("text", "label"), *WRONG])
    found = dict(labelled(corpus, save("check.csv", [header, *rows])))
    assert found == dict(WRONG) | {row[0]: "zdraví" for row in rows}
    assert len(labelled(corpus, "check.csv")) == len(WRONG)


def test_the_least_sure_are_varied(model):
    forms = [f"Objednávka {number} byla předána dopravci." for number in range(20)]
    texts = ["", "xyz", "XYZ ", *forms, SPORT, MONEY]
    found = records(model, save("a.csv", [("text",), *zip(texts)]), "--least-sure", 4)
    chosen = sorted(row["columns"]["text"].split()[0] for row in found)
    assert chosen == ["Banka", "Brankář", "Objednávka", "xyz"]
    assert len(records(model, "a.csv", "--least-sure", 99)) == len(texts) - 2


PIECES = [
    *("Padl gól", "kůň", "İı", "😀", " ", "\n", "\t", ",", ";", '"', "'", "=1+1", "-", "+", "@"),
    *("_x0041_", "_x000D_", "_x005F_", "<r>", "</r>", "&amp;", "\x0b", "\u2028", "007", "1e5"),
]
LABELS = ["-neg", "'-neg", "+", "=", "007", "1.10", "NA", "a,b", "a;b", "True", '["a", "b"]', ""]


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.jsonl"])
@pytest.mark.parametrize("seed", range(4))
def test_every_id_text_and_label_survives(model, tmp_path, seed, output):
    random = Random(seed)

    def cell():
        return "".join(random.choices(PIECES, k=random.randint(1, 5)))

    names = random.choice([("id", "text", "label"), ("Číslo", "Obsah", "Téma")])
    rows = [(f"{cell()}{n}", cell(), random.choice(LABELS)) for n in range(40)]
    lines = (json.dumps(dict(zip(names, row, strict=True))) for row in rows)
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    source = save("a.csv", [names, *rows]) if seed % 2 else "a.jsonl"
    invoke("classify", model, source, "--top", 2, "--explain", "-o", output)
    assert documents(output) == documents(source)
    assert [row[:2] for row in documents(output)] == [row[:2] for row in rows]


def test_no_separator_of_excels_lays_a_formula_bare(model, tmp_path):
    invoke("classify", model, "--text", "Ahoj;=2*3;x", "--text", "=2*3", "-o", "out.csv")
    written = (tmp_path / "out.csv").read_text("utf-8")
    assert '1,"Ahoj;=2*3;x",' in written and "2,'=2*3," in written


def test_a_model_reads_its_own_training_file():
    save("a.csv", [row[::-1] for row in WRONG])
    columns = ("--text-column", 2, "--label-column", 1)
    invoke("train", "a.csv", "-l", "cs", "--features", "lemma", *columns, "-o", "m")
    assert [row["label"] for row in records("m", "a.csv")] == [label for _, label in WRONG]


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.jsonl"])
def test_output_in_the_input_folder_is_not_read_again(model, tmp_path, output):
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail/a.txt").write_text(SPORT + "\n", "utf-8")
    invoke("classify", model, "mail", "-o", f"mail/{output}")
    with pytest.raises(FlektaError, match=f"{output} is flekta's own output"):
        records(model, "mail")


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.jsonl", "out.txt"])
def test_only_a_result_is_replaced(model, tmp_path, output):
    for _ in range(2):
        invoke("classify", model, "--text", SPORT, "-o", output)
    save(output, [("text", "label"), ("confidence", "a")])
    with pytest.raises(FlektaError, match="is not a result of flekta classify"):
        invoke("classify", model, "--text", SPORT, "-o", output)


def test_drift_is_reported_and_summed_up(model, samples, tmp_path):
    foreign = [samples / f"tr-sample.{part}.csv" for part in ("train", "test")]
    for _ in range(2):
        told = invoke("classify", model, *foreign, "--summary", "drift.json").stderr
    figures = json.loads((tmp_path / "drift.json").read_text())
    assert figures["documents"] == 60 and figures["drifted"] and "unknown words" in told
    # Each of the two files is too small to show it alone.
    assert told.splitlines()[-1] in invoke("classify", model, *foreign, "-o", "parts/").stderr


def drop_downs(sheet):
    return {str(rule.sqref): rule.formula1 for rule in sheet.data_validations.dataValidation}


def test_a_workbook_to_correct_offers_the_labels(model):
    save("a.csv", [("text", "téma"), *WRONG])
    invoke("classify", model, "a.csv", "--least-sure", 2, "-o", "out.xlsx")
    found = drop_downs(openpyxl.load_workbook("out.xlsx").active)
    assert found == {"B2:B1048576": '"ekonomika,kultura,sport,zdraví"'}


@pytest.mark.parametrize("is_table", [False, True])
def test_a_workbook_comes_back_whole(model, is_table):
    with xlsxwriter.Workbook("book.xlsx") as book:
        book.add_worksheet("Pokyny").write("A1", "Vyplňte prosím do pátku.")
        sheet, bold = book.add_worksheet("Data"), book.add_format({"bold": True})
        sheet.write("A1", "Únor")
        if is_table:
            sheet.add_table(
                "A3:C8", {"columns": [{"header": n} for n in ("text", "téma", "délka")]}
            )
        else:
            sheet.write_row("A3", ("text", "téma", "délka"), bold)
            sheet.autofilter("A3:C8")
        for row, cells in zip((4, 5, 7, 8), WRONG, strict=True):
            sheet.write_row(f"A{row}", cells)
            sheet.write_formula(f"C{row}", f"=LEN(A{row})", None, len(cells[0]))
        sheet.write_blank("D4", None, bold)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Data!$C$4:$C$8"})
        sheet.insert_chart("H1", chart)
    invoke("classify", model, "book.xlsx", "-o", "out.xlsx")
    copy = openpyxl.load_workbook("out.xlsx")
    sheet = copy["Data"]
    assert copy.sheetnames == ["Pokyny", "Data"] and sheet["A1"].value == "Únor"
    assert [cell.value for cell in sheet[3]][3:] == ["predicted_label", "confidence"]
    assert [cell.value for cell in sheet[4]][:4] == [SPORT, "ekonomika", "=LEN(A4)", "sport"]
    assert (sheet["D6"].value, sheet["D8"].value) == (None, "ekonomika")
    assert list(drop_downs(sheet)) == ["B4:B8"]
    if is_table:
        (own,) = sheet.tables.values()
        assert (own.ref, own.autoFilter.ref, own.column_names[-1]) == (
            "A3:E8",
            "A3:E8",
            "confidence",
        )
    else:
        assert sheet.auto_filter.ref == "A3:E8" and sheet["E3"].font.bold
    with zipfile.ZipFile("book.xlsx") as old, zipfile.ZipFile("out.xlsx") as new:
        assert old.read("xl/charts/chart1.xml") == new.read("xl/charts/chart1.xml")
    (batch,) = flekta.read("out.xlsx", "cs")
    assert labelled("out.xlsx") == WRONG and batch.metadata.columns["délka"][0] == len(SPORT)


def test_what_a_copy_cannot_keep_is_named(model, caplog):
    book = openpyxl.Workbook()
    for row in WRONG:
        book.active.append(row)
    book.save("book.xlsx")
    invoke("classify", model, "book.xlsx", "-o", "out.xlsx")
    assert "no header row" in caplog.text and "no other sheets" in caplog.text
    assert labelled("out.xlsx") == WRONG


BAD_LINES = [
    b'{"text": "Padl',
    b"12",
    b'{"body": "Padl gol."}',
    b'{"text": {"cs": "Padl gol."}}',
    b'{"text": "Padl g\xf3l."}',
    b'{"text": "' + b"a" * 100_001 + b'"}',
]


@pytest.mark.parametrize("bad", BAD_LINES, ids=range(len(BAD_LINES)))
def test_a_bad_record_stops_the_run_or_gets_an_error_in_its_place(model, tmp_path, bad):
    good = [json.dumps({"text": text}, ensure_ascii=False).encode() for text in (SPORT, MONEY)]
    (tmp_path / "a.jsonl").write_bytes(b"\n".join([good[0], bad, good[1]]))
    with pytest.raises(FlektaError):
        invoke("classify", model, "a.jsonl", "-o", "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()
    with pytest.raises(FlektaError, match="were skipped: 1"):
        invoke("classify", model, "a.jsonl", "-o", "out.jsonl", "--on-error", "skip")
    found = list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()))
    assert [row.get("label") for row in found] == ["sport", None, "ekonomika"]
    assert found[1]["id"] == "2" and found[1]["error"]
