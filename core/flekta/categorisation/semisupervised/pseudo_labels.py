"""Guessing the labels of unlabelled documents from descriptions and a few examples.

Each label starts at the meaning of its description and its examples. A few rounds of soft k-means
then move it towards the documents that it attracts. Two more kinds of evidence correct the word
vectors: the labels of a document's nearest neighbours, and Naive Bayes on its lemmas.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from flekta.arrays.ragged import Flags, Floats, Indices, owners
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import commonest_vocabulary
from flekta.categorisation.regression import probabilities_of

_MOST_LEMMAS = 20_000
# A lemma of a larger share of the documents says little about which two are alike, and costs most.
_COMMONEST_SHARE, _COMMONEST_IN_SMALL_CORPUS = 0.05, 50
_DOCUMENTS_AT_ONCE = 512
_HOPS = 3
_BAYES_SMOOTHING = 0.3  # In mean values of a term.
_TINY = 1e-9


@dataclass(frozen=True)
class Tuning:
    """`python -m benchmarks.tuning.unlabelled` compares these values with others."""

    neighbours: int = 15
    lemma_weight: float = 2.0  # Of the cosine of two documents' lemmas, beside that of meanings.
    smoothing: float = 1.0  # How much of its neighbours' mean vector a document takes on.
    description_weight: float = 8.0  # In examples.
    rounds: int = 5
    anchoring: float = 1.5  # How strongly a label is drawn back to where it started.
    bayes_weight: float = 0.5
    sharpness: float = 5.0  # Multiplies scores of unit spread before the softmax.
    propagation: float = 0.6  # The neighbours' share in a document's probabilities.


class PseudoLabeller:
    """Built once for a corpus, and asked once for each fold."""

    def __init__(
        self, vectors: Floats, lemmas: Counts, unlabelled: Indices, tuning: Tuning | None = None
    ) -> None:
        """`vectors` and `lemmas` have a row per document. `unlabelled` lists those to label."""
        self._tuning = tuning or Tuning()
        self._unlabelled = unlabelled
        self._centre = vectors.mean(axis=0)
        self._lemmas = commonest_vocabulary(lemmas, _MOST_LEMMAS).weigh(lemmas).to_scipy()
        centred = _unit(vectors - self._centre) * vectors.any(axis=1, keepdims=True)
        self._graph = self._neighbour_graph(centred)
        self._vectors = _unit(centred + self._tuning.smoothing * (self._graph @ centred))

    def probabilities(self, known: Flags, descriptions: Floats) -> Floats:
        """Document × label.

        `known` is document × label too, and empty in the rows of documents whose label is hidden.
        `descriptions` has a vector for each label: zeros, if it has no description.
        """
        tuning = self._tuning
        anchors = self._anchors(known, descriptions)
        probabilities = self._spread(self._standardised(self._vectors @ anchors.T), known)
        for _ in range(tuning.rounds):
            centroids = _unit(_unit(probabilities.T @ self._vectors) + tuning.anchoring * anchors)
            scores = self._standardised(self._vectors @ centroids.T)
            scores += tuning.bayes_weight * _of_unit_spread(self._bayes_scores(probabilities))
            probabilities = self._spread(scores, known)
        return probabilities

    def _anchors(self, known: Flags, descriptions: Floats) -> Floats:
        """Per label: where it starts, between its description and its examples."""
        is_described = descriptions.any(axis=1, keepdims=True)
        described = _unit(descriptions - self._centre) * is_described
        examples = _unit(known.T.astype(np.float32) @ self._vectors)
        sizes = known.sum(axis=0, dtype=np.float32)[:, None]
        return _unit(self._tuning.description_weight * described + sizes * examples)

    def _neighbour_graph(self, vectors: Floats) -> Any:
        """Document × document, sparse. Each row holds weights that sum to 1."""
        frequencies = self._lemmas.getnnz(axis=0)
        limit = max(_COMMONEST_SHARE * len(vectors), _COMMONEST_IN_SMALL_CORPUS)
        lemmas = self._lemmas[:, frequencies <= limit] * np.sqrt(self._tuning.lemma_weight)
        candidates = self._unlabelled
        their_vectors, their_lemmas = vectors[candidates].T, lemmas[candidates].T.tocsr()
        # In a small corpus, so many neighbours would reach beyond a document's own label.
        count = min(self._tuning.neighbours, int(np.sqrt(len(candidates))))

        neighbours = np.empty((len(vectors), count), np.intp)
        weights = np.empty((len(vectors), count), np.float32)
        for first in range(0, len(vectors), _DOCUMENTS_AT_ONCE):
            some = np.arange(first, min(first + _DOCUMENTS_AT_ONCE, len(vectors)))
            similarities = vectors[some] @ their_vectors + (lemmas[some] @ their_lemmas).toarray()
            similarities[some[:, None] == candidates] = -np.inf
            nearest = similarities.argpartition(-count, axis=1)[:, -count:]
            neighbours[some] = candidates[nearest]
            weights[some] = np.take_along_axis(similarities, nearest, axis=1).clip(0) ** 2

        indptr = np.arange(len(vectors) + 1) * count
        shape = (len(vectors), len(vectors))
        graph = sparse.csr_matrix((weights.ravel(), neighbours.ravel(), indptr), shape)
        graph = graph + graph.T
        totals = np.asarray(graph.sum(axis=1)).ravel()
        return sparse.diags(1 / (totals + _TINY)) @ graph

    def _standardised(self, similarities: Floats) -> Floats:
        """A vague label is somewhat like every document. That must not win it more of them."""
        # Halfway to equal spreads, which would press all labels towards the same size.
        spreads = np.sqrt(similarities.std(axis=0)) + _TINY
        return _of_unit_spread((similarities - similarities.mean(axis=0)) / spreads)

    def _spread(self, scores: Floats, known: Flags) -> Floats:
        """From scores to probabilities, which each document then shares with its neighbours."""
        has_label, share = known.any(axis=1), self._tuning.propagation
        own = probabilities_of(self._tuning.sharpness * _of_unit_spread(scores), multilabel=False)
        own[has_label] = known[has_label]
        probabilities = own
        for _ in range(_HOPS):
            probabilities = (1 - share) * own + share * (self._graph @ probabilities)
            probabilities[has_label] = known[has_label]
        return probabilities

    def _bayes_scores(self, probabilities: Floats) -> Floats:
        """Naive Bayes on the present guesses. Each document is judged by all the others."""
        lemmas, documents = self._lemmas, np.arange(len(probabilities))
        guesses, confidences = probabilities.argmax(axis=1), probabilities.max(axis=1)
        memberships = sparse.csr_matrix((confidences, (documents, guesses)), probabilities.shape)
        sums = (lemmas.T @ memberships).toarray()  # Lemma × label.
        smoothing = _BAYES_SMOOTHING * lemmas.data.mean()
        totals = sums.sum(axis=0) + smoothing
        scales = totals.mean() / totals
        scores = lemmas @ np.log(sums * scales + smoothing)

        # Score each document's own label again, without the document's share in the sums.
        owner = owners(lemmas.indptr)
        label = guesses[owner]
        others = (sums[lemmas.indices, label] - lemmas.data * confidences[owner]).clip(0)
        terms = lemmas.data * np.log(others * scales[label] + smoothing)
        scores[documents, guesses] = np.bincount(owner, terms, len(documents))
        return np.asarray(scores - scores.mean(axis=1, keepdims=True))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + _TINY))


def _of_unit_spread(scores: Floats) -> Floats:
    return np.asarray(scores / (scores.std() + _TINY))
