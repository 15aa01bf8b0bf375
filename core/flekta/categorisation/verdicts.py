"""What `classify` says about each document, as plain values."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Flags, offsets_of
from flekta.categorisation.explanations import Reason, explain
from flekta.categorisation.model import Model
from flekta.categorisation.predictions import Predictions
from flekta.text.batch import Batch, Metadata

_DECIMALS = 4


@dataclass(frozen=True)
class Request:
    min_confidence: float = 0.0
    top: int = 0
    explain: bool = False
    least_sure: int | None = None


class Prediction(NamedTuple):
    labels: Sequence[tuple[str, float]]  # Those given, the likeliest first. Perhaps none.
    confidence: float  # In the likeliest label, given or not.
    margin: float  # With several labels, that of the closest decision. Else the confidence.
    top: Sequence[tuple[str, float]]
    reasons: Sequence[Reason]


def predict(model: Model, request: Request, batch: Batch) -> tuple[Batch, list[Prediction]]:
    reasons: Sequence[Sequence[Reason]] = [()] * len(batch.texts)
    if request.explain:
        predictions, reasons = explain(model, batch)
    else:
        predictions = model.predict(batch)
    chances = predictions.probabilities
    among_top = np.zeros(chances.shape, np.bool_)
    if request.top:
        np.put_along_axis(among_top, (-chances).argsort(kind="stable")[:, : request.top], True, 1)
    margin = predictions.confidences
    if predictions.multilabel:
        margin = np.where(predictions.chosen, chances, 1 - chances).min(axis=1)
    verdicts = map(
        Prediction,
        _listed(predictions, predictions.kept(request.min_confidence)),
        predictions.confidences.round(_DECIMALS).tolist(),
        margin.tolist(),
        _listed(predictions, among_top),
        reasons,
    )
    return batch, list(verdicts)


def least_sure(
    results: Iterable[tuple[Batch, list[Prediction]]], count: int
) -> Iterator[tuple[Batch, list[Prediction]]]:
    """The most doubtful documents first, one to a batch. Nobody could label a blank one."""
    singles = (single for result in results for single in _doubtful(*result, count))
    chosen = heapq.nsmallest(count, singles, key=lambda single: single[1][0].margin)
    # An empty column `label` gives way to the guesses, or `train` would not find them.
    filled = {
        n
        for batch, _ in chosen
        for n, cells in batch.metadata.table.items()
        if cells[0] not in (None, "")
    }
    for batch, verdicts in chosen:
        columns = batch.metadata.table.items()
        table = {n: cells for n, cells in columns if n in filled or n.strip().lower() != "label"}
        yield Batch(batch.texts, Metadata(batch.metadata.ids, table=table)), verdicts


def _listed(predictions: Predictions, indicators: Flags) -> list[list[tuple[str, float]]]:
    documents, labels = indicators.nonzero()
    chances = predictions.probabilities[documents, labels]
    order = np.lexsort((-chances, documents))
    names = map(predictions.labels.__getitem__, labels[order].tolist())
    pairs = list(zip(names, chances[order].round(_DECIMALS).tolist(), strict=True))
    return [pairs[a:b] for a, b in pairwise(offsets_of(indicators.sum(axis=1)).tolist())]


def _doubtful(
    batch: Batch, verdicts: list[Prediction], count: int
) -> Iterator[tuple[Batch, list[Prediction]]]:
    ids, table = batch.metadata.ids, batch.as_table()
    filled = (place for place, text in enumerate(batch.texts) if text.strip())
    for place in heapq.nsmallest(count, filled, key=lambda place: verdicts[place].margin):
        one = slice(place, place + 1)
        row = {name: cells[one] for name, cells in table.items()}
        yield Batch(batch.texts[one], Metadata(ids and ids[one], table=row)), verdicts[one]
