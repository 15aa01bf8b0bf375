"""The labels of training documents, as a table of indicators."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from flekta.arrays.ragged import Array, Flags, Floats, Indices, lengths
from flekta.errors import FlektaError, listed
from flekta.text.spelling import lower, strip_diacritics

MOST_LABELS = 5_000
# With more different labels than this share of all those given, the column holds ids or titles.
_MOST_DISTINCT_SHARE = 0.7
# That is not held against a smaller corpus, which may well be a list of one example per label.
_FEWEST_DOCUMENTS_CHECKED = 50


@dataclass(frozen=True, eq=False)
class Targets:
    labels: tuple[str, ...]  # Sorted.
    indicators: Flags  # Document × label.
    multilabel: bool  # Whether a document may have more than one label.
    sample_weights: Floats | None = None  # Per document, above 0.
    values: Array | None = None  # Per label: what Python's caller knows it as, such as 7.
    guessed: Flags | None = None  # Per document: whether flekta gave its label, and no person.

    @staticmethod
    def of(
        documents: Sequence[Sequence[str]],
        declared: Collection[str] = (),
        sample_weights: Floats | None = None,
    ) -> Targets:
        """From each document's labels. Refuses labels that nothing can be learnt from.

        `declared` labels exist even if no document has them.
        """
        if not documents and not declared:
            raise FlektaError("The corpus has no documents to learn from.")
        sizes = Counter(chain.from_iterable(documents))
        labels = tuple(sorted({*sizes, *declared}))
        _check_are_enough(labels)
        _check_are_spelt_alike(declared, sizes)
        _check_are_categories(sizes, len(documents))
        indicators = indicators_of(documents, labels)
        multilabel = any(len(set(own)) != 1 for own in documents)
        return Targets(labels, indicators, multilabel, sample_weights)

    def __len__(self) -> int:
        return len(self.indicators)

    @property
    def ids(self) -> Indices:
        """Each document's label, or the first of its labels."""
        return np.asarray(self.indicators.argmax(axis=1))

    @cached_property
    def sizes(self) -> Indices:
        """How many documents each label has."""
        return np.asarray(self.indicators.sum(axis=0))

    @property
    def weights(self) -> Floats:
        """How much each document counts."""
        return np.ones(len(self)) if self.sample_weights is None else self.sample_weights

    @property
    def is_guessed(self) -> Flags:
        return np.zeros(len(self), np.bool_) if self.guessed is None else self.guessed

    def take(self, rows: Indices | Flags) -> Targets:
        return replace(
            self,
            indicators=self.indicators[rows],
            sample_weights=None if self.sample_weights is None else self.sample_weights[rows],
            guessed=None if self.guessed is None else self.guessed[rows],
        )


def indicators_of(documents: Sequence[Sequence[str]], labels: Sequence[str]) -> Flags:
    """Document × label: whether the document has the label."""
    numbers = {label: number for number, label in enumerate(labels)}
    indicators = np.zeros((len(documents), len(numbers)), np.bool_)
    rows = np.arange(len(documents)).repeat(lengths(documents))
    indicators[rows, [numbers[label] for label in chain.from_iterable(documents)]] = True
    return indicators


def _check_are_enough(labels: Sequence[str]) -> None:
    if len(labels) < 2:
        found = f"only the label {labels[0]!r}" if labels else "no labels"
        raise FlektaError(f"The corpus has {found}. Training needs two labels or more.")


def _check_are_spelt_alike(declared: Collection[str], used: Collection[str]) -> None:
    """`--label Zdravi` beside rows labelled `zdraví` would quietly make two labels."""
    undeclared = set(used).difference(declared)
    by_spelling = {strip_diacritics(lower(label)): label for label in sorted(undeclared)}
    for label in declared:
        if twin := by_spelling.get(strip_diacritics(lower(label))):
            raise FlektaError(
                f"The label {label!r} is described, but the documents have {twin!r}. "
                "Spell the two alike."
            )


def _check_are_categories(sizes: Counter[str], documents: int) -> None:
    nearly_all_differ = len(sizes) > _MOST_DISTINCT_SHARE * sizes.total()
    if nearly_all_differ and documents >= _FEWEST_DOCUMENTS_CHECKED:
        cause = "nearly every value differs, so these look like ids, titles or dates"
    elif len(sizes) > MOST_LABELS:
        cause = f"the limit is {MOST_LABELS:,}"
    else:
        return
    raise FlektaError(
        f"{documents:,} documents have {len(sizes):,} labels ({listed(sizes, 3)}): {cause}. "
        "Name the column of categories with --label-column."
    )
