"""How much each of several voters should count, learnt from their held-out scores."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.arrays.ragged import Array
from flekta.categorisation.regression import Prior, regress, spreads_of
from flekta.categorisation.targets import Targets

_FIRMNESS = 10.0  # Of the first guess at the weights, and of biases of 0.
# Punctuation may mark one label out and say nothing of the rest, so each gets weights of its own.
_LABEL_FIRMNESS, _MOST_LABELS_APART = 100.0, 60
_LEAST_SHARE = 0.025  # A voter with less is not worth its time in `classify`.
_LEAST_SPREAD = 1e-5
_MOST_SCORES = 500_000  # Of each voter.


@dataclass(frozen=True, eq=False)
class Stack:
    weights: Array  # Voter × label: what the scores are multiplied by.
    biases: Array  # Per label.
    shares: Array  # Per voter: its part in the spread of the sum. They add up to 1.

    def of(self, scores: Array) -> Array:
        """From voter × document × label to document × label."""
        total = np.zeros(scores.shape[1:]) + self.biases
        for weight, part in zip(self.weights, scores, strict=True):
            total += weight * part
        return total


def stack(scores: Array, targets: Targets, guess: Array) -> Stack:
    """`scores` is voter × document × label. `guess` gives weights for scores of unit spread."""
    labels = len(targets.labels)
    sample = np.arange(0, len(targets), 1 + targets.indicators.size // _MOST_SCORES)
    scores, targets = scores[:, sample].astype(np.float64), targets.take(sample)
    spreads = spreads_of(scores, targets.multilabel)

    def fitted(voters: Array, by_label: float | None) -> Stack:
        prior = Prior(_FIRMNESS, _FIRMNESS, guess[voters], by_label)
        weights = np.zeros((len(guess), labels))
        weights[voters], biases = regress(
            scores[voters], targets.indicators, targets.multilabel, prior, _importance(targets)
        )
        if (
            not targets.multilabel
        ):  # Never held out, a label was never right, but that proves nothing.
            seen = targets.sizes > 0
            weights[:, ~seen] = weights[:, seen].mean(axis=1, keepdims=True)
            biases[~seen] = biases[seen].mean()
        says = np.maximum(weights.mean(axis=1), 0) * spreads
        return Stack(weights, biases, says / (says.sum() or 1.0))

    voters = np.flatnonzero(spreads > _LEAST_SPREAD)
    while len(voters):
        shared = fitted(voters, None)
        worthy = np.flatnonzero(shared.shares > _LEAST_SHARE)
        if len(worthy) == len(voters):
            return fitted(voters, _LABEL_FIRMNESS) if labels <= _MOST_LABELS_APART else shared
        voters = worthy
    return guessed(scores, targets.multilabel, guess)


def guessed(scores: Array, multilabel: bool, guess: Array) -> Stack:
    """For when nothing has shown a voter to be right. Its sum is too mild to look confident."""
    shares, labels = guess / guess.sum(), scores.shape[2]
    weights = shares / np.maximum(spreads_of(scores, multilabel), 1)
    return Stack(weights[:, None].repeat(labels, axis=1), np.zeros(labels), shares)


def _importance(targets: Targets) -> Array | None:
    """Halfway between counting documents alike, for accuracy, and labels alike, for macro-F1."""
    if targets.multilabel:
        return None
    importance = targets.sizes[targets.ids] ** -0.5
    return np.asarray(importance / importance.mean())
