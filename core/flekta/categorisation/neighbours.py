"""The nearest training documents vote, each with the inverse of its Euclidean distance."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from flekta.categorisation.rows import Rows
from flekta.categorisation.targets import Targets
from flekta.text.columns import Array, Flags, Ints

_DISTANCES_AT_ONCE = 4_000_000
_TOUCHING = 1e-9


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

    def scores(self, rows: Rows) -> Array:
        scores = np.empty((len(rows), self.marks.shape[1]))
        for documents, nearest, votes in self._nearest(rows):
            scores[documents] = np.einsum("dn,dnl->dl", votes, self.marks[nearest])
        return scores

    def contributions(self, rows: Rows, labels: Array) -> Array:
        """A term counts as far as the neighbours that voted for the label share it."""
        contributions = np.zeros(len(rows.data))
        by_document = self._by_term.T.tocsr()
        for documents, nearest, votes in self._nearest(rows):
            for document, voters, weights in zip(documents, nearest, votes, strict=True):
                entries = slice(*rows.indptr[document : document + 2])
                shared = (weights * self.marks[voters, labels[document]]) @ by_document[voters]
                contributions[entries] = shared[rows.indices[entries]] * rows.data[entries]
        return contributions

    @cached_property
    def _by_term(self) -> Any:
        rows = Rows(self.indptr, self.documents, self.values, len(self.marks))
        return rows.to_scipy().astype(np.float64)

    @cached_property
    def _squares(self) -> Array:
        return np.bincount(self.documents, self.values.astype(np.float64) ** 2, len(self.marks))

    def _nearest(self, rows: Rows) -> Iterator[tuple[Array, Array, Array]]:
        step = max(_DISTANCES_AT_ONCE // len(self.marks), 1)
        for first in range(0, len(rows), step):
            documents = np.arange(first, min(first + step, len(rows)))
            part = rows.take(documents)
            products = (part.to_scipy() @ self._by_term).toarray()
            squares = part.squares()[:, None] + self._squares - 2 * products
            nearest = squares.argpartition(self.voters - 1, axis=1)[:, : self.voters]
            near = np.maximum(np.take_along_axis(squares, nearest, axis=1), _TOUCHING**2)
            votes = near**-0.5
            yield documents, nearest, votes / votes.sum(axis=1, keepdims=True)


def remember(voters: int, rows: Rows, targets: Targets) -> Neighbours:
    by_term = Rows.of(rows.to_scipy().T)
    voters = min(voters, len(rows))
    return Neighbours(by_term.indptr, by_term.indices, by_term.data, targets.marks, voters)
