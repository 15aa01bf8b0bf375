"""CoNLL-U, Parquet and JSON Lines: what is written, and that the first two read back."""

import io
import json
import time
import unicodedata
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import conllu
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from udtools import Validator

import flekta
from flekta import FlektaError
from flekta.arrays.string_table import StringTable
from flekta.formats.conllu import reader
from flekta.formats.conllu.writer import ConlluWriter
from flekta.formats.escapes import presentable
from flekta.formats.excerpt import Excerpt
from flekta.formats.jsonl import JsonLinesWriter
from flekta.formats.lemmas import LemmaWriter
from flekta.formats.parquet.reader import stored_documents
from flekta.formats.parquet.writer import ParquetWriter
from flekta.plugin import (
    Analyses,
    Analysis,
    Column,
    Documents,
    Word,
    read_treebank,
    treebank_documents,
)
from flekta.text.analyses import Tag, TagTable
from flekta.text.batch import Batch, Metadata

TURKISH = flekta.load("tr")
VALIDATOR = Validator(lang="ud", level=1)
TEXTS = ["", " Dün İznik’te\u00a0kaldık.\u2028Büyük ev | güzel.\n", "\t", "Go\u0308rdüm_ \\n", ""]
FOREIGN = Path(__file__).with_name("foreign.conllu").read_text("utf-8")
both_formats = pytest.mark.parametrize("kind", [ConlluWriter, ParquetWriter])
pieces = ["ev", "Kitabı", "geldi.", " ", "\n", "\r", "_", "|", "\\s", "#", "=", "\u0301", "\u0338"]
any_text = st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=8).map("".join)


def written(kind, *batches):
    writer = kind(file := io.BytesIO())
    for documents in batches:
        writer.write(writer.encode(documents))
    writer.close()
    return file.getvalue()


@pytest.fixture(scope="module")
def reread(tmp_path_factory):
    def read(content, **options):
        path = tmp_path_factory.getbasetemp() / "stored"
        path.write_bytes(content)
        return list(flekta.read(path, "tr", **options))

    return read


def contents(*batches):
    return [
        (
            document.text,
            [[(t.form, t.start, t.analysis, t.words) for t in s] for s in document.sentences],
            [(c.kind, [t.start for t in c.tokens]) for s in document.sentences for c in s.chunks],
        )
        for documents in batches
        for document in documents
    ]


def annotated(batch):
    return TURKISH.annotate(replace(batch.stored, metadata=batch.metadata))


def level_one_errors(content, folder):
    (folder / "checked.conllu").write_bytes(content)
    state = VALIDATOR.validate_files([folder / "checked.conllu"])
    return "" if state.passed() else str(state)


@both_formats
@given(st.lists(any_text, min_size=1, max_size=4), any_text)
@example(TEXTS, "a  b\n")
def test_any_documents_round_trip(reread, kind, texts, note):
    ids, notes = [f"{note}{n}" for n in range(len(texts))], {"text ": [note] * len(texts)}
    metadata = Metadata(ids, [("a b", "ç")] * len(texts), notes)
    documents = TURKISH.analyze(Batch(texts, metadata))
    (batch,) = reread(written(kind, documents))
    assert contents(batch.stored) == contents(documents)
    assert batch.metadata == metadata
    assert (batch.stored.identity, batch.stored.depth) == (TURKISH.identity, documents.depth)
    assert batch.stored.lines is None


@given(st.lists(any_text, min_size=1, max_size=4), any_text)
@example(TEXTS, "a  b\n")
def test_other_tools_accept_our_conllu(tmp_path_factory, texts, id_):
    metadata = Metadata([id_] * len(texts), [(id_,)] * len(texts))
    documents = TURKISH.analyze(Batch(texts, metadata))
    content = written(ConlluWriter, documents)
    assert level_one_errors(content, tmp_path_factory.getbasetemp()) == ""
    assert content.decode().splitlines() == content.decode().split("\n")[:-1]
    sizes = [size for d in documents for size in [len(s) for s in d.sentences] or [1]]
    assert [len(sentence) for sentence in conllu.parse(content.decode())] == sizes


def test_the_validator_would_notice(tmp_path):
    assert level_one_errors(unicodedata.normalize("NFD", FOREIGN + "# ö").encode(), tmp_path)


