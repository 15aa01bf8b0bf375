"""One small corpus, saved in every way that people save one."""

import gzip
import io
import json
import sys

import pandas as pd
import pytest
import saving
from hypothesis import given
from hypothesis import strategies as st
from saving import CZECH, documents, pairs, texts, workbook

import flekta
from flekta import FlektaError
from flekta.datasets import ReadOptions, read
from flekta.runtime import limits
from flekta.text import decoding
from flekta.text.spelling import strip_diacritics

ROWS = [
    ("007", "sport", "Řidič šťastně přežil, závod však nedokončil."),
    ("NA", "12", 'Řekl: "Žádné daně; žádný růst."\nA odešel.'),
    ("3", "kůň", "Příliš žluťoučký kůň úpěl ďábelské ódy."),
]
HEADER = ("id", "label", "text")
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [(id_, (label,), text) for id_, label, text in ROWS]


def table(rows=(HEADER, *ROWS), separator=","):
    return saving.table(rows, separator)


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
def test_any_texts_survive_a_table(tmp_path_factory, typed, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    rows = [(f"n{number}", "a", text) for number, text in enumerate(typed)]
    path.write_bytes(table([HEADER, *rows], separator).encode())
    assert documents(path) == [(id_, ("a",), text) for id_, _, text in rows]


def test_a_file_is_read_alike_wherever_its_chunks_end(saved, monkeypatch):
    path = saved("long.csv", table([HEADER, *ROWS * 20]).replace("\n", "\r\n"))
    for size in range(200, 260, 3):
        monkeypatch.setattr(decoding, "CHUNK_BYTES", size)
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
    typed = ['"Dur!" diye bağırdı.', '"Açık kalan', 'Boyu 5"', "Son."]
    path = saved("a.tsv", "label\ttext\n" + "".join(f"a\t{text}\n" for text in typed))
    assert texts(path) == typed


@pytest.mark.parametrize("name", ["a.csv", "no extension"])
def test_one_column_with_bare_commas(saved, name):
    path = saved(name, "text\nAno, jistě.\nNe.\n")
    assert [text for _, _, text in documents(path)] == ["Ano, jistě.", "Ne."]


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


def test_a_gzip_of_millions_of_tiny_rows_is_refused_before_any_is_read(saved):
    for name, row in (("a.csv.gz", b"a,b\n"), ("a.txt.gz", b"a\r"), ("a.jsonl.gz", b'"a"\n')):
        path = saved(name, gzip.compress(row * 2_000_000, 1))
        with pytest.raises(FlektaError, match="200 times its size"):
            next(flekta.read(path, "cs", lines=name == "a.txt.gz"))


@pytest.mark.parametrize("lang", ["cs", "tr"])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("rows", [2, 8])
def test_one_broken_byte_is_a_refusal_with_its_line(saved, lang, mark, rows):
    content = mark + table([("text", "label"), *saving.REVIEWS[lang][:rows]]).encode()
    path = saved("a.csv", content + b"a\xa0b,c\n")
    with pytest.raises(FlektaError, match=f"a.csv, line {rows + 2}: this is not utf-8"):
        documents(path, lang)


@pytest.mark.parametrize(("lang", "encoding"), [("cs", "cp1250"), ("tr", "cp1254")])
def test_a_folder_of_short_legacy_texts(saved, tmp_path, caplog, lang, encoding):
    typed = [case(text) for text, _ in saving.REVIEWS[lang] for case in (str, str.upper)]
    for number, text in enumerate(typed):
        saved(f"{number:02}.txt", text.encode(encoding))
    assert texts(tmp_path, lang) == typed
    assert "more as Windows-125" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            'label,text\nbyt,"Teče kohout\nauto,Nejde motor\nauto,Kolo 17"\nbyt,Zima\n',
            "line 2: a quo",
        ),
        ('text;label\n"Teče;byt\nNejde;auto\nKolo 17";auto\nZima;byt\n', "line 2: a quotation"),
        ('id,text\n1,Zima\n2,"Teče\n3,Kolo 17"\n', "line 3: a quotation"),
        ("text;label;\nZima;byt;\nTeče; a hodně;byt\nNejde;auto;\n", "line 3: 3 cells"),
        ("text;label;\nZima;byt;\nTeče;hodně;byt\nNejde;auto;\n", "line 3: 3 cells"),
        (
            "label;text\nbyt;Zima\nbyt;Teče\na to hodně\nbyt;Tma\n",
            "line 4: this looks like the rest",
        ),
        ('label,text\nbyt,"Teče\nauto,Kolo 17"\npes,Štěká\n', "line 2: a quotation"),
        ("text,label\nZima je,byt\nTeče, a to dost\nJe tma,byt\nNení klíč,byt\n", "line 3: ' a to"),
        ('"id,text,label"\n"1,Zima,byt"\n', "each row stands whole in one cell"),
    ],
)
def test_rows_that_would_merge_or_shift_are_refused(saved, content, cause):
    with pytest.raises(FlektaError, match=cause):
        documents(saved("a.csv", content))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('label,text\nbyt,"Dobrý den, pane\nděkuji, Eva"\n', ["Dobrý den, pane\nděkuji, Eva"]),
        ("text;label;\nZima;byt;\nTeče;byt;ověřit\nNejde;auto;\n", ["Zima", "Teče", "Nejde"]),
        ('text;label\n"Stůj!" křikl;byt\nZima;byt\n', ['"Stůj!" křikl', "Zima"]),
        ('text\nZima\n""\n\n', ["Zima", ""]),
        ('text\nZima\n\n"Dva\nřádky"\n""\nTma\n\n', ["Zima", "", "Dva\nřádky", "", "Tma"]),
    ],
)
def test_rows_that_only_look_odd_are_read(saved, content, expected):
    assert texts(saved("a.csv", content)) == expected


