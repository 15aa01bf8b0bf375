"""How much each of several voters should count, learnt from their held-out scores."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.categorisation.regression import regress, spreads_of
from flekta.categorisation.targets import Targets
from flekta.text.columns import Array

_FIRMNESS = 10.0  # Of the first guess at the weights, and of biases of 0.
_LEAST_SHARE = 0.025  # A voter with less is not worth its time in `classify`.
_LEAST_SPREAD = 1e-5
_MOST_SCORES = 500_000  # Of each voter.


@dataclass(frozen=True, eq=False)
class Stack:
    weights: Array  # Per voter: what its scores are multiplied by. Never negative.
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
    sample = np.arange(0, len(targets), 1 + targets.marks.size // _MOST_SCORES)
    scores, targets = scores[:, sample].astype(np.float64), targets.take(sample)
    spreads = spreads_of(scores, targets.several) if len(sample) else np.zeros(len(guess))
    voters = np.flatnonzero(spreads > _LEAST_SPREAD)
    while len(voters):
        found, biases = regress(
            scores[voters],
            targets.marks,
            targets.several,
            _FIRMNESS,
            _importance(targets),
            _FIRMNESS,
            guess[voters],
        )
        weights = np.zeros(len(guess))
        weights[voters] = found
        says = weights * spreads
        worthy = np.flatnonzero(says > _LEAST_SHARE * says[says > 0].sum())
        if len(worthy) == len(voters):
            return Stack(weights, biases, says / says.sum())
        voters = worthy
    return Stack(guess, np.zeros(len(targets.labels)), guess / guess.sum())


def _importance(targets: Targets) -> Array | None:
    """Halfway between counting documents alike, for accuracy, and labels alike, for macro-F1."""
    if targets.several:
        return None
    importance = targets.sizes[targets.ids] ** -0.5
    return np.asarray(importance / importance.mean())
