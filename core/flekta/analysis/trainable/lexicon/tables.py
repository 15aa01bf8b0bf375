"""Hashed tables from strings, or their endings, to rows of numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Ints, offsets_of
from flekta.arrays.spans import KEY_BITS, Probes, Spans, find_longest


class Hits(NamedTuple):
    """A row per entry found, in the order of the queries."""

    queries: Array
    entries: Array
    depths: Ints  # Per query: how many ever longer endings were found; 0 is a miss.


@dataclass(frozen=True, eq=False)
class Table:
    """Entries sorted by key. A key may have several, and the strings themselves are not kept."""

    keys: Array  # int64
    columns: Mapping[str, Array]

    @staticmethod
    def of(keys: Array, **columns: Array) -> Table:
        """Entries of one key stay in the order given."""
        order = keys.argsort(kind="stable")
        return Table(keys[order], {name: column[order] for name, column in columns.items()})

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def where(self, kept: Array) -> Table:
        return Table(self.keys[kept], {name: self[name][kept] for name in self.columns})

    def joined(self, other: Table) -> Table:
        columns = {name: np.concatenate([self[name], other[name]]) for name in self.columns}
        return Table.of(np.concatenate([self.keys, other.keys]), **columns)

    @cached_property
    def _index(self) -> tuple[Array, Ints]:
        """Each distinct key in the first free slot from its home on, and the slots' entries."""
        firsts = np.append(run_starts(self.keys).nonzero()[0], len(self.keys))
        keys, ranks = self.keys[firsts[:-1]], np.arange(len(firsts) - 1)
        places = np.maximum.accumulate(((keys >> 8) * self._homes >> 32) - ranks) + ranks
        slots = np.full(max(self._homes, places.max(initial=0)) + 2, 1 << KEY_BITS)
        sizes = np.zeros(len(slots), np.int32)
        slots[places], sizes[places] = keys, np.diff(firsts)
        return slots, offsets_of(sizes)

    @cached_property
    def _homes(self) -> int:
        return 2 * int(np.count_nonzero(run_starts(self.keys)))

    def find(
        self, spans: Spans, seeds: Array | int = 0, shortest: Array | int | None = None
    ) -> Hits:
        """The entries of each whole string or, given `shortest`, of its longest known ending."""
        count, (slots, offsets) = len(spans.starts), self._index
        probes = Probes(np.full(count, seeds, np.int64), *np.zeros((4, count), np.int32))
        probes.cursors[:] = spans.starts if shortest is None else spans.ends - shortest
        probes.slots[:] = len(slots) - 1  # It is always empty.
        find_longest.sized(40 * count)(spans, slots, self._homes, probes)
        ends = offsets[1:].take(probes.slots)
        sizes = ends - offsets.take(probes.slots)
        queries = np.arange(count).repeat(sizes)
        entries = (ends - sizes.cumsum()).take(queries)
        entries += np.arange(len(entries))
        return Hits(queries, entries, probes.depths)


def merged(*parts: Array) -> tuple[Array, list[Array]]:
    """The distinct keys of all parts in order, and where each part's keys stand among them."""
    keys = np.concatenate(parts)
    order = keys.argsort(kind="stable")  # Linear, since the parts come sorted.
    keys = keys[order]
    first = run_starts(keys)
    places = np.empty(len(keys), np.intp)
    places[order] = first.cumsum() - 1
    pieces, start = [], 0
    for part in parts:
        pieces.append(places[start : start + len(part)])
        start += len(part)
    return keys[first], pieces


def run_starts(keys: Array) -> Array:
    first = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return first


def group_maxima(groups: Array, values: Array) -> Array:
    """For each value, the greatest in its group. Values are not negative."""
    greatest = np.zeros(groups[-1] + 1 if len(groups) else 0, values.dtype)
    np.maximum.at(greatest, groups, values)
    return greatest[groups]


def scattered(size: int, places: Array, values: Array | int, blank: int = 0) -> Ints:
    column = np.full(size, blank, np.int32)
    column[places] = values
    return column


def magnitudes(counts: Array) -> Ints:
    """0, 1, 2 to 3, 4 to 7 and so on become 0, 1, 2, 3."""
    exponents: Ints = np.frexp(counts.astype(np.float32))[1]
    return exponents
