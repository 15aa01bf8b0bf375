"""Ranking terms by what they say about the labels.

The metrics follow Forman (2003). For one label, `tp` and `fp` count the documents with the term
inside and outside it, and `pos` and `neg` all the documents inside and outside it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.arrays.key_tables import Keys
from flekta.arrays.ragged import Array, Floats, Indices
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.targets import Targets

_LEAST_RATE = 0.0005  # Forman's stand-in for a rate of 0, which has no ratio and no quantile.
_LABELS_AT_ONCE = 16


def chi_squared(tp: Array, fp: Array, pos: Array, neg: Array) -> Array:
    """The sum over the four cells of (observed - expected)² / expected, multiplied out."""
    spread = pos * neg * (tp + fp) * (pos + neg - tp - fp)
    return np.asarray((pos + neg) * (tp * neg - fp * pos) ** 2 / np.maximum(spread, 1))


def information_gain(tp: Array, fp: Array, pos: Array, neg: Array) -> Array:
    left = _bits(tp, fp) + _bits(pos - tp, neg - fp)
    return np.asarray(np.maximum(_bits(pos, neg) - left, 0) / (pos + neg))


def f1_measure(tp: Array, fp: Array, pos: Array, neg: Array) -> Array:
    return np.asarray(2 * tp / (pos + tp + fp))


def probability_ratio(tp: Array, fp: Array, pos: Array, neg: Array) -> Array:
    return np.asarray(tp / pos / np.where(fp > 0, fp / neg, _LEAST_RATE))


def mutual_information(tp: Array, fp: Array, pos: Array, neg: Array) -> Array:
    """Pointwise, in bits. A term that the label lacks scores 0, not minus infinity."""
    return np.asarray(np.log2(np.where(tp > 0, tp * (pos + neg) / ((tp + fp) * pos), 1)))


def odds_ratio(tp: Array, fp: Array, pos: Array, neg: Array) -> Array:
    """A zero count in the denominator counts as one."""
    return np.asarray(tp * (neg - fp) / (np.maximum(pos - tp, 1) * np.maximum(fp, 1)))


def binormal_separation(tp: Array, fp: Array, pos: Array, neg: Array) -> Array:
    from scipy.special import ndtri

    inside, outside = (np.clip(r, _LEAST_RATE, 1 - _LEAST_RATE) for r in (tp / pos, fp / neg))
    return np.asarray(abs(ndtri(inside) - ndtri(outside)))


METRICS: dict[str, Callable[[Array, Array, Array, Array], Array]] = {
    "chi": chi_squared,
    "ig": information_gain,
    "f1": f1_measure,
    "pr": probability_ratio,
    "mi": mutual_information,
    "odds": odds_ratio,
    "bns": binormal_separation,
}


@dataclass(frozen=True, eq=False)
class Ranking:
    """Terms, the best first."""

    views: Indices  # An index into the counts that were ranked.
    columns: Indices
    scores: Floats

    def top(self, size: int) -> Ranking:
        return Ranking(self.views[:size], self.columns[:size], self.scores[:size])


def rank(counts: Sequence[Counts], targets: Targets, metric: str) -> Ranking:
    """A term scores its best value over the labels, each set against the rest.

    `tf` ranks by the number of occurrences. Of equal terms the commoner comes first. Dense views
    have no terms to rank. A spelling that several views have, such as `rok` in `chunk+lemma`,
    takes one place, as in the Czech paper's concatenated files.
    """
    parts = [
        _ScoredTerms.of(view, counted, targets, metric)
        for view, counted in enumerate(counts)
        if not counted.dense
    ]
    if not parts:
        return Ranking(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))
    terms = _ScoredTerms(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.lexsort((-terms.frequencies, -terms.scores))
    if len(parts) > 1:
        _, best_places = np.unique(terms.keys[order], return_index=True)
        order = order[np.sort(best_places)]
    return Ranking(terms.views[order], terms.columns[order], terms.scores[order])


class _ScoredTerms(NamedTuple):
    """An item in each array for every term that some document has."""

    views: Indices
    columns: Indices
    keys: Keys
    frequencies: Floats
    scores: Floats

    @staticmethod
    def of(view: int, counts: Counts, targets: Targets, metric: str) -> _ScoredTerms:
        frequencies = counts.rows.frequencies()
        columns = np.flatnonzero(frequencies)
        scores = _scores(counts, columns, frequencies[columns], targets, metric)
        views = np.full(len(columns), view)
        return _ScoredTerms(views, columns, counts.keys[columns], frequencies[columns], scores)


def _scores(
    counts: Counts, columns: Array, frequencies: Array, targets: Targets, metric: str
) -> Array:
    if metric == "tf":
        return np.asarray(counts.rows.column_sums(np.ones((len(targets), 1), np.bool_))[columns, 0])
    sizes = targets.sizes.astype(float)
    present = np.flatnonzero((sizes > 0) & (sizes < len(targets)))
    best = np.zeros(len(columns))
    for first in range(0, len(present), _LABELS_AT_ONCE):
        labels = present[first : first + _LABELS_AT_ONCE]
        tp = counts.rows.column_sums(targets.indicators[:, labels], presence=True)[columns].T
        pos = sizes[labels, None]
        values = METRICS[metric](tp, frequencies - tp, pos, len(targets) - pos)
        np.maximum(best, values.max(axis=0), out=best)
    return best


def _bits(one: Array, other: Array) -> Array:
    """The entropy of a two-way split, times the number of documents in it."""
    return np.asarray(_n_log_n(one + other) - (_n_log_n(one) + _n_log_n(other)))


def _n_log_n(n: Array) -> Array:
    return np.asarray(n * np.log2(np.maximum(n, 1)))
