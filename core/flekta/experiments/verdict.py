"""A study's findings in plain words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from flekta.experiments.measures import MEASURES
from flekta.experiments.outcomes import Outcome
from flekta.experiments.questions import Answer, beats_chance
from flekta.experiments.report.parts import p_clause, percent
from flekta.experiments.setups import Axis

_NAMES = {
    "features": {
        "word": "words",
        "lemma": "lemmas",
        "stem": "stems",
        "chunk": "chunks",
        "bigram": "bigrams",
        "chars": "character n-grams",
        "auto": "flekta's default features",
    },
    "learner": {
        "svm": "the SVM",
        "nb": "Naive Bayes",
        "bernoulli": "Bernoulli Naive Bayes",
        "logistic": "logistic regression",
        "tree": "the tree",
        "1nn": "the nearest neighbour",
        "25nn": "25 neighbours",
    },
}


def headline(outcome: Outcome, seed: int) -> list[str]:
    best, blind, measure = outcome.ranked[0], outcome.blind, outcome.measure
    sentences = [
        f"Best: {best.setup.name}, with {MEASURES[measure]} {percent(best.mean(measure))}."
    ]
    if len(outcome.ranked) > 1:
        interval = " to ".join(map(percent, outcome.interval(blind)))
        about = "" if outcome.tested_measure == measure else " of its accuracy"
        sentences.append(
            f"The best of {len(outcome.ranked):,} is optimistic. Choosing without the test "
            f"documents gives {percent(blind.mean(measure))} (95% interval{about} {interval})."
        )
    if not beats_chance(outcome, seed):
        sentences.append("That is not measurably above chance, so no difference here counts.")
    return sentences


def findings(answers: Sequence[Answer], measure: str) -> list[str]:
    """The real differences first."""
    sentences = [_victory(answer, measure) for answer in answers if answer.significant]
    ties: dict[str, list[str]] = {}
    for answer in (answer for answer in answers if not answer.significant):
        first, second = (_name(answer.axis, level) for level in answer.levels)
        if added := _added(answer):
            sentences.append(f"Adding {added} to {second} brings nothing measurable.")
        else:
            ties.setdefault(first, []).append(second)
    for first, (*others, last) in ties.items():
        rivals = f"{', '.join(others)} or {last}" if others else last
        sentences.append(f"No measurable difference between {first} and {rivals}.")
    return [sentence[0].upper() + sentence[1:] for sentence in sentences]


def _victory(answer: Answer, measure: str) -> str:
    value = answer.difference.value
    winner, loser = (
        _name(answer.axis, level) for level in answer.levels[:: 1 if value > 0 else -1]
    )
    return (
        f"{winner} beat {loser} by {percent(abs(value))} points of {MEASURES[measure]}, "
        f"{p_clause(answer.holm)}."
    )


def _added(answer: Answer) -> str:
    """What the first features have beyond the second, if they have all of those."""
    first, second = (level.split("+") for level in answer.levels)
    if answer.axis != "features" or not set(first) > set(second):
        return ""
    return _name("features", "+".join(view for view in first if view not in second))


def _name(axis: Axis, level: str) -> str:
    if axis == "features" and (prefix := re.fullmatch(r"prefix(\d)", level)):
        return f"{prefix[1]}-letter prefixes"
    plain = {
        "features": f"the features {level}",
        "metric": "no selection" if level == "none" else f"selection by {level}",
        "size": f"{level} terms",
        "weights": f"{level} weights",
        "backend": f"the {level} back end",
    }
    return _NAMES.get(axis, {}).get(level) or plain.get(axis, level)
