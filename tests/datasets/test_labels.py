import json

import pytest
from saving import CZECH, documents, pairs, table

import flekta
from flekta import FlektaError
from flekta.datasets import ReadOptions, read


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
        ("3.0", ("3",)),
        ("-1.0", ("-1",)),
        *((kept, (kept,)) for kept in ("03", "3.1", "3.10", "03.0", "#sport", "NA")),
        *((error, ()) for error in ("#N/A", "#REF!", "#DIV/0!", "#NÁZEV?", "#DEĞER!")),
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


def test_a_sign_sets_labels_apart(saved, caplog):
    pairs(saved("a.csv", "text,label\nA,1\nB,-1\nC,1-2\nD,12\n"))
    assert caplog.text == ""


def test_a_later_file_corrects_an_earlier_one(saved, caplog):
    header, rows = ("id", "text", "label"), [(n, *row) for n, row in enumerate(CZECH)]
    corpus = saved("a.csv", table([header, *rows]))
    later = [(1, CZECH[1][0], "dotaz"), (2, CZECH[2][0], ""), (3, "Jiný text", "dotaz")]
    found = pairs([corpus, saved("b.csv", table([header, *later]))])
    assert found == [CZECH[0], *CZECH[2:], (CZECH[1][0], "dotaz"), ("Jiný text", "dotaz")]
    assert "the later label wins: 1 ('1')" in caplog.text


def test_another_files_sources_do_not_pass_for_labels(saved):
    corpus = saved("a.csv", table([("text", "label"), *CZECH]))
    rows = [(text, "web" if len(text) % 2 else "linka") for text, _ in CZECH]
    with pytest.raises(FlektaError, match=r"'Odkud' looks like labels.*have none of them"):
        pairs([corpus, saved("b.csv", table([("text", "Odkud"), *rows]))])
    assert len(pairs([corpus, saved("b.csv", table([("text", "Druh"), *CZECH]))])) == 16


def test_unlabelled_rows_can_be_kept_apart_from_those_with_no_label(saved, caplog):
    rows = [{"text": "A", "štítky": ["a"]}, {"text": "B", "štítky": []}, {"text": "C"}]
    paths = [saved("a.jsonl", "\n".join(map(json.dumps, rows))), saved("b.csv", "text\nD\n")]
    language, options = flekta.load("cs").language, ReadOptions(label_column="štítky")
    (batch,) = read(paths, language, options, labelled=True, keep_unlabelled=True)
    assert batch.metadata.labels == [("a",), (), (), ()]
    assert batch.metadata.unlabelled == [False, False, True, True] and caplog.text == ""


def test_where_labels_are_optional_none_are_guessed(saved):
    path = saved("a.csv", table([("text", "Druh"), *CZECH]))
    (batch,) = read(path, flekta.load("cs").language, labelled=True, labels_optional=True)
    assert batch.metadata.unlabelled == [True] * len(CZECH)
