"""How well chosen labels match the true ones. Both come as indicators: document × label."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.arrays.ragged import Flags, Floats, Indices

MEASURES = {"accuracy": "accuracy", "macro_f1": "macro-F1", "micro_f1": "micro-F1"}
_CALIBRATION_BINS = 10


@dataclass(frozen=True, eq=False)
class Measures:
    """The definitions are scikit-learn's, with 0 for a ratio of nothing."""

    right: Flags  # Per document: whether it got all its labels and no other.
    hits: Indices  # Per label: documents that have it and were given it.
    support: Indices  # Per label: documents that have it.
    predicted: Indices  # Per label: documents that were given it.

    @staticmethod
    def of(truth: Flags, chosen: Flags) -> Measures:
        right = np.asarray((truth == chosen).all(axis=1))
        return Measures(right, (truth & chosen).sum(axis=0), truth.sum(axis=0), chosen.sum(axis=0))

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def precision(self) -> Floats:
        return np.asarray(self.hits / np.maximum(self.predicted, 1))

    @property
    def recall(self) -> Floats:
        return np.asarray(self.hits / np.maximum(self.support, 1))

    @property
    def f1(self) -> Floats:
        return np.asarray(2 * self.hits / np.maximum(self.support + self.predicted, 1))

    @property
    def occurring(self) -> Indices:
        """The labels that some document has or was given."""
        return np.flatnonzero(self.support + self.predicted)

    @property
    def macro_f1(self) -> float:
        scores = self.f1[self.occurring]
        return float(scores.mean()) if len(scores) else 0.0

    @property
    def micro_f1(self) -> float:
        total = int((self.support + self.predicted).sum())
        return float(2 * self.hits.sum() / max(total, 1))

    def summary(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in MEASURES}


def confusion(truth: Flags, chosen: Flags) -> Indices | None:
    """True label × chosen label. There is none unless each document has one of each."""
    if (truth.sum(axis=1) != 1).any() or (chosen.sum(axis=1) != 1).any():
        return None
    width = truth.shape[1]
    cells = truth.argmax(axis=1) * width + chosen.argmax(axis=1)
    return np.bincount(cells, minlength=width * width).reshape(width, width)


def calibration_error(confidences: Floats, right: Flags) -> float:
    """The mean gap between confidence and accuracy, over ten equally wide bins of confidence."""
    bins = np.minimum(confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, confidences.astype(float) - right)
    return float(abs(gaps).sum() / len(right))
