"""Showing a term as a person would cite it: `Česká republika` for `České republiky`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from flekta.analysis.declarations import Language
from flekta.arrays.ragged import Array, select_runs
from flekta.phrases.corpus import CountedCorpus
from flekta.phrases.features import features_of
from flekta.phrases.inflection import Inflector, head_of, is_nominative
from flekta.phrases.words import StoredWord

_TERMS_AT_A_TIME = 2_000
_MOST_TAG_SEQUENCES = 50_000
# Shares of a phrase's occurrences, from which it is cited in the plural: `lidská práva`. Far fewer
# suffice if only the plural occurs in the nominative, as `České aerolinie` is often mistagged.
_PLURAL_FROM, _ATTESTED_PLURAL_FROM = 0.95, 0.25
# And with a possessor. The accusative `meşin yuvarlağı` only looks like `hisse senedi`.
_POSSESSED_FROM = 2 / 3
_ENOUGH_TO_SAY_NEVER = 5  # Occurrences.
_SMALL_LETTERS_FROM = 0.2  # Of a lemma's occurrences.

Spellings = tuple[str, ...]


class _Inflection(NamedTuple):
    """What the tags say of a phrase's core."""

    is_plural: bool
    is_possessed: bool
    is_compound: bool  # `kredi kartı` needs its possessive ending, and `yeni kartı` does not.
    is_citable: bool  # In the nominative, as all its words agree.


class _Variant(NamedTuple):
    words: list[StoredWord]
    spellings: Spellings
    core_size: int
    follows_mark: bool
    occurrences: int
    inflection: _Inflection


class Citations:
    def __init__(self, language: Language, corpus: CountedCorpus) -> None:
        self._corpus = corpus
        self._fold = language.orthography.fold
        self._inflector = Inflector(language)
        self._known: dict[int, str] = {}

    def of(self, terms: Array) -> list[str]:
        cite = self._phrase if self._corpus.kind == "phrase" else _lemma
        new = np.array(sorted(set(terms.tolist()).difference(self._known)), np.uint64)
        for first in range(0, len(new), _TERMS_AT_A_TIME):
            some = new[first : first + _TERMS_AT_A_TIME]
            self._known.update(zip(some.tolist(), map(cite, self._variants(some)), strict=True))
        return list(map(self._known.__getitem__, terms.tolist()))

    def _variants(self, terms: Array) -> Iterator[list[_Variant]]:
        """Each term's, the commonest first."""
        table = self._corpus.variants
        term_offsets, rows = table.rows_of(terms)
        word_offsets, places = select_runs(table.offsets, rows)
        words = self._corpus.words.restored(table.words[places])
        runs = (words[first:end] for first, end in pairwise(word_offsets.tolist()))
        columns = (table.core_sizes, table.follows_mark, table.counts)
        variants = list(map(_variant, runs, *(column[rows].tolist() for column in columns)))
        for first, end in pairwise(term_offsets.tolist()):
            yield sorted(variants[first:end], key=lambda own: (-own.occurrences, own.words))

    def _phrase(self, variants: list[_Variant]) -> str:
        return " ".join(self._with_usual_capitals(self._citation_form(variants), variants))

    def _citation_form(self, variants: list[_Variant]) -> Spellings:
        """From the corpus, or else by inflecting, or else the commonest spelling."""
        in_plural = _is_cited_in_plural(variants)
        possessed = _is_cited_with_possessor(variants)
        fitting = [own for own in variants if own.inflection.is_plural == in_plural]
        attested = [
            own
            for own in fitting
            if own.inflection.is_citable and own.inflection.is_possessed == possessed
        ]
        if attested and not self._inflector.rewrites_nominatives:
            return self._usual((own.spellings, own.occurrences) for own in attested)
        if possessed:
            fitting = [own for own in fitting if own.inflection.is_possessed]
        inflected = self._inflected(fitting, in_plural, possessed)
        if not inflected and not possessed:
            inflected = self._inflected(variants, in_plural=False, possessed=False)
        return self._usual(inflected or ((own.spellings, own.occurrences) for own in variants))

    def _inflected(
        self, variants: list[_Variant], in_plural: bool, possessed: bool
    ) -> list[tuple[Spellings, int]]:
        """The nominative of each variant for which the language has rules, with its count."""
        inflected = []
        for own in variants:
            core = self._inflector.nominative(own.words[: own.core_size], in_plural, possessed)
            if core is not None:
                inflected.append(((*core, *own.spellings[own.core_size :]), own.occurrences))
        return inflected

    def _usual(self, counted: Iterable[tuple[Spellings, int]]) -> Spellings:
        """The commonest spelling, in small letters."""
        return _commonest((tuple(map(self._fold, own)), count) for own, count in counted)

    def _with_usual_capitals(self, spellings: Sequence[str], variants: list[_Variant]) -> list[str]:
        """The start of a sentence or a quotation, and a headline, say nothing of capitals."""
        in_prose = [own for own in variants if not "".join(own.spellings).isupper()] or variants
        telling = [own for own in in_prose if not own.follows_mark] or in_prose
        initials = [tuple([word[:1] for word in own.spellings]) for own in telling]
        usual = _commonest(zip(initials, (own.occurrences for own in telling), strict=True))
        model = telling[initials.index(usual)]
        models, first = list(model.spellings), model.words[0]
        if model.follows_mark and first.upos == "NOUN" and first.lemma.islower():
            models[0] = self._fold(models[0])  # An adjective may well begin a name.
        return list(map(self._with_capitals_of, models, spellings))

    def _with_capitals_of(self, model: str, spelling: str) -> str:
        """`České` makes `Česká` of `česká`: the letters that they share are the model's."""
        folded = self._fold(model)
        if folded == model:
            return spelling
        shared = _shared_letters(folded, spelling)
        if not shared:  # `Ceske`, typed without diacritics.
            return spelling.capitalize()
        if model.isupper() and shared < len(spelling):  # The ending has no capitals to take.
            return model[0] + spelling[1:]
        return model[:shared] + spelling[shared:]


