"""The nearest training documents vote, each with the inverse of its distance.

Distances are between rows scaled to unit length, or short documents would be everyone's neighbours.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Flags, Floats, Indices, Ints
from flekta.categorisation.targets import Targets
from flekta.errors import FlektaError
from flekta.runtime.kernels import kernel

_DISTANCES_AT_ONCE = 4_000_000
_LEAST_DISTANCE = 1e-6  # Keeps the vote of an identical document finite.


class _Nearest(NamedTuple):
    documents: Indices
    neighbours: Indices  # Document × k: training documents.
    votes: Floats  # Document × k. Each row sums to 1.


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The training matrix is stored by term, which also forgets the order of a text's words."""

    indptr: Ints
    documents: Ints
    values: Floats
    indicators: Flags  # Training document × label.
    k: int  # How many neighbours vote.

    def fits(self, width: int, labels: int) -> bool:
        return bool(
            self.indptr.shape == (width + 1,)
            and self.documents.shape == self.values.shape == (self.indptr[-1],)
            and self.indicators.shape[1:] == (labels,)
            and 0 < self.k <= len(self.indicators)
            and (np.diff(self.indptr, prepend=0) >= 0).all()
            and ((self.documents >= 0) & (self.documents < len(self.indicators))).all()
        )

    def scores(self, rows: CsrMatrix) -> Floats:
        scores = np.empty((len(rows), self.indicators.shape[1]))
        for documents, nearest, votes in self._nearest(rows):
            scores[documents] = np.einsum("dn,dnl->dl", votes, self.indicators[nearest])
        return scores

    def contributions(self, rows: CsrMatrix, labels: Indices) -> Floats:
        """A term counts as far as the neighbours that voted for the label share it."""
        contributions = np.zeros(len(rows.data))
        by_term = CsrMatrix(self.indptr, self.documents, self.values, len(self.indicators))
        by_document = by_term.to_scipy().T.tocsr()
        for documents, nearest, votes in self._nearest(rows):
            for document, neighbours, weights in zip(documents, nearest, votes, strict=True):
                entries = slice(*rows.indptr[document : document + 2])
                votes_for_label = weights * self.indicators[neighbours, labels[document]]
                shared = votes_for_label @ by_document[neighbours]
                contributions[entries] = shared[rows.indices[entries]] * rows.data[entries]
        return contributions

    @cached_property
    def _blank(self) -> Flags:
        """Per training document: whether it has no term."""
        return np.asarray(np.bincount(self.documents, abs(self.values), len(self.indicators)) == 0)

    def _nearest(self, rows: CsrMatrix) -> Iterator[_Nearest]:
        step = max(_DISTANCES_AT_ONCE // len(self.indicators), 1)
        for first in range(0, len(rows), step):
            documents = np.arange(first, min(first + step, len(rows)))
            cosines = self._cosines(_of_unit_length(rows.take(documents)))
            nearest = cosines.argpartition(-self.k, axis=1)[:, -self.k :]
            squares = 2 - 2 * np.take_along_axis(cosines, nearest, axis=1)
            votes = np.maximum(squares, _LEAST_DISTANCE**2) ** -0.5
            yield _Nearest(documents, nearest, votes / votes.sum(axis=1, keepdims=True))

    def _cosines(self, rows: CsrMatrix) -> Floats:
        """Row × training document. One without terms is like the others without, and no more."""
        cosines = np.outer(rows.squares() == 0, self._blank).astype(np.float64)
        steps = int(np.diff(self.indptr)[rows.indices].sum())
        by_term = (self.indptr, self.documents, self.values)
        _add_products.sized(steps)((rows.indptr, rows.indices, rows.data), by_term, cosines)
        return cosines


def fit_knn(k: int, rows: CsrMatrix, targets: Targets) -> Neighbours:
    if targets.sample_weights is not None:
        raise FlektaError(
            "Nearest neighbours take no sample_weight, which descriptions of labels need too. "
            "Choose another learner."
        )
    by_term = CsrMatrix.of(_of_unit_length(rows).to_scipy().T)
    k = min(k, len(rows))
    return Neighbours(by_term.indptr, by_term.indices, by_term.data, targets.indicators, k)


def _of_unit_length(rows: CsrMatrix) -> CsrMatrix:
    lengths = np.sqrt(rows.squares())
    lengths[lengths == 0] = 1
    return replace(rows, data=(rows.data / lengths.repeat(rows.sizes)).astype(np.float32))


@kernel
def _add_products(
    rows: tuple[Ints, Ints, Floats], by_term: tuple[Ints, Ints, Floats], sums: Floats
) -> None:
    indptr, indices, data = rows
    starts, documents, values = by_term
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            term, value = indices[entry], 1.0 * data[entry]
            for posting in range(starts[term], starts[term + 1]):
                sums[row, documents[posting]] += value * values[posting]
