"""Morfeusz's tags, such as `subst:sg:gen:f`, as UPOS and features."""

from __future__ import annotations

from functools import cache

from flekta.plugin import Analysis
from flekta_polish.training.conventions import analysis_of, closed_classes, features_of

_FINITE = "VerbForm=Fin|Voice=Act"
_CLASSES = {
    "subst": ("NOUN", ""),
    "depr": ("NOUN", ""),
    "ger": ("NOUN", "VerbForm=Vnoun"),
    "adj": ("ADJ", ""),
    "adja": ("ADJ", "Hyph=Yes"),
    "adjc": ("ADJ", ""),
    "adjp": ("ADJ", ""),
    "pact": ("ADJ", "VerbForm=Part|Voice=Act"),
    "ppas": ("ADJ", "VerbForm=Part|Voice=Pass"),
    "adv": ("ADV", ""),
    "num": ("NUM", "NumForm=Word"),
    "ppron12": ("PRON", ""),
    "ppron3": ("PRON", ""),
    "siebie": ("PRON", ""),
    "fin": ("VERB", f"Mood=Ind|Tense=Pres|{_FINITE}"),
    "bedzie": ("VERB", "Mood=Ind|Tense=Fut|VerbForm=Fin"),
    "praet": ("VERB", f"Mood=Ind|Tense=Past|{_FINITE}"),
    "cond": ("VERB", f"Mood=Cnd|{_FINITE}"),
    "impt": ("VERB", f"Mood=Imp|{_FINITE}"),
    "imps": ("VERB", f"Mood=Ind|Person=0|Tense=Past|{_FINITE}"),
    "winien": ("VERB", f"Mood=Ind|Tense=Pres|{_FINITE}"),
    "inf": ("VERB", "VerbForm=Inf|Voice=Act"),
    "pcon": ("VERB", "Tense=Pres|VerbForm=Conv|Voice=Act"),
    "pant": ("VERB", "Tense=Past|VerbForm=Conv|Voice=Act"),
    "pred": ("VERB", "Mood=Ind|Tense=Pres|VerbForm=Fin"),
    "aglt": ("AUX", ""),
    "prep": ("ADP", ""),
    "conj": ("CCONJ", ""),
    "comp": ("SCONJ", ""),
    "part": ("PART", ""),
    "interj": ("INTJ", ""),
    "frag": ("X", ""),
    "foreign": ("X", "Foreign=Yes"),
    # Abbreviations, by what they stand for.
    "brev": ("NOUN", "Abbr=Yes"),
    "brev-adj": ("ADJ", "Abbr=Yes"),
    "brev-adv": ("ADV", "Abbr=Yes"),
    "brev-prep": ("ADP", "Abbr=Yes"),
}
WORD_CLASSES = frozenset(_CLASSES)
_VALUES = {
    "sg": "Number=Sing",
    "pl": "Number=Plur",
    "nom": "Case=Nom",
    "gen": "Case=Gen",
    "dat": "Case=Dat",
    "acc": "Case=Acc",
    "inst": "Case=Ins",
    "loc": "Case=Loc",
    "voc": "Case=Voc",
    "m1": "Animacy=Hum|Gender=Masc",
    "m2": "Animacy=Nhum|Gender=Masc",
    "m3": "Animacy=Inan|Gender=Masc",
    "f": "Gender=Fem",
    "n": "Gender=Neut",
    "pri": "Person=1",
    "sec": "Person=2",
    "ter": "Person=3",
    "pos": "Degree=Pos",
    "com": "Degree=Cmp",
    "sup": "Degree=Sup",
    "imperf": "Aspect=Imp",
    "perf": "Aspect=Perf",
    "aff": "Polarity=Pos",
    "neg": "Polarity=Neg",
}
# The third person of these is unmarked in the treebank, since a clitic may stand apart.
_WITH_CLITICS = frozenset(("praet", "cond", "winien"))


@cache
def analysis_for(lemma: str, tag: str) -> Analysis:
    """`tag` has one value in each field."""
    word_class = tag.partition(":")[0]
    upos, features = _converted(tag)
    if upos == "NOUN" and lemma != lemma.lower():
        upos = "PROPN"
    upos, _ = closed_classes().get((lemma, word_class), (upos, ""))
    if upos == "DET":
        features = {name: value for name, value in features.items() if name != "NumForm"}
    return analysis_of(lemma, upos, features)


@cache
def _converted(tag: str) -> tuple[str, dict[str, str]]:
    word_class, *values = tag.split(":")
    upos, feats = _CLASSES[word_class]
    features = features_of(feats)
    for value in values if upos != "ADP" else ():
        features |= features_of(_VALUES.get(value, ""))
    if word_class in _WITH_CLITICS and "ter" in values:
        del features["Person"]
    if word_class == "fin" and "perf" in values:
        features["Tense"] = "Fut"
    return upos, features
