"""The bounded cache: append-only buffers, which are dropped together when they grow too large."""

from __future__ import annotations

import math
import mmap
from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from flekta.arrays.ragged import Array

# Room for some 400,000 forms with their readings. Rarer forms than those seldom come again.
CAPACITY_BYTES = 80_000_000
# Adding up a generation's size would slow every short text, so it is done only now and then.
_CHARACTERS_BETWEEN_CHECKS = 20_000
_FIRST_ROWS = 256
_LEAST_MAPPED_ITEMS = 100_000


def roomy_array(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """Zeros that take memory only once they are written, and give it back when they are freed.

    A large array from `np.zeros` may come from the process's heap, which does neither.
    """
    items = math.prod(shape)
    if items < _LEAST_MAPPED_ITEMS or np.dtype(dtype).hasobject:
        return np.zeros(shape, dtype)
    pages = mmap.mmap(-1, items * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.ndarray(shape, dtype, pages)


class Buffer:
    """An array that grows at its end. Rows that were never written are zero.

    One thread may write while others read: any `array` that a reader takes holds all earlier rows.
    """

    def __init__(self, row_shape: tuple[int, ...] = (), dtype: DTypeLike = np.int32) -> None:
        self.array: Array = np.zeros((_FIRST_ROWS, *row_shape), dtype)  # With spare rows.
        self._used = 0

    @property
    def nbytes(self) -> int:
        """Spare rows take no memory until they are written."""
        return self._used * self.array.strides[0]

    def reserve(self, rows: int) -> Array:
        """The array, with at least so many rows."""
        if rows > self._used:
            if rows > len(self.array):
                grown = roomy_array((3 * rows, *self.array.shape[1:]), self.array.dtype)
                grown[: self._used] = self.array[: self._used]
                self.array = grown
            self._used = rows
        return self.array

    def write(self, first: int, rows: Array | Sequence[int]) -> None:
        end = first + len(rows)
        self.reserve(end)[first:end] = rows


class Measurable(Protocol):
    @property
    def nbytes(self) -> int: ...


T = TypeVar("T", bound=Measurable)


class Generations(Generic[T]):
    """Holds a set of growing tables, and starts an empty one when they are full.

    Nothing is ever removed from a generation, so a batch's ids stay valid for as long as it lives.
    """

    def __init__(self, start: Callable[[], T]) -> None:
        self._start = start
        self._unchecked = 0
        self.current = start()

    def with_room(self, characters: int) -> T:
        """The generation to which the words of so much text may be added."""
        if self._unchecked >= _CHARACTERS_BETWEEN_CHECKS:
            self._unchecked = 0
            if self.current.nbytes > CAPACITY_BYTES:
                self.renew()
        self._unchecked += characters
        return self.current

    def renew(self) -> None:
        self.current = self._start()