def _variant(
    words: list[StoredWord], core_size: int, follows_mark: bool, occurrences: int
) -> _Variant:
    spellings = tuple([word.spelling for word in words])
    tags = tuple([(word.upos, word.feats) for word in words[:core_size]])
    return _Variant(words, spellings, core_size, follows_mark, occurrences, _inflection_of(tags))


@lru_cache(_MOST_TAG_SEQUENCES)
def _inflection_of(tags: tuple[tuple[str, str], ...]) -> _Inflection:
    group = [StoredWord("", "", upos, feats) for upos, feats in tags]
    head = head_of(group)
    dependents = [word for word in group if word is not head]
    features = features_of(head.feats)
    numbers, possessors = features.get("Number", frozenset()), features.get("Person[psor]", ())
    # In a name, an adjective is tagged as a name too, but has no case: `Genel Müdürlüğü`.
    nouns = [word for word in dependents if word.upos != "ADJ" and "Case=" in word.feats]
    adjectives = [word for word in dependents if word.upos == "ADJ"]
    agrees = all(
        is_nominative(word) and features_of(word.feats).get("Number", numbers) >= numbers
        for word in adjectives
    )
    is_someones = bool(possessors) and "3" not in possessors
    has_copula = "Tense" in features  # `yıllardır`
    # `kuvvetleri` is both "his forces" and "their force".
    is_theirs = "3" in possessors and "Plur" in features.get("Number[psor]", ())
    return _Inflection(
        is_plural="Plur" in numbers or is_theirs,
        is_possessed=bool(possessors),
        is_compound=bool(possessors and nouns),
        is_citable=is_nominative(head) and agrees and not is_someones and not has_copula,
    )


def _lemma(variants: list[_Variant]) -> str:
    """`lig` has its capital in names, where most of its occurrences may be."""
    small = [own for own in variants if own.words[0].lemma.islower()]
    is_common_word = _occurrences(small) >= _SMALL_LETTERS_FROM * _occurrences(variants)
    return (small if is_common_word else variants)[0].words[0].lemma


def _is_cited_in_plural(variants: list[_Variant]) -> bool:
    share = _share(variants, attrgetter("is_plural"))
    attested = {own.inflection.is_plural for own in variants if own.inflection.is_citable}
    return share >= (_ATTESTED_PLURAL_FROM if attested == {True} else _PLURAL_FROM)


def _is_cited_with_possessor(variants: list[_Variant]) -> bool:
    if _share(variants, attrgetter("is_compound")) >= _POSSESSED_FROM:
        return True
    # `soğuk algınlığı` seems to begin with an adjective, but is never without its ending.
    is_always_possessed = all(own.inflection.is_possessed for own in variants)
    return is_always_possessed and _occurrences(variants) >= _ENOUGH_TO_SAY_NEVER


def _share(variants: list[_Variant], holds: Callable[[_Inflection], bool]) -> float:
    return _occurrences(own for own in variants if holds(own.inflection)) / _occurrences(variants)


def _occurrences(variants: Iterable[_Variant]) -> int:
    return sum(map(attrgetter("occurrences"), variants))


def _commonest(counted: Iterable[tuple[Spellings, int]]) -> Spellings:
    """Of equals the first in the alphabet, so that the order of documents plays no part."""
    totals: dict[Spellings, int] = {}
    for value, count in counted:
        totals[value] = totals.get(value, 0) - count
    return min(zip(totals.values(), totals, strict=True))[1]


def _shared_letters(first: str, second: str) -> int:
    """The length of the beginning that two strings have in common."""
    for place, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return place
    return min(len(first), len(second))
