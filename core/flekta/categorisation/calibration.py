"""From a learner's scores to probabilities and chosen labels."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from flekta.arrays.ragged import Flags, Floats
from flekta.categorisation.metrics import Measures
from flekta.categorisation.predictions import Predictions, WordTotals
from flekta.categorisation.regression import Prior, probabilities_of, regress, sufficient_sample
from flekta.categorisation.targets import Targets

_TRUST_WITHOUT_KNOWN_TERMS = 0.05
# Of the logits. Scores that prove useless are flattened to this, never reversed.
_LEAST_SPREAD = 0.01
_BIAS_PENALTY = 3.0
_THRESHOLDS = np.arange(20, 65, 2) / 100


@dataclass(frozen=True)
class Calibration:
    """With one label per document it only sharpens the scores, and so never changes the label."""

    multilabel: bool
    scale: float = 1.0
    # The rest serves several labels. A label's chance also depends on its document's best score.
    best_score_weight: float = 0.0
    biases: tuple[float, ...] = (0.0,)
    threshold: float = 0.5
    at_least_one: bool = True

    def apply(
        self,
        labels: tuple[str, ...],
        scores: Floats,
        has_known_terms: Flags,
        words: WordTotals | None = None,
    ) -> Predictions:
        logits = self.scale * scores
        if self.multilabel:
            logits += self.best_score_weight * scores.max(axis=1, keepdims=True) + self.biases
        probabilities = probabilities_of(logits, self.multilabel)
        if np.count_nonzero(has_known_terms) < len(scores):
            probabilities[~has_known_terms] *= _TRUST_WITHOUT_KNOWN_TERMS
            if not self.multilabel:
                probabilities[~has_known_terms] += (1 - _TRUST_WITHOUT_KNOWN_TERMS) / len(labels)
        chosen = self._chosen(probabilities)
        return Predictions(labels, probabilities, chosen, has_known_terms, self.multilabel, words)

    def _chosen(self, probabilities: Floats) -> Flags:
        best: Flags = probabilities.argmax(axis=1)[:, None] == np.arange(probabilities.shape[1])
        if not self.multilabel:
            return best
        likely = probabilities >= self.threshold
        return likely | best if self.at_least_one else likely


def calibrate(scores: Floats, targets: Targets, has_known_terms: Flags) -> Calibration:
    """Fit to the scores of documents that were held out of training."""
    all_have_labels = bool(targets.indicators.any(axis=1).all())
    calibration = Calibration(targets.multilabel, at_least_one=all_have_labels)
    usable = np.flatnonzero(has_known_terms)
    if not len(usable):
        return calibration
    usable = usable[sufficient_sample(targets.take(usable))]
    scores, targets = scores[usable].astype(np.float64), targets.take(usable)
    if targets.multilabel:
        return _fit_several_labels(calibration, scores, targets)
    scale = regress(scores[None], targets, Prior(bias_penalty=None)).weights[0, 0]
    least_scale = _LEAST_SPREAD / (float(scores.std()) or 1.0)
    return replace(calibration, scale=max(float(scale), least_scale))


def _fit_several_labels(calibration: Calibration, scores: Floats, targets: Targets) -> Calibration:
    best_scores = np.broadcast_to(scores.max(axis=1, keepdims=True), scores.shape)
    weights, biases = regress(np.stack([scores, best_scores]), targets, Prior(_BIAS_PENALTY))
    calibration = replace(
        calibration,
        scale=float(weights[0, 0]),
        best_score_weight=float(weights[1, 0]),
        biases=tuple(biases.tolist()),
    )
    predictions = calibration.apply(targets.labels, scores, np.ones(len(scores), np.bool_))
    threshold = _best_threshold(predictions.probabilities, targets.indicators)
    return replace(calibration, threshold=threshold)


def _best_threshold(probabilities: Floats, indicators: Flags) -> float:
    """The one with the highest micro-F1, or the middle one of several."""
    scores = np.array(
        [Measures.of(indicators, probabilities >= threshold).micro_f1 for threshold in _THRESHOLDS]
    )
    best = _THRESHOLDS[scores == scores.max()]
    return float(best[len(best) // 2])
