"""Linear discriminant analysis, for a few hundred columns that nearly every document has."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Floats, Indices
from flekta.categorisation.learners.coefficients import Coefficients
from flekta.categorisation.targets import Targets

_DOCUMENTS_AT_ONCE = 1 << 10
_LEAST_VARIANCE = 1e-9


class Moments(NamedTuple):
    means: Floats  # Column × label.
    within: Floats  # The covariance about a document's own label's mean.
    variances: Floats  # Per column, about the mean of all documents.

    @staticmethod
    def of(rows: CsrMatrix, columns: int, targets: Targets, documents: Indices) -> Moments:
        """Of the first so many columns. A document counts once for each of its labels."""
        sums = np.zeros((columns, len(targets.labels)))
        scatter = np.zeros((columns, columns))
        sizes = np.zeros(len(targets.labels))
        for first in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            some = documents[first : first + _DOCUMENTS_AT_ONCE]
            values, part = rows.to_dense(some, columns), targets.take(some)
            present = np.flatnonzero(part.sizes)
            memberships = part.indicators[:, present] * part.weights[:, None]
            sums[:, present] += values.T @ memberships
            sizes[present] += memberships.sum(axis=0)
            values *= np.sqrt(memberships.sum(axis=1, keepdims=True))
            scatter += values.T @ values
        sizes[sizes == 0] = 1
        means, total = sums / sizes, sizes.sum()
        variances = scatter.diagonal() / total - (sums.sum(axis=1) / total) ** 2
        within = (scatter - means @ sums.T) / total
        return Moments(means, within, np.maximum(variances, _LEAST_VARIANCE))


def by_distance(moments: Moments, shrinkage: float) -> Coefficients:
    """Prefers the label with the nearest mean. The covariance shrinks towards a sphere."""
    means, within, variances = moments
    sphere = variances.mean() * np.eye(len(means))
    weights = np.linalg.solve(within + shrinkage * (sphere - within), means)
    return Coefficients(weights, -(weights * means).sum(axis=0) / 2)


def by_angle(moments: Moments, shrinkage: float) -> Coefficients:
    """The cosine form of Burrows's Delta, which holds no label's few documents against it."""
    means, within, variances = moments
    centre = means.mean(axis=1)
    offsets = means - centre[:, None]
    weights = np.linalg.solve(within + shrinkage * (np.diag(variances) - within), offsets)
    weights /= np.sqrt((weights * offsets).sum(axis=0) + _LEAST_VARIANCE)
    return Coefficients(weights, -centre @ weights)
