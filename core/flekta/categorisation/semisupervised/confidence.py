"""Confidences for a model that no held-out label can calibrate.

Such a model agrees with its guessed labels far more often than it is right. But where the guesses
have strayed from the nearest description, one of the two is wrong, and that can be counted.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flekta.arrays.ragged import Floats
from flekta.categorisation.classifier import Classifier, score
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.regression import probabilities_of

# How much of the disagreement is not held against the guesses.
# `python -m benchmarks.tuning.unlabelled` compares it with other values.
OPTIMISM = 0.2
_MOST_CONFIDENCE = 0.98
_MOST_DOCUMENTS = 1_000
_HALVINGS, _WIDEST_SPREAD = 20, 50.0


def with_estimated_confidence(
    classifier: Classifier, counts: Sequence[Counts], unlabelled: int, agreement: float
) -> Classifier:
    """`counts` end with so many unlabelled documents, and `agreement` is that of their guesses."""
    rows = len(counts[0].rows)
    sample = np.arange(rows - min(unlabelled, _MOST_DOCUMENTS), rows)
    by_view = {counted.view: counted for counted in counts}
    used = [by_view[view].take(sample) for view in classifier.views]
    scores, totals = score(classifier.space, classifier.predictor, used)
    scores = scores[classifier.space.has_known_terms(totals)]
    if not len(scores) or not scores.std():
        return classifier
    accuracy = min(agreement + OPTIMISM * (1 - agreement), _MOST_CONFIDENCE)
    calibration = replace(classifier.calibration, scale=scale_for(scores, accuracy))
    return replace(classifier, calibration=calibration)


def scale_for(scores: Floats, confidence: float) -> float:
    """The factor that gives the scores this mean confidence, by bisection."""
    low, high = 0.0, _WIDEST_SPREAD / float(scores.std())
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        if probabilities_of(middle * scores, multilabel=False).max(axis=1).mean() < confidence:
            low = middle
        else:
            high = middle
    return high