def test_the_lines_of_conllu():
    documents = TURKISH.analyze(["Büyük ev satıldı. Go\u0308rdüm."])
    first, second = conllu.parse(written(ConlluWriter, documents).decode())
    assert first.metadata["text"] == "Büyük ev satıldı."
    assert [word["misc"].get("Chunk") for word in first] == ["NG:1", "NG:1", "VG:2", None]
    assert first[1]["misc"]["Analysis"] == "ev+Noun+A3sg+Pnon+Nom"
    assert (second[0]["form"], second[0]["misc"]["Chunk"]) == ("Gördüm", "VG:1")
    assert unicodedata.is_normalized("NFC", second.metadata["text"])


@both_formats
def test_multi_word_tokens_and_odd_lemmas(reread, kind, tmp_path):
    rows = [
        Analysis("když", "SCONJ", stem="když"),
        Analysis("_", stem="a|b"),
        Analysis(" x", stem="x", extras=(("Note", "~a|b"),)),
    ]
    documents = replace(
        Documents.from_spans(["A", "Kdybyste, ＿ x"], [[[(0, 1)]], [[(0, 8), (8, 9), (10, 11)]]]),
        analyses=Analyses.of(rows),
        analysis_ids=Column.of([0, 0, 1, 2]).ids,
        words={1: (Word("Když", rows[0]), Word("byste", Analysis("být", "AUX", stem="být")))},
    )
    content = written(kind, documents)
    assert contents(reread(content)[0].stored) == contents(documents)
    if kind is ConlluWriter:
        assert level_one_errors(content, tmp_path) == ""
        assert [word["id"] for word in conllu.parse(content.decode())[1]] == [
            (1, "-", 2),
            1,
            2,
            3,
            4,
        ]


@both_formats
def test_batches_may_differ_in_their_columns(reread, kind):
    columns = [{"n": [1], "lemma": ["a"]}, {"n": ["x"], "late": [{"a": 1.5}]}]
    batches = [
        TURKISH.analyze(Batch([t], Metadata(columns=c)))
        for t, c in zip(["", "Ev."], columns, strict=True)
    ]
    found = reread(written(kind, *batches))
    assert contents(*(batch.stored for batch in found)) == contents(*batches)
    for name, values in {"n": [1, "x"], "lemma": ["a", None], "late": [None, {"a": 1.5}]}.items():
        assert [v for batch in found for v in batch.metadata.columns.get(name, [None])] == values


@both_formats
def test_unlabelled_documents_are_left_out_with_their_tokens(reread, kind):
    texts = ["Büyük ev satıldı.", "Kedi uyudu.", "", "Yeni kitap geldi."]
    metadata = Metadata(labels=[("a",), (), ("a",), ("b",)], columns={"yazar": list("wxyz")})
    content = written(kind, TURKISH.analyze(Batch(texts, metadata)))
    (batch,) = reread(content, labelled=True)
    assert contents(batch.stored) == contents(TURKISH.analyze(texts[::3]))
    assert reread(content, label_column="Yazar")[0].metadata.labels[3] == ("z",)


@both_formats
def test_a_newer_format_is_refused(reread, kind, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("flekta.formats.conllu.writer.CONLLU_FORMAT", 3)
        patch.setattr("flekta.formats.parquet.writer.PARQUET_FORMAT", 3)
        content = written(kind, TURKISH.analyze(["Ev."]))
    with pytest.raises(FlektaError, match="format 3, from a newer flekta"):
        reread(content)


def test_conllu_streams_in_whole_documents(monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 1000)
    documents = TURKISH.analyze(TEXTS * 5)
    chunks = iter(lambda file=io.BytesIO(written(ConlluWriter, documents)): file.read(700), b"")  # noqa: B008
    batches = list(reader.read_conllu(chunks, "a"))
    assert len(batches) > 3
    assert contents(*batches) == contents(documents)


def test_two_analysers_in_one_file_count_as_none(reread):
    parts = (
        written(ConlluWriter, a.analyze(["Ev."])) for a in (TURKISH, flekta.load("tr", "prefix"))
    )
    assert reread(b"".join(parts))[0].stored.identity is None


@pytest.mark.parametrize("by_way_of", [ConlluWriter, ParquetWriter])
def test_a_foreign_file_keeps_its_comments_and_trees(reread, by_way_of, tmp_path):
    (batch,) = reread(FOREIGN.replace("\n", " \r\n").encode("utf-16"))
    assert batch.texts == ["Evdeki kedi uyudu. ", "10 000 "]
    assert (batch.metadata.ids, batch.metadata.labels) == (["masal", "2"], [(), ("spor",)])
    (batch,) = reread(written(by_way_of, annotated(batch)))
    content = written(ConlluWriter, annotated(batch))
    assert level_one_errors(content, tmp_path) == ""
    for before, after in zip(conllu.parse(FOREIGN), conllu.parse(content.decode()), strict=True):
        assert before.metadata.items() - {("newdoc", None)} <= after.metadata.items()
        for old, new in zip(before, after, strict=True):
            assert all(old[key] == new[key] for key in ("id", "form", "xpos", "head", "deps"))
            assert (old["misc"] or {}).items() <= (new["misc"] or {}).items()
    assert [w["lemma"] for w in conllu.parse(content.decode())[0]] == [
        "_",
        "ev",
        "ki",
        "kedi",
        "o",
        "uyu",
        ".",
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("3\tkedi\t_", "3\tkedi", "line 9: CoNLL-U has 10 columns between tabs, not 9"),
        ("4\tuyudu", "x\tuyudu", "line 11: 'x' is not an ID"),
        ("4\tuyudu", "7\tuyudu", "line 11: word 4 should come next"),
        ("4\tuyudu", "4\t", "line 11: the FORM column is empty"),
        ("1-2", "1-9", "line 6: the words of 1-9 do not follow"),
    ],
)
def test_both_readers_name_a_malformed_line(tmp_path, old, new, cause):
    (path := tmp_path / "bad.conllu").write_text(FOREIGN.replace(old, new), "utf-8")
    for read in (read_treebank, lambda path: list(flekta.read(path, "tr"))):
        with pytest.raises(FlektaError, match=f"bad.conllu, {cause}"):
            read(path)


