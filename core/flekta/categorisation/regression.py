"""The small logistic regression that turns held-out scores into probabilities."""

from __future__ import annotations

import numpy as np

from flekta.text.columns import Array, Flags

_MOST_STEPS = 30
_WEIGHT_PENALTY = 0.01


def probabilities_of(logits: Array, several: bool) -> Array:
    if several:
        return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def spreads_of(scores: Array, several: bool) -> Array:
    """Per source: the standard deviation of that part of its scores which can decide anything."""
    return np.asarray(_centred(scores, several).std(axis=(1, 2)))


def regress(
    scores: Array,
    marks: Flags,
    several: bool,
    bias_penalty: float,
    importance: Array | None = None,
    weight_penalty: float = _WEIGHT_PENALTY,
    prior: Array | None = None,
) -> tuple[Array, Array]:
    """A weight for each source of `scores` (source × document × label), and a bias per label.

    Newton's method on the log loss, with a squared penalty on both. `importance` weighs documents.
    The penalty draws each weight towards its `prior`, given for scores of unit spread, or to 0.
    """
    sources, documents, labels = scores.shape
    spreads = np.maximum(spreads_of(scores, several), 1e-12)
    inputs = _centred(scores, several) / spreads[:, None, None]
    importance = (np.ones(documents) if importance is None else importance)[:, None]
    # As in Platt's scaling, the marks are softened: a few right answers do not prove certainty.
    doubt = 1 / (marks.sum() + 2)
    wanted = marks * (1 - doubt) + doubt / labels
    penalties = np.repeat([weight_penalty, bias_penalty], [sources, labels])
    if several:  # One more source, of ones, carries what all the biases share.
        inputs = np.concatenate([inputs, np.ones((1, documents, labels))])
        penalties = np.insert(penalties, sources, _WEIGHT_PENALTY)
    start = np.zeros(len(penalties))
    start[:sources] = 0 if prior is None else prior
    solution = _minimise(inputs, wanted, several, importance, penalties, start)
    weights, biases = solution[:sources] / spreads, solution[-labels:]
    if several:
        biases = biases + solution[sources] - weights @ scores.mean(axis=(1, 2))
    # The last digits depend on how many threads the linear algebra had.
    return _rounded(weights), biases.round(4)


def _centred(scores: Array, several: bool) -> Array:
    return np.asarray(scores - scores.mean(axis=(1, 2) if several else 2, keepdims=True))


def _minimise(
    inputs: Array, wanted: Array, several: bool, importance: Array, penalties: Array, start: Array
) -> Array:
    sources = len(inputs)

    def loss_at(point: Array) -> tuple[float, Array]:
        guess = probabilities_of(
            np.tensordot(point[:sources], inputs, 1) + point[sources:], several
        )
        losses = wanted * np.log(guess + 1e-300)
        if several:
            losses += (1 - wanted) * np.log(1 - guess + 1e-300)
        return float(penalties @ (point - start) ** 2 / 2 - (importance * losses).sum()), guess

    point = start
    loss, guess = loss_at(point)
    for _ in range(_MOST_STEPS):
        errors = importance * (guess - wanted)
        gradient = np.concatenate([np.tensordot(inputs, errors, 2), errors.sum(axis=0)])
        curvature = _curvature(inputs, guess, several, importance) + np.diag(penalties)
        step = np.linalg.solve(curvature, gradient + penalties * (point - start))
        while (trial := loss_at(point - step))[0] > loss and abs(step).max() > 1e-6:
            step /= 2
        gain, point, (loss, guess) = loss - trial[0], point - step, trial
        if gain < 1e-3:
            break
    return point


def _curvature(inputs: Array, guess: Array, several: bool, importance: Array) -> Array:
    spread = importance * guess * ((1 - guess) if several else 1)
    weighted = inputs * spread
    across = weighted.sum(axis=1)
    among = np.tensordot(weighted, inputs, ((1, 2), (1, 2)))
    curvature = np.block([[among, across], [across.T, np.diag(spread.sum(axis=0))]])
    if not several:
        means = np.concatenate([(inputs * guess).sum(axis=2).T, guess], axis=1)
        curvature -= means.T @ (importance * means)
    return curvature


def _rounded(values: Array) -> Array:
    return np.array([float(f"{value:.4g}") for value in values])
