"""The two shapes that everything is stored in: interned columns and ragged arrays."""

from __future__ import annotations

from codecs import utf_32_le_encode
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from flekta.runtime.kernels import subroutine

T = TypeVar("T")
U = TypeVar("U")

Array: TypeAlias = NDArray[Any]
Bytes: TypeAlias = NDArray[np.uint8]
Ints: TypeAlias = NDArray[np.int32]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.signedinteger[Any]]  # Of any width, as numpy's searches give them.


@dataclass(frozen=True, eq=False)
class Column(Generic[T]):
    """A long sequence that stores its values apart: item `i` is `values[ids[i]]`.

    Parameters
    ----------
    values : sequence
        They may repeat, and some may be unused.
    ids : Ints
        Per item: an index into `values`.

    Examples
    --------
    >>> from flekta.plugin import Column
    >>> column = Column.of(["pes", "kočka", "pes"])
    >>> column.values, list(column.map(len))
    (['pes', 'kočka'], [3, 5, 3])
    """

    values: Sequence[T]
    ids: Ints

    @staticmethod
    def of(items: Iterable[U]) -> Column[U]:
        """Intern hashable items. The values stand in order of first appearance."""
        numbers: dict[U, int] = defaultdict(count().__next__)
        ids = np.fromiter(map(numbers.__getitem__, items), np.int32)
        return Column(list(numbers), ids)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: int) -> T:
        return self.values[self.ids.item(index)]

    def __iter__(self) -> Iterator[T]:
        return map(self.values.__getitem__, self.ids.tolist())

    def map(self, function: Callable[[T], U]) -> Column[U]:
        """Call `function` once per stored value, not once per item."""
        return Column(list(map(function, self.values)), self.ids)

    def distinct(self) -> Column[T]:
        """The same items, with no value stored twice."""
        merged = Column.of(self.values)
        return Column(merged.values, merged.ids[self.ids])


def objects(items: Collection[Any]) -> Array:
    """A one-dimensional array of Python objects, even if they are tuples or strings.

    Parameters
    ----------
    items : collection

    Returns
    -------
    Array

    Examples
    --------
    >>> from flekta.plugin import objects
    >>> objects([("a", 1), ("b", 2)]).shape
    (2,)
    """
    return np.fromiter(items, object, len(items))


def blanks_like(column: Array, rows: int) -> Array:
    """Rows that could extend `column`: empty strings, or zeros."""
    return np.full((rows, *column.shape[1:]), "" if column.dtype == object else 0, column.dtype)


def lengths(items: Collection[Sized]) -> Ints:
    """The length of each item.

    Parameters
    ----------
    items : collection of sized objects

    Returns
    -------
    Ints

    Examples
    --------
    >>> from flekta.plugin import lengths
    >>> lengths(["pes", "kočka"]).tolist()
    [3, 5]
    """
    return np.fromiter(map(len, items), np.int32, len(items))


def offsets_of(sizes: Array) -> Ints:
    """The offsets of a ragged array: run `i` is `offsets[i]:offsets[i + 1]`.

    Parameters
    ----------
    sizes : Array
        The number of items in each run.

    Returns
    -------
    Ints
        One more than there are runs.

    Examples
    --------
    >>> from flekta.plugin import lengths, offsets_of
    >>> offsets_of(lengths(["pes", "kočka"])).tolist()
    [0, 3, 8]
    """
    offsets = np.zeros(len(sizes) + 1, np.int32)
    np.add.accumulate(sizes, dtype=np.int32, out=offsets[1:])
    return offsets


@subroutine
def bounds_of(offsets: Ints, run: int) -> tuple[int, int]:
    """Where a run starts and ends, for a kernel.

    Adding 0 widens them to 64 bits, like all that is computed from them. numba would otherwise
    compile each subroutine that takes them once for each mixture of widths.
    """
    return offsets[run] + 0, offsets[run + 1] + 0


def owners(offsets: Ints) -> Ints:
    """For each item of a ragged array, the run that it lies in.

    Parameters
    ----------
    offsets : Ints

    Returns
    -------
    Ints

    Examples
    --------
    >>> from flekta.plugin import lengths, offsets_of, owners
    >>> owners(offsets_of(lengths(["a", "", "bc"]))).tolist()
    [0, 2, 2]
    """
    return np.arange(len(offsets) - 1, dtype=np.int32).repeat(offsets[1:] - offsets[:-1])


def select_runs(offsets: Ints, runs: Array) -> tuple[Ints, Ints]:
    """Lay some runs of a ragged array end to end.

    Parameters
    ----------
    offsets : Ints
    runs : Array
        The numbers of the runs, in any order.

    Returns
    -------
    offsets : Ints
        Of the new ragged array.
    positions : Ints
        Where each of its items was in the old one.

    Examples
    --------
    >>> import numpy as np
    >>> from flekta.plugin import select_runs
    >>> offsets, positions = select_runs(np.array([0, 1, 3], np.int32), np.array([1, 0]))
    >>> offsets.tolist(), positions.tolist()
    ([0, 2, 3], [1, 2, 0])
    """
    firsts = offsets[runs]
    sizes = offsets[1:][runs] - firsts
    selected = offsets_of(sizes)
    positions = (firsts - selected[:-1]).repeat(sizes)
    positions += np.arange(len(positions), dtype=np.int32)
    return selected, positions


def compact(ids: Array, size: int) -> tuple[Array, Ints]:
    """Renumber ids below `size` without gaps. Gives the old ids in use, and the new ids."""
    if len(ids) * 16 < size:  # A short text must not pay for the size of a large vocabulary.
        used, renumbered = np.unique(ids, return_inverse=True)
        return used, renumbered.astype(np.int32)
    in_use = np.zeros(size, np.bool_)
    in_use[ids] = True
    return in_use.nonzero()[0], offsets_of(in_use)[ids]


def by_first_use(ids: Ints, size: int) -> tuple[Ints, Ints]:
    """Like `compact`, but the new ids rise in order of first appearance, whatever the old were."""
    positions = np.arange(len(ids), dtype=np.int32)
    slots = np.empty(size, np.int32)
    slots.put(ids[::-1], positions[::-1])
    used = ids[slots.take(ids) == positions]
    slots[used] = positions[: len(used)]
    return used, slots.take(ids)


def code_points(text: str) -> Ints:
    """A text as an array with a number per character.

    Parameters
    ----------
    text : str
        Any text, even one with half of a surrogate pair.

    Returns
    -------
    Ints
        A new, writable array.

    Examples
    --------
    >>> from flekta.plugin import code_points
    >>> code_points("čaj").tolist()
    [269, 97, 106]
    """
    return np.ndarray(len(text), np.int32, bytearray(utf_32_le_encode(text, "surrogatepass")[0]))


def text_of(codes: Ints) -> str:
    """The opposite of `code_points`.

    Parameters
    ----------
    codes : Ints
        A contiguous array of code points.

    Returns
    -------
    str

    Examples
    --------
    >>> from flekta.plugin import code_points, text_of
    >>> text_of(code_points("kočka")[:3])
    'koč'
    """
    return str(codes.data, "utf-32-le", "surrogatepass")