@pytest.mark.parametrize("misc", ["Placeholder=Yes", "Placeholder=No", "ExactForm="])
def test_misc_cannot_hide_a_foreign_word(reread, misc):
    (batch,) = reread(FOREIGN.replace("Gloss=cat", misc).encode())
    assert b"3\tkedi\tkedi\t" in written(ConlluWriter, annotated(batch))


def test_a_treebank_as_plain_words(tmp_path):
    (path := tmp_path / "a.conllu").write_text(FOREIGN.replace("\n", " \n"), "utf-16")
    sentences = read_treebank(path)
    assert sentences[0].text == "Evdeki kedi uyudu."
    assert [word.head for word in sentences[0].words] == ["3", "1", "4", "0", "4"]
    assert [word.form for word in treebank_documents(sentences)[0][0].words] == ["Evde", "ki"]


@both_formats
def test_an_extra_that_begins_with_the_stem(reread, kind):
    strings, tags = StringTable(), TagTable()
    tag = Tag("NOUN", extras=(("Note", "~"),), after_stem=(("Analysis", "+Noun |"),))
    ids = strings.add(["evli"]), strings.add(["e|v"]), tags.add([tag])
    documents = replace(
        Documents.from_spans(["Evli"], [[[(0, 4)]]]),
        analyses=Analyses.from_ids(strings, tags, *ids),
        analysis_ids=Column.of([0]).ids,
    )
    content = written(kind, documents)
    assert contents(reread(content)[0].stored) == contents(documents)
    if kind is ParquetWriter:
        assert pl.read_parquet(content)["extras"][0][0] == r"Analysis=e\pv+Noun\s\p|Note=~"


@given(st.lists(any_text, max_size=4))
@example(TEXTS)
def test_a_line_of_lemmas_for_each_document(texts):
    content = written(LemmaWriter, TURKISH.analyze(texts, flekta.Depth.LEMMAS)).decode()
    expected = [" ".join(map(presentable, lemmas)) for lemmas in TURKISH.lemmatise(texts)]
    assert content.splitlines() == expected
    assert content.count("\n") == len(texts)


def test_other_tools_read_our_parquet(reread):
    content = written(ParquetWriter, TURKISH.analyze(["Evler satıldı.", ""]))
    frame = pl.read_parquet(content)
    assert frame["lemma"].to_list() == [["ev", "sat", "."], []]
    assert frame["stem"][0][0] == frame["lemma"][0][0]
    assert reread(written(ParquetWriter)) == []


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([True, None, False], "bool"),
        ([None, -(10**18), 0], "int64"),
        ([1.5, None, 2], "double"),
        ([date(1918, 10, 28), None, date(2024, 2, 29)], "date32[day]"),
        ([datetime(2024, 2, 1, 8, 30), None, None], "timestamp[us]"),
        ([["a", None], None, []], "list<element: string>"),
        ([[1], [], [2, 3]], "list<element: int64>"),
        (["007", "", None], "string"),
    ],
)
def test_other_columns_keep_their_types_in_parquet(values, kind):
    documents = TURKISH.analyze(Batch(["Ev."] * 3, Metadata(columns={"x": values})))
    column = pq.read_table(io.BytesIO(written(ParquetWriter, documents)))["x"]
    assert (column.to_pylist(), str(column.type)) == (values, kind)


