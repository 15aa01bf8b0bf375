import gzip
import unicodedata

import pytest
from saving import CZECH, documents, pairs, table

import flekta
from flekta import FlektaError
from flekta.datasets import read
from flekta.datasets.parts import parts_of

TEXT = "Řidič šťastně přežil, závod však nedokončil."


def test_a_folder_per_label(saved, tmp_path, caplog):
    saved("c/sport/2024/a.txt", TEXT.encode("cp1250"))
    saved(unicodedata.normalize("NFD", "c/kůň/b.txt.gz"), gzip.compress(b"Ano."))
    for clutter in (".DS_Store", "sport/Thumbs.db", "sport/._a.txt", "__MACOSX/a", "sport/a.pdf"):
        saved(f"c/{clutter}", b"%PDF-\0\1")
    saved("c/README.txt", "O korpusu.")
    (tmp_path / "c/sport/loop").symlink_to(tmp_path / "c")
    found = documents(tmp_path / "c", labelled=True)
    assert [row[1:] for row in found] == [(("kůň",), "Ano."), (("sport",), TEXT)]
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


def test_a_folder_outranks_a_column_that_only_looks_like_labels(saved, tmp_path):
    saved("pošta/a.csv", table([("text", "Druh"), *CZECH]))
    assert {label for _, label in pairs(tmp_path)} == {"pošta"}


def test_a_part_is_read_as_within_the_whole(saved, tmp_path):
    saved("a/1.txt", TEXT), saved("b/2.csv", "text\nAno.\n"), saved("b/3.png", b"\x89PNG\0\0")
    language = flekta.load("cs").language
    batches = [batch for part in parts_of([tmp_path]) for batch in read(part, language)]
    found = [(*b.metadata.ids, *b.metadata.labels, *b.texts) for b in batches]
    assert found == documents(tmp_path) and len(found) == 2
