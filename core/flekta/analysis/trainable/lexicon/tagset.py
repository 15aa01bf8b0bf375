"""Tags as the small numbers that the ranker and the disambiguator read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from flekta.arrays.ragged import Column, Ints

# Per class of lexemes: its UPOS as a small number, its lemmas' letter case, and whether their stem
# is another word.
CLASS_UPOS, CLASS_CASING, CLASS_IS_DERIVED = range(3)
CLASS_WIDTH = 3

# Per tag. All but the last are numbered in order of appearance; 0 means "does not apply".
TRAITS = ("tag", "upos", "role", "agreement", "case", "concord", "predicate", "kind")
WHOLE_TAG, UPOS, ROLE, AGREEMENT, CASE, CONCORD, PREDICATE, KIND = range(len(TRAITS))

# A tag's kind: what the word is to a feature that looks for a verb, a head or an adposition.
OTHER, MODIFIER, NOUN, ADPOSITION, VERB, FINITE, NAME, REFLEXIVE = range(8)
_KINDS = {
    **dict.fromkeys(("ADJ", "DET", "NUM", "ADV"), MODIFIER),
    **dict.fromkeys(("PROPN", "X", "SYM"), NAME),
    **dict.fromkeys(("VERB", "AUX"), VERB),
    "NOUN": NOUN,
    "ADP": ADPOSITION,
}


def traits_of(tags: Sequence[tuple[str, str]]) -> Ints:
    """Tags x `TRAITS`, from each tag's UPOS and features."""
    rows = [("",) * KIND, *(_trait_names(upos, feats) for upos, feats in tags)]
    numbered = [Column.of(names).ids[1:] for names in zip(*rows, strict=True)]
    kinds = np.array([_kind(upos, feats) for upos, feats in tags], np.int32)
    return np.stack([*numbered, kinds], axis=1)


def _trait_names(upos: str, feats: str) -> tuple[str, ...]:
    values = defaultdict(str, feature_pairs(feats))
    case, number, gender = values["Case"], values["Number"], values["Gender"]
    verb_form = values["VerbForm"] if upos in ("VERB", "AUX") else ""
    is_finite = _kind(upos, feats) == FINITE
    return (
        f"{upos} {feats}",
        upos,
        f"{upos} {case} {verb_form}",
        f"{upos} {case} {number} {gender} {values['Animacy']} {values['Person']}",
        case,
        f"{case} {number} {gender}" if case else "",
        f"{number} {gender} {values['Person']}" if is_finite else "",
    )


def _kind(upos: str, feats: str) -> int:
    kind = _KINDS.get(upos, OTHER)
    if kind == VERB and ("Tense=" in feats or "Mood=" in feats):
        return FINITE
    if upos == "PRON" and "Reflex=Yes" in feats:
        return REFLEXIVE
    return kind


@cache
def feature_pairs(feats: str) -> tuple[tuple[str, str], ...]:
    parts = (pair.partition("=") for pair in feats.split("|") if pair)
    return tuple((name, value) for name, _, value in parts)