def test_naming_the_format_trusts_the_quotes(saved):
    path = saved("a.csv", 'id,text\n1,Zima\n2,"Teče\n3,Tma"\n')
    assert texts(path, format="csv") == ["Zima", "Teče\n3,Tma"]


@pytest.mark.parametrize(
    "text",
    [
        "Milá Evo,\ntady je seznam:\n\nPořadí\tVěta\n1\tPrší\n2\tSněží\n\nMěj se",
        "Milá Evo,\ntady je seznam:\n\nPořadí\tVěta\n1\tPrší\n2\tSněží\n",
        "Milá Evo,\ntady je seznam:\n\nVěta\tTéma\nPrší\tdéšť\nSněží\tsníh\n",
        "Domů|Článek|Rubrika|Kontakt\nVlak měl zpoždění.\nLidé čekali.\n",
        "Ano, jistě.\nNe, díky.\nSnad, uvidíme.\nDobře, tedy.\n",
    ],
)
def test_prose_around_a_table_is_one_document(saved, text):
    assert texts(saved("a.txt", text)) == [text]


def test_a_table_in_a_text_file_needs_no_header(saved):
    assert pairs(saved("a.txt", table(CZECH, "\t"))) == CZECH


@pytest.mark.parametrize("form", ["__label__{1},{0}", "__label__{1} , {0}", "__label__{1}; {0}"])
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_mark_after_a_fasttext_label_is_no_part_of_it(saved, form, name):
    assert pairs(saved(name, "\n".join(form.format(*row) for row in CZECH))) == CZECH


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("count", [1, 2])
def test_a_line_is_one_document_whatever_it_holds(saved, count):
    article = {"title": "Mráz", "perex": "V noci bude mrznout", "replies": [{"text": "brr"}] * 2}
    assert texts(saved("a.jsonl", jsonl(*[article] * count))) == [article["perex"]] * count
    paragraphs = {"text": ["Prší.", "Fouká."], "labels": ["déšť", "vítr"]}
    found = pairs(saved("a.jsonl", jsonl(*[paragraphs] * count)))
    assert found == [("Prší.\n\nFouká.", "déšť", "vítr")] * count


def test_the_first_record_fixes_the_field_of_the_text(saved):
    records = [{"body": "Prší."}] + [{"body": "Fouká.", "text": "Jen poznámka."}] * 300
    assert set(texts(saved("a.jsonl", jsonl(*records)))) == {"Prší.", "Fouká."}
    with pytest.raises(FlektaError, match="record 302 has 'text', where the first has 'body'"):
        texts(saved("a.jsonl", jsonl(*records, {"text": "Sněží."})))


def test_an_article_with_comments_could_be_either(saved):
    path = saved("a.json", json.dumps({"perex": "Bude mrznout", "replies": [{"text": "brr"}]}))
    with pytest.raises(FlektaError, match=r"could be one document.*--text-column"):
        texts(path)
    assert texts(path, text_columns="perex") == ["Bude mrznout"]
    assert texts(path, text_columns="text") == ["brr"]


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.txt", "% Weka\n@RELATION a\n@attribute text string\n@data\n'Prší'\n", "ARFF"),
        ("a.dat", '<?xml version="1.0"?><a>Prší</a>', "XML"),
        ("a.yaml", "- text: Prší\n", "YAML"),
        ("inbox", "From eva@example.org Mon Jan  1 10:00:00 2024\nSubject: a\n\nPrší", "mbox"),
        ("a.doc", b"\xd0\xcf\x11\xe0\0\0", "DOC"),
        ("a.db", b"SQLite format 3\0", "SQLite"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 7 else "",
)
def test_other_formats_are_refused_by_name(saved, name, content, format):
    with pytest.raises(FlektaError, match=format):
        documents(saved(name, content))


def test_the_wrong_language_gets_one_line(saved, samples, caplog):
    documents(samples / "cs-sample.test.csv")
    documents(samples / "tr-sample.test.csv", "tr")
    assert caplog.text == ""
    documents(samples / "tr-sample.test.csv", "cs")
    assert [
        record.getMessage().count("looks like 'tr', not Czech") for record in caplog.records
    ] == [1]


def test_text_without_diacritics_is_no_other_language(saved, samples, caplog):
    bare = strip_diacritics((samples / "cs-sample.test.csv").read_text("utf-8"))
    assert documents(saved("a.csv", bare)) and caplog.text == ""


@pytest.mark.parametrize("text", ["Padl gól", "Vítr sílí", "Gol güzel"])
def test_a_broken_byte_in_a_few_words(saved, text):
    with pytest.raises(FlektaError, match="line 1: this is not utf-8"):
        documents(saved("a.txt", text.encode() + b"\x96"))


@pytest.mark.parametrize("header", [[("Vzkaz", "Druh")], []])
def test_cells_longer_than_a_chunk(saved, monkeypatch, header):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 200)
    rows = [("\n".join([text] * 20), label) for text, label in CZECH]
    assert pairs(saved("a.csv", table([*header, *rows]))) == rows
