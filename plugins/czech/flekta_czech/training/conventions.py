"""Bringing analyses from every source to the conventions of today's UD Czech CAC."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from flekta.plugin import Analysis

Features = dict[str, str]

# Too few of the sources mark these for the model to learn them.
_DROPPED = ("Style", "ExtPos", "NameType", "Typo", "Hyph", "Foreign", "Abbr")
# The older sources lack these. A form has them wherever today's treebanks show it with them.
_OF_THE_FORM = ("AdpType", "PrepCase", "Variant", "Gender[psor]", "Number[psor]")
_OF_THE_LEMMA = ("PronType", "Poss", "NumType", "NumForm")
# Nouns keep their `ne`, and so do words that mean something else without it.
_ALWAYS_NEGATIVE = re.compile(
    r".{2,}(ost|[áeě]ní|[iuy]tí)|ustál[eý]|smírn[ěý]|hybn[ěý]|vyhnuteln[ěý]"
)
_POSSESSIVE_RELATIVES = {"jehož": "jehož", "jejic": "jejichž", "jejíž": "jejíž"}


def rows_of(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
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
            lemma: (upos, parse(feats))
            for upos, feats, *lemmas in rows_of("closed_classes.txt")
            for lemma in lemmas
        }
        votes: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for form, analysis in modern:
            features, lexeme = parse(analysis.feats), (analysis.lemma, analysis.upos)
            for key, names in ((lexeme, _OF_THE_LEMMA), ((form.lower(), *lexeme), _OF_THE_FORM)):
                votes[key][written({n: features[n] for n in names if n in features})] += 1
        self._usual = {key: parse(counts.most_common(1)[0][0]) for key, counts in votes.items()}

    def lemma(self, form: str, lemma: str) -> str:
        if lemma == "hodně" and "víc" in form.lower():
            return "více"
        lemma = lemma.partition("_^")[0]  # A gloss.
        keeps_negation = _ALWAYS_NEGATIVE.fullmatch(lemma) and form.lower().startswith(
            "ne" + lemma[:3]
        )
        if keeps_negation:
            return "ne" + lemma
        return re.sub("ismus$", "izmus", self._lemmas.get(lemma, lemma))

    def conform(self, form: str, analysis: Analysis) -> Analysis:
        lemma, upos = _mended(form, self.lemma(form, analysis.lemma), analysis.upos)
        features = {k: v for k, v in parse(analysis.feats).items() if k not in _DROPPED}
        features |= self._usual.get((lemma, upos), {})
        if upos in ("PRON", "DET", "ADP"):
            features |= self._usual.get((form.lower(), lemma, upos), {})
        stem = ""
        if upos in ("PRON", "DET") and lemma in self.closed:
            upos, fixed = self.closed[lemma]
            features |= fixed
        elif upos in ("NOUN", "PROPN"):
            features = {
                k: v for k, v in features.items() if k in ("Animacy", "Case", "Gender", "Number")
            }
        elif upos in ("VERB", "AUX"):
            upos = "AUX" if lemma in ("být", "bývat") else "VERB"
            features |= {"Aspect": self._aspects[lemma]} if lemma in self._aspects else {}
        elif upos == "ADJ":
            regular = lemma.removesuffix("ný") + "t" if lemma.endswith("ovaný") else ""
            stem = self._participles.get(lemma, regular)
            features = _adjective(features, passive=bool(stem))
        if upos in ("ADV", "ADJ") and "Polarity" in features and "Tense" not in features:
            features.setdefault("Degree", "Pos")
        return Analysis(lemma, upos, written(features), stem)


def _mended(form: str, lemma: str, upos: str) -> tuple[str, str]:
    if upos == "PROPN" and form.islower():
        return lemma.lower(), "NOUN"
    if upos == "NOUN" and form.lower().startswith("ne" + lemma[:3]):
        return "ne" + lemma, upos
    if upos == "DET" and lemma == "jenž":
        return _POSSESSIVE_RELATIVES.get(form.lower()[:5], "jejíž"), upos
    return {("nízko", "PRON"): ("jenž", "PRON"), ("proto", "CCONJ"): ("proto", "ADV")}.get(
        (lemma, upos), (lemma, upos)
    )


def _adjective(features: Features, passive: bool) -> Features:
    features = {name: value for name, value in features.items() if name != "Aspect"}
    if "Number" in features and "Case" not in features:
        features["Variant"] = "Short"
    return features | ({"VerbForm": "Part", "Voice": "Pass"} if passive else {})
