"""From a learner's scores to probabilities and chosen labels."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from flekta.arrays.ragged import Array, Flags
from flekta.categorisation.predictions import Predictions
from flekta.categorisation.regression import Prior, probabilities_of, regress
from flekta.categorisation.targets import Targets

_TRUST_WITHOUT_EVIDENCE = 0.05
_FIXED = 1e12  # A penalty that keeps biases at zero.


@dataclass(frozen=True)
class Calibration:
    """With one label per document it only sharpens the scores, and so never changes the label."""

    multilabel: bool
    scale: float = 1.0
    # The rest serves several labels. A label's chance also depends on its document's best score.
    rivalry: float = 0.0
    biases: tuple[float, ...] = (0.0,)
    threshold: float = 0.5
    at_least_one: bool = True

    def apply(self, labels: tuple[str, ...], scores: Array, has_known_terms: Flags) -> Predictions:
        logits = self.scale * scores
        if self.multilabel:
            logits += self.rivalry * scores.max(axis=1, keepdims=True) + self.biases
        probabilities = probabilities_of(logits, self.multilabel)
        if not has_known_terms.all():
            probabilities[~has_known_terms] *= _TRUST_WITHOUT_EVIDENCE
            if not self.multilabel:
                probabilities[~has_known_terms] += (1 - _TRUST_WITHOUT_EVIDENCE) / len(labels)
        chosen = (probabilities >= self.threshold) & self.multilabel
        chosen[np.arange(len(chosen)), probabilities.argmax(axis=1)] |= self.at_least_one
        return Predictions(labels, probabilities, chosen, has_known_terms, self.multilabel)


def calibrate(scores: Array, targets: Targets, has_known_terms: Flags) -> Calibration:
    """Fit to the scores of documents that were held out of training."""
    calibration = Calibration(
        targets.multilabel, at_least_one=bool(targets.indicators.any(axis=1).all())
    )
    scores, indicators = scores[has_known_terms], targets.indicators[has_known_terms]
    if not len(scores):
        return calibration
    if not targets.multilabel:
        scale = regress(scores[None], indicators, False, Prior(_FIXED))[0][0, 0]
        return replace(calibration, scale=max(float(scale), 0.01 / (float(scores.std()) or 1.0)))
    best = np.broadcast_to(scores.max(axis=1, keepdims=True), scores.shape)
    weights, biases = regress(np.stack([scores, best]), indicators, True, Prior(3.0))
    scale, rivalry = weights[:, 0]
    calibration = replace(
        calibration, scale=float(scale), rivalry=float(rivalry), biases=tuple(biases.tolist())
    )
    guesses = calibration.apply(
        targets.labels, scores, has_known_terms[has_known_terms]
    ).probabilities
    return replace(calibration, threshold=_best_threshold(guesses, indicators))


def _best_threshold(probabilities: Array, indicators: Flags) -> float:
    """The one with the highest micro-F1."""
    thresholds = np.arange(20, 65, 2) / 100
    choices = (probabilities >= threshold for threshold in thresholds)
    scores = [
        (chosen & indicators).sum() / max(chosen.sum() + indicators.sum(), 1) for chosen in choices
    ]
    best = np.flatnonzero(np.array(scores) == max(scores))
    return float(thresholds[best[len(best) // 2]])
