"""Hashed tables from strings, or their endings, to rows of numbers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.spans import Spans, find_longest
from flekta.text.columns import Array, Ints, offsets_of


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
    def _directory(self) -> Ints:
        size = len(self.keys) + 1
        return offsets_of(np.bincount((self.keys >> 8) * size >> 32, minlength=size))

    def find(self, spans: Spans, seeds: Array | None = None, shortest: Array | None = None) -> Hits:
        """The entries of each whole string or, given `shortest`, of its longest known ending."""
        count = len(spans.starts)
        found = np.zeros((3, count), np.int32)
        find_longest.sized(40 * count)(
            spans,
            np.zeros(count, np.int64) if seeds is None else seeds,
            spans.sizes if shortest is None else shortest.astype(np.int32),
            self.keys,
            self._directory,
            found,
        )
        sizes = found[1] - found[0]
        queries = np.arange(count).repeat(sizes)
        entries = (found[1] - sizes.cumsum())[queries]
        entries += np.arange(len(entries))
        return Hits(queries, entries, found[2])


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
