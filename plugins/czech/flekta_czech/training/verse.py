"""The forms of the Corpus of Czech Verse, with their Prague positional tags turned into UD."""

from __future__ import annotations

import gzip
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from flekta.plugin import Analysis
from flekta_czech.training.conventions import Features, parse, written
from flekta_czech.training.participles import long_participle

CASES = dict(zip("1234567", ("Nom", "Gen", "Dat", "Acc", "Voc", "Loc", "Ins"), strict=True))
GENDERS = {
    "M": "Animacy=Anim|Gender=Masc",
    "I": "Animacy=Inan|Gender=Masc",
    "F": "Gender=Fem",
    "N": "Gender=Neut",
}
# By a tag's position: what each letter there means.
_POSITIONS = {
    2: GENDERS,
    3: {"S": "Number=Sing", "P": "Number=Plur", "D": "Number=Dual"},
    4: {digit: f"Case={case}" for digit, case in CASES.items()},
    7: {digit: f"Person={digit}" for digit in "123"},
    9: {"1": "Degree=Pos", "2": "Degree=Cmp", "3": "Degree=Sup"},
    10: {"A": "Polarity=Pos", "N": "Polarity=Neg"},
}
# By a tag's first two letters, or its first. Archaic classes, such as `jeť`, are left out.
_CLASSES = {
    "NN": "NOUN",
    "AA": "ADJ",
    "AC": "ADJ",
    "AG": "ADJ Tense=Pres|VerbForm=Part|Voice=Act",
    "AU": "ADJ Poss=Yes",
    "Cr": "ADJ NumType=Ord",
    "Cl": "NUM NumForm=Word|NumType=Card",
    "Cn": "NUM NumForm=Word|NumType=Card",
    "Cv": "ADV NumType=Mult",
    "VB": "VERB Mood=Ind|Tense=Pres|VerbForm=Fin|Voice=Act",
    "Vc": "AUX Mood=Cnd|VerbForm=Fin",
    "Ve": "VERB Tense=Pres|VerbForm=Conv|Voice=Act",
    "Vf": "VERB VerbForm=Inf",
    "Vi": "VERB Mood=Imp|VerbForm=Fin",
    "Vp": "VERB Tense=Past|VerbForm=Part|Voice=Act",
    "Vs": "ADJ VerbForm=Part|Voice=Pass",
    "J^": "CCONJ",
    "J,": "SCONJ",
    "RR": "ADP AdpType=Prep",
    "RV": "ADP AdpType=Voc",
    "D": "ADV",
    "I": "INTJ",
    "P": "PRON",
    "T": "PART",
}
# UD does not settle a participle's gender from context: it tells only what the ending shows.
PARTICIPLE_ENDINGS = {
    "a": "Gender=Fem,Neut|Number=Plur,Sing",
    "o": "Gender=Neut|Number=Sing",
    "i": "Animacy=Anim|Gender=Masc|Number=Plur",
    "y": "Animacy=Inan|Gender=Fem,Masc|Number=Plur",
}


class VerseRow(NamedTuple):
    form: str
    lemma: str
    tag: str
    tokens: int


def read_verse(path: Path) -> list[VerseRow]:
    """The tags are a program's, so readings that are very rare for their form are left out."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        fields = (line.split("\t") for line in file)
        rows = [VerseRow(form, lemma, tag, int(count)) for form, lemma, tag, count in fields]
    rows = [
        row for row in rows if row.lemma.isalpha() and row.form.isalpha() and _class_of(row.tag)
    ]
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row.form] += row.tokens
    return [row for row in rows if row.tokens * 200 >= totals[row.form]]


def aspects_of(rows: list[VerseRow]) -> dict[str, str]:
    names = {"P": "Perf", "I": "Imp"}
    return {r.lemma: names[r.tag[-1]] for r in rows if r.tag[0] == "V" and r.tag[-1] in names}


def analyses_of(rows: list[VerseRow]) -> Iterator[tuple[str, Analysis, int]]:
    for form, lemma, tag, tokens in rows:
        upos, _, fixed = _class_of(tag).partition(" ")
        if tag[:2] == "Vs":
            lemma = long_participle(form, negated=tag[10] == "N")
        elif upos == "NOUN" and tag[10] == "N":
            lemma = "ne" + lemma
        elif upos == "NOUN" and lemma[0].isupper():
            upos, form = "PROPN", form.capitalize()
        elif upos == "PRON" and tag[1] == "1":
            upos = "DET"
        # Verse is full of transgressives, and its tagger sees more of them than there are.
        if lemma and (tag[:2] != "Ve" or tokens >= 3):
            yield form, Analysis(lemma, upos, written(parse(fixed) | _features(form, tag))), tokens


def _class_of(tag: str) -> str:
    return _CLASSES.get(tag[:2], _CLASSES.get(tag[0], "")) if len(tag) == 16 else ""


def _features(form: str, tag: str) -> Features:
    features = parse("|".join(values.get(tag[at], "") for at, values in _POSITIONS.items()))
    if tag[:2] in ("Vp", "Vs", "AC"):
        agreement = PARTICIPLE_ENDINGS.get(form[-1], "Gender=Masc|Number=Sing")
        return {"Polarity": features.get("Polarity", "Pos")} | parse(agreement)
    if tag[:2] == "VB" and tag[8] == "F":
        features["Tense"] = "Fut"
    return features
