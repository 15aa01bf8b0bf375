"""From a learner's scores to probabilities and chosen labels."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from flekta.arrays.ragged import Flags, Floats
from flekta.categorisation.metrics import Measures
from flekta.categorisation.predictions import Predictions, WordTotals
from flekta.categorisation.regression import Prior, regress, sufficient_sample
from flekta.categorisation.targets import Targets
from flekta.runtime.kernels import kernel, subroutine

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
        probabilities = scores.astype(np.float64, order="C")
        chosen, confidences = np.empty(scores.shape, np.bool_), np.empty(len(scores))
        _decide.sized(4 * scores.size)(
            *self._as_arguments, has_known_terms, probabilities, chosen, confidences
        )
        return Predictions(
            labels, probabilities, confidences, chosen, has_known_terms, self.multilabel, words
        )

    @cached_property
    def _as_arguments(self) -> tuple[bool, float, float, Floats, float, bool]:
        return (
            bool(self.multilabel),
            float(self.scale),
            float(self.best_score_weight),
            np.array(self.biases, np.float64),
            float(self.threshold),
            bool(self.at_least_one or not self.multilabel),
        )


@kernel
def _decide(
    multilabel: bool, scale: float, best_score_weight: float, biases: Floats,
    threshold: float, at_least_one: bool,
    has_known_terms: Flags, values: Floats, chosen: Flags, confidences: Floats,
) -> None:  # fmt: skip
    """`values` come as scores and leave as probabilities, by the formulas of `probabilities_of`.

    As a dozen calls of numpy, this would take a twentieth of the time of a message.
    """
    documents, labels = values.shape
    for row in range(documents):
        best_score = values[row, _greatest(values, row)]
        total = 0.0
        for label in range(labels):
            logit = scale * values[row, label]
            if multilabel:
                logit += best_score_weight * best_score + biases[label % len(biases)]
                values[row, label] = 0.5 + 0.5 * math.tanh(0.5 * logit)
            else:
                lag = abs(scale * best_score - logit)  # So that no power overflows.
                values[row, label] = math.exp(-lag)
                total += values[row, label]

        trust = 1.0 if has_known_terms[row] else _TRUST_WITHOUT_KNOWN_TERMS
        for label in range(labels):
            if multilabel:
                values[row, label] *= trust
            else:
                values[row, label] = trust * (values[row, label] / total) + (1 - trust) / labels
            chosen[row, label] = multilabel and values[row, label] >= threshold

        best = _greatest(values, row)
        confidences[row] = values[row, best]
        if at_least_one:
            chosen[row, best] = True


@subroutine
def _greatest(values: Floats, row: int) -> int:
    """The column of a row's greatest value, or the first of several."""
    best = 0
    for column in range(values.shape[1]):
        if values[row, column] > values[row, best]:
            best = column
    return best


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
