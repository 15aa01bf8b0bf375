"""How often each term of a view occurs in each document."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array, Ints, lengths, objects, offsets_of
from flekta.categorisation.features.keys import KEY_BITS, Index, distinct
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.registry import AnyView
from flekta.categorisation.views.terms import Terms
from flekta.categorisation.views.words import PreparedBatch
from flekta.runtime.kernels import kernel


@dataclass(frozen=True, eq=False)
class Counts:
    """One view of some documents. A column may be empty. A dense view has values for counts."""

    view: str
    rows: CsrMatrix
    keys: Array  # Per column, ascending.
    names: Callable[[Array], list[str]]  # From columns.
    dense: bool = False

    @staticmethod
    def concatenate(parts: Sequence[Counts]) -> Counts:
        """The documents of several batches, over the terms of them all."""
        if len(parts) == 1:
            return parts[0]
        index = Index(distinct(np.concatenate([part.keys for part in parts])))
        columns = [index.find(part.keys) for part in parts]
        rows = CsrMatrix(
            offsets_of(np.concatenate([part.rows.sizes for part in parts])),
            np.concatenate([new[p.rows.indices] for p, new in zip(parts, columns, strict=True)]),
            np.concatenate([part.rows.data for part in parts]),
            len(index.keys),
        )
        names = partial(_names_in_parts, [part.names for part in parts], columns)
        return Counts(parts[0].view, rows, index.keys, names, parts[0].dense)

    def take(self, rows: Array) -> Counts:
        return replace(self, rows=self.rows.take(rows))

    def spelt_out(self) -> Counts:
        """With its names in one text, so that it no longer holds each batch's vocabulary."""
        names = self.names(np.arange(len(self.keys)))
        return replace(self, names=partial(_slices, "".join(names), offsets_of(lengths(names))))


def count(view: AnyView, passage: PreparedBatch) -> Counts:
    if isinstance(view, DenseView):
        rows = CsrMatrix.full(view.vectors(passage))
        keys = np.arange(rows.width) << (KEY_BITS - rows.width.bit_length())
        return Counts(view.name, rows, keys, lambda at: list(map(str, at.tolist())), dense=True)
    return count_terms(view.name, view.terms(passage), passage.offsets)


def count_terms(view: str, terms: Terms, token_offsets: Ints) -> Counts:
    index = Index(distinct(terms.keys))
    columns, width = index.find(terms.keys), len(index.keys)
    occurrences = terms.firsts.searchsorted(token_offsets)
    most = int((terms.offsets[1:] - terms.offsets[:-1])[terms.units].sum())
    rows = CsrMatrix(
        np.zeros(len(token_offsets), np.int32),
        np.empty(most, np.int32),
        np.empty(most, np.float32),
        width,
    )
    slots = np.full(width, -1, np.int32)
    tally = _tally.sized(8 * most)
    size = tally(
        occurrences,
        terms.units,
        terms.offsets,
        columns,
        slots,
        rows.indptr,
        rows.indices,
        rows.data,
    )
    rows = CsrMatrix(rows.indptr, rows.indices[:size], rows.data[:size], width)
    return Counts(view, rows, index.keys, partial(_names_of_examples, terms.names, columns, width))


@kernel
def _tally(
    occurrences: Array,
    units: Ints,
    offsets: Ints,
    columns: Ints,
    slots: Ints,
    indptr: Ints,
    indices: Ints,
    data: Array,
) -> int:
    size = 0
    for document in range(len(occurrences) - 1):
        first = size
        for occurrence in range(occurrences[document], occurrences[document + 1]):
            unit = units[occurrence]
            for term in range(offsets[unit], offsets[unit + 1]):
                column = columns[term]
                if slots[column] >= first:
                    data[slots[column]] += 1.0
                else:
                    slots[column] = size
                    indices[size] = column
                    data[size] = 1.0
                    size += 1
        indptr[document + 1] = size
    return size


def _slices(text: str, offsets: Ints, wanted: Array) -> list[str]:
    spans = zip(offsets[wanted].tolist(), offsets[1:][wanted].tolist(), strict=True)
    return [text[start:end] for start, end in spans]


def _names_of_examples(
    names: Callable[[Array], list[str]], columns: Ints, width: int, wanted: Array
) -> list[str]:
    examples = np.empty(width, np.int32)
    examples[columns] = np.arange(len(columns), dtype=np.int32)
    return names(examples[wanted])


def _names_in_parts(
    sources: Sequence[Callable[[Array], list[str]]], columns: Sequence[Ints], wanted: Array
) -> list[str]:
    names = np.empty(len(wanted), object)
    open_ = np.arange(len(wanted))
    for source, merged in zip(sources, columns, strict=True):
        if len(open_) and len(merged):
            places = np.minimum(merged.searchsorted(wanted[open_]), len(merged) - 1)
            found = merged[places] == wanted[open_]
            names[open_[found]] = objects(source(places[found]))
            open_ = open_[~found]
    return list(names)
