"""A linear SVM with squared hinge loss, each label against the rest.

This is the dual coordinate descent of Hsieh et al. (2008), as in scikit-learn's `LinearSVC`. It
learns many labels in one pass, since fetching a term's weights costs more than using them.
"""

from __future__ import annotations

import numpy as np

from flekta.categorisation.rows import Rows
from flekta.categorisation.targets import Targets
from flekta.kernels import kernel
from flekta.text.columns import Array, Ints

_LABELS_AT_ONCE = 32
_MOST_SWEEPS = 200
TOLERANCE = 0.03  # On the root mean square of the gradients that are not zero.


def fit_svm(
    rows: Rows, targets: Targets, documents: Array, cost: float = 1.0, tolerance: float = TOLERANCE
) -> tuple[Array, Array]:
    """Weights (term × label) and biases, learnt from some of the rows.

    Rare labels count for more. `cost` is relative to the rows' mean squared length, so the unit
    in which terms are weighted does not matter.
    """
    squares = rows.squares()
    unit = float(squares[documents].mean()) or 1.0
    marks = targets.marks[documents]
    sizes = np.maximum(marks.sum(axis=0), 1)
    boosts = np.sqrt(len(marks) / sizes / 2) if targets.several else sizes.mean() / sizes
    weights = np.empty((rows.width, len(sizes)), np.float32)
    biases = np.empty(len(sizes))
    for labels in np.array_split(np.arange(len(sizes)), -(-len(sizes) // _LABELS_AT_ONCE)):
        block = slice(labels[0], labels[-1] + 1)
        # Half the inverse of each cost, signed by the side that the document belongs on.
        slacks = np.where(marks[:, block], 1 / boosts[block], -1) * (unit / (2 * cost))
        weights[:, block], biases[block] = _solve(rows, documents, squares, slacks, unit, tolerance)
    return weights, biases


def _solve(
    rows: Rows, documents: Array, squares: Array, slacks: Array, unit: float, tolerance: float
) -> tuple[Array, Array]:
    labels = slacks.shape[1]
    weights = np.zeros((rows.width, labels), np.float32)
    alphas, biases, scratch = np.zeros_like(slacks), np.zeros(labels), np.zeros(labels)
    shuffler = np.random.default_rng(0)
    for _ in range(_MOST_SWEEPS):
        error = _sweep.sized(len(rows.data) * labels * 2)(
            (rows.indptr, rows.indices, rows.data),
            (documents, shuffler.permutation(len(documents)), squares, unit),
            slacks,
            alphas,
            weights,
            biases,
            scratch,
        )
        if error < tolerance**2:
            break
    return weights, biases


@kernel
def _sweep(
    rows: tuple[Ints, Ints, Array],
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
        for label in range(labels):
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
