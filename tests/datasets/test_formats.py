"""One small corpus, saved in every way that people save one."""

import csv
import gzip
import io
import json
import sys
import unicodedata

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import flekta
from flekta import FlektaError
from flekta.datasets import ReadOptions, read
from flekta.runtime import limits
from flekta.text import decoding

ROWS = [
    ("007", "sport", "Řidič šťastně přežil, závod však nedokončil."),
    ("NA", "12", 'Řekl: "Žádné daně; žádný růst."\nA odešel.'),
    ("3", "kůň", "Příliš žluťoučký kůň úpěl ďábelské ódy."),
]
HEADER = ("id", "label", "text")
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [(id_, (label,), text) for id_, label, text in ROWS]


def documents(path, lang="cs", **options):
    return [
        (batch.metadata.ids[n], batch.metadata.labels[n] if batch.metadata.labels else (), text)
        for batch in flekta.read(path, lang, **options)
        for n, text in enumerate(batch.texts)
    ]


def table(rows=(HEADER, *ROWS), separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


TEXT_FILES = {
    "commas.csv": table(),
    "semicolons.csv": table(separator=";"),
    "tabs.tsv": table(separator="\t"),
    "tabs.txt": table(separator="\t"),
    "hint.csv": "sep=;\n" + table(separator=";"),
    "title.csv": table([["Text"], ["Export, leden", "", ""], [], HEADER, *ROWS]),
    "gaps.csv": table([HEADER, ROWS[0], [], ["", "", ""], *ROWS[1:], []], ";"),
    "margin.csv": table([["", *row, ""] for row in (HEADER, *ROWS)]),
    "joined.csv": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "czech.csv": table([("Číslo", " KATEGORIE", "Článek"), *ROWS]),
    "lines.jsonl": "".join(json.dumps(row, ensure_ascii=False) + "\n\n" for row in RECORDS),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS, ensure_ascii=False, indent=1),
    "wrapped.json": json.dumps({"version": 2, "data": RECORDS}),
    "pandas.json": pd.DataFrame(RECORDS).to_json(),
    "split.json": pd.DataFrame(RECORDS).to_json(orient="split"),
    "columns.json": json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
}
BINARY_FILES = {
    "plain.xlsx": workbook(Data=[HEADER, *ROWS]),
    "title.xlsx": workbook(
        Data=[["Zprávy"], [], HEADER, ROWS[0], [], ("NA", 12, ROWS[1][2]), ROWS[2]]
    ),
    "frame.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-16-be", "\n"),
        ("cp1250", "\r\n"),
        ("iso8859-2", "\r"),
    ],
)
def test_every_way_of_saving_gives_the_same_documents(saved, name, encoding, line_end):
    content = TEXT_FILES[name].replace("\n", line_end).encode(encoding)
    assert documents(saved(name, content)) == EXPECTED


@pytest.mark.parametrize("name", [*TEXT_FILES, *BINARY_FILES])
def test_gzip_and_standard_input(saved, monkeypatch, name):
    content = BINARY_FILES.get(name) or TEXT_FILES[name].encode()
    assert documents(saved(name, content)) == EXPECTED
    assert documents(saved(name + ".gz", gzip.compress(content))) == EXPECTED
    for piped in (content, gzip.compress(content)):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
        assert documents("-") == EXPECTED


cells = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from(',;"\n'))


