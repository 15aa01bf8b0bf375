"""All that follows from an analysis's tags, whatever its root."""

from __future__ import annotations

from functools import cache, lru_cache
from struct import Struct
from typing import NamedTuple
from zlib import crc32

from flekta_turkish import DATA
from flekta_turkish.morphology.automaton import MOST_GROUPS

BOUNDARY = "^DB"
ATTRIBUTES = ("tags", "last", "kind", "pos", "case", "possessor", "agreement", "chain", "depth")
NUMBERS = Struct(f"={len(ATTRIBUTES) + MOST_GROUPS}I")

_UPOS = {
    "Noun": "NOUN", "Adj": "ADJ", "Verb": "VERB", "Adverb": "ADV", "Pron": "PRON",
    "Num": "NUM", "Det": "DET", "Postp": "ADP", "Conj": "CCONJ", "Interj": "INTJ",
    "Ques": "AUX", "Dup": "ADV", "Punc": "PUNCT",
}
_CASES = ("Nom", "Acc", "Dat", "Loc", "Abl", "Gen", "Ins", "Equ")
_PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")
_SUBTYPES = {"Pron", "Num", "Postp"}
# Derivations that keep the features of what they derive from, as verb forms do.
_INFLECTING = {"Zero", "Rel", "Caus", "Pass", "Able", "Hastily", "EverSince", "Repeat", "Stay"}


class Tagging(NamedTuple):
    tags: str  # `+Adj^DB+Noun+Zero+A3sg+Pnon+Gen`
    upos: str
    feats: str
    stem_tag: str
    word_tag: str
    is_name: bool
    # Hashes of ATTRIBUTES, then of the chain of derivations up to each group, padded with 0.
    numbers: bytes


class _Group(NamedTuple):
    tags: tuple[str, ...]
    derivation: str  # `Noun+Ness`: the part of speech and how it was derived.
    features: dict[str, str]
    numbers: tuple[int, ...]  # The ATTRIBUTES from `last` to `agreement`.


@lru_cache(1 << 16)
def tagging_of(tags: str) -> Tagging:
    first, *derived = tags.split(BOUNDARY)
    groups = [_group(first, False), *(_group(text, True) for text in derived)]
    chain, chains, negated = 0, [], False
    for group in groups:
        # gelme is a headword; gelmeme is not the same one.
        chain = crc32(group.derivation.encode() + b"-" * negated, chain)
        negated = "Neg" in group.tags
        chains.append(chain)
    chains += [0] * MOST_GROUPS
    last = groups[-1]
    numbers = NUMBERS.pack(_hash(tags), *last.numbers, chain, len(groups), *chains[:MOST_GROUPS])
    is_name = "+Prop" in tags
    upos = "PROPN" if is_name else _upos(groups)
    return Tagging(tags, upos, _feats(groups), groups[0].tags[0], last.tags[0], is_name, numbers)


def derivations_of(tags: str) -> list[str]:
    """`+Adj^DB+Noun+Ness+A3sg+Pnon+Nom` has `Adj` and `Noun+Ness`."""
    return [_group(text, n > 0).derivation for n, text in enumerate(tags.split(BOUNDARY))]


def _hash(text: str) -> int:
    return crc32(text.encode())


@cache
def _group(text: str, derived: bool) -> _Group:
    tags = tuple(text.split("+")[1:])
    derivation = "+".join(tags[: 2 if derived or tags[0] in _SUBTYPES else 1])
    features = {name: value for tag in tags for name, value in _features().get(tag, ())}
    case = next((tag for tag in tags if tag in _CASES), "")
    owner = next((tag for tag in tags if tag[0] == "P" and tag[1:] in _PERSONS), "")
    agreement = next((tag for tag in tags if tag[0] == "A" and tag[1:] in _PERSONS), "")
    kind = derivation + "+Prop" * ("Prop" in tags)
    mood = next((tag for tag in tags if tag in ("Imp", "Opt")), "")
    values = text, kind, tags[0], case or tags[0] + mood, owner, agreement
    return _Group(tags, derivation, features, tuple(map(_hash, values)))


@cache
def _features() -> dict[str, list[list[str]]]:
    lines = (DATA / "features.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {tag: [pair.split("=") for pair in pairs.split("|")] for tag, pairs in rows}


def _upos(groups: list[_Group]) -> str:
    """As in UD Turkish BOUN: a copula, `-ki` or a participle's suffix keeps the word's class."""
    upos = _UPOS.get(groups[0].tags[0], "X")
    for group in groups[1:]:
        pos, how = group.tags[:2]
        if how not in ("Zero", "Rel") and "VerbForm" not in group.features:
            upos = _UPOS.get(pos, "X")
        elif (pos, how, upos) == ("Noun", "Zero", "ADJ"):
            upos = "NOUN"
    return upos


def _feats(groups: list[_Group]) -> str:
    features: dict[str, str] = {}
    for group in groups:
        if "VerbForm" not in group.features and _INFLECTING.isdisjoint(group.tags):
            features = {}
        causative = features.get("Voice") == "Cau"
        features |= group.features
        if causative and features["Voice"] == "Pass":
            features["Voice"] = "CauPass"
        if group.derivation == "Adj+Zero":
            features["VerbForm"] = "Part"
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower))
