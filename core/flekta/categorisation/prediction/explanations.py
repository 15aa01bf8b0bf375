"""Which of a text's own words and chunks led to its label."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.key_tables import Numbering
from flekta.arrays.ragged import Array, Flags, Ints, offsets_of, owners
from flekta.categorisation.features.counts import Counts, count, count_terms
from flekta.categorisation.features.space import Vocabulary
from flekta.categorisation.model import Model
from flekta.categorisation.predictions import Predictions
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.registry import AnyView
from flekta.categorisation.views.terms import Terms
from flekta.categorisation.views.words import PreparedBatch
from flekta.text.batch import Batch

MOST_REASONS = 5


@dataclass(frozen=True)
class Reason:
    """A word or chunk that speaks for a label.

    Attributes
    ----------
    label : str
    text : str
        The word or chunk as it first stands in the document, at `[start:end]`.
    start, end : int
    weight : float
        What all its occurrences add to the label's score.
    """

    label: str
    text: str
    start: int
    end: int
    weight: float


class _CountedView(NamedTuple):
    view: AnyView
    terms: Terms | None  # A dense view has none.
    counts: Counts


class _Occurrences(NamedTuple):
    """Every occurrence of a view's terms, in the order of the text."""

    firsts: Ints  # Tokens.
    lasts: Ints
    shares: Array  # Its part in its document's label.


def explain(
    model: Model, batch: Batch, chosen: Flags | None = None
) -> tuple[Predictions, list[list[Reason]]]:
    """Predict, and give each document's strongest reasons for each of its labels.

    With `chosen`, document × label, the reasons are for those labels instead.
    """
    prepared = model.extractor.prepare(batch)
    views = [_count(view, prepared) for view in model.extractor.views]
    predictions = model.classifier.predict([view.counts for view in views])
    if chosen is not None:
        predictions = replace(predictions, chosen=chosen)
    reasons: list[list[Reason]] = [[] for _ in batch.texts]
    chosen_first = np.where(predictions.chosen, -predictions.probabilities, 1).argsort(
        kind="stable"
    )
    label_counts = np.where(predictions.has_known_terms, predictions.chosen.sum(axis=1), 0)
    for rank in range(label_counts.max(initial=0)):
        labels = chosen_first[:, rank]
        shares, ends = _token_shares(model, prepared, views, labels)
        for document in np.flatnonzero(label_counts > rank).tolist():
            label = model.labels[labels[document]]
            reasons[document] += _reasons(prepared, document, label, shares, ends)
    return predictions, reasons


def _count(view: AnyView, batch: PreparedBatch) -> _CountedView:
    if isinstance(view, DenseView):
        return _CountedView(view, None, count(view, batch))
    terms = view.terms(batch)
    return _CountedView(view, terms, count_terms(view.name, terms, batch.offsets))


def _token_shares(
    model: Model, batch: PreparedBatch, views: list[_CountedView], labels: Array
) -> tuple[Array, Array]:
    """Per token: its part in its document's label, and where its text ends.

    A chunk that speaks for the label stands at its first token, with the parts of all its words.
    """
    shares = np.zeros(len(batch.kinds))
    heads, ends = np.arange(len(shares)), batch.documents.ends.copy()
    space = model.classifier.space
    blocks = space.blocks([view.counts for view in views])
    for (view, terms, counts), vocabulary, block, contributions in zip(
        views, space.vocabularies, blocks, _contributions(model, blocks, labels), strict=True
    ):
        if terms is not None:
            found = _occurrences(batch, terms, counts, vocabulary, contributions)
            shares += np.bincount(found.firsts, found.shares / 2, len(shares))
            shares += np.bincount(found.lasts, found.shares / 2, len(shares))
            if view.name.startswith("chunk"):
                _join_chunks(found, heads, ends)
        elif isinstance(view, DenseView) and view.shares is not None:
            directions = np.zeros((len(block), block.width), np.float32)
            slopes = contributions / np.where(block.data, block.data, 1) * vocabulary.length
            directions[owners(block.indptr), block.indices] = slopes
            shares += view.shares(batch, directions)
    return np.bincount(heads, shares, len(shares)), ends


def _join_chunks(chunks: _Occurrences, heads: Array, ends: Array) -> None:
    telling = (chunks.shares > 0) & (chunks.lasts > chunks.firsts)
    for first, last in zip(chunks.firsts[telling], chunks.lasts[telling], strict=True):
        heads[first : last + 1] = heads[first]
        ends[heads[first]] = max(ends[heads[first]], ends[last])


def _contributions(model: Model, blocks: list[CsrMatrix], labels: Array) -> Iterator[Array]:
    """For each block: how much each of its values speaks for the label of its row."""
    rows = CsrMatrix.beside(blocks)
    contributions = model.classifier.predictor.contributions(rows, labels)
    for first, last in pairwise(model.classifier.space.offsets):
        yield contributions[(rows.indices >= first) & (rows.indices < last)]


def _occurrences(
    batch: PreparedBatch, terms: Terms, counts: Counts, vocabulary: Vocabulary, contributions: Array
) -> _Occurrences:
    """A term's contribution is split evenly among its occurrences in the document."""
    rows = counts.rows
    is_known = vocabulary.index.find(counts.keys)[rows.indices] >= 0
    by_entry = np.zeros(len(is_known))
    by_entry[is_known] = contributions / rows.data[is_known]

    runs = offsets_of(terms.ends - terms.starts)  # Per token: its occurrences.
    tokens = owners(runs)
    positions = (terms.starts - runs[:-1])[tokens] + np.arange(len(tokens), dtype=np.int32)
    columns = Numbering().add(terms.keys).numbers[positions]

    by_column, shares = np.zeros(rows.width), np.zeros(len(tokens))
    for document, (first, last) in enumerate(pairwise(runs[batch.offsets].tolist())):
        entries = slice(rows.indptr[document], rows.indptr[document + 1])
        by_column[rows.indices[entries]] = by_entry[entries]
        shares[first:last] = by_column[columns[first:last]]
    return _Occurrences(tokens, tokens + terms.reach(positions), shares)


def _reasons(
    batch: PreparedBatch, document: int, label: str, shares: Array, ends: Array
) -> list[Reason]:
    first, last = batch.offsets[document : document + 2]
    text, starts = batch.documents.texts[document], batch.documents.starts
    tokens = first + np.flatnonzero(shares[first:last] > 0)
    spans = zip(starts[tokens].tolist(), ends[tokens].tolist(), strict=True)
    first_spans: dict[str, tuple[int, int]] = {}
    weights: dict[str, float] = {}
    for (start, end), share in zip(spans, shares[tokens].tolist(), strict=True):
        word = text[start:end].casefold()
        first_spans.setdefault(word, (start, end))
        weights[word] = weights.get(word, 0.0) + share
    reasons = []
    for word in heapq.nlargest(MOST_REASONS, weights, key=weights.__getitem__):
        start, end = first_spans[word]
        reasons.append(Reason(label, text[start:end], start, end, weights[word]))
    return reasons
