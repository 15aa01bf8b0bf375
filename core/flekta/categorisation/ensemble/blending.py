"""Many linear voters, weighed by how they do on held-out documents and added up into one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array
from flekta.categorisation.classifier import Classifier, held_out, judged
from flekta.categorisation.ensemble.auto import BaseLearner, voters_on
from flekta.categorisation.ensemble.base_learners import TrainingSet
from flekta.categorisation.ensemble.stacking import Stack, guessed, stack
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import Vocabulary, commonest_vocabulary, space_of
from flekta.categorisation.folds import Fold
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.targets import Targets
from flekta.runtime.parallel import ordered_map

# Of one view. They bound the size of the model file, and the time that it takes to load.
_MOST_TERMS, _FEWEST_TERMS, _MOST_WEIGHTS = 150_000, 20_000, 16_000_000


@dataclass(frozen=True, eq=False)
class _Block:
    """One view of the training documents."""

    counts: Counts
    vocabulary: Vocabulary
    rows: CsrMatrix


@dataclass(frozen=True, eq=False)
class _Member:
    block: _Block
    voter: BaseLearner
    targets: Targets

    def learn(self, documents: Array) -> tuple[Array, Array]:
        training_set = TrainingSet(
            self.block.rows, self.block.vocabulary.factors, self.targets, documents
        )
        weights, biases = self.voter.method(training_set)
        if self.targets.multilabel:
            return weights, biases
        return weights - weights.mean(axis=1, keepdims=True), biases - biases.mean()

    def scores(self, fold: Fold) -> Array:
        predictor = Linear.of(*self.learn(fold.trained))
        return predictor.scores(self.block.rows.take(fold.held)).astype(np.float32)


def blend(
    counts: Sequence[Counts], targets: Targets, folds: Sequence[Fold], jobs: int | None
) -> Classifier:
    """The classifier has only the views that earned a say."""
    members = _members(counts, targets, jobs)
    held = held_out(folds)
    guess, everything = np.array([m.voter.prior_weight for m in members]), np.arange(len(targets))
    scores = _scores(members, folds or [Fold(everything, everything)], jobs)
    if folds:
        result = stack(scores, targets.take(held), guess)
    else:
        result, scores = guessed(scores, targets.multilabel, guess), scores[:, :0]
    blocks, predictor = _added_up(members, result, jobs)
    space = space_of([block.vocabulary for block in blocks])
    has_known_terms = space.has_known_terms([b.counts for b in blocks], [b.rows for b in blocks])[
        held
    ]
    classifier = judged(space, predictor, targets.take(held), result.of(scores), has_known_terms)
    shares = {
        block.counts.view: sum(result.shares[[member.block is block for member in members]])
        for block in blocks
    }
    return replace(classifier, blend={view: round(float(s), 3) for view, s in shares.items()})


def _members(counts: Sequence[Counts], targets: Targets, jobs: int | None) -> list[_Member]:
    most = min(_MOST_TERMS, max(_MOST_WEIGHTS // len(targets.labels), _FEWEST_TERMS))

    def block_of(counted: Counts) -> _Block:
        vocabulary = commonest_vocabulary(counted, most)
        return _Block(counted, vocabulary, vocabulary.weigh(counted))

    filled = [counted for counted in counts if len(counted.rows.data)]
    return [
        _Member(block, voter, targets)
        for block in ordered_map(block_of, filled, jobs)
        for voter in voters_on(block.counts, len(targets.labels))
    ]


def _scores(members: Sequence[_Member], folds: Sequence[Fold], jobs: int | None) -> Array:
    """Member × held-out document × label."""
    tasks = [(member, fold) for member in members for fold in folds]
    parts = ordered_map(lambda task: task[0].scores(task[1]), tasks, jobs)
    return np.concatenate(list(parts)).reshape(len(members), -1, len(members[0].targets.labels))


def _added_up(
    members: Sequence[_Member], result: Stack, jobs: int | None
) -> tuple[list[_Block], Linear]:
    """The first view stays even without a say: it tells a text of known words from noise."""
    everything = np.arange(len(members[0].targets))
    chosen = np.flatnonzero(result.weights.any(axis=1)).tolist()
    learnt = ordered_map(lambda place: members[place].learn(everything), chosen, jobs)
    first, biases = members[0].block, result.biases.copy()
    sums = {first: np.zeros((first.rows.width, len(biases)), np.float32)}
    for place, (weights, own_biases) in zip(chosen, learnt, strict=True):
        block, factor = members[place].block, result.weights[place].astype(np.float32)
        sums[block] = sums.get(block, 0) + factor * weights
        biases += factor * own_biases
    return list(sums), Linear.of(np.concatenate(list(sums.values())), biases)
