"""Bringing analyses from every source to the conventions of today's UD Czech CAC."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from flekta.plugin import Analysis

Features = dict[str, str]
DATA = Path(__file__).with_name("data")

# Too few of the sources mark these for the model to learn them.
_DROPPED = ("Style", "ExtPos", "NameType", "Typo", "Hyph", "Foreign", "Abbr")
# The older sources lack these. A form has them wherever today's treebanks show it with them.
_OF_THE_FORM = ("AdpType", "PrepCase", "Variant", "Gender[psor]", "Number[psor]")
_OF_THE_LEMMA = ("PronType", "Poss", "NumType", "NumForm")
_OF_NOUNS = ("Animacy", "Case", "Gender", "Number")
# Nouns keep their `ne`, and so do words that mean something else without it.
_ALWAYS_NEGATIVE = re.compile(
    r".{2,}(ost|[áeě]ní|[iuy]tí)|ustál[eý]|smírn[ěý]|hybn[ěý]|vyhnuteln[ěý]|přátelsk[ýy]"
    r"|skutečně|chutný|smysln[ěý]"
)
_SPOKEN_INFINITIVES = ("éct", "říct", "moct", "můct", "tlouct")
_MISLABELLED = {("nízko", "PRON"): ("jenž", "PRON"), ("proto", "CCONJ"): ("proto", "ADV")}
_POSSESSIVE_RELATIVES = {"jehož": "jehož", "jejic": "jejichž", "jejíž": "jejíž"}


def rows_of(name: str | Path) -> list[list[str]]:
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


def parse(feats: str) -> Features:
    return dict(pair.split("=") for pair in feats.split("|") if "=" in pair)


def written(features: Features) -> str:
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower))


class Conventions:
    def __init__(
        self,
        modern: Iterable[tuple[str, Analysis]],
        aspects: Mapping[str, str],
        participles: Mapping[str, str],
    ) -> None:
        """`aspects` is by verb; `participles` gives the verb of each passive participle."""
        self._aspects, self._participles = aspects, participles
        self._lemmas = {old: new for new, *others in rows_of("lemmas.txt") for old in others}
        self.closed = {
            lemma: (upos, feats)
            for upos, feats, *lemmas in rows_of("closed_classes.txt")
            for lemma in lemmas
        }
        votes: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for form, analysis in modern:
            features, lexeme = parse(analysis.feats), (analysis.lemma, analysis.upos)
            for key, names in ((lexeme, _OF_THE_LEMMA), ((form.lower(), *lexeme), _OF_THE_FORM)):
                votes[key][written({n: features[n] for n in names if n in features})] += 1
        self._usual = {key: counts.most_common(1)[0][0] for key, counts in votes.items()}

    def lemma(self, form: str, lemma: str) -> str:
        if lemma == "hodně" and "víc" in form.lower():
            return "více"
        lemma = lemma.partition("_^")[0]  # A gloss.
        if _is_negated(form, lemma) and _ALWAYS_NEGATIVE.fullmatch(lemma):
            return "ne" + lemma
        lemma = self._lemmas.get(lemma, lemma)
        if lemma.endswith(_SPOKEN_INFINITIVES):
            return lemma.removesuffix("t") + "i"
        if lemma.endswith("ismus"):
            return lemma.removesuffix("ismus") + "izmus"
        return lemma

    def conform(self, form: str, analysis: Analysis) -> Analysis:
        lemma, upos = _mended(form, self.lemma(form, analysis.lemma), analysis.upos)
        added = [self._usual.get((lemma, upos), "")]
        if upos in ("PRON", "DET", "ADP"):
            added.append(self._usual.get((form.lower(), lemma, upos), ""))
        stem = ""
        if upos in ("PRON", "DET") and lemma in self.closed:
            upos, fixed = self.closed[lemma]
            added.append(fixed)
        elif upos in ("VERB", "AUX"):
            upos = "AUX" if lemma in ("být", "bývat") else "VERB"
            if lemma in self._aspects:
                added.append(f"Aspect={self._aspects[lemma]}")
        elif upos == "ADJ":
            regular = lemma.removesuffix("ný") + "t" if lemma.endswith("ovaný") else ""
            stem = self._participles.get(lemma, regular)
        feats = _features(upos, "|".join([analysis.feats, *added]), is_passive=bool(stem))
        return Analysis(lemma, upos, feats, stem)


@cache
def _features(upos: str, feats: str, is_passive: bool) -> str:
    features = {name: value for name, value in parse(feats).items() if name not in _DROPPED}
    if upos in ("NOUN", "PROPN"):
        features = {name: value for name, value in features.items() if name in _OF_NOUNS}
    elif upos == "ADJ":
        features = _adjective(features, is_passive)
    if upos in ("ADV", "ADJ") and "Polarity" in features and "Tense" not in features:
        features.setdefault("Degree", "Pos")
    return written(features)


def _is_negated(form: str, lemma: str) -> bool:
    return form.lower().startswith("ne" + lemma[:3])


def _mended(form: str, lemma: str, upos: str) -> tuple[str, str]:
    if upos == "PROPN" and form.islower():
        return lemma.lower(), "NOUN"
    if upos == "NOUN" and _is_negated(form, lemma):
        return "ne" + lemma, upos
    if upos == "DET" and lemma == "jenž":
        return _POSSESSIVE_RELATIVES.get(form.lower()[:5], "jejíž"), upos
    return _MISLABELLED.get((lemma, upos), (lemma, upos))


def _adjective(features: Features, is_passive: bool) -> Features:
    features = {name: value for name, value in features.items() if name != "Aspect"}
    if "Number" in features and "Case" not in features:
        features["Variant"] = "Short"
    return features | ({"VerbForm": "Part", "Voice": "Pass"} if is_passive else {})
