"""Whether a difference is more than luck. Tests are two-sided, and intervals cover 95%."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from flekta.arrays.ragged import Array, Column, Flags

LEVEL = 0.05


@dataclass(frozen=True)
class Difference:
    """The first score minus the second."""

    value: float
    low: float
    high: float
    p: float


def corrected_t_test(first: Array, second: Array, test_to_train: float) -> Difference:
    """Scores per fold. `test_to_train` is the ratio of a fold's two sizes."""
    differences = first - second
    mean, folds = float(differences.mean()), len(differences)
    error = _corrected_error(differences, test_to_train)
    if np.isclose(error, 0):
        # Equal differences leave t undefined. Their signs can still be tested.
        return Difference(mean, mean, mean, 1.0 if np.isclose(mean, 0) else 0.5 ** (folds - 1))
    low, high = stats.t.interval(1 - LEVEL, folds - 1, mean, error)
    p = 2 * stats.t.sf(abs(mean) / error, folds - 1)
    return Difference(mean, max(float(low), -1.0), min(float(high), 1.0), float(p))


def mcnemar_test(first: Flags, second: Flags) -> Difference:
    """Exact, from whether each document was right. The interval is Agresti and Min's (2005)."""
    wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
    p = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0
    size = len(first) + 2
    error = np.sqrt(wins + losses + 1 - (wins - losses) ** 2 / size) / size
    low, high = np.clip(stats.norm.interval(1 - LEVEL, (wins - losses) / size, error), -1, 1)
    return Difference((wins - losses) / len(first), float(low), float(high), float(p))


def chance_test(truth: Flags, chosen: Flags) -> float:
    """One-sided: how likely so many right answers are, if the same ones are dealt out at random."""
    answers = Column.of(map(bytes, np.concatenate([truth, chosen])))
    true, given = answers.ids.reshape(2, -1)
    true_share, given_share = (
        np.bincount(ids, minlength=len(answers.values)) / len(ids) for ids in (true, given)
    )
    return float(stats.binom.sf((true == given).sum() - 1, len(true), true_share @ given_share))


def fold_interval(scores: Array, test_to_train: float) -> tuple[float, float]:
    reach = stats.t.isf(LEVEL / 2, len(scores) - 1) * _corrected_error(scores, test_to_train)
    return max(float(scores.mean() - reach), 0.0), min(float(scores.mean() + reach), 1.0)


def accuracy_interval(right: Flags) -> tuple[float, float]:
    """Wilson's."""
    test = stats.binomtest(int(right.sum()), len(right))
    low, high = test.proportion_ci(1 - LEVEL, "wilson")
    return float(low), float(high)


def holm(p_values: Sequence[float]) -> list[float]:
    """Raised so that the risk of even one false finding among them all stays at the level."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [float(p) for p in np.minimum(raised, 1)[order.argsort()]]


def _corrected_error(values: Array, test_to_train: float) -> float:
    """Folds share training data, so the usual error is too small (Nadeau and Bengio, 2003)."""
    return float(np.sqrt((1 / len(values) + test_to_train) * values.var(ddof=1)))
