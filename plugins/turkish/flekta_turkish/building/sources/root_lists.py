"""Reading the root lists of Google's Turkish morphology: `kitabevi`, `kitabev`, `TRUE`."""

from __future__ import annotations

import csv
from pathlib import Path

from flekta_turkish.building.lexicon.stems import Root
from flekta_turkish.morphology.alphabet import plain, without_circumflexes

FILES = {
    "noun_nn": "Noun",
    "noun_nn_foreign": "Noun",
    "adj_jjn": "Adj",
    "adv_rb": "Adverb",
    "x_uh": "Interj",
    "noun_nnp": "Name",
}
# The signs in the column `morphophonemics`: `nezi?f`, `af"`, `su^`, `fa{l`, `ment%l`.
_SIGNS = {"?": "drops", '"': "doubles", "^": "y-buffer"} | dict.fromkeys("{%}[", "front")
_WITHOUT_SIGNS = str.maketrans("{%}[KÇ", "aouakç", '?"^~')
_NOTHING = "~"


def read_root_lists(folder: Path) -> list[Root]:
    roots = []
    for name, pos in FILES.items():
        with (folder / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            roots += [_root(row, pos) for row in rows if _is_word(row)]
    return roots


def _is_word(row: dict[str, str]) -> bool:
    """Some files repeat their header."""
    return row["root"].isalpha() and row["tag"] != "tag"


def _root(row: dict[str, str], pos: str) -> Root:
    word, shape = plain(row["root"]), row["morphophonemics"]
    if pos == "Name":
        return Root(without_circumflexes(row["root"]), pos, {frozenset()}, sources={"root-lists"})
    shape = word if shape == _NOTHING or "*" in shape else shape
    marks = {mark for sign, mark in _SIGNS.items() if sign in shape}
    # A final k or ç softens unless it is a capital, and p or t only if a tilde follows.
    if shape.endswith(("k", "ç", "~")):
        marks.add("softens")
    stem = plain(shape.translate(_WITHOUT_SIGNS))
    if row["is_compound"] == "TRUE" and pos == "Noun" and stem != word:
        own = frozenset((*marks, "compound"))
        return Root(stem, pos, {own}, sources={"root-lists"}, headword=word)
    return Root(word, pos, {frozenset(marks if stem == word else ())}, sources={"root-lists"})
