"""Linear discriminant analysis, for a few hundred columns that nearly every document has."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array, Flags, owners

_DOCUMENTS_AT_ONCE = 1 << 11
_LEAST_VARIANCE = 1e-9


class Moments(NamedTuple):
    means: Array  # Column × label.
    within: Array  # The covariance about a document's own label's mean.
    variances: Array  # Per column, about the mean of all documents.

    @staticmethod
    def of(rows: CsrMatrix, columns: Array, documents: Array, indicators: Flags) -> Moments:
        """`indicators` are those of all the rows. A document counts once for each of its labels."""
        places = np.full(rows.width, len(columns))  # One more place takes the other columns.
        places[columns] = np.arange(len(columns))
        sums, scatter = np.zeros((len(columns), indicators.shape[1])), np.zeros((len(columns),) * 2)
        for first in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            some = documents[first : first + _DOCUMENTS_AT_ONCE]
            part, block = rows.take(some), np.zeros((len(some), len(columns) + 1))
            block[owners(part.indptr), places[part.indices]] = part.data
            sums += block[:, :-1].T @ indicators[some]
            block = block[:, :-1] * np.sqrt(indicators[some].sum(axis=1, keepdims=True))
            scatter += block.T @ block
        sizes = np.maximum(indicators[documents].sum(axis=0), 1)
        means, total = sums / sizes, sizes.sum()
        variances = scatter.diagonal() / total - (sums.sum(axis=1) / total) ** 2
        within = (scatter - means @ sums.T) / total
        return Moments(means, within, np.maximum(variances, _LEAST_VARIANCE))


def by_distance(moments: Moments, shrinkage: float) -> tuple[Array, Array]:
    """Weights and biases that prefer the nearest mean. The covariance shrinks to a sphere."""
    means, within, variances = moments
    sphere = variances.mean() * np.eye(len(means))
    weights = np.linalg.solve(within + shrinkage * (sphere - within), means)
    return weights, -(weights * means).sum(axis=0) / 2


def by_angle(moments: Moments, shrinkage: float) -> tuple[Array, Array]:
    """The cosine form of Burrows's Delta, which holds no label's few documents against it."""
    means, within, variances = moments
    centre = means.mean(axis=1)
    offsets = means - centre[:, None]
    weights = np.linalg.solve(within + shrinkage * (np.diag(variances) - within), offsets)
    weights /= np.sqrt((weights * offsets).sum(axis=0) + _LEAST_VARIANCE)
    return weights, -centre @ weights
