"""A sparse matrix with a row per document. It spares `classify` the import of scipy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from flekta.arrays.ragged import Flags, Floats, Indices, Ints, offsets_of, select_runs
from flekta.runtime.kernels import kernel


@dataclass(frozen=True, eq=False)
class CsrMatrix:
    """Row `i` has the values `data[indptr[i]:indptr[i + 1]]`, in the columns `indices[...]`."""

    indptr: Ints
    indices: Ints  # Within a row, in no particular order.
    data: Floats  # float32
    width: int

    @staticmethod
    def of(matrix: Any) -> CsrMatrix:
        """From anything that scipy takes for a matrix."""
        from scipy.sparse import csr_matrix

        sparse = csr_matrix(matrix, dtype=np.float32)
        indptr, indices = sparse.indptr.astype(np.int32), sparse.indices.astype(np.int32)
        return CsrMatrix(indptr, indices, sparse.data, sparse.shape[1])

    @staticmethod
    def full(vectors: Floats) -> CsrMatrix:
        """Store every value of each row that is not all zeros."""
        filled = vectors.any(axis=1)
        width = vectors.shape[1]
        data = vectors[filled].astype(np.float32, copy=False).ravel()
        indices = np.arange(len(data), dtype=np.int32) % width
        return CsrMatrix(offsets_of(filled * width), indices, data, width)

    @staticmethod
    def beside(blocks: Sequence[CsrMatrix]) -> CsrMatrix:
        """The same documents, with the columns of one block after those of another."""
        if len(blocks) == 1:
            return blocks[0]
        indptr = np.add.reduce([block.indptr for block in blocks], dtype=np.int32)
        indices, data = np.empty(indptr[-1], np.int32), np.empty(indptr[-1], np.float32)
        cursors, width = indptr.copy(), 0
        for block in blocks:
            place = _place.sized(4 * len(block.data))
            place(block.indptr, block.indices, block.data, width, cursors, indices, data)
            width += block.width
        return CsrMatrix(indptr, indices, data, width)

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @property
    def sizes(self) -> Ints:
        return self.indptr[1:] - self.indptr[:-1]

    def take(self, rows: Indices) -> CsrMatrix:
        indptr, entries = select_runs(self.indptr, rows)
        return CsrMatrix(indptr, self.indices[entries], self.data[entries], self.width)

    def squares(self) -> Floats:
        """Each row's squared length."""
        squares = np.zeros(len(self))
        _square.sized(len(self.data))(self.indptr, self.data, squares)
        return squares

    def column_sums(
        self,
        indicators: Flags,
        *,
        presence: bool = False,
        weights: Floats | None = None,
        dtype: DTypeLike = np.float64,
    ) -> Floats:
        """Column × group: the sum over the group's rows. `indicators` is row × group.

        With `presence`, each value counts as 1. `weights` multiply the rows.
        """
        weights = np.ones(len(self)) if weights is None else weights
        rows, groups = np.divmod(np.flatnonzero(indicators), indicators.shape[1])
        sums = np.zeros((self.width, indicators.shape[1]), np.float32)
        add = _add_up.sized(4 * len(self.data))
        add(self.indptr, self.indices, self.data, rows, groups, weights, presence, sums)
        return sums.astype(dtype, copy=False)

    def frequencies(self) -> Floats:
        """In how many rows each column has a value."""
        return self.column_sums(np.ones((len(self), 1), np.bool_), presence=True)[:, 0]

    def to_dense(self, rows: Indices, columns: int) -> Floats:
        """The first so many columns of some rows."""
        dense = np.zeros((len(rows), columns))
        fill = _fill.sized(2 * int(self.sizes[rows].sum()))
        fill(self.indptr, self.indices, self.data, rows, dense)
        return dense

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_matrix

        shape = (len(self), self.width)
        matrix = csr_matrix((self.data, self.indices, self.indptr), shape, copy=True)
        matrix.sort_indices()
        return matrix


@kernel
def _place(
    indptr: Ints, indices: Ints, data: Floats, shift: int, cursors: Ints, columns: Ints, out: Floats
) -> None:
    for row in range(len(indptr) - 1):
        cursor = cursors[row]
        for entry in range(indptr[row], indptr[row + 1]):
            columns[cursor] = indices[entry] + shift
            out[cursor] = data[entry]
            cursor += 1
        cursors[row] = cursor


@kernel
def _square(indptr: Ints, data: Floats, squares: Floats) -> None:
    for row in range(len(squares)):
        total = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            value = 1.0 * data[entry]
            total += value * value
        squares[row] = total


@kernel
def _add_up(
    indptr: Ints,
    indices: Ints,
    data: Floats,
    rows: Indices,
    groups: Indices,
    weights: Floats,
    presence: bool,
    sums: Floats,
) -> None:
    for pair in range(len(rows)):
        row, group = rows[pair], groups[pair]
        weight = weights[row]
        if weight > 0.0:
            for entry in range(indptr[row], indptr[row + 1]):
                sums[indices[entry], group] += weight if presence else weight * data[entry]


@kernel
def _fill(indptr: Ints, indices: Ints, data: Floats, rows: Indices, dense: Floats) -> None:
    for place in range(len(rows)):
        row = rows[place]
        for entry in range(indptr[row], indptr[row + 1]):
            if indices[entry] < dense.shape[1]:
                dense[place, indices[entry]] = data[entry]
