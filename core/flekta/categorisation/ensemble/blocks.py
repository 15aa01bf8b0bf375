"""One view of the training documents, with the base learners that learn from it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Floats, Indices
from flekta.categorisation.ensemble.auto import BaseLearner, base_learners_of
from flekta.categorisation.ensemble.base_learners import TrainingSet
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import Vocabulary, commonest_vocabulary
from flekta.categorisation.learners.coefficients import Coefficients
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.folds import Fold

# Of one view. They bound the size of the model file, and the time that it takes to load.
_MOST_TERMS, _FEWEST_TERMS, _MOST_WEIGHTS = 150_000, 20_000, 16_000_000
_ENTRIES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Block:
    """Its columns are the terms from the commonest to the rarest.

    That keeps the weights which most documents need together in the processor's cache.
    """

    counts: Counts
    vocabulary: Vocabulary
    rows: CsrMatrix
    terms: Indices  # Per column: its place in the vocabulary.
    learners: tuple[BaseLearner, ...]

    @staticmethod
    def of(counts: Counts, targets: Targets, overwrite: bool) -> Block:
        vocabulary = commonest_vocabulary(counts, most_terms(targets))
        return Block.over(counts, vocabulary, base_learners_of(counts, targets), overwrite)

    @staticmethod
    def over(
        counts: Counts,
        vocabulary: Vocabulary,
        learners: tuple[BaseLearner, ...],
        overwrite: bool = False,
    ) -> Block:
        rows = vocabulary.weigh(counts, overwrite)
        terms = np.arange(rows.width)
        if not counts.dense:
            terms = vocabulary.factors.argsort(kind="stable")
            _renumber_columns(rows, terms.argsort())
        return Block(counts, vocabulary, rows, terms, learners)

    def held_out_scores(self, targets: Targets, fold: Fold) -> Floats:
        """Learner × held-out document × label."""
        targets, held = fold.targets(targets), self.rows.take(fold.held)
        scores = np.empty((len(self.learners), len(held), len(targets.labels)), np.float32)
        for place, learner in enumerate(self.learners):
            scores[place] = Linear.of(*self._learn(learner, targets, fold.trained)).scores(held)
        return scores

    def weighted_sum(self, targets: Targets, factors: Floats) -> Linear:
        """The learners, trained on all documents and added up. `factors` is learner × label."""
        weights = np.zeros((self.rows.width, len(targets.labels)), np.float32)
        biases = np.zeros(len(targets.labels))
        for learner, factor in zip(self.learners, factors.astype(np.float32), strict=True):
            if factor.any():
                learnt = self._learn(learner, targets, np.arange(len(targets)))
                weights += np.multiply(learnt.weights, factor, out=learnt.weights)
                biases += factor * learnt.biases
                del learnt  # With thousands of labels, each table takes hundreds of megabytes.
        by_column, columns = Linear.of(weights, biases), self.terms.argsort()
        return Linear(by_column.levels[columns], by_column.steps[columns], biases)

    def _learn(self, learner: BaseLearner, targets: Targets, documents: Indices) -> Coefficients:
        idf = self.vocabulary.factors[self.terms]
        weights, biases = learner.method(TrainingSet(self.rows, idf, targets, documents))
        if not targets.multilabel:
            # The stack weighs each label apart, so what all labels share must not count.
            weights -= weights.mean(axis=1, keepdims=True)
            biases = biases - biases.mean()
        return Coefficients(weights, biases)


def most_terms(targets: Targets) -> int:
    return min(_MOST_TERMS, max(_MOST_WEIGHTS // len(targets.labels), _FEWEST_TERMS))


def _renumber_columns(rows: CsrMatrix, new_numbers: Indices) -> None:
    """In place and in pieces, as the indices of a large corpus take hundreds of megabytes."""
    new_numbers = new_numbers.astype(np.int32)
    for first in range(0, len(rows.indices), _ENTRIES_AT_ONCE):
        piece = rows.indices[first : first + _ENTRIES_AT_ONCE]
        piece[:] = new_numbers.take(piece)
