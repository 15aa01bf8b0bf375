"""Holding documents out of training, to learn how far the model can be trusted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flekta.arrays.ragged import Array
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.targets import Targets

FOLDS = 5
# More held-out documents than this would sharpen the estimates little, so further folds are spared.
_ENOUGH_HELD_OUT = 3_000
_MOST_HELD_OUT = 20_000


@dataclass(frozen=True, eq=False)
class Fold:
    trained: Array  # Documents.
    held: Array


def make_folds(targets: Targets, groups: Array) -> list[Fold]:
    """Stratified folds that keep each group whole. `groups` numbers them from 0, per document.

    A label's only group is never held out, so a tiny corpus may give no fold at all.
    """
    documents, labels = np.nonzero(targets.indicators)
    count = int(groups.max()) + 1
    labels, members = np.divmod(np.unique(labels * count + groups[documents]), count)
    spread = np.bincount(labels, minlength=len(targets.labels))
    rarest = np.full(count, -1)
    by_rarity = (-spread[labels]).argsort(kind="stable")
    rarest[members[by_rarity]] = labels[by_rarity]
    parts = max(FOLDS, len(targets) // _MOST_HELD_OUT)
    places = np.empty(count, np.intp)
    places[np.lexsort((np.random.default_rng(0).random(count), rarest))] = np.arange(count) % parts
    places[members[spread[labels] == 1]] = -1
    folds: list[Fold] = []
    for part in range(parts):
        held = places[groups] == part
        if held.any() and sum(len(fold.held) for fold in folds) < _ENOUGH_HELD_OUT:
            folds.append(Fold(np.flatnonzero(~held), np.flatnonzero(held)))
    return folds


def duplicate_groups(counts: Sequence[Counts]) -> Array:
    """A group per document, shared by those that have the same terms."""
    first = counts[0]
    indicators = first.rows.data.view(np.int32).astype(np.int64) if first.dense else None
    indicators = first.keys[first.rows.indices] if indicators is None else indicators
    sums = np.concatenate([[0], indicators.cumsum()])[first.rows.indptr]
    return np.unique(np.diff(sums), return_inverse=True)[1]