def excerpted(content, *arguments, identity=TURKISH.identity):
    return list(stored_documents(pa.BufferReader(content), "a", Excerpt(identity, *arguments)))


@pytest.mark.parametrize("layers", [("lemma",), ("lemma", "upos"), ("lemma", "feats", "chunk")])
def test_only_the_layers_that_are_needed_are_read(layers):
    batches = [TURKISH.analyze(texts) for texts in (["Büyük ev satıldı."], ["", "Evler büyük."])]
    found = excerpted(written(ParquetWriter, *batches), layers)
    for stored, whole in zip(found, batches, strict=True):
        assert (stored.chunks is not None) == ("chunk" in layers)
        for layer in ("form", "lemma", "upos", "feats", "source"):
            is_read = layer in ("form", *layers)
            assert (list(stored.layer(layer)) == list(whole.layer(layer))) == is_read


def test_threads_do_not_move_the_file_under_each_other():
    class SlowToSeek(io.BytesIO):
        def seek(self, *place):
            position = super().seek(*place)
            time.sleep(0.0002)  # Another thread gets its turn before the read.
            return position

    texts = [f"Ev {number} satıldı." for number in range(30)]
    content = written(ParquetWriter, *(TURKISH.analyze([text]) for text in texts))
    source = pa.PythonFile(SlowToSeek(content), "r")
    found = stored_documents(source, "a", Excerpt(TURKISH.identity, ("lemma",), jobs=2))
    assert [documents.texts[0] for documents in found] == texts


def test_only_the_sentences_that_are_needed_are_read():
    texts = ["Kar yağdı. Evler büyük. Yol uzun.", "", "Yol bitti."]
    content = written(ParquetWriter, TURKISH.analyze(texts))
    (stored,) = excerpted(content, ("lemma",), "^ev$")
    assert list(stored.texts) == texts
    assert [[token.start for token in document] for document in stored] == [[11, 17, 22], [], []]
    (whole,) = excerpted(content, ("lemma",), "^ev$", identity=flekta.load("cs").identity)
    assert len(whole.forms) == 12

    table = pq.read_table(io.BytesIO(content))
    pq.write_table(table.set_column(2, "text", [[*texts[:2], "Ev yandı."]]), edited := io.BytesIO())
    with pytest.raises(ValueError, match="not those of its texts"):
        excerpted(edited.getvalue(), ("lemma",), "^ev$")


def test_parquet_that_was_altered_is_refused(reread):
    content = written(ParquetWriter, TURKISH.analyze(["Evler satıldı."]))
    table = pq.read_table(io.BytesIO(content))
    pq.write_table(table.set_column(2, "text", [["Başka bir yazı."]]), edited := io.BytesIO())
    for altered in (edited.getvalue(), content.replace(b"lexicon", b"lexicoN")):
        with pytest.raises(FlektaError, match="damaged"):
            reread(altered)


def test_a_damaged_footer_does_not_abort_the_process(cli):
    path = Path(__file__).with_name("damaged-footer.parquet")
    assert "is damaged" in cli("analyze", path, "--lang", "cs", status=2).stderr


def test_a_missing_number_is_null_in_json():
    documents = TURKISH.analyze(Batch(["NaN"], Metadata(columns={"x": [float("nan")]})))
    assert json.loads(written(JsonLinesWriter, documents))["columns"] == {"x": None}


@given(st.lists(any_text, max_size=4), st.booleans())
def test_json_lines(texts, candidates):
    documents = TURKISH.analyze(texts, candidates=candidates)
    records = list(map(json.loads, written(JsonLinesWriter, documents).decode().splitlines()))
    assert [record["text"] for record in records] == texts
    for record, document in zip(records, documents, strict=True):
        assert list(map(len, record["sentences"])) == list(map(len, document.sentences))
        tokens = [token for sentence in record["sentences"] for token in sentence]
        for found, token in zip(tokens, document, strict=True):
            assert document.text[found["start"] : found["end"]] == found["form"] == token.form
            assert (found["lemma"], found["upos"]) == (token.lemma, token.upos)
            assert [c["lemma"] for c in found.get("candidates", [])] == [
                c.lemma for c in token.candidates
            ]
