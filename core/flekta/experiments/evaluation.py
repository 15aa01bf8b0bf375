"""What a stored model makes of labelled documents."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from flekta.arrays.ragged import Array, Flags
from flekta.categorisation.metrics import Measures, calibration_error
from flekta.categorisation.predictions import Predictions
from flekta.categorisation.targets import MOST_LABELS, indicators_of
from flekta.errors import FlektaError, listed
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch

if TYPE_CHECKING:
    from flekta.categorisation.model import Model

_CONFIDENT = 0.5


@dataclass(frozen=True)
class LabelledDocument:
    id: str
    text: str  # Kept only for a mistake, so that a large corpus need not fit in memory.
    labels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Evaluation:
    documents: Sequence[LabelledDocument]
    labels: tuple[str, ...]  # Of the corpus and of all the models evaluated together.
    predictions: Predictions  # Over the model's own labels.

    @cached_property
    def truth(self) -> Flags:
        return indicators_of([document.labels for document in self.documents], self.labels)

    @cached_property
    def chosen(self) -> Flags:
        chosen = np.zeros_like(self.truth)
        chosen[:, self._columns] = self.predictions.chosen
        return chosen

    @cached_property
    def measures(self) -> Measures:
        return Measures.of(self.truth, self.chosen)

    @property
    def known_truth(self) -> Flags:
        """The true indicators of the model's own labels."""
        return self.truth[:, self._columns]

    @property
    def calibration_error(self) -> float:
        return calibration_error(self.predictions.confidences, self._best_is_true)

    def confident_mistakes(self, most: int) -> Array:
        """The documents that lack the model's first label, those that it was surest of first."""
        confidences = self.predictions.confidences
        wrong = np.flatnonzero(~self._best_is_true & (confidences >= _CONFIDENT))
        return wrong[np.argsort(-confidences[wrong], kind="stable")[:most]]

    @property
    def _best_is_true(self) -> Flags:
        return np.asarray(self.known_truth[np.arange(len(self.documents)), self.predictions.best])

    @cached_property
    def _columns(self) -> list[int]:
        numbers = {label: number for number, label in enumerate(self.labels)}
        return [numbers[label] for label in self.predictions.labels]


def evaluate(
    models: Sequence[Model], corpora: Sequence[Iterable[Batch]], jobs: int | None = None
) -> list[Evaluation]:
    """One evaluation per model, on one corpus or on each model's own reading of it."""
    if len(corpora) == 1:
        readings = [_label(models, corpora[0], jobs)]
    else:
        readings = [_label([model], own, jobs) for model, own in zip(models, corpora, strict=True)]
    documents = readings[0][0]
    ids = [document.id for document in documents]
    if any([document.id for document in own] != ids for own, _ in readings):
        raise FlektaError(
            "The models read different columns, and some documents have text for only one of "
            "them. Leave those out, or name the columns for both with --text-column."
        )
    found = {label for document in documents for label in document.labels}
    _check_labels(found, models[0].labels)
    labels = tuple(sorted(found.union(*(model.labels for model in models))))
    return [
        Evaluation(documents, labels, predictions)
        for _, by_model in readings
        for predictions in by_model
    ]


def _label(
    models: Sequence[Model], batches: Iterable[Batch], jobs: int | None
) -> tuple[list[LabelledDocument], list[Predictions]]:
    """The documents, and each model's predictions for them."""

    def predict(batch: Batch) -> tuple[list[LabelledDocument], list[Predictions]]:
        predictions = [model.predict(batch) for model in models]
        return _documents_of(batch, predictions[0]), predictions

    documents, parts = zip(*ordered_map(predict, batches, jobs), strict=True)
    by_model = zip(*parts, strict=True)
    return list(chain.from_iterable(documents)), [_joined(own) for own in by_model]


def _documents_of(batch: Batch, predictions: Predictions) -> list[LabelledDocument]:
    ids, labels = batch.metadata.ids or (), batch.metadata.labels or ()
    documents = []
    for name, text, true, best in zip(ids, batch.texts, labels, predictions.best, strict=True):
        is_mistake = predictions.labels[best] not in true
        documents.append(LabelledDocument(name, text if is_mistake else "", true))
    return documents


def _joined(parts: Sequence[Predictions]) -> Predictions:
    return Predictions(
        parts[0].labels,
        np.concatenate([part.probabilities for part in parts]),
        np.concatenate([part.confidences for part in parts]),
        np.concatenate([part.chosen for part in parts]),
        np.concatenate([part.has_known_terms for part in parts]),
        parts[0].multilabel,
    )


def _check_labels(found: set[str], known: Sequence[str]) -> None:
    unknown = sorted(found.difference(known))
    if len(unknown) == len(found) or len(unknown) > MOST_LABELS:
        raise FlektaError(
            f"The corpus's labels ({listed(unknown)}) are not the model's ({listed(known)}). "
            "Name the right column with --label-column."
        )
    if unknown:
        logging.getLogger("flekta").warning(
            "The model does not know the labels %s, so their documents count as mistakes.",
            listed(unknown),
        )
