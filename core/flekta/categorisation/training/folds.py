"""Holding documents out of training, to learn how far the model can be trusted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.targets import Targets

FOLDS = 5
# More held-out documents would add little, so further folds are spared. A blend learns its weights
# from them, where a single learner only measures itself.
_ENOUGH_FOR_BLEND, _ENOUGH_FOR_ONE_LEARNER = 3_000, 1_500
# These bound the memory that one fold's scores take: its documents, and those times the labels.
_MOST_DOCUMENTS_IN_FOLD, _MOST_SCORES_IN_FOLD = 20_000, 5_000_000
_NEVER_HELD_OUT = -1


@dataclass(frozen=True, eq=False)
class Fold:
    trained: Indices  # Documents.
    held: Indices
    # Of all the documents. Guessed labels differ by fold, as they must not rest on held-out ones.
    own_targets: Targets | None = None

    def targets(self, shared: Targets) -> Targets:
        return shared if self.own_targets is None else self.own_targets


class HeldOutScores(NamedTuple):
    """What some documents got from models that had not seen them."""

    documents: Indices
    scores: Floats  # Document × label.
    has_known_terms: Flags

    def take(self, chosen: Flags) -> HeldOutScores:
        return HeldOutScores(
            self.documents[chosen], self.scores[chosen], self.has_known_terms[chosen]
        )


def make_folds(
    targets: Targets, groups: Indices, *, blends: bool = True, complete: bool = False
) -> list[Fold]:
    """Stratified folds that keep each group whole. `groups` gives each document a number.

    A large corpus gets only its first folds, unless all are asked for with `complete`. A label's
    only group is never held out, so a tiny corpus may give no fold at all.
    """
    if not len(targets):
        return []
    largest = min(_MOST_DOCUMENTS_IN_FOLD, _MOST_SCORES_IN_FOLD // len(targets.labels))
    count = max(FOLDS, len(targets) // largest)
    enough = min(_ENOUGH_FOR_BLEND if blends else _ENOUGH_FOR_ONE_LEARNER, largest // 2)
    fold_numbers = _deal(targets, groups, count)
    folds: list[Fold] = []
    for number in range(count):
        held = fold_numbers == number
        if held.any():
            folds.append(Fold(np.flatnonzero(~held), np.flatnonzero(held)))
        if not complete and len(held_out(folds)) >= enough:
            break
    return folds


def held_out(folds: Sequence[Fold]) -> Indices:
    """The documents of one fold after those of another."""
    return np.concatenate([np.zeros(0, np.intp), *(fold.held for fold in folds)])


def _deal(targets: Targets, groups: Indices, folds: int) -> Indices:
    """Each document's fold. Groups are sorted by their rarest label, and dealt out in turn."""
    groups = np.unique(groups, return_inverse=True)[1]
    group_count = int(groups.max()) + 1
    documents, labels = np.nonzero(targets.indicators)
    pairs = np.unique(labels * group_count + groups[documents])
    pair_labels, pair_groups = np.divmod(pairs, group_count)
    groups_with_label = np.bincount(pair_labels)[pair_labels]

    rarest_label = np.full(group_count, -1)
    commonest_first = (-groups_with_label).argsort(kind="stable")
    rarest_label[pair_groups[commonest_first]] = pair_labels[commonest_first]  # The last one stays.

    shuffled = np.random.default_rng(0).random(group_count)
    fold_of_group = np.empty(group_count, np.intp)
    fold_of_group[np.lexsort((shuffled, rarest_label))] = np.arange(group_count) % folds
    fold_of_group[pair_groups[groups_with_label == 1]] = _NEVER_HELD_OUT
    return fold_of_group[groups]
