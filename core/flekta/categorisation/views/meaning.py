"""The view `meaning`: the sum of a document's word vectors, from its language's table."""

from __future__ import annotations

import math
from functools import cache
from itertools import pairwise

import numpy as np

from flekta.analysis.declarations import Language
from flekta.arrays.ragged import Array, Ints
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.word_vectors import NO_ROW, RowFinder, WordVectors
from flekta.categorisation.views.words import PreparedBatch
from flekta.errors import FlektaError
from flekta.runtime.kernels import kernel
from flekta.text.documents import Depth

_LEAST_SQUARES = 1e-30  # So that a text of unknown words has a length to divide by.


@cache
def meaning_view(language: Language) -> DenseView:
    if language.vectors is None:
        raise FlektaError(
            f"The view 'meaning' needs a table of word vectors, and {language.name} has none. "
            f"To build one: flekta language vectors --lang {language.code} -o FILE. "
            "The view 'embedding' needs no table."
        )
    table = WordVectors.load(language.vectors)
    meaning = _Meaning(table, RowFinder(table.rows, language.orthography.fold))
    return DenseView("meaning", Depth.LEMMAS, table.axes.checksum, meaning.vectors, meaning.shares)


class _Meaning:
    def __init__(self, table: WordVectors, find_rows: RowFinder) -> None:
        self._steps = table.steps
        self._scales = table.scales.astype(np.float64)
        self._find_rows = find_rows
        self._splits_compounds = table.splits_compounds

    def vectors(self, batch: PreparedBatch) -> Array:
        return self._sum(*self._rows(batch))[0]

    def shares(self, batch: PreparedBatch, directions: Array) -> Array:
        rows, offsets = self._rows(batch)
        _, lengths = self._sum(rows, offsets)
        scaled = (directions / lengths[:, None]).astype(np.float32)
        shares = np.zeros(len(rows))
        for document, (first, last) in enumerate(pairwise(offsets.tolist())):
            tokens = first + np.flatnonzero(rows[first:last] != NO_ROW)
            words = rows[tokens]
            shares[tokens] = self._steps[words] @ scaled[document] * self._scales[words]
        return shares[::2] + shares[1::2] if self._splits_compounds else shares

    def _rows(self, batch: PreparedBatch) -> tuple[Ints, Ints]:
        """A row for each token, or two if compounds are split, and each document's run of them."""
        rows = self._find_rows(batch)
        if not self._splits_compounds:
            return rows, batch.offsets
        return np.column_stack([rows, self._find_rows.heads(batch)]).ravel(), 2 * batch.offsets

    def _sum(self, rows: Ints, offsets: Ints) -> tuple[Array, Array]:
        """Each document's sum as a unit vector, and the length that it had."""
        documents, width = len(offsets) - 1, self._steps.shape[1]
        vectors, lengths = np.empty((documents, width), np.float32), np.empty(documents)
        _add_up.sized((len(rows) + documents) * width)(
            rows, offsets, self._steps, self._scales, np.empty(width), vectors, lengths
        )
        return vectors, lengths


@kernel
def _add_up(
    rows: Ints,
    offsets: Ints,
    steps: Array,
    scales: Array,
    total: Array,
    vectors: Array,
    lengths: Array,
) -> None:
    for document in range(len(lengths)):
        for axis in range(len(total)):
            total[axis] = 0.0
        for token in range(offsets[document], offsets[document + 1]):
            row = rows[token]
            if row != NO_ROW:
                scale = scales[row]
                for axis in range(len(total)):
                    total[axis] += scale * steps[row, axis]
        squares = _LEAST_SQUARES
        for axis in range(len(total)):
            squares += total[axis] * total[axis]
        lengths[document] = math.sqrt(squares)
        for axis in range(len(total)):
            vectors[document, axis] = total[axis] / lengths[document]
