"""Whether guessed labels are to be trusted: that is, whether the labels are about meaning.

A dozen held-out labels can hardly tell which of two models is the more accurate. So this looks at
scores, which say more than right and wrong, and at the unlabelled texts, which are many.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flekta.arrays.ragged import Flags, Floats
from flekta.categorisation.classifier import Classifier
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.semisupervised.mixing import Mixture
from flekta.categorisation.semisupervised.plans import Guesses, Plan
from flekta.categorisation.semisupervised.pseudo_labels import comparable

_TINY = 1e-9


@dataclass(frozen=True)
class Thresholds:
    """`python -m benchmarks.tuning.gate` compares these values with others."""

    least_merit: float = 0.4
    least_lead: float = 0.1
    most_style: float = 0.6  # Guesses at authors go beyond it.
    doubt: float = 0.8  # In standard errors.


@dataclass(frozen=True)
class Evidence:
    """A *merit* is 0 for scores that are chance, and 1 if only the right label stands out."""

    documents: int  # Labelled, and held out.
    labels: int
    merit: float  # Of the guesses.
    lead: float  # Over the merit of the learners that count terms.
    # On unlabelled texts: how far the guesses follow punctuation, divided by how far they follow
    # word vectors.
    style: float

    @staticmethod
    def of(mixture: Mixture, guesses: Guesses) -> Evidence:
        is_labelled = ~mixture.ensemble.targets.is_guessed[mixture.held]
        truth = mixture.ensemble.targets.indicators[mixture.held[is_labelled]]
        merit = _merit(guesses.held_probabilities, truth)
        of_terms = np.zeros(truth.shape)
        for scores in mixture.usual_scores(dense=False):
            of_terms += comparable(scores[is_labelled])

        guessed = guesses.probabilities[mixture.held[~is_labelled]]

        def agreement(learners: list[Floats]) -> float:
            return _correlation(learners[0][~is_labelled], guessed) if learners else 0.0

        with_style = agreement(mixture.usual_scores(dense=False, view="style"))
        with_meaning = agreement(mixture.usual_scores(dense=True))
        style = with_style / max(with_meaning, _TINY)
        return Evidence(len(truth), truth.shape[1], merit, merit - _merit(of_terms, truth), style)

    def favours_guesses(self, is_described: bool, thresholds: Thresholds | None = None) -> bool:
        limits = thresholds or Thresholds()
        if is_described:  # Descriptions say that meaning counts, until labels show otherwise.
            return self.lead >= -limits.doubt / math.sqrt(self.documents)
        luck = 1 / math.sqrt(self.documents * (self.labels - 1))  # The spread of a chance merit.
        return (
            self.merit >= limits.least_merit + limits.doubt * luck
            and self.lead >= limits.least_lead
            and self.style <= limits.most_style
        )


def blend_if_it_helps(
    counts: Sequence[Counts], given: Plan, guesses: Guesses, jobs: int | None
) -> Classifier | None:
    is_described = bool(given.targets.is_guessed.any())
    if not is_described and not given.folds:
        return None  # No label can be held out, so nothing speaks for the guesses.
    mixture = Mixture.of(counts, given, guesses.plan, jobs)
    if mixture.without_guesses and not Evidence.of(mixture, guesses).favours_guesses(is_described):
        return None
    return mixture.classifier()


def _merit(scores: Floats, truth: Flags) -> float:
    right = comparable(scores)[truth]
    return float(right.mean()) / math.sqrt(truth.shape[1] - 1) if len(right) else 0.0


def _correlation(first: Floats, second: Floats) -> float:
    first, second = (comparable(scores - scores.mean(axis=0)) for scores in (first, second))
    return float((first * second).mean())
