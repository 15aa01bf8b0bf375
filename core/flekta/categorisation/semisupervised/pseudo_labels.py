"""Guessing the labels of unlabelled documents from descriptions and a few examples.

Each label starts at the meaning of its description and its examples. A few rounds of soft k-means
find its size, and move it towards the documents that it attracts. The texts themselves correct the
word vectors: by which lemmas occur together (latent semantic analysis), by the labels of a
document's nearest neighbours, and by Naive Bayes on its lemmas.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from flekta.arrays.ragged import Flags, Floats, Indices, owners
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import commonest_vocabulary
from flekta.categorisation.learners.discriminants import Moments, by_distance
from flekta.categorisation.regression import probabilities_of

_MOST_LEMMAS = 20_000
# A lemma of a larger share of the documents says little about which two are alike, and costs most.
_COMMONEST_SHARE, _COMMONEST_IN_SMALL_CORPUS = 0.05, 50
_DOCUMENTS_AT_ONCE = 512
_MOST_TOPICS, _DOCUMENTS_PER_TOPIC = 50, 10
_LEMMAS_THAT_SHOW_TOPICS = 100  # In a document. Shorter ones share too few to show much.
_HOPS = 3
_SIZE_FLOOR = 0.04  # In mean sizes of a label.
_UNRELATED_QUANTILE = 0.05  # The documents least like a description do not have its label.
_SHRINKAGE = 0.8
_WHITENING_FLOOR = 3.0  # In mean variances of an axis.
_BAYES_SMOOTHING = 0.3  # In mean values of a term.
_TINY = 1e-9


@dataclass(frozen=True)
class Tuning:
    """`python -m benchmarks.tuning.unlabelled` compares these values with others."""

    neighbours: int = 15
    lemma_weight: float = 2.0  # Of the cosine of two documents' lemmas, beside that of meanings.
    topic_weight: float = 0.7  # Of the corpus's own topics, beside the word vectors.
    whitening: float = 0.25  # How far a description ignores the axes on which texts vary most.
    smoothing: float = 1.0  # How much of its neighbours' mean vector a document takes on.
    description_weight: float = 8.0  # In examples.
    anchored_rounds: int = 3  # They only find the labels' sizes.
    free_rounds: int = 4
    balance: float = 1.3  # A document weighs its label's size to the power of minus this.
    size_weight: float = 0.1  # Of the logarithm of a label's size, in its scores.
    anchoring: float = 1.5  # How strongly a label is drawn back to where it started.
    bayes_weight: float = 0.5
    discriminant_weight: float = 0.5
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
        self._lemmas = commonest_vocabulary(lemmas, _MOST_LEMMAS).weigh(lemmas).to_scipy()
        centre = vectors.mean(axis=0)
        meanings = _unit(vectors - centre) * vectors.any(axis=1, keepdims=True)
        topics = _latent_topics(self._lemmas)
        self._graph = self._neighbour_graph(np.hstack([meanings, topics]))
        self._points = np.hstack([meanings, self._tuning.topic_weight * topics])
        self._scatter = self._points.T @ self._points / len(vectors)
        smoothed = self._points + self._tuning.smoothing * (self._graph @ self._points)
        self._smoothed = smoothed.astype(np.float32)
        projection = _description_projection(centre, meanings, self._tuning.whitening)
        self._projection = np.pad(projection, ((0, 0), (0, topics.shape[1])))

    def probabilities(self, known: Flags, descriptions: Floats) -> Floats:
        """Document × label.

        `known` is document × label too, and empty in the rows of documents whose label is hidden.
        `descriptions` has a vector for each label: zeros, if it has no description.
        """
        tuning = self._tuning
        described = _unit(descriptions @ self._projection)
        probabilities = self._spread(self._first_scores(known, described), known)
        for round_ in range(tuning.anchored_rounds + tuning.free_rounds):
            sizes = _sizes(probabilities)
            weights = probabilities @ sizes**-tuning.balance
            vectors, anchors = self._seen_from_centre(weights, known, described)
            if round_ < tuning.anchored_rounds:
                scores = _standardised(vectors @ anchors.T, weights)
            else:
                scores = self._free_scores(vectors, anchors, weights, probabilities)
            scores += tuning.size_weight * (np.log(sizes) - np.log(sizes).mean())
            probabilities = self._spread(scores, known)
        return probabilities

    def agreement(self, known: Flags, descriptions: Floats, probabilities: Floats) -> float:
        """The share of the guesses that a document's own word vectors would have given at once."""
        weights = probabilities @ (1 / _sizes(probabilities))
        _, anchors = self._seen_from_centre(weights, known, _unit(descriptions @ self._projection))
        nearest = _standardised(self._points @ anchors.T, weights).argmax(axis=1)
        return float((nearest == probabilities.argmax(axis=1))[self._unlabelled].mean())

    def _first_scores(self, known: Flags, described: Floats) -> Floats:
        """Nothing is known yet of the labels' sizes, and one label may have most documents."""
        sizes = known.sum(axis=0)
        is_described = described.any(axis=1)
        if sizes.all() or not is_described.any():
            weights = known @ (1 / np.maximum(sizes, 1))
            vectors, anchors = self._seen_from_centre(weights, known, described)
            return _standardised(vectors @ anchors.T, weights)
        _, anchors = self._seen_from_centre(np.ones(len(known)), known, described)
        similarities = self._smoothed @ anchors.T
        similarities -= np.quantile(similarities, _UNRELATED_QUANTILE, axis=0)
        return _of_unit_spread(similarities / (np.sqrt(similarities.std(axis=0)) + _TINY))

    def _seen_from_centre(
        self, weights: Floats, known: Flags, described: Floats
    ) -> tuple[Floats, Floats]:
        """The directions of the documents, and of each label's description and examples.

        `weights` make the labels count alike. The plain mean of the documents would lie inside the
        largest label, whose documents would then point in all directions.
        """
        centre = (weights / weights.sum()).astype(np.float32) @ self._smoothed
        offsets = self._smoothed - centre
        has_label = known.any(axis=1)
        examples = _unit(known[has_label].T.astype(np.float32) @ offsets[has_label])
        sizes = known.sum(axis=0, dtype=np.float32)[:, None]
        return _unit(offsets), _unit(self._tuning.description_weight * described + sizes * examples)

    def _free_scores(
        self, vectors: Floats, anchors: Floats, weights: Floats, probabilities: Floats
    ) -> Floats:
        """Each label moves from its anchor towards the documents that it has attracted."""
        tuning = self._tuning
        # Squared, so that the documents which are in doubt hardly move a label.
        attracted = _unit((probabilities**2).T.astype(np.float32) @ vectors)
        centroids = _unit(attracted + tuning.anchoring * anchors)
        scores = _standardised(vectors @ centroids.T, weights)
        scores += tuning.discriminant_weight * self._discriminant_scores(probabilities)
        scores += tuning.bayes_weight * self._bayes_scores(probabilities)
        return _of_unit_spread(scores)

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

    def _spread(self, scores: Floats, known: Flags) -> Floats:
        """From scores to probabilities, which each document then shares with its neighbours."""
        has_label, share = known.any(axis=1), self._tuning.propagation
        own = probabilities_of(self._tuning.sharpness * _of_unit_spread(scores), multilabel=False)
        given = known[has_label] / known[has_label].sum(axis=1, keepdims=True)
        own[has_label] = given
        probabilities = own
        for _ in range(_HOPS):
            probabilities = (1 - share) * own + share * (self._graph @ probabilities)
            probabilities[has_label] = given
        return probabilities

    def _discriminant_scores(self, probabilities: Floats) -> Floats:
        """Linear discriminant analysis on the present guesses."""
        means = self._points.T @ probabilities / (probabilities.sum(axis=0) + _TINY)
        within = self._scatter - means * probabilities.mean(axis=0) @ means.T
        moments = Moments(means, within, self._scatter.diagonal() + _TINY)
        weights, biases = by_distance(moments, _SHRINKAGE)
        return comparable(self._points @ weights.astype(np.float32) + biases)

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
        return comparable(scores)


