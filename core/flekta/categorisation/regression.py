"""The small logistic regression that turns held-out scores into probabilities.

Its inputs are whole tables of scores, document × label, each from one *source*. A label's logit is
the weighted sum of the sources' scores for that label, plus a bias.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Floats, Indices
from flekta.categorisation.learners.coefficients import Coefficients
from flekta.categorisation.targets import Targets

_MOST_STEPS = 30
_LEAST_GAIN = 1e-2  # In log loss, summed over the documents.
_LEAST_STEP = 1e-6
_LOOSE = 0.01  # A penalty that only keeps a weight finite.
_TINY = 1e-300  # Keeps a logarithm finite.
_LEAST_SPREAD = 1e-12
_DIGITS = 4  # Further digits depend on how many threads the linear algebra had.
# Newton's method costs the cube of the number of biases, and so many labels have too few held-out
# documents each to learn one from.
_MOST_LABELS_WITH_BIASES = 1_000
# A few weights need no more evidence than so many scores from each source, or so many documents.
_ENOUGH_SCORES, _ENOUGH_DOCUMENTS = 500_000, 400


@dataclass(frozen=True, eq=False)
class Prior:
    """Squared penalties, for scores of unit spread."""

    bias_penalty: float | None  # Draws each label's bias towards 0. None: all share one bias.
    weight_penalty: float = _LOOSE  # Draws each source's weight towards its `weights`.
    weights: Floats | float = 0.0
    # Draws each label's own weights towards the shared ones. None: it has none of its own.
    label_penalty: float | None = None


def probabilities_of(logits: Floats, multilabel: bool) -> Floats:
    """The logistic function of each label, or the softmax of each document."""
    if multilabel:
        return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))
    powers: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers


def spreads_of(scores: Floats, multilabel: bool) -> Floats:
    """Per source: the standard deviation of that part of its scores which can decide anything."""
    return np.asarray(_centred(scores, multilabel).std(axis=(1, 2)))


def sufficient_sample(targets: Targets) -> Indices:
    """Evenly spaced documents that are enough to regress on."""
    stride = 1 + targets.indicators.size // _ENOUGH_SCORES
    stride = min(stride, max(len(targets) // _ENOUGH_DOCUMENTS, 1))
    return np.arange(0, len(targets), stride)


def regress(scores: Floats, targets: Targets, prior: Prior) -> Coefficients:
    """Weights (source × label) for `scores` (source × document × label), and a bias per label.

    With one label per document, weights that differ by label are meant for scores whose mean over
    the labels is 0.
    """
    sources, documents, labels = scores.shape
    spreads = np.maximum(spreads_of(scores, targets.multilabel), _LEAST_SPREAD)
    standardised = _centred(scores, targets.multilabel) / spreads[:, None, None]
    inputs = np.concatenate([standardised, np.ones((1, documents, labels))])

    label_penalties = _label_penalties(prior, sources, labels)
    shared_penalties = [prior.weight_penalty] * sources + [_LOOSE]
    penalties = np.concatenate([shared_penalties, np.repeat(label_penalties, labels)])
    centre = np.zeros(len(penalties))
    centre[:sources] = prior.weights

    # As in Platt's scaling, the truth is softened: a few right answers do not prove certainty.
    doubt = 1 / (targets.indicators.sum() + 2)
    truth = targets.indicators * (1 - doubt) + doubt / labels
    importance = targets.weights[:, None] / targets.weights.mean()
    first_by_label = len(inputs) - len(label_penalties)
    loss = _LogLoss(inputs, first_by_label, truth, targets.multilabel, importance)

    table = loss.table(_minimise(loss, penalties, centre))
    weights, biases = table[:-1] / spreads[:, None], table[-1]
    if targets.multilabel:
        biases = biases - scores.mean(axis=(1, 2)) @ weights
    return Coefficients(_rounded(weights), biases.round(_DIGITS))


def _label_penalties(prior: Prior, sources: int, labels: int) -> list[float]:
    """One for each of the last inputs, those whose weight may differ from label to label."""
    if prior.bias_penalty is None or labels > _MOST_LABELS_WITH_BIASES:
        return []
    if prior.label_penalty is None:
        return [prior.bias_penalty]
    return [prior.label_penalty] * sources + [prior.bias_penalty]


class _Value(NamedTuple):
    loss: float
    probabilities: Floats


@dataclass(frozen=True, eq=False)
class _LogLoss:
    """The loss as a function of a *point*.

    A point lists a shared weight for each input. Then, for each input from `first_by_label` on,
    it lists what each label adds to that weight.
    """

    inputs: Floats  # Input × document × label. The last is all ones, and carries the biases.
    first_by_label: int
    truth: Floats  # Document × label.
    multilabel: bool
    importance: Floats  # Document × 1.

    def table(self, point: Floats) -> Floats:
        """The weights, input × label."""
        inputs, _, labels = self.inputs.shape
        table = point[:inputs, None].repeat(labels, axis=1)
        table[self.first_by_label :] += point[inputs:].reshape(-1, labels)
        return table

    def at(self, point: Floats) -> _Value:
        logits = np.einsum("il,idl->dl", self.table(point), self.inputs)
        probabilities = probabilities_of(logits, self.multilabel)
        likelihoods = self.truth * np.log(probabilities + _TINY)
        if self.multilabel:
            likelihoods += (1 - self.truth) * np.log(1 - probabilities + _TINY)
        return _Value(float(-(self.importance * likelihoods).sum()), probabilities)

    def gradient(self, probabilities: Floats) -> Floats:
        errors = self.importance * (probabilities - self.truth)
        table = np.einsum("idl,dl->il", self.inputs, errors)
        return np.concatenate([table.sum(axis=1), table[self.first_by_label :].ravel()])

    def hessian(self, probabilities: Floats) -> Floats:
        first, labels = self.first_by_label, probabilities.shape[1]
        by_label = (len(self.inputs) - first) * labels
        slopes = probabilities * (1 - probabilities) if self.multilabel else probabilities
        weighted = self.inputs * (self.importance * slopes)
        # Label × input × input: the products of two inputs, summed over the documents.
        products = weighted.transpose(2, 0, 1).copy() @ self.inputs.transpose(2, 1, 0).copy()
        shared = products.sum(axis=0)
        mixed = products[:, :, first:].transpose(1, 2, 0).reshape(len(shared), by_label)
        own = np.zeros((len(self.inputs) - first, labels) * 2)
        each = np.arange(labels)
        own[:, each, :, each] = products[:, first:, first:]
        hessian = np.block([[shared, mixed], [mixed.T, own.reshape(by_label, by_label)]])
        if not self.multilabel:
            # In a softmax, whatever raises all of a document's logits alike changes nothing.
            parts = self.inputs * (probabilities * np.sqrt(self.importance))
            means = np.concatenate([parts.sum(axis=2).T, *parts[first:]], axis=1)
            hessian -= means.T @ means
        return hessian


def _minimise(loss: _LogLoss, penalties: Floats, centre: Floats) -> Floats:
    """Newton's method, halving any step that does not help."""

    def penalised(point: Floats) -> _Value:
        value = loss.at(point)
        penalty = float(penalties @ (point - centre) ** 2 / 2)
        return _Value(value.loss + penalty, value.probabilities)

    point, value = centre, penalised(centre)
    for _ in range(_MOST_STEPS):
        gradient = loss.gradient(value.probabilities) + penalties * (point - centre)
        step = np.linalg.solve(loss.hessian(value.probabilities) + np.diag(penalties), gradient)
        trial = penalised(point - step)
        while trial.loss > value.loss and abs(step).max() > _LEAST_STEP:
            step /= 2
            trial = penalised(point - step)
        gain = value.loss - trial.loss
        point, value = point - step, trial
        if gain < _LEAST_GAIN:
            break
    return point


def _centred(scores: Floats, multilabel: bool) -> Floats:
    axes = (1, 2) if multilabel else 2
    return np.asarray(scores - scores.mean(axis=axes, keepdims=True))


def _rounded(values: Floats) -> Floats:
    rounded = [float(f"{value:.{_DIGITS}g}") for value in values.ravel().tolist()]
    return np.reshape(rounded, values.shape)
