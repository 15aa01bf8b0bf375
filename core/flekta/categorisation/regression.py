"""The small logistic regression that turns held-out scores into probabilities."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.arrays.ragged import Array, Flags

_MOST_STEPS = 30
_LOOSE = 0.01


@dataclass(frozen=True, eq=False)
class Prior:
    """Squared penalties, for scores of unit spread."""

    biases: float  # Draws each label's bias towards 0.
    weights: float = _LOOSE  # Draws each source's weight towards `guess`.
    guess: Array | float = 0.0
    by_label: float | None = None  # Lets each label's weights depart from the shared ones.


def probabilities_of(logits: Array, multilabel: bool) -> Array:
    if multilabel:
        return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def spreads_of(scores: Array, multilabel: bool) -> Array:
    """Per source: the standard deviation of that part of its scores which can decide anything."""
    return np.asarray(_centred(scores, multilabel).std(axis=(1, 2)))


def regress(
    scores: Array,
    indicators: Flags,
    multilabel: bool,
    prior: Prior,
    importance: Array | None = None,
) -> tuple[Array, Array]:
    """Weights (source × label) for `scores` (source × document × label), and a bias per label.

    Newton's method on the log loss. `importance` weighs documents. With one label per document,
    weights that differ by label are meant for scores whose mean over the labels is 0.
    """
    sources, documents, labels = scores.shape
    spreads = np.maximum(spreads_of(scores, multilabel), 1e-12)
    ones = np.ones((1, documents, labels))
    # The last source, of ones, carries the biases.
    inputs = np.concatenate([_centred(scores, multilabel) / spreads[:, None, None], ones])
    own = [prior.biases] if prior.by_label is None else [prior.by_label] * sources + [prior.biases]
    penalties = np.concatenate([[prior.weights] * sources, [_LOOSE], np.repeat(own, labels)])
    start = np.zeros(len(penalties))
    start[:sources] = prior.guess
    # As in Platt's scaling, the marks are softened: a few right answers do not prove certainty.
    doubt = 1 / (indicators.sum() + 2)
    wanted = indicators * (1 - doubt) + doubt / labels
    importance = np.ones(documents) if importance is None else importance
    problem = _Problem(inputs, len(own), wanted, multilabel, importance[:, None])
    table = problem.table(_minimise(problem, penalties, start))
    weights, biases = table[:-1] / spreads[:, None], table[-1]
    if multilabel:
        biases = biases - scores.mean(axis=(1, 2)) @ weights
    # The last digits depend on how many threads the linear algebra had.
    return np.vectorize(lambda value: float(f"{value:.4g}"))(weights), biases.round(4)


@dataclass(frozen=True, eq=False)
class _Problem:
    """A point has a weight per input, and then one per label for each of the last `own` inputs."""

    inputs: Array
    own: int
    wanted: Array
    multilabel: bool
    importance: Array

    def table(self, point: Array) -> Array:
        """Input × label."""
        shared = len(self.inputs)
        table = point[:shared, None].repeat(self.wanted.shape[1], axis=1)
        table[-self.own :] += point[shared:].reshape(self.own, -1)
        return table

    def loss(self, point: Array) -> tuple[float, Array]:
        guess = probabilities_of(
            np.einsum("il,idl->dl", self.table(point), self.inputs), self.multilabel
        )
        losses = self.wanted * np.log(guess + 1e-300)
        if self.multilabel:
            losses += (1 - self.wanted) * np.log(1 - guess + 1e-300)
        return float(-(self.importance * losses).sum()), guess

    def gradient(self, guess: Array) -> Array:
        table = np.einsum("idl,dl->il", self.inputs, self.importance * (guess - self.wanted))
        return np.concatenate([table.sum(axis=1), table[-self.own :].ravel()])

    def curvature(self, guess: Array) -> Array:
        own, labels = self.own, guess.shape[1]
        weighted = self.inputs * (self.importance * guess * ((1 - guess) if self.multilabel else 1))
        pairs = weighted.transpose(2, 0, 1).copy() @ self.inputs.transpose(2, 1, 0).copy()
        across = pairs[:, :, -own:].transpose(1, 2, 0).reshape(-1, own * labels)
        within = np.einsum("lij,lm->iljm", pairs[:, -own:, -own:], np.eye(labels))
        within = within.reshape(own * labels, -1)
        curvature = np.block([[pairs.sum(axis=0), across], [across.T, within]])
        if not self.multilabel:
            parts = self.inputs * (guess * np.sqrt(self.importance))
            means = np.concatenate([parts.sum(axis=2).T, *parts[-own:]], axis=1)
            curvature -= means.T @ means
        return curvature


def _minimise(problem: _Problem, penalties: Array, start: Array) -> Array:
    def loss_at(point: Array) -> tuple[float, Array]:
        loss, guess = problem.loss(point)
        return loss + float(penalties @ (point - start) ** 2 / 2), guess

    point = start
    loss, guess = loss_at(point)
    for _ in range(_MOST_STEPS):
        gradient = problem.gradient(guess) + penalties * (point - start)
        step = np.linalg.solve(problem.curvature(guess) + np.diag(penalties), gradient)
        while (trial := loss_at(point - step))[0] > loss and abs(step).max() > 1e-6:
            step /= 2
        gain, point, (loss, guess) = loss - trial[0], point - step, trial
        if gain < 1e-2:
            break
    return point


def _centred(scores: Array, multilabel: bool) -> Array:
    return np.asarray(scores - scores.mean(axis=(1, 2) if multilabel else 2, keepdims=True))
