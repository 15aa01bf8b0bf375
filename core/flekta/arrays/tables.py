"""Append-only tables of values, which batches refer to by id."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, cast, overload

import numpy as np

from flekta.arrays.cache import Buffer, Measurable
from flekta.arrays.ragged import Array, Column, Ints, compact
from flekta.arrays.strings import Strings
from flekta.runtime.locks import fork_safe_lock

T = TypeVar("T")
U = TypeVar("U")
M = TypeVar("M", bound=Measurable)

# Fewer ids than this are handled faster one by one than by numpy.
FEW_IDS = 256


class _Cache(NamedTuple):
    is_known: Buffer
    rows: Buffer


class _Derived:
    """A row for each of a table's first `size` values."""

    def __init__(self, first_rows: Array) -> None:
        self.rows = Buffer(first_rows.shape[1:], first_rows.dtype)
        self.size = 0

    @property
    def nbytes(self) -> int:
        return self.rows.nbytes


class Table(Sequence[T]):
    """Values by id. It may be far larger than a batch, and may grow in another thread."""

    def __init__(self) -> None:
        self._caches: dict[Hashable, _Cache] = {}
        self._attached: dict[Hashable, Any] = {}
        self._latest: tuple[tuple[int, int], list[T]] = (0, 0), []
        self._cache_lock = fork_safe_lock()

    @staticmethod
    def of(values: Sequence[U]) -> Table[U]:
        """`values` itself if it is a table, or else a table of its items."""
        is_table = Table in type(values).__mro__  # `isinstance` is slow for an abstract class.
        return cast("Table[U]", values) if is_table else ListTable(values)

    @abstractmethod
    def take(self, ids: Array) -> list[T]:
        """The values with these ids."""

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        ids = range(len(self))[index]
        if isinstance(ids, range):
            return self.take(np.arange(ids.start, ids.stop, ids.step))
        return self.take(np.array([ids]))[0]

    def __iter__(self) -> Iterator[T]:
        return iter(self[:])

    def __reduce__(self) -> tuple[Any, ...]:
        return ListTable, (self[:],)

    @property
    def nbytes(self) -> int:
        caches = list(self._caches.values())
        attached: int = sum(part.nbytes for part in list(self._attached.values()))
        return attached + sum(cache.is_known.nbytes + cache.rows.nbytes for cache in caches)

    def between(self, first: int, end: int) -> list[T]:
        """The values with ids from `first` up to `end`. Do not change the list.

        Several callers in turn catch up with the same new values, so the last are kept.
        """
        span, values = self._latest
        if span != (first, end):
            values = self._between(first, end)
            self._latest = (first, end), values
        return values

    def _between(self, first: int, end: int) -> list[T]:
        return self.take(np.arange(first, end))

    def attached(self, key: Hashable, make: Callable[[], M]) -> M:
        """An object that is made once, lives as long as the table, and counts in its size."""
        found: M = self._attached.get(key) or self._attached.setdefault(key, make())
        return found

    def derived(self, key: Hashable, compute: Callable[[list[T]], Array]) -> Array:
        """Rows by id, for every value so far. `compute` gives a row for each new one.

        Cheaper than `cached` where nearly every value will be asked for. Do not write to it.
        """
        derived = self._attached.get(key) or self.attached(key, lambda: _Derived(compute([])))
        size = len(self)
        if derived.size < size:
            with self._cache_lock:
                if derived.size < size:
                    derived.rows.write(derived.size, compute(self.between(derived.size, size)))
                    derived.size = size
        return derived.rows.array

    def packed(self: Table[str], ids: Array) -> Strings:
        """The strings with these ids, as valid UTF-8."""
        used, ids = compact(ids, len(self))
        return Strings.of(self.take(used), ids)

    def cached(self, key: Hashable, ids: Array, compute: Callable[[list[T]], Array]) -> Array:
        """A row per id. `compute` gives a row for each value that has none under `key` yet."""
        size = len(self)
        cache = self._caches.get(key)
        if cache is None or len(cache.is_known.array) < size:
            with self._cache_lock:
                if key not in self._caches:
                    return self._start_cache(key, ids, compute)
                cache = self._caches[key]
                cache.rows.reserve(size)
                cache.is_known.reserve(size)
        is_known = cache.is_known.array.take(ids)
        if np.count_nonzero(is_known) < len(ids):
            unknown = ids[~is_known]
            if len(unknown) >= FEW_IDS:
                unknown = compact(unknown, size)[0]
            self._fill(cache, unknown, compute(self.take(unknown)))
        return cache.rows.array.take(ids, axis=0)

    def _start_cache(self, key: Hashable, ids: Array, compute: Callable[[list[T]], Array]) -> Array:
        """The first rows show their shape and type."""
        used, renumbered = compact(ids, len(self))
        rows = compute(self.take(used))
        if len(used):
            cache = _Cache(Buffer(dtype=np.bool_), Buffer(rows.shape[1:], rows.dtype))
            self._fill(cache, used, rows)
            self._caches[key] = cache
        return rows.take(renumbered, axis=0)

    def _fill(self, cache: _Cache, ids: Array, rows: Array) -> None:
        size = len(self)
        with self._cache_lock:
            cache.rows.reserve(size)[ids] = rows
            cache.is_known.reserve(size).put(ids, True)


class ListTable(Table[T]):
    """Python objects as a table."""

    def __init__(self, values: Sequence[T]) -> None:
        super().__init__()
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    def take(self, ids: Array) -> list[T]:
        return list(map(self._values.__getitem__, ids.tolist()))


class MappedTable(Table[U]):
    """What a function makes of each value of another table, with the same ids."""

    def __init__(self, table: Table[T], function: Callable[[T], U]) -> None:
        super().__init__()
        self._table = table
        self._function = function

    def __len__(self) -> int:
        return len(self._table)

    def take(self, ids: Array) -> list[U]:
        return list(map(self._function, self._table.take(ids)))

    def _between(self, first: int, end: int) -> list[U]:
        return list(map(self._function, self._table.between(first, end)))


@dataclass(frozen=True, eq=False)
class TableColumn(Column[T]):
    """A column whose values are a whole table. Its methods look only at the values in use."""

    values: Table[T]
    ids: Ints

    def __iter__(self) -> Iterator[T]:
        return iter(self.tolist())

    def __reduce__(self) -> tuple[Any, ...]:
        small = self.compacted()
        return Column, (small.values, small.ids)

    def tolist(self) -> list[T]:
        if len(self.ids) < FEW_IDS:
            return self.values.take(self.ids)
        return list(self.compacted())

    def compacted(self) -> Column[T]:
        used, ids = compact(self.ids, len(self.values))
        return Column(self.values.take(used), ids)

    def map(self, function: Callable[[T], U]) -> Column[U]:
        return self.compacted().map(function)

    def distinct(self) -> Column[T]:
        return self.compacted().distinct()
