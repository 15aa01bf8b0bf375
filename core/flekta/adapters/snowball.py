"""Snowball stemmers: NLTK's, and PyStemmer's where NLTK lacks the language."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from Stemmer import Stemmer

from flekta.adapters.published import code_in, names
from flekta.plugin import Analysis, FlektaError, Language, Shape, Steps, hookimpl, shape_of


def load(language: Language, model: str | None) -> Steps:
    return Steps([Snowball(language)])


class Snowball:
    def __init__(self, language: Language) -> None:
        self._orthography = language.orthography
        self._name_in_nltk = names()["nltk"].get(language.code)
        try:
            self._stemmer = Stemmer(code_in("pystemmer", language.code))
        except KeyError:
            if self._name_in_nltk is None:
                raise FlektaError(f"Snowball has no stemmer for '{language.code}'.") from None

    @cached_property
    def _stem(self) -> Callable[[str], str]:
        stemmer: Callable[[str], str]
        if self._name_in_nltk is None:
            stemmer = self._stemmer.stemWord
        else:
            from nltk.stem.snowball import SnowballStemmer

            stemmer = SnowballStemmer(self._name_in_nltk).stem
        return stemmer

    @hookimpl
    def morph_analyse(self, forms: Sequence[str]) -> list[list[Analysis]]:
        return [[Analysis(self._lemma(form), source="adapter")] for form in forms]

    def _lemma(self, form: str) -> str:
        base = self._orthography.without_ending(form)
        if shape_of(base) is not Shape.WORD or not base.isprintable():
            return base
        folded = self._orthography.fold(base)
        return self._stem(folded) if base == form else folded
