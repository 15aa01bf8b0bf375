"""All that follows from an analysis's tags in Oflazer's notation: UPOS and the UD features."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

from flekta_turkish import DATA

BOUNDARY = "^DB"
# The first is no choice: UPOS then follows from the tags.
UPOS_CHOICES = (
    *("", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)

_UPOS = {
    "Noun": "NOUN",
    "Adj": "ADJ",
    "Verb": "VERB",
    "Adverb": "ADV",
    "Pron": "PRON",
    "Num": "NUM",
    "Det": "DET",
    "Postp": "ADP",
    "Conj": "CCONJ",
    "Interj": "INTJ",
    "Ques": "AUX",
    "Dup": "ADV",
    "Punc": "PUNCT",
}
_WITH_SUBTYPES = ("Pron", "Num", "Postp")
# Derivations that keep the features of what they derive from, as verb forms do.
_INFLECTING = {"Zero", "Rel", "Caus", "Pass", "Able", "Hastily", "EverSince", "Repeat", "Stay"}


class Tagging(NamedTuple):
    upos: str
    feats: str
    stem_tag: str  # The part of speech of the first group,
    word_tag: str  # and of the last.

    @property
    def extras(self) -> tuple[tuple[str, str], ...]:
        return ("StemTag", self.stem_tag), ("WordTag", self.word_tag)


class Group(NamedTuple):
    """An inflectional group."""

    tags: tuple[str, ...]
    derivation: str  # `Noun+Ness`: the part of speech and how it was derived.
    features: dict[str, str]  # `Case` with `Case=Nom`, and so on.


class _GroupsSoFar(NamedTuple):
    """What the groups so far add up to."""

    stem_tag: str
    word_tag: str
    upos: str
    features: dict[str, str]


def tagging_of(tags: str) -> Tagging:
    """`tags` is such as `+Adj^DB+Noun+Zero+A3sg+Pnon+Gen`."""
    word = _word(tags)
    upos = "PROPN" if "+Prop" in tags else word.upos
    return Tagging(upos, _feats(*word.features.values()), word.stem_tag, word.word_tag)


def split_groups(tags: str) -> list[str]:
    """Each group but the first starts with BOUNDARY."""
    first, *derived = tags.split(BOUNDARY)
    return [first, *(BOUNDARY + text for text in derived)]


@cache
def group_of(text: str) -> Group:
    """`text` is one of `split_groups`."""
    tags = tuple(text.split("+")[1:])
    has_subtype = text.startswith(BOUNDARY) or tags[0] in _WITH_SUBTYPES
    derivation = "+".join(tags[:2]) if has_subtype else tags[0]
    features = {name: value for tag in tags for name, value in _features().get(tag, ())}
    return Group(tags, derivation, features)


@cache
def _features() -> dict[str, list[tuple[str, str]]]:
    lines = (DATA / "features.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {tag: [(pair.split("=")[0], pair) for pair in pairs.split("|")] for tag, pairs in rows}


@lru_cache(1 << 12)
def _word(tags: str) -> _GroupsSoFar:
    before, boundary, text = tags.rpartition(BOUNDARY)
    group = group_of(boundary + text)
    pos = group.tags[0]
    if not before:
        return _GroupsSoFar(pos, pos, _UPOS.get(pos, "X"), group.features)
    base = _word(before)
    return _GroupsSoFar(
        base.stem_tag, pos, _upos(base.upos, group), _inherited(base.features, group)
    )


def _upos(before: str, group: Group) -> str:
    """As in UD Turkish BOUN: a copula, `-ki` or a participle's suffix keeps the word's class."""
    pos, _, how = group.derivation.partition("+")
    if how not in ("Zero", "Rel") and "VerbForm" not in group.features:
        return _UPOS.get(pos, "X")
    return "NOUN" if (pos, how, before) == ("Noun", "Zero", "ADJ") else before


def _inherited(before: dict[str, str], group: Group) -> dict[str, str]:
    if "VerbForm" not in group.features and _INFLECTING.isdisjoint(group.tags):
        return group.features
    features = before | group.features
    if before.get("Voice") == "Voice=Cau" and features["Voice"] == "Voice=Pass":
        features["Voice"] = "Voice=CauPass"
    if group.derivation == "Adj+Zero":
        features["VerbForm"] = "VerbForm=Part"
    return features


@lru_cache(1 << 14)
def _feats(*pairs: str) -> str:
    return "|".join(sorted(pairs, key=str.lower))
