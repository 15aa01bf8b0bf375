"""Many strings in one buffer, so that files are put together without a string per token."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from flekta.arrays.ragged import Array, Bytes, compact
from flekta.runtime.kernels import kernel


@dataclass(frozen=True, eq=False)
class Strings:
    """Item `i` is the UTF-8 in `data[starts[ids[i]]:ends[ids[i]]]`."""

    data: Array
    starts: Array
    ends: Array
    ids: Array

    @staticmethod
    def of(values: Sequence[str], ids: Array | None = None) -> Strings:
        """Half of a surrogate pair, which UTF-8 cannot hold, becomes `?`."""
        data = np.frombuffer("\0".join([*values, ""]).encode(errors="replace"), np.uint8)
        ends = np.flatnonzero(data == 0)
        if len(ends) > len(values):
            ends = ends[np.cumsum([value.count("\0") + 1 for value in values]) - 1]
        starts = np.append(0, ends + 1)[:-1]
        return Strings(data, starts, ends, np.arange(len(values)) if ids is None else ids)

    @staticmethod
    def where(flags: Array, yes: str, no: str = "") -> Strings:
        return Strings.of([no, yes], flags.view(np.int8))

    @staticmethod
    def numbers(numbers: Array, pattern: str = "{}") -> Strings:
        used, ids = compact(numbers, numbers.max(initial=0) + 1)
        return Strings.of(list(map(pattern.format, used.tolist())), ids)

    def take(self, items: Array) -> Strings:
        return Strings(self.data, self.starts, self.ends, self.ids[items])

    def only(self, flags: Array) -> Strings:
        """The other items become empty."""
        ids = np.where(flags, self.ids, len(self.starts))
        return Strings(self.data, np.append(self.starts, 0), np.append(self.ends, 0), ids)

    def spread(self, places: Array, size: int) -> Strings:
        """The items at the given places among `size` empty ones."""
        ids = np.full(size, len(self.starts))
        ids[places] = self.ids
        return Strings(self.data, np.append(self.starts, 0), np.append(self.ends, 0), ids)

    def patched(self, changes: Mapping[int, str]) -> Strings:
        if not changes:
            return self
        new, ids = Strings.of(list(changes.values())), self.ids.astype(np.int64)
        ids[list(changes)] = new.ids + len(self.starts)
        return Strings(*_pooled([self, new]), ids)

    def compacted(self) -> Strings:
        """The same items, one after another in a buffer that holds nothing else."""
        sizes = (self.ends - self.starts).take(self.ids)
        return _joined(self.data, self.starts, self.ends, self.ids[None], int(sizes.sum()))

    def item(self, index: int) -> str:
        return str(
            self.data.data[self.starts[self.ids[index]] : self.ends[self.ids[index]]], "utf-8"
        )

    def tolist(self) -> list[str]:
        data, starts, ends = self.data.data, self.starts[self.ids], self.ends[self.ids]
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        return [str(data[start:end], "utf-8") for start, end in spans]


def side_by_side(*columns: Strings, runs: Array | None = None) -> Strings:
    """Join the columns' items row by row, and with `runs` (offsets) each run of rows.

    The result's `data` is the whole, with nothing between the rows.
    """
    data, starts, ends = _pooled(columns)
    pieces = np.empty((len(columns), len(columns[0].ids)), np.int32)
    first = size = 0
    for row, column in zip(pieces, columns, strict=True):
        np.add(column.ids, first, out=row, dtype=np.int32, casting="unsafe")
        size += int((column.ends - column.starts).take(column.ids).sum())
        first += len(column.starts)
    rows = _joined(data, starts, ends, pieces, size)
    if runs is None:
        return rows
    offsets = np.append(rows.starts, size)[runs]
    return Strings(rows.data, offsets[:-1], offsets[1:], np.arange(len(offsets) - 1))


def _joined(data: Bytes, starts: Array, ends: Array, pieces: Array, size: int) -> Strings:
    """`pieces` is columns x rows. The rows take `size` bytes in all."""
    width, rows = pieces.shape
    joined = np.empty(size, np.uint8)
    offsets = np.zeros(rows + 1, np.int64)
    # One type for each argument, or the kernel would be compiled once for each mixture.
    _copy.sized(size)(
        np.require(data, requirements=["C", "W"]),
        np.ascontiguousarray(starts, np.int64),
        np.ascontiguousarray(ends, np.int64),
        np.ascontiguousarray(pieces, np.int32).ravel(),
        width,
        joined,
        offsets,
    )
    return Strings(joined, offsets[:-1], offsets[1:], np.arange(rows))


def _pooled(columns: Sequence[Strings]) -> tuple[Array, Array, Array]:
    shifts = np.cumsum([0, *(len(column.data) for column in columns[:-1])])
    shifted = list(zip(columns, shifts, strict=True))
    return (
        np.concatenate([column.data for column in columns]),
        np.concatenate([column.starts + shift for column, shift in shifted]),
        np.concatenate([column.ends + shift for column, shift in shifted]),
    )


@kernel
def _copy(
    data: Any, starts: Any, ends: Any, pieces: Any, width: int, joined: Any, offsets: Any
) -> None:
    rows, position = len(offsets) - 1, 0
    for row in range(rows):
        for column in range(width):
            piece = pieces[column * rows + row]
            source, target = data[starts[piece] : ends[piece]], joined[position:]
            for index in range(len(source)):
                target[index] = source[index]
            position += len(source)
        offsets[row + 1] = position
