"""A linear SVM with squared hinge loss, each label against the rest.

This is the dual coordinate descent of Hsieh et al. (2008), as in scikit-learn's `LinearSVC`. It
learns many labels in one pass, since fetching a term's weights costs more than using them.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Floats, Indices
from flekta.categorisation.learners.coefficients import Coefficients
from flekta.categorisation.targets import Targets
from flekta.runtime.kernels import kernel

_LABELS_AT_ONCE = 32
# How many float32 values the narrow and the wide vector instructions take.
_NARROW_LANES, _WIDE_LANES = 4, 8
_FLOATS_IN_CACHE_LINE = 16
_MOST_SWEEPS = 200
_USUAL_SWEEPS = 6
_TOLERANCE = 0.07  # On the root mean square of the gradients that are not zero.


class _Problem(NamedTuple):
    # The matrix. Unsigned, an index is never tested for counting from the end.
    indptr: NDArray[np.uint32]
    indices: NDArray[np.uint32]
    data: Floats
    documents: Indices  # The rows to learn from.
    squares: Floats  # Per row: its squared length.
    unit: float  # The mean of `squares`. It is also the square of the bias's constant input.
    # Document × label: half the inverse of the cost of an error, negative if the label is absent.
    slacks: Floats


class _Solution(NamedTuple):
    alphas: Floats  # Document × label: the dual variables.
    weights: Floats  # Term × lane, float32. Lanes beyond the labels stay 0.
    biases: Floats  # Per label.


def fit_svm(
    rows: CsrMatrix, targets: Targets, documents: Indices, tolerance: float = _TOLERANCE
) -> Coefficients:
    """Learn from the rows that `documents` lists.

    Rare labels count for more. The cost is 1 for rows of mean squared length, so the unit in
    which terms are weighted does not matter.
    """
    squares = rows.squares()
    unit = float(squares[documents].mean()) or 1.0
    # Where a few long rows set the unit, the scores of the others differ only in the last digits.
    tolerance *= math.sqrt(float(np.median(squares[documents])) / unit) or 1.0
    training = targets.take(documents)
    label_costs = _label_costs(training)
    document_slacks = unit / 2 / training.weights[:, None]
    indptr, indices = rows.indptr.view(np.uint32), rows.indices.view(np.uint32)

    labels = len(targets.labels)
    weights = np.empty((rows.width, labels), np.float32)
    biases = np.empty(labels)
    for first in range(0, labels, _LABELS_AT_ONCE):
        block = slice(first, first + _LABELS_AT_ONCE)
        signed = np.where(training.indicators[:, block], 1 / label_costs[block], -1)
        slacks = signed * document_slacks
        problem = _Problem(indptr, indices, rows.data, documents, squares, unit, slacks)
        weights[:, block], biases[block] = _solve(problem, rows.width, tolerance)
    return Coefficients(weights, biases)


def _label_costs(targets: Targets) -> Floats:
    """Per label: what missing one of its documents costs, where a false alarm costs 1."""
    sizes = np.maximum(targets.sizes, 1)
    if targets.multilabel:
        return np.asarray(np.sqrt(len(targets) / sizes / 2))
    return np.asarray(sizes.mean() / sizes)


def _solve(problem: _Problem, terms: int, tolerance: float) -> Coefficients:
    documents, labels = problem.slacks.shape
    lanes = _NARROW_LANES
    if labels > _NARROW_LANES:
        lanes = math.ceil(labels / _WIDE_LANES) * _WIDE_LANES
    solution = _Solution(
        np.zeros((documents, labels)), _aligned_zeros(terms, lanes), np.zeros(labels)
    )
    scratch = np.zeros(lanes, np.float32)
    shuffler = np.random.default_rng(0)
    sweep = _sweep.sized(2 * len(problem.data) * lanes * _USUAL_SWEEPS)
    for _ in range(_MOST_SWEEPS):
        error = sweep(problem, shuffler.permutation(documents), solution, scratch)
        if error < tolerance**2:
            break
    return Coefficients(solution.weights[:, :labels], solution.biases)


def _aligned_zeros(terms: int, lanes: int) -> Floats:
    """Term × lane, placed so that no term's weights lie in more cache lines than they must."""
    space = np.zeros(terms * lanes + _FLOATS_IN_CACHE_LINE, np.float32)
    address = space.ctypes.data // space.itemsize
    first = -address % _FLOATS_IN_CACHE_LINE
    return space[first : first + terms * lanes].reshape(terms, lanes)


@kernel
def _sweep(problem: _Problem, order: Indices, solution: _Solution, scratch: Floats) -> float:
    """Visit each document once. Gives the mean square of the gradients that called for a step.

    The two innermost loops work in float32, which doubles their speed. Their cast to it makes the
    plain run round exactly as the compiled one does.
    """
    indptr, indices, data, documents, squares, unit, slacks = problem
    alphas, weights, biases = solution
    lanes = len(scratch)
    error, steps = 0.0, 0
    for turn in range(len(order)):
        document = order[turn]
        row = documents[document]
        # First `scratch` gathers the row's product with each label's weights.
        for lane in range(lanes):
            scratch[lane] = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            term, value = indices[entry], np.float32(data[entry])
            for lane in range(lanes):
                scratch[lane] += value * weights[term, lane]
        # Then it holds the multiple of the row that each label's weights must gain.
        steps_before = steps
        for label in range(len(biases)):
            side = 1.0 if slacks[document, label] > 0.0 else -1.0
            slack, alpha = side * slacks[document, label], alphas[document, label]
            gradient = side * (scratch[label] + biases[label]) - 1.0 + slack * alpha
            scratch[label] = 0.0
            if gradient < 0.0 or alpha > 0.0:
                change = max(-gradient / (squares[row] + unit + slack), -alpha)
                scratch[label] = side * change
                alphas[document, label] = alpha + change
                biases[label] += side * change * unit
                error += gradient * gradient
                steps += 1
        if steps > steps_before:
            for entry in range(indptr[row], indptr[row + 1]):
                term, value = indices[entry], np.float32(data[entry])
                for lane in range(lanes):
                    weights[term, lane] += value * scratch[lane]
    return error / max(steps, 1)
