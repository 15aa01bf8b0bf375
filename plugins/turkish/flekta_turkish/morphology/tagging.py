"""All that follows from an analysis's tags, whatever its root."""

from __future__ import annotations

from functools import cache, lru_cache
from struct import Struct
from typing import NamedTuple
from zlib import crc32

from flekta_turkish import DATA
from flekta_turkish.morphology.automaton import MOST_GROUPS
from flekta_turkish.morphology.coinage import coined_suffixes

BOUNDARY = "^DB"
ATTRIBUTES = ("tags", "last", "kind", "case", "possessor", "agreement", "chain", "depth")
NUMBERS = Struct(f"={len(ATTRIBUTES) + MOST_GROUPS}I")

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
    coined: tuple[str, ...]  # See `coined_suffixes`.
    # Hashes of ATTRIBUTES, then of the chain of derivations up to each group, padded with 0.
    numbers: bytes


class _Group(NamedTuple):
    tags: tuple[str, ...]
    derivation: str  # `Noun+Ness`: the part of speech and how it was derived.
    features: dict[str, str]
    numbers: tuple[int, ...]  # The ATTRIBUTES from `last` to `agreement`.


class _Word(NamedTuple):
    """What the groups so far add up to."""

    stem_tag: str
    last: _Group
    upos: str
    features: dict[str, str]
    steps: tuple[str, ...]  # Each group's derivation.
    chains: tuple[int, ...]


def tagging_of(tags: str) -> Tagging:
    word = _word(tags)
    chains = (*word.chains, *[0] * MOST_GROUPS)[:MOST_GROUPS]
    numbers = _hash(tags), *word.last.numbers, word.chains[-1], len(word.chains), *chains
    is_name = "+Prop" in tags
    upos, feats = "PROPN" if is_name else word.upos, _feats(*word.features.values())
    names = word.stem_tag, word.last.tags[0]
    coined = coined_suffixes(word.steps)
    return Tagging(tags, upos, feats, *names, is_name, coined, NUMBERS.pack(*numbers))


def derivations_of(tags: str) -> tuple[str, ...]:
    """`+Adj^DB+Noun+Ness+A3sg+Pnon+Nom` has `Adj` and `Noun+Ness`."""
    return _word(tags).steps


def chained(chain: int, step: str) -> int:
    """The hash of a chain of derivations with one more step."""
    return crc32(step.encode(), chain)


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
    values = text, kind, case or tags[0] + mood, owner, agreement
    return _Group(tags, derivation, features, tuple(map(_hash, values)))


@cache
def _features() -> dict[str, list[tuple[str, str]]]:
    """Per tag: `Case` with `Case=Nom`, and so on."""
    lines = (DATA / "features.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {tag: [(pair.split("=")[0], pair) for pair in pairs.split("|")] for tag, pairs in rows}


@lru_cache(1 << 12)
def _word(tags: str) -> _Word:
    before, _, text = tags.rpartition(BOUNDARY)
    group = _group(text, bool(before))
    if not before:
        pos, step = group.tags[0], group.derivation
        return _Word(pos, group, _UPOS.get(pos, "X"), group.features, (step,), (_hash(step),))
    base = _word(before)
    # gelme is a headword; gelmeme is not the same one.
    chain = chained(base.chains[-1], group.derivation + "-" * ("Neg" in base.last.tags))
    upos, features = _upos(base.upos, group), _inherited(base.features, group)
    steps, chains = (*base.steps, group.derivation), (*base.chains, chain)
    return _Word(base.stem_tag, group, upos, features, steps, chains)


def _upos(before: str, group: _Group) -> str:
    """As in UD Turkish BOUN: a copula, `-ki` or a participle's suffix keeps the word's class."""
    pos, how = group.derivation.partition("+")[::2]
    if how not in ("Zero", "Rel") and "VerbForm" not in group.features:
        return _UPOS.get(pos, "X")
    return "NOUN" if (pos, how, before) == ("Noun", "Zero", "ADJ") else before


def _inherited(before: dict[str, str], group: _Group) -> dict[str, str]:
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
