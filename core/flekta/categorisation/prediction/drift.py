"""Whether new documents still resemble those that a model was trained on.

Three figures are compared with those of the held-out training documents: the mean confidence, the
mean share of unknown words, and the mix of labels. A signal needs a difference that is both too
large for chance and large enough to matter.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, offsets_of
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import Space
from flekta.categorisation.predictions import Predictions, Spread
from flekta.runtime.locks import fork_safe_lock

if TYPE_CHECKING:
    from flekta.categorisation.model import Model

SIGNALS = ("confidence", "unknown_words", "labels")  # Keys of a summary.
FEWEST_DOCUMENTS = 50
_STANDARD_ERRORS = 4.0  # Chance goes so far once in 30,000 times.
# A mean must move by so many of a document's standard deviations, and by so much in all.
_LEAST_DEVIATIONS, _LEAST_SHIFT = 0.3, 0.03
# So large a share of the labels must have moved, beyond what chance would move.
_LEAST_MOVED = 0.12
_MOST_SAMPLED = 5_000  # Training documents whose unknown words are counted.
# Documents wait until there are so many to add up, which takes hardly longer than for one.
_LEAST_ADDED = 100


def unknown_words(space: Space, counts: Sequence[Counts]) -> Spread | None:
    """The share of a training document's words that the space would lack without that document."""
    if space.word_view is None:
        return None
    counted, vocabulary = counts[space.word_view], space.vocabularies[space.word_view]
    is_unknown = (counted.rows.frequencies() <= 1) | (vocabulary.index.find(counted.keys) < 0)
    filled = np.flatnonzero(counted.rows.sizes)
    rows = counted.rows.take(filled[:: 1 + len(filled) // _MOST_SAMPLED])
    unknown = np.diff(offsets_of(is_unknown[rows.indices])[rows.indptr])
    return Spread.of(unknown / rows.sizes) if len(rows) else None


class DriftSums(NamedTuple):
    """Over some documents. These are plain values, which pass between processes as JSON."""

    labels: list[int]  # How often each was chosen.
    documents: int = 0
    confidence: float = 0.0
    unknown_words: float = 0.0

    @staticmethod
    def of(parts: Sequence[Predictions]) -> DriftSums:
        """A document without a word says nothing about drift."""
        chosen = np.concatenate([part.chosen for part in parts])
        confidences = np.concatenate([part.confidences for part in parts])
        unknown = 0.0
        if words := [part.words for part in parts if part.words is not None]:
            distinct, known = map(np.concatenate, zip(*words, strict=True))
            kept = distinct.nonzero()[0]
            chosen, confidences = chosen[kept], confidences[kept]
            unknown = len(kept) - float((known[kept] / distinct[kept]).sum())
        labels = chosen.sum(axis=0).tolist()
        return DriftSums(labels, len(chosen), float(confidences.sum()), unknown)

    def plus(self, other: DriftSums) -> DriftSums:
        return DriftSums(
            np.add(self.labels, other.labels).tolist(),
            self.documents + other.documents,
            self.confidence + other.confidence,
            self.unknown_words + other.unknown_words,
        )


class DriftMonitor:
    """Adds up a model's predictions, and holds no text. Safe to share among threads.

    With `window`, only the latest documents count: at least so many, and about twice that at most.
    """

    def __init__(self, model: Model, window: int | None = None) -> None:
        self._labels = model.labels
        self._expected, self._unknown_words = model.expected, model.unknown_words
        self._confidence = model.expected.confidence if model.expected else None
        self._counts_words = model.classifier.space.word_view is not None
        self._window = window
        self._nothing = DriftSums([0] * len(model.labels))
        self._earlier = self._latest = self._nothing
        self._waiting: list[Predictions] = []
        self._waiting_documents = 0
        self._lock = fork_safe_lock()

    def add(self, predictions: Predictions) -> None:
        with self._lock:
            self._waiting.append(predictions)
            self._waiting_documents += len(predictions) or 1  # Empty batches must not pile up.
            if self._waiting_documents >= _LEAST_ADDED:
                self._add_waiting()

    def sums(self) -> DriftSums:
        with self._lock:
            if self._waiting:
                self._add_waiting()
            return self._earlier.plus(self._latest)

    def _add_waiting(self) -> None:
        self._latest = self._latest.plus(DriftSums.of(self._waiting))
        self._waiting, self._waiting_documents = [], 0
        if self._window is not None and self._latest.documents >= self._window:
            self._earlier, self._latest = self._latest, self._nothing

    def summary(self, others: Iterable[DriftSums] = ()) -> dict[str, Any]:
        """JSON data. A figure that the model or the documents do not give is `None`.

        `others` are the sums of other monitors of the same model, whose documents count too.
        """
        sums = reduce(DriftSums.plus, others, self.sums())
        documents = sums.documents
        confidence = sums.confidence / documents if documents else None
        unknown = sums.unknown_words / documents if documents and self._counts_words else None
        signals = {
            "confidence": _compare(confidence, documents, self._confidence, -1),
            "unknown_words": _compare(unknown, documents, self._unknown_words, +1),
            "labels": self._compare_labels(sums),
        }
        drifted = any(signal["drifted"] for signal in signals.values())
        return {"documents": documents, "drifted": drifted, **signals}

    def _compare_labels(self, sums: DriftSums) -> dict[str, Any]:
        counts = np.array(sums.labels)
        shares = _shares(counts)
        signal = {"value": dict(zip(self._labels, shares.tolist(), strict=True))}
        held_out = np.array(self._expected.label_counts if self._expected else ())
        if not held_out.any() or not counts.any():
            return {**signal, "expected": None, "moved": None, "drifted": False}
        expected, pooled = _shares(held_out), _shares(held_out + counts)
        moved = float(abs(shares - expected).sum() / 2)
        errors = np.sqrt(pooled * (1 - pooled) * (1 / held_out.sum() + 1 / counts.sum()))
        # The mean and the deviation of `moved` if both sets of documents are of one kind.
        by_chance = math.sqrt(2 / math.pi) * float(errors.sum()) / 2
        deviation = math.sqrt((1 - 2 / math.pi) * float(errors @ errors) / 2)
        is_clear = moved - by_chance > max(_LEAST_MOVED, _STANDARD_ERRORS * deviation)
        return {
            **signal,
            "expected": dict(zip(self._labels, expected.tolist(), strict=True)),
            "moved": moved,
            "drifted": is_clear and sums.documents >= FEWEST_DOCUMENTS,
        }


def drift_line(summary: Mapping[str, Any]) -> str | None:
    """One line for people about a monitor's summary, or `None` if nothing has drifted."""
    findings = []
    if (signal := summary["confidence"])["drifted"]:
        findings.append(f"the mean confidence is {_against(signal['value'], signal['expected'])}")
    if (signal := summary["unknown_words"])["drifted"]:
        findings.append(f"unknown words are {_against(signal['value'], signal['expected'])}")
    if (signal := summary["labels"])["drifted"]:
        shares, expected = signal["value"], signal["expected"]
        label = max(shares, key=lambda label: abs(shares[label] - expected[label]))
        findings.append(f"the label {label!r} has {_against(shares[label], expected[label])}")
    if not findings:
        return None
    return (
        f"These documents differ from the training documents: {'; '.join(findings)}. "
        "Check some labels before you trust the rest."
    )


def _compare(
    mean: float | None, documents: int, expected: Spread | None, direction: int
) -> dict[str, Any]:
    """Only a change in `direction` is a sign of trouble."""
    drifted = False
    if mean is not None and expected is not None and documents >= FEWEST_DOCUMENTS:
        error = math.sqrt(1 / documents + 1 / expected.documents)
        deviations = max(_LEAST_DEVIATIONS, _STANDARD_ERRORS * error)
        shift = direction * (mean - expected.mean)
        drifted = shift > max(_LEAST_SHIFT, deviations * expected.deviation)
    return {"value": mean, "expected": expected and expected.mean, "drifted": drifted}


def _shares(counts: Array) -> Array:
    shares: Array = counts / max(counts.sum(), 1)
    return shares


def _against(value: float, expected: float) -> str:
    return f"{value:.0%} against {expected:.0%}"
