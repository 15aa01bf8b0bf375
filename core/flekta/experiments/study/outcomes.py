"""What each set-up scored on a problem."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from flekta.arrays.ragged import Flags
from flekta.categorisation.metrics import MEASURES, Measures
from flekta.experiments.significance import (
    Difference,
    accuracy_interval,
    chance_test,
    corrected_t_test,
    fold_interval,
    mcnemar_test,
)
from flekta.experiments.study.jobs import Trial
from flekta.experiments.study.problems import Problem
from flekta.experiments.study.setups import Filter, Setup

# Strict, since without it differences between mere ways of guessing would be findings.
_CHANCE_LEVEL = 0.005
_TIE_DECIMALS = 10  # Means that differ further on differ only in the order of their sums.


@dataclass(frozen=True, eq=False)
class Run:
    """Labels for the test documents of every split of a problem."""

    problem: Problem
    trials: Sequence[Trial]  # Per split.

    @property
    def chosen(self) -> Flags:
        """Indicators, in the order of the design's `tested`."""
        return np.concatenate(self._predicted())

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """By measure, a score per split."""
        summaries = [measures.summary() for measures in self._measures()]
        return {name: np.array([summary[name] for summary in summaries]) for name in MEASURES}

    @property
    def right(self) -> Flags:
        return np.concatenate([measures.right for measures in self._measures()])

    def mean(self, measure: str) -> float:
        return float(self.scores[measure].mean())

    def _predicted(self) -> list[Flags]:
        """Per split: test document × label."""
        labels = len(self.problem.targets.labels)
        pairs = zip(self.problem.design.splits, self.trials, strict=True)
        return [trial.indicators((len(split.test), labels)) for split, trial in pairs]

    def _measures(self) -> list[Measures]:
        truth = self.problem.targets.indicators
        pairs = zip(self.problem.design.splits, self._predicted(), strict=True)
        return [Measures.of(truth[split.test], predicted) for split, predicted in pairs]


@dataclass(frozen=True, eq=False)
class Cell(Run):
    setup: Setup
    validation_trials: Sequence[
        Trial
    ]  # Per validation split. A point of a learning curve has none.

    @property
    def seconds(self) -> float:
        """Processor time for one split. The median leaves out the loading of compiled loops."""
        return float(np.median([trial.seconds for trial in self.trials]))

    @property
    def training_documents(self) -> int:
        sizes = [self.setup.share_of(len(split.train)) for split in self.problem.design.splits]
        return round(sum(sizes) / len(sizes))


@dataclass(frozen=True, eq=False)
class Outcome:
    problem: Problem
    cells: Sequence[Cell]
    measure: str

    @cached_property
    def ranked(self) -> list[Cell]:
        return [ranked_setup.cells[0] for ranked_setup in rank_setups([self])]

    def among(self, only: Filter) -> list[Cell]:
        return [cell for cell in self.ranked if cell.setup.passes(only)]

    @property
    def has_folds(self) -> bool:
        return len(self.problem.design.splits) > 1

    @property
    def tested_measure(self) -> str:
        """What intervals and tests are about. McNemar's test knows only right and wrong."""
        return self.measure if self.has_folds else "accuracy"

    def interval(self, run: Run) -> tuple[float, float]:
        if not self.has_folds:
            return accuracy_interval(run.right)
        return fold_interval(run.scores[self.measure], self.problem.design.test_to_train)

    def difference(self, first: Run, second: Run) -> Difference:
        if not self.has_folds:
            return mcnemar_test(first.right, second.right)
        scores = (first.scores[self.measure], second.scores[self.measure])
        return corrected_t_test(*scores, self.problem.design.test_to_train)

    @cached_property
    def selected_on_validation(self) -> Run:
        """In each split, the set-up that was best without that split's test documents."""
        if len(self.ranked) == 1:
            return self.ranked[0]
        splits = range(len(self.problem.design.splits))
        return Run(self.problem, [self._selected_for(split).trials[split] for split in splits])

    @cached_property
    def beats_chance(self) -> bool:
        truth = self.problem.targets.indicators[self.problem.design.tested]
        return chance_test(truth, self.selected_on_validation.chosen) < _CHANCE_LEVEL

    def _selected_for(self, split: int) -> Cell:
        design = self.problem.design
        unseen = design.splits[split].test
        number, validation = next(
            (number, validation)
            for number, validation in enumerate(design.validation_splits)
            if not np.isin(unseen, validation.train).any()
        )
        truth = self.problem.targets.indicators[validation.test]
        usable = ~np.isin(validation.test, unseen)
        cells = [cell for cell in self.cells if cell.validation_trials]
        if not usable.any():
            return cells[0]

        def score(cell: Cell) -> float:
            chosen = cell.validation_trials[number].indicators(truth.shape)
            return float(getattr(Measures.of(truth[usable], chosen[usable]), self.measure))

        return max(cells, key=score)


@dataclass(frozen=True, eq=False)
class RankedSetup:
    setup: Setup
    cells: Sequence[Cell]  # One for each task.

    def mean(self, measure: str) -> float:
        return fmean(cell.mean(measure) for cell in self.cells)


def rank_setups(outcomes: Sequence[Outcome]) -> list[RankedSetup]:
    """The best on average first. Of equals, the earlier in the study wins."""
    measure = outcomes[0].measure
    by_setup = zip(*(outcome.cells for outcome in outcomes), strict=True)
    setups = [RankedSetup(cells[0].setup, cells) for cells in by_setup]
    on_all_documents = [ranked for ranked in setups if ranked.setup.share == 1]
    return sorted(on_all_documents, key=lambda ranked: -round(ranked.mean(measure), _TIE_DECIMALS))
