"""A sparse matrix with a row per document. It spares `classify` the import of scipy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from flekta.arrays.ragged import Array, Ints, offsets_of, select_runs
from flekta.runtime.kernels import kernel


@dataclass(frozen=True, eq=False)
class CsrMatrix:
    """Row `i` has the values `data[indptr[i]:indptr[i + 1]]`, in the columns `indices[...]`."""

    indptr: Ints
    indices: Ints  # Within a row, in no particular order.
    data: Array  # float32
    width: int

    @staticmethod
    def of(matrix: Any) -> CsrMatrix:
        """From anything that scipy takes for a matrix."""
        from scipy.sparse import csr_matrix

        sparse = csr_matrix(matrix, dtype=np.float32)
        indptr, indices = sparse.indptr.astype(np.int32), sparse.indices.astype(np.int32)
        return CsrMatrix(indptr, indices, sparse.data, sparse.shape[1])

    @staticmethod
    def full(vectors: Array) -> CsrMatrix:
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

    def take(self, rows: Array) -> CsrMatrix:
        indptr, entries = select_runs(self.indptr, rows)
        return CsrMatrix(indptr, self.indices[entries], self.data[entries], self.width)

    def squares(self) -> Array:
        """Each row's squared length."""
        squares = np.zeros(len(self))
        _square.sized(len(self.data))(self.indptr, self.data, squares)
        return squares

    def column_sums(self, indicators: Array, *, presence: bool = False) -> Array:
        """Per column and per column of `indicators`: the sum or count over its rows."""
        sums = np.zeros((self.width, indicators.shape[1]))
        rows, groups = np.divmod(np.flatnonzero(indicators), indicators.shape[1])
        add = _add_up.sized(4 * len(self.data))
        add(self.indptr, self.indices, self.data, rows, groups, presence, sums)
        return sums

    def frequencies(self) -> Array:
        """In how many rows each column has a value."""
        return self.column_sums(np.ones((len(self), 1), np.bool_), presence=True)[:, 0]

    def to_scipy(self) -> Any:
        from scipy.sparse import csr_matrix

        shape = (len(self), self.width)
        matrix = csr_matrix((self.data, self.indices, self.indptr), shape, copy=True)
        matrix.sort_indices()
        return matrix


@kernel
def _place(
    indptr: Ints, indices: Ints, data: Array, shift: int, cursors: Ints, columns: Ints, out: Array
) -> None:
    for row in range(len(indptr) - 1):
        cursor = cursors[row]
        for entry in range(indptr[row], indptr[row + 1]):
            columns[cursor] = indices[entry] + shift
            out[cursor] = data[entry]
            cursor += 1
        cursors[row] = cursor


@kernel
def _square(indptr: Ints, data: Array, squares: Array) -> None:
    for row in range(len(squares)):
        total = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            value = 1.0 * data[entry]
            total += value * value
        squares[row] = total


@kernel
def _add_up(
    indptr: Ints, indices: Ints, data: Array, rows: Array, groups: Array, ones: bool, sums: Array
) -> None:
    for mark in range(len(rows)):
        row, group = rows[mark], groups[mark]
        for entry in range(indptr[row], indptr[row + 1]):
            sums[indices[entry], group] += 1.0 if ones else data[entry]
