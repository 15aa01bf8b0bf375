"""What a model says about some documents, and how often that is right."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Flags, Floats, Indices, Ints
from flekta.categorisation.metrics import Measures

THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class WordTotals(NamedTuple):
    """Per document: its distinct words, and how many of them the model knows."""

    distinct: Ints
    known: Ints


@dataclass(frozen=True, eq=False)
class Predictions:
    labels: tuple[str, ...]  # The model's.
    probabilities: Floats  # Document × label. With one label per document, each row sums to 1.
    confidences: Floats  # Per document: the probability of its likeliest label.
    chosen: Flags  # Document × label.
    has_known_terms: Flags  # Per document: false if it is empty, or none of its words is known.
    multilabel: bool = False
    words: WordTotals | None = None  # If the model has a view of words.

    def __len__(self) -> int:
        return len(self.chosen)

    @property
    def best(self) -> Indices:
        """Each document's likeliest label."""
        return np.asarray(self.probabilities.argmax(axis=1))

    def kept(self, threshold: float) -> Flags:
        """The chosen labels that are at least so likely. Above 0, that takes known words."""
        if threshold <= 0:
            return self.chosen.copy()
        likely_enough = self.probabilities >= threshold
        return np.asarray(self.chosen & likely_enough & self.has_known_terms[:, None])


class Coverage(NamedTuple):
    threshold: float
    share: float  # Of the documents, those that get a label.
    accuracy: float | None  # Of the labels given, those that are right.


def coverage(predictions: Predictions, indicators: Flags) -> list[Coverage]:
    """What `--min-confidence` would do at several thresholds, given the true labels."""
    table = []
    for threshold in THRESHOLDS:
        kept = predictions.kept(threshold)
        accuracy = float((kept & indicators).sum() / kept.sum()) if kept.any() else None
        table.append(Coverage(threshold, float(kept.any(axis=1).mean()), accuracy))
    return table


class Spread(NamedTuple):
    """Of a figure over some documents."""

    documents: int
    mean: float
    deviation: float

    @staticmethod
    def of(values: Floats) -> Spread:
        return Spread(len(values), float(values.mean()), float(values.std()))


@dataclass(frozen=True)
class Expectation:
    """How the model did on training documents while they were held out."""

    documents: int
    accuracy: float  # With several labels per document, micro-F1.
    macro_f1: float
    coverage: tuple[Coverage, ...]
    # What drift is measured against. A model of format 1 has neither.
    confidence: Spread | None = None
    label_counts: tuple[int, ...] = ()  # How often each label was chosen.

    @staticmethod
    def of(predictions: Predictions, indicators: Flags) -> Expectation:
        measures = Measures.of(indicators, predictions.chosen)
        table = tuple(coverage(predictions, indicators))
        return Expectation(
            len(indicators),
            measures.micro_f1,
            measures.macro_f1,
            table,
            Spread.of(predictions.confidences),
            tuple(predictions.chosen.sum(axis=0).tolist()),
        )
