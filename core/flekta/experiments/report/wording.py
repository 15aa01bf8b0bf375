"""Levels and set-ups in plain words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from flekta.categorisation.views.chunks import kinds_named
from flekta.categorisation.views.registry import names_in
from flekta.experiments.study.setups import Axis, Filter, Setup, level_name
from flekta.text.tokens import CHUNK_KINDS

_GROUPS = {"NG": "noun groups", "PG": "prepositional groups", "VG": "verb groups"}
# All plural, so that any of them can "add" something.
_VIEWS = {
    "word": "words",
    "lemma": "lemmas",
    "stem": "stems",
    **{f"prefix{letters}": f"{letters}-letter prefixes" for letters in range(4, 8)},
    "stemtag": "stem tags",
    "wordtag": "word tags",
    "bigram": "bigrams",
    "chars": "character n-grams",
    "auto": "the default features",
}
_LEARNERS = {
    "blend": "the default blend",
    "svm": "the SVM",
    "nb": "Naive Bayes",
    "bernoulli": "Bernoulli Naive Bayes",
    "logistic": "logistic regression",
    "tree": "the tree",
    "1nn": "the nearest neighbour",
    "25nn": "25 neighbours",
}
_WEIGHTS = {"tfidf": "TF-IDF", "tfidf-raw": "raw TF-IDF", "counts": "count"}
_PATTERNS = {
    "metric": "selection by {}",
    "size": "{} features",
    "weights": "{} weights",
    "backend": "the {} back end",
}


def level_in_words(axis: Axis, level: str) -> str:
    if axis == "features":
        return _together(_ingredients(level))
    if axis == "learner":
        return _LEARNERS.get(level, level)
    if axis == "weights":
        level = _WEIGHTS.get(level, level)
    return "no selection" if level == "none" else _PATTERNS.get(axis, "{}").format(level)


def setup_in_words(setup: Setup) -> str:
    if setup.settings.blends:
        return level_in_words("features", setup.features)
    details = (
        setup.metric and f"the top {setup.size:,} by {setup.metric}",
        level_in_words("weights", setup.weights),
        setup.backend and level_in_words("backend", setup.backend),
    )
    learner = level_in_words("learner", setup.learner)
    features = level_in_words("features", setup.features)
    return f"{learner} on {features} ({', '.join(filter(None, details))})"


def scope(only: Filter) -> str:
    """A sentence on the axes that are held at one level, if any are."""
    held = [level_in_words(axis, level_name(own[0])) for axis, own in only.items() if len(own) == 1]
    return f"With {' and '.join(held)}." if held else ""


def addition(first: str, second: str) -> str:
    """What the first features have beyond the second, if they have all of those."""
    more, fewer = _ingredients(first), _ingredients(second)
    if not set(more) > set(fewer):
        return ""
    return _together([part for part in more if part not in fewer])


def either(names: Sequence[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _ingredients(features: str) -> list[str]:
    parts = []
    for view in names_in(features):
        base, _, argument = view.partition(":")
        if base == "chunk":
            parts += [_GROUPS[CHUNK_KINDS[kind]] for kind in kinds_named(argument)]
        else:
            halves = re.split("-(?=stemtag$|wordtag$)", view)
            parts += [_VIEWS.get(half, f"the {half} features") for half in halves]
    return list(dict.fromkeys(parts))


def _together(parts: Sequence[str]) -> str:
    if set(parts) >= set(_GROUPS.values()):
        parts = ["chunks", *(part for part in parts if part not in _GROUPS.values())]
    return " plus ".join(parts)
