"""Putting a noun group into the nominative, in any language, by asking its analyser.

An analyser reads forms and cannot make them. So likely spellings are proposed, and the one that it
reads as the same word in the nominative is taken.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from flekta.analysis.analyser import Analyser
from flekta.phrases.words import StoredWord
from flekta.text.analyses import Analysis
from flekta.text.documents import Depth

Features = Mapping[str, frozenset[str]]  # `Gender=Fem,Masc` has two values.

# With a diacritic first, as an analyser may also read `nova` as `nová` typed without one.
_ENDINGS = "áéíýóúěąęaeiyouаеиояы"
_LONGEST_ENDING = 3  # `ého`, `ými`
_SHORTEST_STEM = 2
_FROM_THE_HEAD = ("Number", "Gender", "Animacy")
_OF_THE_WORD = ("Degree", "Polarity", "Person[psor]", "Poss")


@cache
def features_of(feats: str) -> Features:
    pairs = (pair.partition("=") for pair in feats.split("|") if pair)
    return {name: frozenset(values.split(",")) for name, _, values in pairs}


class NominativeFinder:
    def __init__(self, analyser: Analyser) -> None:
        self._analyser = analyser
        self._fold = analyser.language.orthography.fold
        self._form = cache(self._search)

    def nominative(self, group: Sequence[StoredWord]) -> list[str] | None:
        """The forms of a group whose last word is its head, or `None` if one cannot be found."""
        of_head = _only(features_of(group[-1].feats), _FROM_THE_HEAD)
        forms = []
        for word in group:
            own = features_of(word.feats)
            if own.get("Case", {"Nom"}) == {"Nom"} and word is not group[-1]:
                forms.append(word.spelling)  # `hisse` in `hisse senedinden`
            elif form := self._form(
                word, of_head if word.upos == "ADJ" else _only(own, ["Number"])
            ):
                forms.append(form)
            else:
                return None
        return forms

    def _search(self, word: StoredWord, agreement: str) -> str | None:
        own = features_of(word.feats)
        if word.upos != "ADJ" and "Plur" not in own.get("Number", ()) and "Person[psor]" not in own:
            return word.lemma
        wanted = features_of(f"{agreement}|{_only(own, _OF_THE_WORD)}|Case=Nom")
        if word.upos != "PROPN":  # With its capital and out of context, it might pass for a name.
            word = word._replace(spelling=self._fold(word.spelling))
        proposals = list(dict.fromkeys(_proposals(word)))
        documents = self._analyser.analyze(proposals, Depth.ANALYSES, candidates=True)
        fitting = [
            (reading.source != "lexicon", len(proposals[place]), rank, place)
            for place, document in enumerate(documents)
            if len(document) == 1
            for rank, reading in enumerate(document[0].candidates)
            if self._fits(reading, word, wanted)
        ]
        if fitting:
            return proposals[min(fitting)[-1]]
        if word.upos == "ADJ" and "Number=Sing" in agreement:
            # An analyser may keep only a few of the many readings of `nejvyšší`.
            unagreed = self._search(word, agreement="")
            return unagreed if unagreed and word.spelling.startswith(unagreed) else None
        return None

    def _fits(self, reading: Analysis, word: StoredWord, wanted: Features) -> bool:
        found = features_of(reading.feats)
        if self._fold(reading.lemma) != self._fold(word.lemma) or "Case" not in found:
            return False
        if (
            "Style" in found
            or "Variant" in found
            or found.keys() & {"Person[psor]"} != wanted.keys() & {"Person[psor]"}
        ):
            return False
        return all(found.get(name, values) & values for name, values in wanted.items())


def _proposals(word: StoredWord) -> Iterator[str]:
    """The form less its ending (`senedinden`), the lemma, and then the form with another vowel."""
    spelling = word.spelling
    shared = shared_letters(spelling.lower(), word.lemma[:-1].lower())
    shortest = max(shared, _SHORTEST_STEM)
    yield from (spelling[:end] for end in range(len(spelling), shortest - 1, -1))
    yield word.lemma
    for cut in range(1, _LONGEST_ENDING + 1):
        stem = spelling[: len(spelling) - cut]
        if len(stem) >= shortest and stem[-1] not in _ENDINGS:
            yield from (stem + ending for ending in _ENDINGS if _same_script(stem[-1], ending))


def shared_letters(first: str, second: str) -> int:
    """The length of the beginning that two strings have in common."""
    for place, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return place
    return min(len(first), len(second))


def _same_script(letter: str, other: str) -> bool:
    return ("\u0400" <= letter <= "\u04ff") == ("\u0400" <= other <= "\u04ff")


def _only(features: Features, names: Sequence[str]) -> str:
    """Some of the features, written out again."""
    return "|".join(
        f"{name}={','.join(sorted(features[name]))}" for name in names if name in features
    )
