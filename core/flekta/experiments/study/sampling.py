"""Seeded samples that keep the labels' proportions."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Array


def stratified_sample(rows: Array, strata: Array, size: int, seed: int) -> Array:
    """`size` of `rows`, ascending. `strata` has a number for every document.

    A smaller sample lies within a larger one. Each stratum gets a row before any gets two.
    """
    shuffled = np.random.default_rng(seed).permutation(rows)
    shuffled = shuffled[strata[shuffled].argsort(kind="stable")]
    own = strata[shuffled]
    first, end = own.searchsorted(own), own.searchsorted(own, "right")
    places = (np.arange(len(own)) - first) / (end - first)
    return np.sort(shuffled[places.argsort(kind="stable")[:size]])
