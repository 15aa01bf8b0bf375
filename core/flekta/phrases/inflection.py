"""Putting a noun group into the nominative, by the language's rules for endings.

docs/guide/terms.md describes the file of rules.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from flekta.analysis.chunking.grammar import WordTest
from flekta.analysis.declarations import Language
from flekta.errors import FlektaError
from flekta.phrases.features import Features, features_of, meaning_of
from flekta.phrases.word_lists import tested_lines
from flekta.phrases.words import StoredWord

_MOST_REMEMBERED = 100_000
_NOMINATIVE = frozenset({"Nom"})
_FROM_THE_HEAD = ("Gender", "Animacy")
_OF_THE_POSSESSOR = ("Person[psor]", "Number[psor]")


class _Rule(NamedTuple):
    test: WordTest
    rewrites_lemma: bool
    pattern: re.Pattern[str]
    replacement: str


class Inflector:
    def __init__(self, language: Language) -> None:
        self._rules = list(_read_rules(language.nominatives))
        # Whether a nominative in the corpus may be no citation form, as in `der neue Präsident`.
        self.rewrites_nominatives = any(
            _is_for_nominative_adjectives(own.test) for own in self._rules
        )
        self._fold = language.orthography.fold
        # Where a noun's dependents follow it, a noun before the head is in apposition to it.
        self._nouns_agree = language.dependents_follow
        self._nominative = lru_cache(_MOST_REMEMBERED)(self._find_nominative)
        self._rules_for = lru_cache(_MOST_REMEMBERED)(self._find_rules)

    def nominative(
        self, group: Sequence[StoredWord], in_plural: bool, possessed: bool
    ) -> list[str] | None:
        """The forms of a noun group's words, or `None` if some form is not known.

        Unless it is to be `possessed`, the head loses the ending of its possessor.
        """
        head = head_of(group)
        first_after = 1 + [word is head for word in group].index(True)
        number = "Plur" if in_plural else "Sing"
        forms = []
        for place, word in enumerate(group):
            if place >= first_after and not _may_agree(word, head):
                forms.append(word.spelling)  # `počet mrtvých`
            elif word is head:
                forms.append(self._nominative(head, _of_head(head.feats, number, possessed)))
            elif word.upos == "ADJ":
                forms.append(self._nominative(word, _agreeing(word.feats, head.feats, number)))
            elif self._nouns_agree and not (is_nominative(word) or is_nominative(head)):
                forms.append(self._nominative(word, word.feats))
            else:
                forms.append(word.spelling)  # `hisse` in `hisse senedinden`
        return forms if all(forms) else None

    def _find_nominative(self, word: StoredWord, feats: str) -> str:
        """`feats` has the word's own case, and otherwise what is wanted. Empty if not known."""
        # The lemma of `nejvyššího` is another word, `vysoký`.
        lemma = word.spelling if word.upos == "ADJ" and meaning_of(feats) else word.lemma
        for rule in self._rules_for(word.upos, feats):
            subject = self._fold(lemma if rule.rewrites_lemma else word.spelling)
            if rule.test.accepts_lemma(word.lemma) and rule.pattern.search(subject):
                return rule.pattern.sub(rule.replacement, subject, count=1)
        features = features_of(feats)
        is_basic = "Plur" not in features.get("Number", ()) and "Person[psor]" not in features
        if word.upos != "ADJ" and is_basic:
            return word.lemma
        has_cases = "Case" in features
        is_as_wanted = is_nominative(word) and features == features_of(word.feats)
        return word.spelling if is_as_wanted or not has_cases else ""

    def _find_rules(self, upos: str, feats: str) -> list[_Rule]:
        return [rule for rule in self._rules if rule.test.accepts_tag(upos, features_of(feats))]


def head_of(group: Sequence[StoredWord]) -> StoredWord:
    """The last noun."""
    return next(word for word in reversed(group) if word.upos != "ADJ")


def _is_for_nominative_adjectives(test: WordTest) -> bool:
    cases = (own.values for own in test.conditions if own.name == "Case" and own.wanted)
    return bool(test.tag.fullmatch("ADJ")) and any("Nom" in values for values in cases)


def _may_agree(word: StoredWord, head: StoredWord) -> bool:
    own, of_head = features_of(word.feats), features_of(head.feats)
    shared = own.keys() & of_head.keys() & {"Case", "Number"}
    return all(own[name] & of_head[name] for name in shared)


def is_nominative(word: StoredWord) -> bool:
    """A word without cases has only the nominative."""
    return "Nom" in features_of(word.feats).get("Case", _NOMINATIVE)


@lru_cache(_MOST_REMEMBERED)
def _agreeing(feats: str, head_feats: str, number: str) -> str:
    """An adjective's features, with those that it takes from its noun. It may take none."""
    own, of_head = features_of(feats), features_of(head_feats)
    if "Case" not in own:
        return feats
    kept = {name: values for name, values in own.items() if name not in _FROM_THE_HEAD}
    taken = {name: of_head[name] for name in _FROM_THE_HEAD if name in of_head}
    return _written({**kept, **taken, "Number": frozenset({number})})


@lru_cache(_MOST_REMEMBERED)
def _of_head(feats: str, number: str, possessed: bool) -> str:
    unwanted = () if possessed else _OF_THE_POSSESSOR
    kept = {name: values for name, values in features_of(feats).items() if name not in unwanted}
    return _written({**kept, "Number": frozenset({number})})


def _written(features: Features) -> str:
    return "|".join(f"{name}={','.join(sorted(values))}" for name, values in features.items())


def _read_rules(path: Path | None) -> Iterator[_Rule]:
    for place, test, fields in tested_lines(path):
        if len(fields) != 3 or fields[0] not in ("lemma", "form"):
            raise FlektaError(f"{place}: a rule is <TEST>, lemma or form, PATTERN and REPLACEMENT.")
        subject, pattern, replacement = fields
        try:
            compiled = re.compile(pattern)
            compiled.sub(replacement, "")
        except re.error as error:
            raise FlektaError(f"{place}: {error}.") from error
        yield _Rule(test, subject == "lemma", compiled, replacement)
