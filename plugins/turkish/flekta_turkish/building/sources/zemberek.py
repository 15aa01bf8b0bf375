"""Reading Zemberek's dictionaries: `burun [A:LastVowelDrop]`, `gitmek [A:Voicing]`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from flekta_turkish.building.lexicon.stems import Root, usual_marks
from flekta_turkish.morphology.alphabet import plain, without_circumflexes

WORD_FILES = ("master-dictionary", "non-tdk")
NAME_FILES = ("proper", "person-names", "proper-from-corpus")

_LINE = re.compile(r"(\w+)\s*(?:\[(.*)\])?")
_POS = {"Adj": "Adj", "Adv": "Adverb", "Noun": "Noun", "Verb": "Verb"}
_POS |= {pos: pos for pos in ("Conj", "Det", "Dup", "Interj")}
_ADDS = {
    "Voicing": "softens",
    "Doubling": "doubles",
    "LastVowelDrop": "drops",
    "InverseHarmony": "front",
    "Aorist_A": "aorist-Ar",
}
_REMOVES = {"NoVoicing": "softens", "Aorist_I": "aorist-Ar"}
# words.txt has these with their irregular paradigms.
_IRREGULAR = {("i", "Verb"), ("değil", "Verb")}


def read_zemberek(folder: Path) -> list[Root]:
    entries = [entry for name in WORD_FILES for entry in _entries(folder / f"{name}.dict")]
    roots = [root for word, fields in entries if (root := _word(word, fields))]
    nouns = {root.spelling: root.marks for root in reversed(roots) if root.pos == "Noun"}
    roots += [_compound(word, fields, nouns) for word, fields in entries if "Roots" in fields]
    for name in NAME_FILES:
        roots += [
            Root(without_circumflexes(word), "Name", {_marks(word, "Name", fields)}, sources={name})
            for word, fields in _entries(folder / f"{name}.dict")
        ]
    for word, _ in _entries(folder / "abbreviations.dict"):
        pos = "Noun" if word.islower() else "Name"
        roots.append(Root(word, pos, {frozenset(("abbreviation",))}, sources={"abbreviations"}))
    return roots


def _entries(path: Path) -> Iterator[tuple[str, dict[str, list[str]]]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if match := _LINE.fullmatch(line.strip()):
            fields = (field.split(":") for field in (match[2] or "").replace(" ", "").split(";"))
            yield match[1], {field[0]: field[-1].split(",") for field in fields}


def _word(word: str, fields: dict[str, list[str]]) -> Root | None:
    is_infinitive = word.endswith(("mak", "mek")) and len(word) > 3
    tags = fields.get("P", ["Verb" if is_infinitive else "Noun"])
    pos = "+".join(tags) if tags[0] in ("Postp", "Num") and len(tags) == 2 else _POS.get(tags[0])
    spelling = plain(word[:-3] if pos == "Verb" and is_infinitive else word)
    if not pos or pos == "Num+Dist" or (spelling, pos) in _IRREGULAR or "Roots" in fields:
        return None
    if "ImplicitPlural" in fields.get("A", ()) and spelling.endswith(("lar", "ler")):
        return None
    return Root(spelling, pos, {_marks(spelling, pos, fields)}, sources={"dictionary"})


def _marks(word: str, pos: str, fields: dict[str, list[str]]) -> frozenset[str]:
    attributes = fields.get("A", ())
    # Only the dictionary tells kaybet-, which softens, from yönet-.
    usual = usual_marks(word, pos) if pos != "Verb" or len(word) < 6 else frozenset()
    added = {_ADDS[name] for name in attributes if name in _ADDS}
    return (usual | added) - {_REMOVES.get(name) for name in attributes}


def _compound(
    word: str, fields: dict[str, list[str]], nouns: dict[str, set[frozenset[str]]]
) -> Root:
    """`ayakkabı` is `ayak-kap`, and inflects like `kap`."""
    parts = plain(fields["Roots"][0]).split("-")
    inherited = nouns.get(parts[-1], {usual_marks(parts[-1], "Noun")})
    buffer = {"y-buffer"} if parts[-1] == "su" else set()
    marks = {marks | {"compound"} | buffer for marks in inherited}
    return Root("".join(parts), "Noun", marks, sources={"dictionary"}, headword=plain(word))
