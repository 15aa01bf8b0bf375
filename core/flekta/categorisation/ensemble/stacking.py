"""How much each base learner should count, learnt from their held-out scores."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from flekta.arrays.ragged import Floats, Indices
from flekta.categorisation.regression import Prior, regress, spreads_of, sufficient_sample
from flekta.categorisation.targets import Targets

PENALTY = 10.0  # Draws the weights towards the prior ones, and the biases towards 0.
# Punctuation may mark one label out and say nothing of the rest, so each gets weights of its own.
_LABEL_PENALTY = 100.0
_MOST_LABELS_WITH_OWN_WEIGHTS = 60
_LEAST_SHARE = 0.025  # A learner with less is not worth its time in `classify`.
_LEAST_SPREAD = 1e-5  # A learner with less gives every label the same score.


@dataclass(frozen=True, eq=False)
class Stack:
    weights: Floats  # Learner × label: what the scores are multiplied by.
    biases: Floats  # Per label.
    shares: Floats  # Per learner: its part in the spread of the sum. They add up to 1.

    def combine(self, scores: Floats) -> Floats:
        """From learner × document × label to document × label."""
        total = np.zeros(scores.shape[1:]) + self.biases
        for weights, learner_scores in zip(self.weights, scores, strict=True):
            total += weights * learner_scores
        return total


def fit_stack(scores: Floats, targets: Targets, prior_weights: Floats) -> Stack:
    """`scores` is learner × document × label. `prior_weights` are for scores of unit spread."""
    sample = sufficient_sample(targets)
    scores, targets = scores[:, sample].astype(np.float64), balanced(targets.take(sample))
    spreads = spreads_of(scores, targets.multilabel)

    def fit(learners: Indices, label_penalty: float | None) -> Stack:
        prior = Prior(PENALTY, PENALTY, prior_weights[learners], label_penalty)
        weights = np.zeros((len(scores), len(targets.labels)))
        weights[learners], biases = regress(scores[learners], targets, prior)
        if not targets.multilabel:
            # A label that was never held out was never right, but that proves nothing.
            seen = targets.sizes > 0
            weights[:, ~seen] = weights[:, seen].mean(axis=1, keepdims=True)
            biases[~seen] = biases[seen].mean()
        influences = np.maximum(weights.mean(axis=1), 0) * spreads
        return Stack(weights, biases, influences / (influences.sum() or 1.0))

    learners = np.flatnonzero(spreads > _LEAST_SPREAD)
    while len(learners):
        stack = fit(learners, None)
        useful = np.flatnonzero(stack.shares > _LEAST_SHARE)
        if len(useful) < len(learners):
            learners = useful
        elif len(targets.labels) > _MOST_LABELS_WITH_OWN_WEIGHTS:
            return stack
        else:
            return fit(learners, _LABEL_PENALTY)
    return prior_stack(scores, targets.multilabel, prior_weights)


def prior_stack(scores: Floats, multilabel: bool, prior_weights: Floats) -> Stack:
    """For when nothing has shown a learner to be right. Its sum is too mild to look confident."""
    labels = scores.shape[2]
    shares = prior_weights / prior_weights.sum()
    weights = shares / np.maximum(spreads_of(scores, multilabel), 1)
    return Stack(weights[:, None].repeat(labels, axis=1), np.zeros(labels), shares)


def balanced(targets: Targets) -> Targets:
    """Halfway between counting documents alike, for accuracy, and labels alike, for macro-F1."""
    if targets.multilabel:
        return targets
    return replace(targets, sample_weights=targets.weights / np.sqrt(targets.sizes[targets.ids]))
