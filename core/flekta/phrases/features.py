"""What a word's morphological features mean for the phrase that it is in."""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntFlag, auto
from functools import lru_cache

import numpy as np

from flekta.arrays.ragged import Array

Features = Mapping[str, frozenset[str]]  # `Gender=Fem,Masc` has two values.

_MOST_TAGS = 20_000
# `nejvyšší soud` is no form of `vysoký soud`, nor `nezávislý` of `závislý`.
_MEANINGFUL_FEATURES = ("Degree=Cmp", "Degree=Sup", "Polarity=Neg")


class Trait(IntFlag):
    GENITIVE = auto()
    OBLIQUE = auto()  # In any case but the nominative and the genitive.
    ANIMATE = auto()
    ARTICLE = auto()
    PARTICIPLE = auto()
    BARE = auto()  # In the nominative and without a possessor: `kredi` in `kredi kartı`.
    MINE_OR_YOURS = auto()  # `kartım`, `kartınız`


@lru_cache(_MOST_TAGS)
def features_of(feats: str) -> Features:
    pairs = (pair.partition("=") for pair in feats.split("|") if pair)
    return {name: frozenset(values.split(",")) for name, _, values in pairs}


@lru_cache(_MOST_TAGS)
def meaning_of(feats: str) -> int:
    """A bit for each feature that makes another word of an adjective."""
    return sum(1 << place for place, own in enumerate(_MEANINGFUL_FEATURES) if own in feats)


def meanings(feats: list[str]) -> Array:
    return np.array(list(map(meaning_of, feats)), np.uint8)


def traits(feats: list[str]) -> Array:
    return np.array(list(map(_traits_of, feats)), np.uint8)


@lru_cache(_MOST_TAGS)
def _traits_of(feats: str) -> int:
    features = features_of(feats)
    cases, possessors = features.get("Case", ()), features.get("Person[psor]", ())
    holds = {
        Trait.GENITIVE: "Gen" in cases,
        Trait.OBLIQUE: bool(cases) and {"Nom", "Gen"}.isdisjoint(cases),
        Trait.ANIMATE: not {"Anim", "Hum"}.isdisjoint(features.get("Animacy", ())),
        Trait.ARTICLE: "Art" in features.get("PronType", ()),
        Trait.PARTICIPLE: "VerbForm" in features,
        Trait.BARE: "Nom" in cases and not possessors,
        Trait.MINE_OR_YOURS: "1" in possessors or "2" in possessors,
    }
    return sum(trait for trait in holds if holds[trait])
