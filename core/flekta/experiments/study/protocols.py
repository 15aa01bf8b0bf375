"""Which documents to train on and which to test on. No text ever lies on both sides."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from flekta.arrays.ragged import Array, Column, Flags
from flekta.categorisation.targets import Targets
from flekta.datasets.dates import time_order
from flekta.errors import FlektaError, listed
from flekta.experiments.study.corpus import StudyCorpus
from flekta.experiments.study.definition import Protocol
from flekta.experiments.study.sampling import stratified_sample

_log = logging.getLogger("flekta")

_VALIDATION_PARTS = 3  # One training document in so many is held out to select a set-up.
_FOLDS_TO_HALVE = 4  # With fewer, half of the folds would be the tested one alone.


@dataclass(frozen=True, eq=False)
class Split:
    train: Array
    test: Array


@dataclass(frozen=True, eq=False)
class Design:
    """How a corpus is split for training and testing.

    On the validation splits, a set-up is selected without sight of a split's test documents. One
    serves each split whose test documents it does not train on.
    """

    description: str
    splits: Sequence[Split]
    validation_splits: Sequence[Split]

    @property
    def tested(self) -> Array:
        """The test documents of one split after those of another."""
        return np.concatenate([split.test for split in self.splits])

    @property
    def test_to_train(self) -> float:
        return len(self.tested) / sum(len(split.train) for split in self.splits)


def design(corpus: StudyCorpus, targets: Targets, protocol: Protocol, seed: int) -> Design:
    """The splits that a protocol asks for: by date, by a given test set, by group or by label."""
    if protocol.date_column:
        return _by_date(corpus, targets, protocol)
    if corpus.given_test.any():
        return _by_test_set(corpus, targets, seed)
    if protocol.group_column:
        return _by_group(corpus, targets, protocol, seed)
    folds = _stratified_folds(corpus.text_ids, targets, protocol.folds, seed)
    return _folded(corpus, folds, "stratified by label")


def _by_date(corpus: StudyCorpus, targets: Targets, protocol: Protocol) -> Design:
    times = time_order(corpus.split_values or (), corpus.ids)
    test = _newest(times, protocol.newest)
    held = np.zeros_like(test)
    held[~test] = _newest(times[~test], 1 / _VALIDATION_PARTS)
    return _single(corpus, targets, test, held, f"the newest by '{protocol.date_column}'")


def _by_test_set(corpus: StudyCorpus, targets: Targets, seed: int) -> Design:
    test = corpus.given_test
    training = np.flatnonzero(~test)
    kept = len(training) - len(training) // _VALIDATION_PARTS
    held = ~test
    held[stratified_sample(training, targets.ids, kept, seed)] = False
    return _single(corpus, targets, test, held, "of the given test set")


def _by_group(corpus: StudyCorpus, targets: Targets, protocol: Protocol, seed: int) -> Design:
    folds = _group_folds(corpus, targets, protocol.folds, seed)
    plan = _folded(corpus, folds, f"that keep each '{protocol.group_column}' together")
    if absent := _untrained(plan.splits, targets):
        raise FlektaError(
            f"Folds by '{protocol.group_column}' would leave {listed(absent)} out of training: "
            "a label needs documents in several groups. Add some, leave such labels out, or "
            "give a test set with --test."
        )
    return plan


def _stratified_folds(text_ids: Array, targets: Targets, count: int, seed: int) -> Array:
    """Each document's fold. Without duplicates, these are the folds of `StratifiedKFold`."""
    _, firsts, copies = np.unique(text_ids, return_index=True, return_inverse=True)
    strata = targets.ids[firsts]
    count = min(count, int(np.bincount(strata).max()))
    if count < 2:
        raise FlektaError("No label has two different texts, so none can be spared for testing.")
    if rare := [targets.labels[label] for label in np.flatnonzero(targets.sizes < count)]:
        _log.warning("These labels have fewer documents than there are folds: %s.", listed(rare))
    return _numbered(StratifiedKFold(count, shuffle=True, random_state=seed), strata)[copies]


def _group_folds(corpus: StudyCorpus, targets: Targets, count: int, seed: int) -> Array:
    """A document with no group is a group of its own."""
    names = ("" if value is None else str(value).strip() for value in corpus.split_values or ())
    groups = Column.of(name or row for row, name in enumerate(names))
    count = min(count, len(groups.values), int(np.bincount(targets.ids).max()))
    if count < 2:
        raise FlektaError("Folds by group need two groups or more, and a label with two documents.")
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    return np.unique(_numbered(splitter, targets.ids, groups.ids), return_inverse=True)[1]


def _numbered(splitter: StratifiedKFold, strata: Array, groups: Array | None = None) -> Array:
    folds = np.zeros(len(strata), int)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # About rare labels.
        for number, (_, test) in enumerate(splitter.split(strata, strata, groups)):
            folds[test] = number
    return folds


def _folded(corpus: StudyCorpus, folds: Array, how: str) -> Design:
    count = folds.max() + 1
    splits = [_split(corpus, folds != fold, folds == fold) for fold in range(count)]
    # A validation split tests on several folds, and serves each with its results on the others.
    if count >= _FOLDS_TO_HALVE:
        held = [folds % 2 == 0, folds % 2 == 1]
    else:
        held = [_with_part_of_the_rest(folds == fold) for fold in range(count)]
    validation_splits = [_split(corpus, ~test, test) for test in held]
    return Design(f"{count} folds {how}", splits, validation_splits)


def _with_part_of_the_rest(fold: Flags) -> Flags:
    place_in_rest = (~fold).cumsum()
    return np.asarray(fold | (place_in_rest % _VALIDATION_PARTS == 0))


def _single(corpus: StudyCorpus, targets: Targets, test: Flags, held: Flags, which: str) -> Design:
    split = _split(corpus, ~test, test)
    if copies := len(corpus) - len(split.train) - len(split.test):
        _log.warning("Left out of training, as copies of test documents: %d.", copies)
    absent = _untrained([split], targets)
    in_training = targets.indicators[split.train].any(axis=0)
    in_test = targets.indicators[split.test].any(axis=0)
    if not (in_training & in_test).any():
        raise FlektaError(
            f"No test document has a label that is trained on. They have: {listed(absent)}."
        )
    if absent:
        _log.warning("These labels have no training documents: %s.", listed(absent))
    usable = np.isin(np.arange(len(corpus)), split.train)
    validation = _split(corpus, usable & ~held, usable & held)
    description = f"trained on {len(split.train):,}, tested on {len(split.test):,} {which}"
    return Design(description, [split], [validation])


def _split(corpus: StudyCorpus, train: Flags, test: Flags) -> Split:
    train = train & ~np.isin(corpus.text_ids, corpus.text_ids[test])
    if not train.any() or not test.any():
        raise FlektaError(
            "Too few documents are left to train or to test on, once no text lies on both sides. "
            "Give more documents, and a test set that differs from the corpus."
        )
    return Split(np.flatnonzero(train), np.flatnonzero(test))


def _newest(times: Array, share: float) -> Flags:
    """Documents of the same time stay on the same side."""
    cuts, sizes = np.unique(times, return_counts=True)
    if len(cuts) < 2:
        raise FlektaError("Testing on the newest documents needs more different dates.")
    later = len(times) - sizes.cumsum()[:-1]
    return np.asarray(times > cuts[abs(later - share * len(times)).argmin()])


def _untrained(splits: Sequence[Split], targets: Targets) -> list[str]:
    trained = np.all([targets.indicators[split.train].any(axis=0) for split in splits], axis=0)
    return [targets.labels[label] for label in np.flatnonzero(~trained)]
