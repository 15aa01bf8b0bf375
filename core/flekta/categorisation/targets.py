"""The labels of training documents, as a table of marks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from flekta.arrays.ragged import Array, Flags, lengths
from flekta.errors import FlektaError

MOST_LABELS = 5_000
# A smaller corpus may well be a list of one example per label.
_JUDGED_FROM = 50


@dataclass(frozen=True, eq=False)
class Targets:
    labels: tuple[str, ...]  # Sorted.
    indicators: Flags  # Document × label.
    multilabel: bool  # Whether a document may have more than one label.

    @staticmethod
    def of(documents: Sequence[Sequence[str]]) -> Targets:
        """From each document's labels. Refuses labels that nothing can be learnt from."""
        sizes = Counter(chain.from_iterable(documents))
        _check(sizes, documents)
        labels = tuple(sorted(sizes))
        indicators = indicators_of(documents, labels)
        return Targets(labels, indicators, bool((indicators.sum(axis=1) != 1).any()))

    def __len__(self) -> int:
        return len(self.indicators)

    @property
    def ids(self) -> Array:
        """Each document's label, or the first of its labels."""
        return np.asarray(self.indicators.argmax(axis=1))

    @property
    def sizes(self) -> Array:
        """How many documents each label has."""
        return np.asarray(self.indicators.sum(axis=0))

    def take(self, rows: Array) -> Targets:
        return Targets(self.labels, self.indicators[rows], self.multilabel)


def indicators_of(documents: Sequence[Sequence[str]], labels: Sequence[str]) -> Flags:
    numbers = {label: number for number, label in enumerate(labels)}
    indicators = np.zeros((len(documents), len(numbers)), np.bool_)
    rows = np.arange(len(documents)).repeat(lengths(documents))
    indicators[rows, [numbers[label] for label in chain.from_iterable(documents)]] = True
    return indicators


def _check(sizes: Counter[str], documents: Sequence[Sequence[str]]) -> None:
    if not documents:
        raise FlektaError("The corpus has no documents to learn from.")
    if len(sizes) < 2:
        found = f"only the label {next(iter(sizes))!r}" if sizes else "no labels"
        raise FlektaError(f"The corpus has {found}. Training needs documents of two or more.")
    nearly_all_differ = len(sizes) > 0.7 * sizes.total() and len(documents) >= _JUDGED_FROM
    if nearly_all_differ or len(sizes) > MOST_LABELS:
        cause = (
            "nearly every value differs, so these look like ids, titles or dates"
            if nearly_all_differ
            else f"the limit is {MOST_LABELS:,}"
        )
        examples = ", ".join(repr(label[:30]) for label, _ in sizes.most_common(3))
        raise FlektaError(
            f"{len(documents):,} documents have {len(sizes):,} labels ({examples}, …): {cause}. "
            "Name the column of categories with --label-column."
        )
