import csv
import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import openpyxl
import pytest

import flekta_czech
from flekta import FlektaError
from flekta.cli.app import app

FORMATS = ["table", "lemmas", "conllu", "jsonl", "parquet", "vertical", "csv", "xlsx"]


def analyze(*arguments, backend="prefix"):
    command = ["analyze", "--lang", "cs", "--backend", backend, *map(str, arguments)]
    app(command, standalone_mode=False)


def test_lemmas_are_a_line_per_document(capfd):
    texts = "--text", "Kočky spaly,\npsi ne.", "--text", "?!", "--text", "Prší"
    analyze(*texts, "--to", "lemmas", backend="builtin")
    assert capfd.readouterr().out == "kočka spát pes ne\n\npršet\n"


@pytest.mark.parametrize(
    ("form", "name"), [*((form, "out") for form in FORMATS), ("jsonl", "a.gz")]
)
def test_its_own_output_is_replaced(samples, tmp_path, form, name):
    odd = "Dr. Novák (např. 12. 5.) dal 3,5 % :-) na https://example.org/a?b=1, že?"
    for inputs in (["--text", ""], ["--text", odd], ["--text", " " * 70_000 + "Ano"]):
        analyze(*inputs, "--to", form, "-o", tmp_path / name)
    analyze(samples / "cs-sample.test.csv", "--to", form, "-o", tmp_path / name)
    analyze("--text", "Prší.", "--to", form, "-o", tmp_path / name)


@pytest.mark.parametrize("form", ["lemmas", "conllu"])
@pytest.mark.parametrize(
    "content",
    [
        "text,label\nPrší,počasí\n",
        "Kočka spí.\n",
        "Venku prší. Jdeme domů",
        '{"id": "1", "text": "Prší"}\n',
        "# text = Prší\n1\tPrší\tpršet\tVERB\t_\t_\t_\t_\t_\t_\n\n",
    ],
)
def test_a_corpus_is_never_replaced(tmp_path, form, content):
    (corpus := tmp_path / "corpus").write_text(content, "utf-8")
    with pytest.raises(FlektaError, match="is not a result of flekta analyze"):
        analyze("--text", "Prší.", "--to", form, "-o", corpus)
    assert corpus.read_text("utf-8") == content


def test_the_vertical_format(tmp_path):
    record = {"id": 'a"<', "text": "Psi spí, 1 < 2 & AT&T.\n\nAno", "label": "x", "Rok vydání": 9}
    record["raw"] = "<p>" * 30_000
    (corpus := tmp_path / "a.jsonl").write_text(f'{json.dumps(record)}\n{{"text": ""}}\n')
    analyze(corpus, "-o", tmp_path / "a.vert", backend="builtin")
    content = (tmp_path / "a.vert").read_text("utf-8")
    first, empty = ElementTree.fromstring(f"<corpus>{content}</corpus>")
    assert first.attrib.pop("raw") == "<p>" * 333 + "…"
    assert first.attrib == {"id": 'a"<', "label": "x", "rok_vydani": "9"}
    assert ([sentence.tag for sentence in first], len(empty)) == (["s", "s"], 0)
    lines = content.splitlines()
    assert [line.split("\t")[:3] for line in lines[1:6]] == [
        *[["<s>"], ["Psi", "pes", "NOUN"], ["spí", "spát", "VERB"]],
        *[["<g/>"], [",", ",", "PUNCT"]],
    ]
    assert all(line.count("\t") == (0 if line[0] == "<" else 4) for line in lines)
    forms = [line.split("\t")[0] for line in "".join(first.itertext()).splitlines()]
    assert "".join(forms) == "".join(record["text"].split())


def test_more_tokens_than_excel_holds_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("flekta.datasets.token_rows.EXCEL_ROWS", 3)
    analyze("--text", "a b", "-o", tmp_path / "a.xlsx")
    with pytest.raises(FlektaError, match="--to csv"):
        analyze("--text", "a b c", "-o", tmp_path / "a.xlsx")


