"""Which of a text's own words and chunks led to its label."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array, owners, select_runs
from flekta.categorisation.features.counts import Counts, count, count_terms
from flekta.categorisation.features.keys import Index
from flekta.categorisation.features.space import Vocabulary
from flekta.categorisation.model import Model
from flekta.categorisation.predictions import Predictions
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.terms import Terms
from flekta.categorisation.views.words import PreparedBatch
from flekta.text.batch import Batch

MOST_REASONS = 5


@dataclass(frozen=True)
class Reason:
    """A word or chunk, as it first stands in the text. `weight` sums all its occurrences."""

    label: str
    text: str
    start: int
    end: int
    weight: float


def explain(model: Model, batch: Batch) -> tuple[Predictions, list[list[Reason]]]:
    """Predict, and give each document's strongest reasons for each of its labels."""
    passage, views = model.extractor.passage(batch), model.extractor.views
    found = [None if isinstance(view, DenseView) else view.terms(passage) for view in views]
    counts = [
        count(view, passage) if terms is None else count_terms(view.name, terms, passage.offsets)
        for view, terms in zip(views, found, strict=True)
    ]
    predictions = model.classifier.predict(counts)
    reasons: list[list[Reason]] = [[] for _ in batch.texts]
    ranked = np.where(predictions.chosen, -predictions.probabilities, 1).argsort(kind="stable")
    sizes = predictions.chosen.sum(axis=1) * predictions.has_known_terms
    for place in range(sizes.max(initial=0)):
        labels = ranked[:, place]
        shares, ends = _token_shares(model, passage, found, counts, labels)
        for document in np.flatnonzero(sizes > place).tolist():
            label = model.labels[labels[document]]
            reasons[document] += _reasons(passage, document, label, shares, ends)
    return predictions, reasons


def _token_shares(
    model: Model,
    passage: PreparedBatch,
    found: list[Terms | None],
    counts: list[Counts],
    labels: Array,
) -> tuple[Array, Array]:
    """Per token: its part in its document's label, and where its text ends.

    A chunk that speaks for the label stands at its first token, with the parts of all its words.
    """
    shares = np.zeros(len(passage.kinds))
    heads, ends = np.arange(len(shares)), passage.documents.ends
    space = model.classifier.space
    parts = _contributions(model, space.blocks(counts), labels)
    for view, terms, counted, vocabulary, (block, contributions) in zip(
        model.extractor.views, found, counts, space.vocabularies, parts, strict=True
    ):
        if terms is not None:
            spread = _occurrence_shares(passage, terms, counted, vocabulary, contributions)
            shares += np.bincount(terms.firsts, spread / 2, len(shares))
            shares += np.bincount(terms.lasts, spread / 2, len(shares))
            if view.name.startswith("chunk"):
                telling = (spread > 0) & (terms.lasts > terms.firsts)
                for first, last in zip(terms.firsts[telling], terms.lasts[telling], strict=True):
                    heads[first : last + 1] = heads[first]
                    ends[heads[first]] = max(ends[heads[first]], ends[last])
        elif isinstance(view, DenseView) and view.shares is not None:
            directions = np.zeros((len(block), block.width), np.float32)
            slopes = contributions / np.where(block.data, block.data, 1) * vocabulary.length
            directions[owners(block.indptr), block.indices] = slopes
            shares += view.shares(passage, directions)
    return np.bincount(heads, shares, len(shares)), ends


def _contributions(
    model: Model, blocks: list[CsrMatrix], labels: Array
) -> Iterator[tuple[CsrMatrix, Array]]:
    rows = CsrMatrix.beside(blocks)
    contributions = model.classifier.predictor.contributions(rows, labels)
    for block, (first, last) in zip(blocks, pairwise(model.classifier.space.offsets), strict=True):
        yield block, contributions[(rows.indices >= first) & (rows.indices < last)]


def _occurrence_shares(
    passage: PreparedBatch,
    terms: Terms,
    counts: Counts,
    vocabulary: Vocabulary,
    contributions: Array,
) -> Array:
    """A term's contribution is split evenly among its occurrences in the document."""
    known = vocabulary.index.find(counts.keys)[counts.rows.indices] >= 0
    each = np.zeros(len(known))
    each[known] = contributions / counts.rows.data[known]
    runs, items = select_runs(terms.offsets, terms.units)
    columns = Index(counts.keys).find(terms.keys)[items]
    bounds = runs[terms.firsts.searchsorted(passage.offsets)].tolist()
    by_column, by_item = np.zeros(counts.rows.width), np.zeros(len(items))
    for entries, places in zip(pairwise(counts.rows.indptr), pairwise(bounds), strict=True):
        by_column[counts.rows.indices[slice(*entries)]] = each[slice(*entries)]
        by_item[slice(*places)] = by_column[columns[slice(*places)]]
    return np.bincount(owners(runs), by_item, len(terms.units))


def _reasons(
    passage: PreparedBatch, document: int, label: str, shares: Array, ends: Array
) -> list[Reason]:
    first, last = passage.offsets[document : document + 2]
    text, starts = passage.documents.texts[document], passage.documents.starts
    merged: dict[str, Reason] = {}
    for token in (first + np.flatnonzero(shares[first:last] > 0)).tolist():
        start, end = int(starts[token]), int(ends[token])
        reason = Reason(label, text[start:end], start, end, float(shares[token]))
        earlier = merged.setdefault(reason.text.casefold(), reason)
        if earlier is not reason:
            merged[reason.text.casefold()] = replace(earlier, weight=earlier.weight + reason.weight)
    return sorted(merged.values(), key=lambda reason: -reason.weight)[:MOST_REASONS]
