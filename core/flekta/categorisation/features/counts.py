"""How often each term of a view occurs in each document."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.key_tables import KEY_BITS, Keys, Numbering
from flekta.arrays.ragged import Array, Ints, lengths, objects, offsets_of
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.registry import AnyView
from flekta.categorisation.views.terms import Terms
from flekta.categorisation.views.words import PreparedBatch, Speller
from flekta.runtime.kernels import kernel, subroutine
from flekta.runtime.parallel import ordered_map

_ENTRIES_AT_ONCE = 1 << 18


@dataclass(eq=False, slots=True)
class Counts:
    """One view of some documents. A column may be empty. A dense view has values for counts."""

    view: str
    rows: CsrMatrix
    keys: Keys  # Per column. They ascend once batches are joined, and not before.
    names: Speller  # From columns.
    dense: bool = False

    def take(self, rows: Array) -> Counts:
        return replace(self, rows=self.rows.take(rows))


def count(view: AnyView, batch: PreparedBatch) -> Counts:
    """One view of one batch."""
    if isinstance(view, DenseView):
        rows = CsrMatrix.full(view.vectors(batch))
        return Counts(view.name, rows, _dimension_keys(rows.width), _dimension_names, dense=True)
    return count_terms(view.name, view.terms(batch), batch.offsets)


def count_terms(view: str, terms: Terms, token_offsets: Ints) -> Counts:
    """A column for each distinct key, in order of first appearance."""
    numbering = Numbering(len(terms.keys))
    columns, examples = numbering.add(terms.keys)
    occurrences = int((terms.ends - terms.starts).sum())
    indptr = np.zeros(len(token_offsets), np.int32)
    indices, data = np.empty(occurrences, np.int32), np.empty(occurrences, np.float32)
    entries = np.zeros(len(examples), np.int32)
    size = _tally.sized(4 * occurrences)(
        token_offsets, terms.starts, terms.ends, columns, entries, indptr, indices, data
    )
    rows = CsrMatrix(indptr, indices[:size], data[:size], len(examples))
    return Counts(view, rows, numbering.keys, partial(_spell_examples, terms.spell, examples))


@kernel
def _tally(
    token_offsets: Ints,
    starts: Ints,
    ends: Ints,
    columns: Ints,
    entries: Ints,
    indptr: Ints,
    indices: Ints,
    data: Array,
) -> int:
    """Fills a sparse matrix, and returns its size."""
    for row in range(len(token_offsets) - 1):
        tokens = token_offsets[row], token_offsets[row + 1]
        indptr[row + 1] = tally_row(
            tokens, starts, ends, columns, entries, indices, data, indptr[row]
        )
    return int(indptr[len(indptr) - 1])


@subroutine
def tally_row(
    tokens: tuple[int, int],
    starts: Ints,
    ends: Ints,
    columns: Ints,
    entries: Ints,
    indices: Ints,
    data: Array,
    first: int,
) -> int:
    """Counts a span of tokens' terms into the entries from `first` on, and returns their end.

    `entries` is all zeros before and after. Meanwhile it holds each column's entry plus one.
    """
    end = first
    for token in range(tokens[0], tokens[1]):
        for term in range(starts[token], ends[token]):
            column = columns[term]
            if entries[column]:
                data[entries[column] - 1] += 1.0
            else:
                indices[end] = column
                data[end] = 1.0
                end += 1
                entries[column] = end
    for entry in range(first, end):
        entries[indices[entry]] = 0
    return end


def join_batches(batches: Iterable[Sequence[Counts]], jobs: int | None = 1) -> list[Counts]:
    """From the same views of one batch after another, to each view of all their documents."""
    views: list[_JoinedCounts] = []
    for batch in batches:
        views = views or [_JoinedCounts(counts.view, counts.dense) for counts in batch]
        for joined, counts in zip(views, batch, strict=True):
            joined.add(counts)
    return list(ordered_map(_JoinedCounts.finish, views, jobs))


class _JoinedCounts:
    """Takes in each batch at once, so that a corpus's counts are never in memory twice."""

    def __init__(self, view: str, dense: bool) -> None:
        self._view, self._dense = view, dense
        self._numbering = Numbering()
        self._row_sizes: list[Ints] = []
        self._indices, self._data = np.empty(0, np.int32), np.empty(0, np.float32)
        self._size = 0
        # For each batch: the columns of it whose terms no earlier batch had, and their names.
        self._new_columns: list[Ints] = []
        self._spellers: list[Speller] = []

    def add(self, counts: Counts) -> None:
        numbers, new_columns = self._numbering.add(counts.keys)
        first, last = self._size, self._size + len(counts.rows.data)
        if last > len(self._data):
            self._resize(last + last // 16)
        numbers.take(counts.rows.indices, out=self._indices[first:last], mode="clip")
        self._data[first:last] = counts.rows.data
        self._size = last
        self._row_sizes.append(counts.rows.sizes)
        self._new_columns.append(new_columns)
        self._spellers.append(counts.names)

    def finish(self) -> Counts:
        """The columns are sorted by key, so that they do not depend on where batches ended."""
        self._resize(self._size)
        numbers = self._numbering.keys.argsort().astype(np.int32)
        keys = self._numbering.keys[numbers]
        self._numbering = Numbering()
        columns = np.empty_like(numbers)
        columns[numbers] = np.arange(len(numbers), dtype=np.int32)
        for first in range(0, self._size, _ENTRIES_AT_ONCE):
            entries = self._indices[first : first + _ENTRIES_AT_ONCE]
            entries[:] = columns.take(entries)
        indptr = offsets_of(np.concatenate(self._row_sizes))
        rows = CsrMatrix(indptr, self._indices, self._data, len(keys))
        names = partial(_spell_in_batches, self._spellers, self._new_columns, numbers)
        return Counts(self._view, rows, keys, names, self._dense)

    def _resize(self, size: int) -> None:
        """In place: the system then moves the pages of a large array instead of copying them."""
        self._indices.resize(size, refcheck=False)
        self._data.resize(size, refcheck=False)


def _spell_examples(spell: Speller, examples: Ints, columns: Array) -> list[str]:
    return spell(examples[columns])


def _spell_in_batches(
    spellers: Sequence[Speller], new_columns: Sequence[Ints], numbers: Ints, columns: Array
) -> list[str]:
    """A term is spelt by the batch that had it first. `numbers` ranks the columns in that order."""
    wanted = numbers[columns]
    firsts = offsets_of(lengths(new_columns))
    batches = firsts.searchsorted(wanted, "right") - 1
    names = np.empty(len(wanted), object)
    for batch in np.unique(batches).tolist():
        places = np.flatnonzero(batches == batch)
        own_columns = new_columns[batch][wanted[places] - firsts[batch]]
        names[places] = objects(spellers[batch](own_columns))
    return list(names)


@cache
def _dimension_keys(width: int) -> Keys:
    """Ascending, and spread as evenly as hashes are."""
    return np.arange(width) << (KEY_BITS - width.bit_length())


def _dimension_names(columns: Array) -> list[str]:
    return list(map(str, columns.tolist()))
