"""A linear SVM with squared hinge loss, each label against the rest.

This is the dual coordinate descent of Hsieh et al. (2008), as in scikit-learn's `LinearSVC`. It
learns many labels in one pass, since fetching a term's weights costs more than using them.
"""

from __future__ import annotations

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array
from flekta.categorisation.targets import Targets
from flekta.runtime.kernels import kernel

_LABELS_AT_ONCE = 32
_LANES = 4  # Of a vector instruction.
_CACHE_LINE = 64
_MOST_SWEEPS = 200
_TOLERANCE = 0.07  # On the root mean square of the gradients that are not zero.


def fit_svm(
    rows: CsrMatrix, targets: Targets, documents: Array, tolerance: float = _TOLERANCE
) -> tuple[Array, Array]:
    """Weights (term × label) and biases, learnt from some of the rows.

    Rare labels count for more. The cost is 1 for rows of mean squared length, so the unit in
    which terms are weighted does not matter.
    """
    squares = rows.squares()
    unit = float(squares[documents].mean()) or 1.0
    # Where a few long rows set the unit, the scores of the others differ only in the last digits.
    tolerance *= (float(np.median(squares[documents])) / unit) ** 0.5 or 1.0
    indicators = targets.indicators[documents]
    sizes = np.maximum(indicators.sum(axis=0), 1)
    boosts = np.sqrt(len(indicators) / sizes / 2) if targets.multilabel else sizes.mean() / sizes
    weights = np.empty((rows.width, len(sizes)), np.float32)
    biases = np.empty(len(sizes))
    for labels in np.array_split(np.arange(len(sizes)), -(-len(sizes) // _LABELS_AT_ONCE)):
        block = slice(labels[0], labels[-1] + 1)
        # Half the inverse of each cost, signed by the side that the document belongs on.
        slacks = np.where(indicators[:, block], 1 / boosts[block], -1) * (unit / 2)
        weights[:, block], biases[block] = _solve(rows, documents, squares, slacks, unit, tolerance)
    return weights, biases


def _solve(
    rows: CsrMatrix, documents: Array, squares: Array, slacks: Array, unit: float, tolerance: float
) -> tuple[Array, Array]:
    labels = slacks.shape[1]
    lanes = -(-labels // _LANES) * _LANES
    weights = _aligned_zeros(rows.width, lanes)
    alphas, biases, scratch = np.zeros_like(slacks), np.zeros(lanes), np.zeros(lanes)
    # Unsigned, an index is never tested for counting from the end.
    matrix = (rows.indptr.view(np.uint32), rows.indices.view(np.uint32), rows.data)
    shuffler = np.random.default_rng(0)
    for _ in range(_MOST_SWEEPS):
        error = _sweep.sized(len(rows.data) * lanes * 8)(
            matrix,
            (documents, shuffler.permutation(len(documents)), squares, unit),
            slacks,
            alphas,
            weights,
            biases,
            scratch,
        )
        if error < tolerance**2:
            break
    return weights[:, :labels], biases[:labels]


def _aligned_zeros(terms: int, lanes: int) -> Array:
    """No term's weights lie in more cache lines than they must."""
    space = np.zeros(terms * lanes + _CACHE_LINE // 4, np.float32)
    first = -space.ctypes.data % _CACHE_LINE // 4
    return space[first : first + terms * lanes].reshape(terms, lanes)


@kernel
def _sweep(
    rows: tuple[Array, Array, Array],
    plan: tuple[Array, Array, Array, float],
    slacks: Array,
    alphas: Array,
    weights: Array,
    biases: Array,
    scores: Array,
) -> float:
    """Visit each document once. Gives the mean square of the gradients that called for a step."""
    indptr, indices, data = rows
    documents, order, squares, unit = plan
    labels = len(biases)
    error, steps = 0.0, 0
    for turn in range(len(order)):
        item = order[turn]
        row = documents[item]
        for label in range(labels):
            scores[label] = biases[label]
        for entry in range(indptr[row], indptr[row + 1]):
            term, value = indices[entry], 1.0 * data[entry]
            for label in range(labels):
                scores[label] += value * weights[term, label]
        before = steps
        for label in range(slacks.shape[1]):
            side = 1.0 if slacks[item, label] > 0.0 else -1.0
            slack, alpha = side * slacks[item, label], alphas[item, label]
            gradient = side * scores[label] - 1.0 + slack * alpha
            change = max(-gradient / (squares[row] + unit + slack), -alpha)
            scores[label] = side * change
            if change != 0.0:
                alphas[item, label] = alpha + change
                biases[label] += side * change * unit
                error += gradient * gradient
                steps += 1
        if steps > before:
            for entry in range(indptr[row], indptr[row + 1]):
                term, value = indices[entry], 1.0 * data[entry]
                for label in range(labels):
                    weights[term, label] += value * scores[label]
    return error / max(steps, 1)
