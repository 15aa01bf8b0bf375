"""The public-domain dictionary `plin/slovnik`: headwords, and the patterns that inflect them.

A line of a word list is `lemma:pattern;pattern;`. A pattern makes up to five bases by changing
the lemma's last letters, and each of its forms is a base, a suffix and a tag of the Brno tagset.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_LETTER = re.compile("ch|.")
_LETTER_CLASSES = {
    "krátká samohláska": "a e ě i o u y",
    "dlouhá samohláska": "á é í ó ú ů ý",
    "samohláska": "a e ě i o u y á é í ó ú ů ý",
    "tvrdá souhláska": "h ch k g r d t n",
    "měkká souhláska": "ž š č ř c j ď ť ň",
    "obojetná souhláska": "b f l m p s v z w x",
    "souhláska": "h ch k g r d t n ž š č ř c j ď ť ň b f l m p s v z w x q",
    "retná souhláska": "b f m p v",
    "měkčící": "d t n",
    "slabikotvorná": "l r",
}
_REPLACEMENTS = {
    "softenA": {"d": "ď", "t": "ť", "n": "ň"},
    "softenB": {"k": "c", "h": "z", "g": "z", "ch": "š", "r": "ř"},
    "shorten": {"á": "a", "é": "e", "í": "i", "ý": "y", "ů": "o"},
}
_MISSPELT_OPERATIONS = {"shroten": "shorten", "appnend": "append"}
# Czech writes `ně` and `ni` where a pattern gives `ňe` and `ňi`.
_HARD = str.maketrans("ďťňe", "dtně")


class Inflected(NamedTuple):
    form: str
    tag: str  # Such as `k1gFnSc4`: a noun, feminine, singular, accusative.


class _Change(NamedTuple):
    base: str
    operation: str
    place: int  # From the end: -1 is the last letter.
    letters: str


class _Branch(NamedTuple):
    conditions: Sequence[tuple[int, frozenset[str]]]  # A place, and the letters that fit there.
    changes: Sequence[_Change]

    def fits(self, letters: Sequence[str]) -> bool:
        return all(
            -place <= len(letters) and letters[place] in allowed
            for place, allowed in self.conditions
        )


@dataclass(frozen=True)
class Pattern:
    branches: Sequence[_Branch]  # The first that fits the lemma applies.
    changes: Sequence[_Change]  # These apply after any branch.
    endings: Sequence[tuple[str, str, str]]  # Base, suffix and tag.

    def inflect(self, lemma: str) -> list[Inflected]:
        """A lemma that fits no branch takes the last, which is the most general."""
        letters = _LETTER.findall(lemma)
        branch = next((b for b in self.branches if b.fits(letters)), self.branches[-1])
        changed: dict[str, list[str]] = {}
        for change in (*branch.changes, *self.changes):
            _apply(change, changed.setdefault(change.base, list(letters)))
        bases = {number: "".join(base) for number, base in changed.items()}
        return [
            Inflected(_joined(bases.get(base, lemma), suffix), tag)
            for base, suffix, tag in self.endings
        ]


@dataclass(frozen=True)
class Slovnik:
    patterns: Mapping[str, Pattern]
    headwords: Mapping[str, Sequence[str]]  # The names of each lemma's patterns.
    unclassified: Sequence[str]  # Lemmas without a pattern. Most are names.


def read_slovnik(folder: Path) -> Slovnik:
    patterns = {
        element.attrib["id"]: _pattern(element)
        for path in sorted(folder.glob("patterns-*.xml"))
        for element in ElementTree.parse(path).getroot()
        if not element.attrib["id"].startswith("#")
    }
    headwords: dict[str, list[str]] = {}
    unclassified = []
    for path in sorted(folder.glob("k*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            lemma, _, names = line.partition(":")
            known = [name for name in names.split(";") if name in patterns]
            if known and lemma.isalpha():
                headwords.setdefault(lemma, []).extend(known)
            elif not names and path.name == "k12.txt":
                unclassified.append(lemma)
    return Slovnik(patterns, headwords, unclassified)


def _pattern(element: Element) -> Pattern:
    branches = [
        _Branch(list(_conditions(branch)), _changes(branch))
        for branch in element.findall("condition-list")
    ]
    endings = []
    for form in element.findall("form"):
        # `+` marks a form that joins another pattern's, `-` one that leaves it, `-a` a variant.
        tag = form.findtext("tag", "").removeprefix("+").partition("-")[0]
        if tag:
            endings.append((form.attrib["base"], form.findtext("suffix", "").replace(",", ""), tag))
    return Pattern(branches or [_Branch((), ())], _changes(element), endings)


def _conditions(branch: Element) -> Iterator[tuple[int, frozenset[str]]]:
    for condition in branch.findall("condition"):
        values = [value.strip() for value in condition.attrib["value"].split(",")]
        letters = " ".join(_LETTER_CLASSES.get(value, value) for value in values)
        yield int(condition.attrib["charno"]), frozenset(letters.split())


def _changes(parent: Element) -> list[_Change]:
    changes = []
    for change in parent.findall("basechange"):
        operation = _MISSPELT_OPERATIONS.get(change.attrib["operation"], change.attrib["operation"])
        place = int(change.get("charno") or change.get("harno") or -1)
        changes.append(_Change(change.attrib["no"], operation, place, change.get("value", "")))
    return changes


def _apply(change: _Change, letters: list[str]) -> None:
    place = len(letters) + change.place
    if change.operation == "append":
        letters.insert(place + 1, change.letters)
    elif place < 0:
        return
    elif change.operation == "chop":
        del letters[place]
    else:
        letters[place] = _REPLACEMENTS[change.operation].get(letters[place], letters[place])


def _joined(base: str, suffix: str) -> str:
    if base.endswith(("ď", "ť", "ň")) and suffix.startswith(("e", "ě", "i", "í")):
        return base[:-1] + (base[-1] + suffix[0]).translate(_HARD) + suffix[1:]
    return base + suffix
