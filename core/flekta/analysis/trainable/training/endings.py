"""Learning what the end of a word predicts, with longer endings refining shorter ones."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.lexicon.packing import KeyedRows, run_starts
from flekta.analysis.trainable.lexicon.tables import MOST_COST
from flekta.arrays.ragged import Array
from flekta.arrays.spans import Spans


@dataclass(frozen=True)
class Growth:
    """How far a table of endings grows, and the field in which it gives its outcomes."""

    field: str
    depth: int  # Letters beyond the shortest ending.
    support: float  # The weight of examples that a longer ending needs.
    floor: float  # An outcome is kept if it is this share as likely as the likeliest.
    smoothing: float = 2.0  # The weight of the shorter ending's opinion.


class _Level(NamedTuple):
    """The outcomes of all endings of one depth, in order of their keys."""

    keys: Array
    outcomes: Array
    shares: Array


def learn_endings(
    words: Spans,
    outcomes: Array,
    weights: Array,
    growth: Growth,
    *,
    seeds: Array | int = 0,
    shortest: Array | int = 0,
    needed: Array | int = 0,
) -> KeyedRows:
    """A table of outcomes and costs, for `find_ending` with the same `seeds` and `shortest`.

    An example's outcome holds only for endings of its `needed` length: `-ce` to `-ka` needs two.
    """
    values, outcomes = np.unique(outcomes, return_inverse=True)
    width, word_sizes = max(len(values), 1), words.sizes
    seeds, shortest, needed = (np.broadcast_to(a, len(outcomes)) for a in (seeds, shortest, needed))
    rows = np.arange(len(outcomes))  # The examples that still teach longer endings.
    parent_keys = np.zeros(len(rows), np.int64)
    levels = [_Level(np.zeros(0, np.int64), np.zeros(0, np.intp), np.zeros(0))]
    for depth in range(growth.depth + 1):
        sizes = shortest[rows] + depth
        keys = words.take(rows).last(sizes).keys(seeds[rows])
        endings, first, ending_ids = np.unique(keys, return_index=True, return_inverse=True)
        totals = np.bincount(ending_ids, weights[rows], len(endings))
        is_supported = totals >= (growth.support if depth else 0)

        # An ending and an outcome make a pair, which is one number.
        counts = is_supported[ending_ids] & (needed[rows] <= sizes)
        pairs, masses = _summed(
            (ending_ids * width + outcomes[rows])[counts], weights[rows][counts]
        )
        variety = np.bincount(pairs // width, minlength=len(endings))
        is_settled = (variety == 1) & (np.bincount(pairs // width, masses, len(endings)) >= totals)

        # The more outcomes an ending has shown, the more others it may have.
        trust = (growth.smoothing + variety / 2) * is_supported * (depth > 0)
        heirs, inherited, shares = _inheritance(levels[-1], parent_keys[first], is_supported)
        pairs, masses = _summed(
            np.concatenate([pairs, heirs * width + inherited]),
            np.concatenate([masses, shares * trust[heirs]]),
        )
        owners = pairs // width
        shares = masses / (totals + trust)[owners]
        kept = shares >= growth.floor * group_maxima(owners, shares)
        levels.append(_Level(endings[owners[kept]], pairs[kept] % width, shares[kept]))

        goes_on = (is_supported & ~is_settled)[ending_ids] & (sizes < word_sizes[rows])
        rows, parent_keys = rows[goes_on], keys[goes_on]
    keys, outcomes, shares = map(np.concatenate, zip(*levels, strict=True))
    return KeyedRows.of(keys, {growth.field: values[outcomes], "cost": costs_of(shares)})


def cheapest(table: KeyedRows, most: int) -> KeyedRows:
    """At most so many entries of each key, the cheapest first."""
    table = table.where(np.lexsort((table["cost"], table.keys)))
    places = np.arange(len(table.keys))
    first_places = np.maximum.accumulate(places * run_starts(table.keys))
    return table.where(places - first_places < most)


def costs_of(probabilities: Array) -> Array:
    """`tables.cost_of`, for an array."""
    costs: Array = np.minimum(0.5 - 2 * np.log2(probabilities + 1e-9), MOST_COST)
    return costs.astype(np.uint8)


def group_maxima(groups: Array, values: Array) -> Array:
    """For each value, the greatest in its group. Values are not negative."""
    greatest = np.zeros(groups.max(initial=0) + 1, values.dtype)
    np.maximum.at(greatest, groups, values)
    return greatest[groups]


def _summed(pairs: Array, masses: Array) -> tuple[Array, Array]:
    distinct, places = np.unique(pairs, return_inverse=True)
    return distinct, np.bincount(places, masses, len(distinct))


def _inheritance(level: _Level, parents: Array, is_heir: Array) -> tuple[Array, Array, Array]:
    """Each heir with every outcome and share of its parent, the ending one letter shorter."""
    firsts = level.keys.searchsorted(parents)
    sizes = (level.keys.searchsorted(parents, "right") - firsts) * is_heir
    heirs = np.arange(len(parents)).repeat(sizes)
    entries = (firsts + sizes - sizes.cumsum())[heirs] + np.arange(len(heirs))
    return heirs, level.outcomes[entries], level.shares[entries]
