"""Brno tags, as the dictionary has them: what they mean in UD, and how common each is.

A tag is pairs of letters, such as `k1gFnSc4`. The dictionary's own lack negation (`eN`), degree
(`d2`, `d3`) and our marks for kinds of adjective: `xP` and `xF` possessive, `xA` active
participle, and `xS` short passive participle, which its ending follows.
"""

from __future__ import annotations

from functools import cache
from math import prod

from flekta_czech.training.conventions import parse, written
from flekta_czech.training.verse import CASES, GENDERS, PARTICIPLE_ENDINGS

_MEANINGS = {
    **{f"g{letter}": features for letter, features in GENDERS.items()},
    **{f"c{digit}": f"Case={case}" for digit, case in CASES.items()},
    **{f"p{digit}": f"Person={digit}" for digit in "123"},
    "nS": "Number=Sing",
    "nP": "Number=Plur",
    "k2": "Degree=Pos|Polarity=Pos",
    "k5": "Polarity=Pos",
    "k6": "Degree=Pos|Polarity=Pos",
    "mF": "VerbForm=Inf",
    "mI": "Mood=Ind|Tense=Pres|VerbForm=Fin|Voice=Act",
    "mR": "Mood=Imp|VerbForm=Fin",
    "mA": "Tense=Past|VerbForm=Part|Voice=Act",
    "eN": "Polarity=Neg",
    "d2": "Degree=Cmp",
    "d3": "Degree=Sup",
    "xP": "Gender[psor]=Masc|Poss=Yes",
    "xF": "Gender[psor]=Fem|Poss=Yes",
    "xA": "Aspect=Imp|Tense=Pres|VerbForm=Part|Voice=Act",
    "xS": "VerbForm=Part|Voice=Pass",
}
# The ending of a past participle, which is all that UD tells of its gender and number.
_PAST_ENDINGS = {"FS": "a", "NP": "a", "NS": "o", "MP": "i", "IP": "y", "FP": "y"}

# Rough shares in running text, by case from the nominative to the instrumental.
_SINGULAR = (0.20, 0.19, 0.03, 0.15, 0, 0.10, 0.06)
_PLURAL = (0.06, 0.09, 0.012, 0.06, 0, 0.025, 0.02)
_PERSON_SINGULAR = (0.40, 0.11, 0.02, 0.06, 0.01, 0.005, 0.05)
_PERSON_PLURAL = (0.13, 0.10, 0.02, 0.05, 0, 0.004, 0.02)
# A feminine name may be a woman's or a town's.
_FEMININE_NAME = (0.40, 0.17, 0.02, 0.08, 0, 0.08, 0.04)
# What each other pair of a tag multiplies its share by.
_ADJECTIVE_FACTORS = {"gM": 0.15, "gI": 0.3, "gF": 0.4, "gN": 0.15, "eN": 0.02}
_DEGREE_FACTORS = {"d2": 0.03, "d3": 0.02}
_VERB_FACTORS = {
    "mF": 1.0,
    "mI": 1.0,
    "mA": 0.6,
    "mR": 0.2,
    "eN": 0.1,
    "p1": 0.3,
    "p2": 0.2,
    "nP": 0.45,
    "gI": 0.3,
    "gF": 0.6,
    "gN": 0.2,
}


def _pairs(tag: str) -> list[str]:
    return [tag[at : at + 2] for at in range(0, len(tag), 2)]


@cache
def features_of(tag: str) -> str:
    """UD's features."""
    pairs = _pairs(tag)
    values = {pair[0]: pair[1:] for pair in pairs}
    ending = None
    if "xS" in pairs:
        ending = tag.partition("xS")[2].removesuffix("eN")
        pairs = ["k2", "xS", *(["eN"] if tag.endswith("eN") else [])]
    elif "mA" in pairs:
        ending = _PAST_ENDINGS.get(values["g"] + values["n"], "")
        pairs = [pair for pair in pairs if pair[0] not in "gn"]
    elif "xP" in pairs or "xF" in pairs:
        pairs.remove("k2")
    features = parse("|".join(_MEANINGS.get(pair, "") for pair in pairs))
    if ending is not None:
        features |= parse(PARTICIPLE_ENDINGS.get(ending, "Gender=Masc|Number=Sing"))
    return written(features)


@cache
def tag_weight(tag: str, upos: str) -> float:
    """In proportion to the tag's share of a lexeme's tokens. Rare vocatives have none."""
    pairs = _pairs(tag)
    if upos == "VERB":
        return prod(_VERB_FACTORS.get(pair, 1.0) for pair in pairs)
    factors = _DEGREE_FACTORS | (_ADJECTIVE_FACTORS if upos in ("ADJ", "ADV") else {})
    weight = prod(factors.get(pair, 1.0) for pair in pairs)
    if "xS" in pairs:
        return _ADJECTIVE_FACTORS["eN"] if tag.endswith("eN") else 1.0
    case = next((int(pair[1]) for pair in pairs if pair[0] == "c"), 0)
    if not case:
        return weight
    is_person = "gM" in pairs
    shares: tuple[float, ...]
    if "nP" in pairs:
        shares = _PERSON_PLURAL if is_person else _PLURAL
    elif upos == "PROPN" and "gF" in pairs:
        shares = _FEMININE_NAME
    else:
        shares = _PERSON_SINGULAR if is_person else _SINGULAR
    return weight * shares[case - 1]
