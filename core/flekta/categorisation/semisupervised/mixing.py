"""A blend that learns from people's labels and from guessed ones, and keeps the two apart.

The usual base learners see only people's labels, as they would learn wrong guesses by heart.
Naive Bayes and the discriminant also learn from the guesses. Each group gets a stack of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.classifier import Classifier
from flekta.categorisation.ensemble.auto import BaseLearner, base_learners_of
from flekta.categorisation.ensemble.base_learners import Method, TrainingSet, bayes, discriminant
from flekta.categorisation.ensemble.blending import Ensemble
from flekta.categorisation.ensemble.blocks import Block, most_terms
from flekta.categorisation.ensemble.stacking import Stack, fit_stack
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import commonest_vocabulary
from flekta.categorisation.learners.coefficients import Coefficients
from flekta.categorisation.regression import spreads_of
from flekta.categorisation.semisupervised.plans import Plan
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.folds import held_out
from flekta.runtime.parallel import ordered_map

# With so many labelled documents for each label, the two groups count the same.
_EVEN_AT = 20
# Through rare terms a model would learn guessed labels by heart, and then be sure of wrong ones
# when it classifies the same texts. So a term needs this share of the documents, within bounds.
_FEWEST_SHARE, _FEWEST_DOCUMENTS = 0.02, (3, 12)
_VIEWS_FOR_GUESSES = ("lemma:bare", "chars:bare")
_BAYES_PRIOR_WEIGHT, _DENSE_PRIOR_WEIGHT = 0.2, 1.0


class _Group(NamedTuple):
    """Some of the learners, stacked. Its stack gives the others the weight 0."""

    stack: Stack
    scores: Floats  # Held-out document × label.


@dataclass(frozen=True, eq=False)
class Mixture:
    ensemble: Ensemble
    held: Indices  # Documents, labelled and not.
    scores: Floats  # Learner × held-out document × label.
    without_guesses: _Group | None  # None if people's labels cannot make a model by themselves.
    with_guesses: _Group
    share_of_guesses: float

    @staticmethod
    def of(counts: Sequence[Counts], given: Plan, guessed: Plan, jobs: int | None) -> Mixture:
        """`given` has people's labels and the descriptions, and `guessed` all the rows."""
        sizes = given.targets.take(~given.targets.is_guessed).sizes
        usual = given.targets if sizes.all() and given.folds else None
        usable = [counted for counted in counts if len(counted.rows.data)]
        chosen = [one for one in usable if one.dense or one.view in _VIEWS_FOR_GUESSES]
        blocks = ordered_map(
            lambda one: _block(one, guessed.targets, usual, one in chosen),
            chosen if usual is None else usable,
            jobs,
        )
        ensemble = Ensemble([block for block in blocks if block.learners], guessed.targets, jobs)
        methods = [learner.method for block in ensemble.blocks for learner in block.learners]
        is_usual = np.array([isinstance(method, _OnFirstRows) for method in methods])
        held, scores = held_out(guessed.folds), ensemble.scores(guessed.folds)
        group = partial(_group, ensemble, held, scores)
        with_guesses = group(~is_usual, np.ones(len(held), np.bool_))
        if usual is None:
            return Mixture(ensemble, held, scores, None, with_guesses, 1.0)
        without_guesses = group(is_usual, held < len(usual))
        per_label = 1 / np.mean(1 / sizes)  # Harmonic, since a rare label needs the guesses most.
        share = float(_EVEN_AT / (_EVEN_AT + per_label))
        return Mixture(ensemble, held, scores, without_guesses, with_guesses, share)

    def usual_scores(self, dense: bool, view: str | None = None) -> list[Floats]:
        """Of each learner that saw no guess: on dense views or the others, or on just one."""
        learners = [(block, one) for block in self.ensemble.blocks for one in block.learners]
        return [
            scores
            for (block, learner), scores in zip(learners, self.scores, strict=True)
            if isinstance(learner.method, _OnFirstRows)
            and block.counts.dense == dense
            and view in (None, block.counts.view)
        ]

    def classifier(self) -> Classifier:
        stack, scores = self.with_guesses
        if self.without_guesses is not None:
            other = self.without_guesses
            spreads = spreads_of(np.stack([other.scores, scores]), self.ensemble.targets.multilabel)
            share = self.share_of_guesses
            factor = (1 - share) / share * spreads[1] / (spreads[0] or 1.0)
            stack = Stack(
                stack.weights + factor * other.stack.weights,
                stack.biases + factor * other.stack.biases,
                share * stack.shares + (1 - share) * other.stack.shares,
            )
            scores = scores + factor * other.scores
        return self.ensemble.classifier(stack, self.ensemble.judged(stack, self.held, scores))


def _group(
    ensemble: Ensemble, held: Indices, scores: Floats, learners: Flags, fitted_on: Flags
) -> _Group:
    targets = ensemble.targets.take(held[fitted_on])
    own = fit_stack(scores[learners][:, fitted_on], targets, ensemble.prior_weights[learners])
    weights, shares = np.zeros((len(learners), len(targets.labels))), np.zeros(len(learners))
    weights[learners], shares[learners] = own.weights, own.shares
    stack = Stack(weights, own.biases, shares)
    return _Group(stack, stack.combine(scores))


def _block(counts: Counts, targets: Targets, given: Targets | None, takes_guesses: bool) -> Block:
    """Its vocabulary has the common terms, and all those of the `given` rows."""
    fewest = np.clip(_FEWEST_SHARE * len(targets), *_FEWEST_DOCUMENTS)
    is_wanted = counts.rows.frequencies() >= fewest
    common = int(np.count_nonzero(is_wanted))
    learners = []
    if given is not None:
        first = replace(counts, rows=_first_rows(counts.rows, len(given)))
        is_wanted[first.rows.indices] = True
        for method, weight in base_learners_of(first, given) if len(first.rows.data) else ():
            learners.append(BaseLearner(_OnFirstRows(method, given), weight))
    if takes_guesses and counts.dense:
        learners.append(BaseLearner(discriminant, _DENSE_PRIOR_WEIGHT))
    elif takes_guesses:
        learners.append(BaseLearner(partial(_bayes_on_commonest, common), _BAYES_PRIOR_WEIGHT))
    most = min(most_terms(targets), max(int(np.count_nonzero(is_wanted)), 1))
    return Block.over(counts, commonest_vocabulary(counts, most, is_wanted), tuple(learners))


@dataclass(frozen=True, eq=False)
class _OnFirstRows:
    """A method that sees only the rows of `targets`, which come before the unlabelled ones."""

    method: Method
    targets: Targets

    def __call__(self, training_set: TrainingSet) -> Coefficients:
        count, documents = len(self.targets), training_set.documents
        rows = _first_rows(training_set.rows, count)
        own = TrainingSet(rows, training_set.idf, self.targets, documents[documents < count])
        return self.method(own)


def _bayes_on_commonest(terms: int, training_set: TrainingSet) -> Coefficients:
    weights, biases = bayes(training_set)
    weights[terms:] = 0
    return Coefficients(weights, biases)


def _first_rows(rows: CsrMatrix, count: int) -> CsrMatrix:
    end = rows.indptr[count]
    return CsrMatrix(rows.indptr[: count + 1], rows.indices[:end], rows.data[:end], rows.width)