def test_a_row_per_token_in_csv_and_xlsx(tmp_path):
    texts = ['Psi spí; "ano", = @jan.\n\nPrší', "", "Ne"]
    for name in ("a.csv", "a.xlsx"):
        analyze(*(f"--text={text}" for text in texts), "-o", tmp_path / name, backend="builtin")
    header, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert header[:6] == ("id", "sentence", "token", "form", "lemma", "upos")
    assert rows[0][:6] == ("1", 1, 1, "Psi", "pes", "NOUN")
    assert [row[:4] for row in rows[-2:]] == [("1", 2, 1, "Prší"), ("3", 1, 1, "Ne")]
    assert all(texts[int(row[0]) - 1][row[-2] : row[-1]] == row[3] for row in rows)
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=" in cells
    expected = ["" if cell is None else str(cell) for row in [header, *rows] for cell in row]
    assert [cell.removeprefix("'") for cell in cells] == expected


def test_a_sentence_per_line(capfd):
    texts = "--text=Prší. Sněží\r\n\nale málo\nne", "--text=", "--text=Ano. Ne.\n"
    analyze(*texts, "--sentence-per-line", "--to", "jsonl")
    documents = map(json.loads, capfd.readouterr().out.splitlines())
    assert [list(map(len, each["sentences"])) for each in documents] == [[3, 2, 1], [], [4]]


def test_each_sentence_is_a_table_without_its_empty_columns(capfd):
    analyze("--text", "Kočkami hýbou. Psi", "--text", "", "--text", "a" * 45 + " b")
    assert capfd.readouterr().out.split("\n") == [
        *("# 1", "form     lemma", "Kočkami  kočka", "hýbou    hýbou", ".        .", ""),
        *("form  lemma", "Psi   psi", "", "# 2", "# 3"),
        *("form".ljust(42) + "lemma", "a" * 45 + "  aaaaa", "b".ljust(42) + "b", "", ""),
    ]


def test_the_table_stars_the_chosen_candidate(capfd):
    app(["analyze", "--lang", "tr", "--text", "alın", "--candidates"], standalone_mode=False)
    table = capfd.readouterr().out
    assert table.count("* ") == 1
    assert "al+Verb+Pos+Imp+A2pl" in table
    assert "alın+Noun+A3sg+Pnon+Nom" in table


def test_text_cannot_steer_the_terminal(capfd):
    analyze("--text", "a\x1b[2Jb")
    assert r"\x1b" in capfd.readouterr().out


def test_the_extension_picks_the_format_and_an_empty_document_keeps_its_place(cli, tmp_path):
    output = tmp_path / "out.JSONL"
    cli("analyze", "--lang", "cs", "--text", "Prší", "--text", "", "--text", "Sněží", "-o", output)
    documents = map(json.loads, output.read_text(encoding="utf-8").splitlines())
    assert [document["text"] for document in documents] == ["Prší", "", "Sněží"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt", "--lang", "cs"], "absent.txt"),
        (["--text", "a", "--lang", "mt"], "No plugin provides 'mt'"),
        (["--text", "a", "--lang", "cs", "-o", "out.docx"], "Give --to"),
        (["--text", "a", "--lang", "cs", "--dictionary", "absent.tsv"], "absent.tsv"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments, message, tmp_path):
    (line,) = cli("analyze", *arguments, status=2, cwd=tmp_path).stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy"}),
        (["analyze", "--lang", "cs", "--text", "Prší."], {"numba", "scipy", "pyarrow", "polars"}),
        (["analyze", "--lang", "tr", "--text", "Evler"], {"numba", "scipy", "pyarrow", "polars"}),
    ],
)
def test_a_small_job_imports_nothing_heavy(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "flekta", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    assert unwanted.isdisjoint(line.split("|")[-1].strip() for line in lines)


def test_the_output_never_replaces_the_back_ends_model(cli, tmp_path):
    pack = shutil.copy(flekta_czech.PACK, tmp_path)
    arguments = ["--text", "a", "--lang", "cs", "--to", "conllu", "--backend", f"trained:{pack}"]
    assert "one of the inputs" in cli("analyze", *arguments, "-o", pack, status=2).stderr
