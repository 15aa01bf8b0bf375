"""The view `meaning`: the sum of a document's word vectors, from its language's table."""

from __future__ import annotations

from functools import cache

import numpy as np

from flekta.analysis.declarations import Language
from flekta.arrays.ragged import Array, Ints, owners
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.word_vectors import NO_ROW, Finder, WordVectors
from flekta.categorisation.views.words import PreparedBatch
from flekta.errors import FlektaError
from flekta.runtime.kernels import kernel
from flekta.text.documents import Depth


@cache
def meaning_view(language: Language) -> DenseView:
    if language.vectors is None:
        raise FlektaError(
            f"The view 'meaning' needs a table of word vectors, and {language.name} has none. "
            f"To build one: flekta language vectors --lang {language.code} -o FILE. "
            "The view 'embedding' needs no table."
        )
    table = WordVectors.load(language.vectors)
    meaning = _Meaning(table)
    checksum = table.axes.checksum
    return DenseView("meaning", Depth.ANALYSES, checksum, meaning.vectors, meaning.shares)


class _Meaning:
    def __init__(self, table: WordVectors) -> None:
        self._steps = table.steps
        self._scales = table.scales.astype(np.float64)
        self._find = Finder(table.rows)

    def vectors(self, passage: PreparedBatch) -> Array:
        sums, lengths = self._sums(self._find(passage), passage.offsets)
        return np.divide(sums, lengths, dtype=np.float32)

    def shares(self, passage: PreparedBatch, directions: Array) -> Array:
        rows, offsets = self._find(passage), passage.offsets
        _, lengths = self._sums(rows, offsets)
        scaled = (directions / lengths).astype(np.float32)
        products = np.einsum("td,td->t", self._steps[rows], scaled[owners(offsets)])
        return np.where(rows == NO_ROW, 0.0, products * self._scales[rows])

    def _sums(self, rows: Ints, offsets: Ints) -> tuple[Array, Array]:
        """Each document's sum, and a column of lengths that are safe to divide by."""
        width = self._steps.shape[1]
        sums = np.zeros((len(offsets) - 1, width))
        _add_up.sized(len(rows) * width)(rows, offsets, self._steps, self._scales, width, sums)
        return sums, np.sqrt(np.vecdot(sums, sums)[:, None] + 1e-30)


@kernel
def _add_up(
    rows: Ints, offsets: Ints, steps: Array, scales: Array, width: int, sums: Array
) -> None:
    for document in range(len(offsets) - 1):
        for token in range(offsets[document], offsets[document + 1]):
            row = rows[token]
            if row >= 0:
                scale = scales[row]
                for axis in range(width):
                    sums[document, axis] += scale * steps[row, axis]
