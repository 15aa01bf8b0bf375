"""Learning what the end of a word predicts, with longer endings refining shorter ones."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon.tables import Table, group_maxima
from flekta.arrays.ragged import Array
from flekta.arrays.spans import Spans

# A cost is a probability in steps of half a bit.
MOST_COST = 31
PROBABILITIES = 2 ** (-np.arange(MOST_COST + 1, dtype=np.float32) / 2)


def costs_of(probabilities: Array) -> Array:
    costs: Array = np.minimum(0.5 - 2 * np.log2(probabilities + 1e-9), MOST_COST)
    return costs.astype(np.uint8)


@dataclass(frozen=True)
class Growth:
    """How far a table of endings grows."""

    depth: int  # Letters beyond the shortest ending.
    support: float  # The weight of examples that a longer ending needs.
    floor: float  # An outcome is kept if it is this share as likely as the likeliest.
    smoothing: float = 2.0  # The weight of the shorter ending's opinion.


def learn_endings(
    spans: Spans,
    seeds: Array,
    shortest: Array,
    outcomes: Array,
    weights: Array,
    growth: Growth,
    needed: Array | None = None,
) -> Table:
    """A table of `outcome` and `cost`, for `Table.find` with the same `seeds` and `shortest`.

    An example's outcome holds only for endings of its `needed` length: `-ce` to `-ka` needs two.
    """
    values, outcomes = np.unique(outcomes, return_inverse=True)
    width, sizes = max(len(values), 1), spans.sizes
    rows, parents = np.arange(len(seeds)), np.zeros(len(seeds), np.intp)
    level = Table(np.zeros(0, np.int64), {"outcome": np.zeros(0, np.intp), "share": np.zeros(0)})
    nodes, levels = np.zeros(1, np.int64), []
    for depth in range(growth.depth + 1):
        size = shortest[rows] + depth
        keys = spans.take(rows).last(size).keys(seeds[rows])
        above = nodes[parents]
        nodes, first, parents = np.unique(keys, return_index=True, return_inverse=True)
        totals = np.bincount(parents, weights[rows], len(nodes))
        alive = totals >= (growth.support if depth else 0)
        usable = alive[parents] if needed is None else alive[parents] & (needed[rows] <= size)
        pairs, places = np.unique((parents * width + outcomes[rows])[usable], return_inverse=True)
        masses = np.bincount(places, weights[rows][usable], len(pairs))
        variety = np.bincount(pairs // width, minlength=len(nodes))
        settled = (variety == 1) & (np.bincount(pairs // width, masses, len(nodes)) >= totals)
        trust = (growth.smoothing + variety / 2) * alive * (depth > 0)
        heirs, inherited, shares = _inheritance(level, above[first], alive)
        pairs = np.concatenate([pairs, heirs * width + inherited])
        masses = np.concatenate([masses, shares * trust[heirs]])
        level = _level(nodes, pairs, masses, totals + trust, width, growth.floor)
        levels.append(level)
        going = (alive & ~settled)[parents] & (size < sizes[rows])
        rows, parents = rows[going], parents[going]
    return Table.of(
        np.concatenate([level.keys for level in levels]),
        outcome=values[np.concatenate([level["outcome"] for level in levels])],
        cost=costs_of(np.concatenate([level["share"] for level in levels])),
    )


def _inheritance(level: Table, above: Array, alive: Array) -> tuple[Array, Array, Array]:
    """Each living ending with every outcome and share of the ending one letter shorter."""
    low = level.keys.searchsorted(above)
    sizes = (level.keys.searchsorted(above, "right") - low) * alive
    heirs = np.arange(len(above)).repeat(sizes)
    entries = (low + sizes - sizes.cumsum())[heirs] + np.arange(len(heirs))
    return heirs, level["outcome"][entries], level["share"][entries]


def _level(
    nodes: Array, pairs: Array, masses: Array, totals: Array, width: int, floor: float
) -> Table:
    pairs, places = np.unique(pairs, return_inverse=True)
    owners, outcomes = np.divmod(pairs, width)
    shares = np.bincount(places, masses, len(pairs)) / totals[owners]
    level = Table(nodes[owners], {"outcome": outcomes, "share": shares})
    return level.where(shares >= floor * group_maxima(owners, shares))
