"""Showing a term as a person would cite it: `Česká republika` for `České republiky`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flekta.analysis.analyser import Analyser
from flekta.phrases.corpus import CountedCorpus
from flekta.phrases.inflection import NominativeFinder, features_of, shared_letters
from flekta.phrases.words import StoredWord

_PLURAL_FROM = 0.8  # With such a share of plurals, a phrase is cited in it: `lidská práva`.
# `genç kız` is cited rather than `genç kızı`, "his young daughter", unless it is far rarer.
_BARE_HEAD_WEIGHT = 5


class _Variant(NamedTuple):
    words: list[StoredWord]
    core_size: int
    opens_sentence: bool
    occurrences: int

    @property
    def head(self) -> StoredWord:
        return self.words[self.core_size - 1]

    @property
    def spellings(self) -> tuple[str, ...]:
        return tuple(word.spelling for word in self.words)

    @property
    def is_plural(self) -> bool:
        return "Plur" in features_of(self.head.feats).get("Number", ())

    @property
    def lacks_possessor(self) -> bool:
        is_possessed = "Person[psor]" in features_of(self.head.feats)
        return is_possessed and all(word.upos == "ADJ" for word in self.words[: self.core_size - 1])

    @property
    def is_nominative(self) -> bool:
        """A language without cases has only the nominative."""
        return "Nom" in features_of(self.head.feats).get("Case", {"Nom"})


class Citations:
    def __init__(self, analyser: Analyser, corpus: CountedCorpus) -> None:
        self._corpus = corpus
        self._fold = analyser.language.orthography.fold
        self._nominatives = NominativeFinder(analyser)
        self._known: dict[int, str] = {}

    def of(self, term: int) -> str:
        if term not in self._known:
            variants = self._variants(term)
            is_phrase = self._corpus.kind == "phrase"
            self._known[term] = self._phrase(variants) if is_phrase else self._lemma(variants)
        return self._known[term]

    def _variants(self, term: int) -> list[_Variant]:
        table, word = self._corpus.variants, self._corpus.words.word
        return [
            _Variant(
                [
                    word(own)
                    for own in table.words[table.offsets[row] : table.offsets[row + 1]].tolist()
                ],
                table.core_sizes.item(row),
                table.opens_sentence.item(row),
                table.counts.item(row),
            )
            for row in table.rows_of(term)
        ]

    @staticmethod
    def _lemma(variants: list[_Variant]) -> str:
        return _commonest(((own.head.lemma,), own.occurrences) for own in variants)[0]

    def _phrase(self, variants: list[_Variant]) -> str:
        in_plural = _is_cited_in_plural(variants)
        fitting = [own for own in variants if own.is_plural == in_plural]
        nominatives = [own for own in fitting if own.is_nominative]
        # `Genel Başkanı` is cut from `CHP Genel Başkanı`. By itself it is `Genel Başkan`.
        nominatives = [own for own in nominatives if not own.lacks_possessor] or nominatives
        if nominatives:
            spellings = self._usual(nominatives).spellings
        else:
            spellings = self._inflected(self._usual(fitting))
        return " ".join(self._with_usual_capitals(spellings, variants))

    def _usual(self, variants: list[_Variant]) -> _Variant:
        """The commonest spelling, whatever its capitals, with its commonest tags."""
        folded = [tuple(map(self._fold, own.spellings)) for own in variants]
        best = _commonest(zip(folded, map(self._weight, variants), strict=True))
        alike = [own for own, spellings in zip(variants, folded, strict=True) if spellings == best]
        return max(alike, key=lambda own: (own.occurrences, own.words))

    def _weight(self, variant: _Variant) -> int:
        is_bare = self._fold(variant.head.spelling) == self._fold(variant.head.lemma)
        return variant.occurrences * (_BARE_HEAD_WEIGHT if is_bare else 1)

    def _inflected(self, variant: _Variant) -> tuple[str, ...]:
        """In the nominative if the analyser can find it, and otherwise as it stands."""
        core = self._nominatives.nominative(variant.words[: variant.core_size])
        if core is None:
            return variant.spellings
        return (*core, *variant.spellings[variant.core_size :])

    def _with_usual_capitals(self, spellings: Sequence[str], variants: list[_Variant]) -> list[str]:
        """The start of a sentence and a headline say nothing of a word's own capitals."""
        in_prose = [own for own in variants if not "".join(own.spellings).isupper()] or variants
        telling = [own for own in in_prose if not own.opens_sentence] or in_prose
        initials = [tuple(word[0] for word in own.spellings) for own in telling]
        usual = _commonest(zip(initials, (own.occurrences for own in telling), strict=True))
        alike = [own for own, letters in zip(telling, initials, strict=True) if letters == usual]
        model = max(alike, key=lambda own: (own.occurrences, own.words))
        models, first = list(model.spellings), model.words[0]
        if model.opens_sentence and first.upos == "NOUN" and first.lemma.islower():
            models[0] = self._fold(models[0])  # An adjective may well begin a name.
        return list(map(self._with_capitals_of, models, spellings))

    def _with_capitals_of(self, model: str, spelling: str) -> str:
        """`České` makes `Česká` of `česká`: the letters that they share are the model's."""
        shared = shared_letters(self._fold(model), self._fold(spelling))
        rest = spelling[shared:]
        return model[:shared] + (rest if model.isupper() or not shared else self._fold(rest))


def _is_cited_in_plural(variants: list[_Variant]) -> bool:
    plurals = sum(own.occurrences for own in variants if own.is_plural)
    share = plurals / sum(own.occurrences for own in variants)
    # `České dráhy` is often taken for a genitive singular, but `Česká dráha` never occurs.
    has_singular = any(own.is_nominative and not own.is_plural for own in variants)
    return share >= _PLURAL_FROM or (share > 0.5 and not has_singular)


def _commonest(counted: Iterable[tuple[tuple[str, ...], int]]) -> tuple[str, ...]:
    """Of equals the first in the alphabet, so that the order of documents plays no part."""
    totals: Counter[tuple[str, ...]] = Counter()
    for value, count in counted:
        totals[value] += count
    return min(totals, key=lambda value: (-totals[value], value))
