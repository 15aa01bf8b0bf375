"""simplemma's dictionaries: a lemma per form, without context or tags."""

from __future__ import annotations

from collections.abc import Sequence

from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from flekta.adapters.published import code_in
from flekta.plugin import Analysis, FlektaError, Language, Shape, Steps, hookimpl, shape_of


def load(language: Language, model: str | None) -> Steps:
    return Steps([Simplemma(language)])


class Simplemma:
    def __init__(self, language: Language) -> None:
        self._code = code_in("simplemma", language.code)
        if self._code not in SUPPORTED_LANGUAGES:
            raise FlektaError(
                f"simplemma has no dictionary for '{language.code}'. It has: "
                f"{', '.join(sorted(SUPPORTED_LANGUAGES))}. Any language can use --backend prefix."
            )
        self._orthography = language.orthography
        self._strategy = DefaultStrategy()

    @hookimpl
    def morph_analyse(self, forms: Sequence[str]) -> list[list[Analysis]]:
        return [[self._analysis(form)] for form in forms]

    def _analysis(self, form: str) -> Analysis:
        if lemma := self._lemma(form):
            return Analysis(lemma, source="adapter")
        # What a large dictionary lacks is mostly a name or a term, and often in its base form.
        return Analysis(self._orthography.fold(form), source="fallback")

    def _lemma(self, form: str) -> str | None:
        base = self._orthography.without_ending(form)
        if base != form or shape_of(form) is not Shape.WORD:
            return base
        # simplemma's own folding would turn the Turkish `ILIK` into `ilik`, another word.
        folded = self._orthography.fold(form)
        first = form if folded == form.lower() else folded
        lemma = self._strategy.get_lemma(first, self._code)
        if lemma is None and folded != first:
            return self._strategy.get_lemma(folded, self._code)
        return lemma
