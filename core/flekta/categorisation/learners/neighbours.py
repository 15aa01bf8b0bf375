"""The nearest training documents vote, each with the inverse of its distance.

Distances are between rows scaled to unit length, or short documents would be everyone's neighbours.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array, Flags, Ints
from flekta.categorisation.targets import Targets
from flekta.runtime.kernels import kernel

_DISTANCES_AT_ONCE = 4_000_000
_TOUCHING = 1e-6


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The training matrix is stored by term, which also forgets the order of a text's words."""

    indptr: Ints
    documents: Ints
    values: Array
    marks: Flags
    voters: int

    def fits(self, width: int, labels: int) -> bool:
        return bool(
            self.indptr.shape == (width + 1,)
            and self.documents.shape == self.values.shape == (self.indptr[-1],)
            and self.marks.shape[1:] == (labels,)
            and 0 < self.voters <= len(self.marks)
            and (np.diff(self.indptr, prepend=0) >= 0).all()
            and ((self.documents >= 0) & (self.documents < len(self.marks))).all()
        )

    def scores(self, rows: CsrMatrix) -> Array:
        scores = np.empty((len(rows), self.marks.shape[1]))
        for documents, nearest, votes in self._nearest(rows):
            scores[documents] = np.einsum("dn,dnl->dl", votes, self.marks[nearest])
        return scores

    def contributions(self, rows: CsrMatrix, labels: Array) -> Array:
        """A term counts as far as the neighbours that voted for the label share it."""
        contributions = np.zeros(len(rows.data))
        by_term = CsrMatrix(self.indptr, self.documents, self.values, len(self.marks))
        by_document = by_term.to_scipy().T.tocsr()
        for documents, nearest, votes in self._nearest(rows):
            for document, voters, weights in zip(documents, nearest, votes, strict=True):
                entries = slice(*rows.indptr[document : document + 2])
                shared = (weights * self.marks[voters, labels[document]]) @ by_document[voters]
                contributions[entries] = shared[rows.indices[entries]] * rows.data[entries]
        return contributions

    @cached_property
    def _blank(self) -> Flags:
        return np.asarray(np.bincount(self.documents, abs(self.values), len(self.marks)) == 0)

    def _nearest(self, rows: CsrMatrix) -> Iterator[tuple[Array, Array, Array]]:
        step = max(_DISTANCES_AT_ONCE // len(self.marks), 1)
        for first in range(0, len(rows), step):
            documents = np.arange(first, min(first + step, len(rows)))
            cosines = self._cosines(_of_unit_length(rows.take(documents)))
            nearest = cosines.argpartition(-self.voters, axis=1)[:, -self.voters :]
            squares = 2 - 2 * np.take_along_axis(cosines, nearest, axis=1)
            votes = np.maximum(squares, _TOUCHING**2) ** -0.5
            yield documents, nearest, votes / votes.sum(axis=1, keepdims=True)

    def _cosines(self, rows: CsrMatrix) -> Array:
        """Row × training document. One without terms is like the others without, and no more."""
        cosines = np.outer(rows.squares() == 0, self._blank).astype(np.float64)
        steps = int(np.diff(self.indptr)[rows.indices].sum())
        by_term = (self.indptr, self.documents, self.values)
        _add_products.sized(steps)((rows.indptr, rows.indices, rows.data), by_term, cosines)
        return cosines


def fit_knn(voters: int, rows: CsrMatrix, targets: Targets) -> Neighbours:
    from scipy.sparse import csc_matrix

    unit = _of_unit_length(rows)
    by_term = CsrMatrix.of(
        csc_matrix((unit.data, unit.indices, unit.indptr), (unit.width, len(unit)))
    )
    voters = min(voters, len(rows))
    return Neighbours(by_term.indptr, by_term.indices, by_term.data, targets.indicators, voters)


def _of_unit_length(rows: CsrMatrix) -> CsrMatrix:
    lengths = np.sqrt(rows.squares())
    lengths[lengths == 0] = 1
    return replace(rows, data=(rows.data / lengths.repeat(rows.sizes)).astype(np.float32))


@kernel
def _add_products(
    rows: tuple[Ints, Ints, Array], by_term: tuple[Ints, Ints, Array], sums: Array
) -> None:
    indptr, indices, data = rows
    starts, documents, values = by_term
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            term, value = indices[entry], 1.0 * data[entry]
            for posting in range(starts[term], starts[term + 1]):
                sums[row, documents[posting]] += value * values[posting]