def _latent_topics(lemmas: Any) -> Floats:
    """Document × topic, by latent semantic analysis. Rows have at most unit length."""
    documents = lemmas.shape[0]
    shared = lemmas[:, lemmas.getnnz(axis=0) > 1]
    count = min(_MOST_TOPICS, documents // _DOCUMENTS_PER_TOPIC, shared.shape[1] - 1)
    if count < 1:
        return np.zeros((documents, 0), np.float32)
    directions, strengths, _ = randomized_svd(shared, count + 1, n_iter=2, random_state=0)
    topics = (directions * strengths)[:, 1:]  # The first is what all documents have in common.
    trust = min(shared.nnz / documents / _LEMMAS_THAT_SHOW_TOPICS, 1) ** 0.5
    return np.asarray(trust * _unit(topics - topics.mean(axis=0)), np.float32)


def _description_projection(centre: Floats, meanings: Floats, whitening: float) -> Floats:
    """The matrix that takes a description's vector among the documents' centred `meanings`.

    A word or two have far less of the centre than an article has, so it is projected away instead
    of being subtracted.
    """
    common = _unit(centre[None])
    without_common = np.eye(len(centre), dtype=np.float32) - common.T @ common
    variances, axes = np.linalg.eigh(meanings.T @ meanings)
    factors = (variances + _WHITENING_FLOOR * variances.mean() + _TINY) ** -whitening
    return np.asarray(without_common @ (axes * factors) @ axes.T)


def _sizes(probabilities: Floats) -> Floats:
    """Each label's share of the documents, though never 0."""
    return np.asarray(probabilities.mean(axis=0) + _SIZE_FLOOR / probabilities.shape[1])


def _standardised(similarities: Floats, weights: Floats) -> Floats:
    """A vague label is somewhat like every document. That must not win it more of them."""
    offsets = similarities - np.average(similarities, axis=0, weights=weights)
    # Halfway to equal spreads, which would press all labels towards the same size.
    spreads = np.average(offsets**2, axis=0, weights=weights) ** 0.25
    return _of_unit_spread(offsets / (spreads + _TINY))


def comparable(scores: Floats) -> Floats:
    """Centred in each document, and of unit spread."""
    return _of_unit_spread(scores - scores.mean(axis=1, keepdims=True))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + _TINY))


def _of_unit_spread(scores: Floats) -> Floats:
    return np.asarray(scores / (scores.std() + _TINY))
