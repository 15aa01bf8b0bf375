"""Many linear learners, weighed by how they do on held-out documents and added up into one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from flekta.arrays.ragged import Floats, Indices
from flekta.categorisation.classifier import Classifier, calibrated
from flekta.categorisation.ensemble.auto import base_learners_of
from flekta.categorisation.ensemble.blocks import Block
from flekta.categorisation.ensemble.stacking import Stack, fit_stack, prior_stack
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import TermTotals, space_of
from flekta.categorisation.learners.linear import Linear
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.folds import Fold, HeldOutScores, held_out
from flekta.runtime.parallel import ordered_map, worker_count

T = TypeVar("T")
R = TypeVar("R")

_MOST_SCORES_WITHOUT_FOLDS = 1_000_000


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The base learners of all the views. Wherever they are listed, it is block after block."""

    blocks: Sequence[Block]
    targets: Targets
    jobs: int | None

    @staticmethod
    def of(
        counts: Sequence[Counts],
        targets: Targets,
        jobs: int | None,
        expendable: Collection[str] = (),
    ) -> Ensemble:
        """The counts of the `expendable` views lose their entries, though not their row sizes."""
        usable = [one for one in counts if len(one.rows.data) and base_learners_of(one, targets)]
        blocks = ordered_map(
            lambda one: Block.of(one, targets, one.view in expendable), usable, jobs
        )
        return Ensemble(list(blocks), targets, jobs)

    @property
    def prior_weights(self) -> Floats:
        return np.array([one.prior_weight for block in self.blocks for one in block.learners])

    def scores(self, folds: Sequence[Fold]) -> Floats:
        """Learner × held-out document × label."""
        tasks = [(block, fold) for block in self.blocks for fold in folds]
        parts = self._map(lambda block, fold: block.held_out_scores(self.targets, fold), tasks)
        by_block = [
            np.concatenate(parts[first : first + len(folds)], axis=1)
            for first in range(0, len(parts), len(folds))
        ]
        return np.concatenate(by_block)

    def cross_validate(self, folds: Sequence[Fold]) -> tuple[Stack, HeldOutScores]:
        """How to weigh the learners, and what the held-out documents then score."""
        held = held_out(folds)
        if folds:
            scores = self.scores(folds)
            stack = fit_stack(scores, self.targets.take(held), self.prior_weights)
            total = stack.combine(scores)
        else:
            stack, total = self._prior_stack(), np.zeros((0, len(self.targets.labels)))
        return stack, self.judged(stack, held, total)

    def judged(self, stack: Stack, held: Indices, scores: Floats) -> HeldOutScores:
        """Adds whether the views that the stack uses know each held-out document's words."""
        blocks = [block for block, _ in self._chosen(stack)]
        totals = TermTotals.of([block.counts for block in blocks], [block.rows for block in blocks])
        has_known_terms = space_of([block.vocabulary for block in blocks]).has_known_terms(totals)
        return HeldOutScores(held, scores, has_known_terms[held])

    def classifier(self, stack: Stack, held: HeldOutScores) -> Classifier:
        """Train on all the documents. Only the views that the stack uses are kept."""
        chosen = self._chosen(stack)
        tasks = [(block, stack.weights[learners]) for block, learners in chosen]
        parts = self._map(lambda block, factors: block.weighted_sum(self.targets, factors), tasks)
        predictor = Linear(
            np.concatenate([part.levels for part in parts]),
            np.concatenate([part.steps for part in parts]),
            stack.biases + sum(part.biases for part in parts),
        )
        space = space_of([block.vocabulary for block, _ in chosen])
        shares = {
            block.counts.view: round(float(stack.shares[learners].sum()), 3)
            for block, learners in chosen
        }
        return replace(calibrated(space, predictor, self.targets, held), blend=shares)

    def _map(self, work: Callable[[Block, T], R], tasks: Sequence[tuple[Block, T]]) -> list[R]:
        """The largest blocks start first, so that no core is left with one at the end."""
        largest_first = sorted(range(len(tasks)), key=lambda task: -len(tasks[task][0].rows.data))
        pool = ThreadPoolExecutor(worker_count(self.jobs))
        try:
            futures = {task: pool.submit(work, *tasks[task]) for task in largest_first}
            return [futures[task].result() for task in range(len(tasks))]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _prior_stack(self) -> Stack:
        """With nothing to hold out, the training documents show how far the scores spread."""
        everything = np.arange(len(self.targets))
        some = everything[: _MOST_SCORES_WITHOUT_FOLDS // len(self.targets.labels)]
        scores = self.scores([Fold(everything, some)])
        return prior_stack(scores, self.targets.multilabel, self.prior_weights)

    def _chosen(self, stack: Stack) -> list[tuple[Block, slice]]:
        """The blocks that the stack uses, each with its learners' places in the stack.

        The first stays in any case: it tells a text of known words from noise.
        """
        chosen: list[tuple[Block, slice]] = []
        first = 0
        for block in self.blocks:
            learners = slice(first, first + len(block.learners))
            if not chosen or stack.weights[learners].any():
                chosen.append((block, learners))
            first = learners.stop
        return chosen