@given(st.lists(cells, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_texts_survive_a_table(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    rows = [(f"n{number}", "a", text) for number, text in enumerate(texts)]
    path.write_bytes(table([HEADER, *rows], separator).encode())
    assert documents(path) == [(id_, ("a",), text) for id_, _, text in rows]


def test_a_file_is_read_alike_wherever_its_chunks_end(saved, monkeypatch):
    path = saved("long.csv", table([HEADER, *ROWS * 20]).replace("\n", "\r\n"))
    for size in range(200, 260):
        monkeypatch.setattr(decoding, "_CHUNK_BYTES", size)
        assert documents(path) == EXPECTED * 20


def test_turkish_names_and_encoding(saved):
    content = "SIRA;İÇERİK;SINIF\n1;Şoför ağır yükü taşıdı.;iş\n".encode("cp1254")
    assert documents(saved("a.csv", content), "tr") == [("1", ("iş",), "Şoför ağır yükü taşıdı.")]


def test_a_legacy_letter_after_a_megabyte_of_ascii(saved):
    path = saved("late.txt", b"bez diakritiky\n" * 80_000 + ROWS[0][2].encode("cp1250"))
    assert documents(path, lines=True)[-1][2] == ROWS[0][2]


def test_a_legacy_encoding_is_named_once(saved, caplog):
    documents([saved(name, ROWS[0][2].encode("cp1250")) for name in ("a.txt", "b.txt")])
    assert caplog.text.count("b.txt as Windows-1250, since it is not UTF-8") == 1


def test_gzip_files_joined_end_to_end_and_padded(saved):
    members = [gzip.compress(table([row]).encode()) for row in (HEADER, *ROWS)]
    assert documents(saved("a.csv.gz", b"".join(members) + bytes(512))) == EXPECTED


def test_the_encoding_can_be_named(saved):
    assert documents(saved("a.txt", "kůň".encode("cp852")), encoding="cp852")[0][2] == "kůň"


def test_tsv_without_quoting(saved):
    texts = ['"Dur!" diye bağırdı.', '"Açık kalan', 'Boyu 5"', "Son."]
    path = saved("a.tsv", "label\ttext\n" + "".join(f"a\t{text}\n" for text in texts))
    assert [text for _, _, text in documents(path)] == texts


@pytest.mark.parametrize("name", ["a.csv", "no extension"])
def test_one_column_with_bare_commas(saved, name):
    path = saved(name, "text\nAno, jistě.\nNe.\n")
    assert [text for _, _, text in documents(path)] == ["Ano, jistě.", "Ne."]


def test_columns_by_number_where_there_is_no_header(saved):
    path = saved("a.tsv", table(ROWS, "\t"))
    assert documents(path, text_columns="3", label_column="2", id_column="1") == EXPECTED


def test_title_and_body_and_the_other_columns(saved):
    path = saved("a.csv", "Titulek,tělo,labels,label,autor\nGól,Padl.,x,sport,Eva\n")
    (batch,) = flekta.read(path, "cs", text_columns=["titulek", "Tělo"])
    assert batch.texts == ["Gól\n\nPadl."]
    assert batch.metadata.labels == [("sport",)]
    assert batch.metadata.columns == {"labels": ["x"], "autor": ["Eva"]}
    assert batch.metadata.text_columns == ("Titulek", "tělo")


def test_a_model_gets_its_own_text_columns(saved):
    def texts(content, remembered):
        return next(
            read(saved("a.csv", content), flekta.load("cs").language, model_columns=remembered)
        ).texts

    assert texts("text,body\na,b\n", ["body"]) == ["b"]
    assert texts("content,x\na,b\n", ["text"]) == ["a"]
    with pytest.raises(FlektaError, match="no column 'title', which the model was trained on"):
        texts("text,body\na,b\n", ["title", "body"])


def test_plain_text_is_one_document_or_one_a_line(saved):
    path = saved("a.txt", "Text, který má čárku.\r\n\r\nA další, i text.\r\n")
    assert documents(path) == [(str(path), (), path.read_bytes().decode())]
    assert [text for _, _, text in documents(path, lines=True)] == path.read_text(
        "utf-8"
    ).splitlines()


@pytest.mark.parametrize(
    "text", ["Článek | Rubrika | Číslo\nPrší.\nSněží.", "Prší.\nSněží.\nViz: text, článek, téma"]
)
def test_prose_that_names_columns_is_no_table(saved, text):
    assert [row[2] for row in documents(saved("a.txt", text))] == [text]


def test_fasttext_lines(saved):
    path = saved("a.txt", "__label__a __label__b Padl gól.\n\nPrší. __label__c\n")
    assert documents(path) == [("1", ("a", "b"), "Padl gól."), ("2", ("c",), "Prší.")]


def test_a_folder_per_label(saved, tmp_path, caplog):
    saved("c/sport/2024/a.txt", ROWS[0][2].encode("cp1250"))
    saved(unicodedata.normalize("NFD", "c/kůň/b.txt.gz"), gzip.compress(b"Ano."))
    for clutter in (".DS_Store", "sport/Thumbs.db", "sport/._a.txt", "__MACOSX/a", "sport/a.pdf"):
        saved(f"c/{clutter}", b"%PDF-\0\1")
    saved("c/README.txt", "O korpusu.")
    (tmp_path / "c/sport/loop").symlink_to(tmp_path / "c")
    found = documents(tmp_path / "c", labelled=True)
    assert [row[1:] for row in found] == [(("kůň",), "Ano."), (("sport",), ROWS[0][2])]
    assert found[1][0] == "sport/2024/a.txt"
    assert "not text, left out: 1 ('sport/a.pdf')" in caplog.text
    assert "without a label, left out: 1 ('README.txt')" in caplog.text


def test_folders_named_one_by_one_are_the_labels(saved):
    folders = [saved(f"{label}/1.txt", "Ano.").parent for label in "ab"]
    assert [labels for _, labels, _ in documents(folders)] == [("a",), ("b",)]


def test_splits_are_not_labels(saved, tmp_path):
    saved("train/sport/1.txt", "Ano.")
    with pytest.raises(FlektaError, match="look like splits"):
        documents(tmp_path, labelled=True)


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        (" ku\u030aň\u00a0", ("kůň",)),
        (12.0, ("12",)),
        (["a", " b", "a"], ("a", "b")),
        ("['a', 'b']", ("a", "b")),
        ("['a' 'b']", ("a", "b")),
        ("Baar, Jindřich Šimon", ("Baar, Jindřich Šimon",)),
        (None, ()),
    ],
)
def test_labels(saved, cell, labels):
    assert documents(saved("a.jsonl", json.dumps({"text": "A", "labels": cell})))[0][1] == labels


def test_labels_joined_by_commas(saved):
    path = saved("a.csv", 'text,label\nA,sport\nB,ekonomika\nC,"sport,ekonomika"\n')
    with pytest.raises(FlektaError, match="--label-separator ','"):
        documents(path, labelled=True)
    assert documents(path, labelled=True, label_separator=",")[2][1] == ("sport", "ekonomika")
    assert documents(path, labelled=True, label_separator="none")[2][1] == ("sport,ekonomika",)


def test_labels_that_look_alike_are_named(saved, caplog):
    path = saved("a.csv", "text,label\nA,sport\nB,Sport.\nC,kultura\n")
    assert len({labels for _, labels, _ in documents(path, labelled=True)}) == 3
    assert "kept apart: 'Sport.', 'sport'. If" in caplog.text


def test_unusable_rows_are_counted(saved, caplog):
    path = saved("a.csv", "text,label\nA,x\n ,x\nC,\n")
    assert len(documents(path)) == 3
    assert documents(path, labelled=True) == [("1", ("x",), "A")]
    assert "without text, left out: 1 ('2')" in caplog.text
    assert "without a label, left out: 1 ('3')" in caplog.text


def test_a_sheet_can_be_chosen(saved):
    path = saved("a.xlsx", workbook(Poznámky=[["nic"]], Zprávy=[HEADER, *ROWS]))
    assert documents(path, sheet="zprávy") == EXPECTED


def test_texts_given_directly_come_first(saved):
    batch = next(read(saved("a.txt", "B"), flekta.load("cs").language, ReadOptions(texts=["A"])))
    assert batch.texts == ["A", "B"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "foo,bar\n1,2\n", "'foo', 'bar'. Name one with --text-column"),
        ("a.csv", "text,autor\nA,B\n", "'autor'.*--label-column"),
        ("a.csv", "text,Text,label\nA,B,C\n", "Choose with --text-column"),
        ("a.csv", "label,text\na,Ano.\nb,Ne.\nc,Ano, jistě.\n", "line 4: 3 cells"),
        ("a.csv", 'label,text\na,"Ano.\nb,Ne.\n', "line 2: a cell opens with a quotation mark"),
        ("a.csv", "label,text\n", "empty"),
        (
            "a.csv",
            table([HEADER, *ROWS * 2000]).encode() + b"4,a,\xf8\n",
            "line 8002: this is not utf-8",
        ),
        ("a.csv.gz", gzip.compress(table().encode())[:-12], "cut-off gzip"),
        ("a.jsonl", '{"text": "A"}\n{"text": "B\n', "line 2, column 10"),
        ("a.json", "[1, 2]", "where a document should be"),
        ("a.json", "[" * 100_000, "unreadable JSON"),
        ("a.jsonl", '{"text": {"cs": "A"}, "label": "a"}', "not text"),
        ("a.xlsx", workbook(A=[HEADER], B=[HEADER]), "'A', 'B'. Choose with --sheet"),
        ("a.xlsx", BINARY_FILES["plain.xlsx"][:-40], "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0\0\0", "Save it as xlsx"),
        ("a.parquet", BINARY_FILES["frame.parquet"][:-9], "damaged"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\6\0\0\0", "not text"),
        ("a.txt", "Jen text.", "no labels"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_the_message_names_the_cause(saved, name, content, cause):
    with pytest.raises(FlektaError, match=cause):
        documents(saved(name, content), labelled=True)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "a " * 600), ("a.csv", "text\n" + "a " * 600), ("a.json", f'["{"a " * 600}"]')],
    ids=["text", "csv", "json"],
)
def test_the_limit_on_a_document(saved, monkeypatch, name, content):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 1000)
    with pytest.raises(FlektaError, match="limit of 1,000 characters"):
        documents(saved(name, content))


def test_the_limit_on_unpacking(saved, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 1_000_000)
    frame = pd.DataFrame({"text": pd.Categorical(["a" * 20_000] * 1000)})
    for path in (saved("a.gz", gzip.compress(b"a" * 3_000_000)), saved("b", frame.to_parquet())):
        with pytest.raises(FlektaError, match="unpacks to over 1 MB"):
            documents(path)
