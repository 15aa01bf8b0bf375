"""Everything between counts and labels, as it stands after training."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Array, Flags
from flekta.categorisation.calibration import Calibration, calibrate
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import Space
from flekta.categorisation.folds import Fold
from flekta.categorisation.learners.registry import Predictor
from flekta.categorisation.predictions import Expectation, Predictions
from flekta.categorisation.targets import Targets


@dataclass(frozen=True, eq=False)
class Classifier:
    labels: tuple[str, ...]
    space: Space
    predictor: Predictor
    calibration: Calibration
    expected: Expectation | None = None
    blend: Mapping[str, float] = field(default_factory=dict)  # What `auto` chose, as shares of 1.

    @property
    def views(self) -> list[str]:
        return [vocabulary.view for vocabulary in self.space.vocabularies]

    def predict(self, counts: Sequence[Counts]) -> Predictions:
        """`counts` may hold more views than are used."""
        by_view = {counted.view: counted for counted in counts}
        scores, has_known_terms = score(
            self.space, self.predictor, [by_view[v] for v in self.views]
        )
        return self.calibration.apply(self.labels, scores, has_known_terms)


def score(space: Space, predictor: Predictor, counts: Sequence[Counts]) -> tuple[Array, Flags]:
    blocks = space.blocks(counts)
    return predictor.scores(CsrMatrix.beside(blocks)), space.has_known_terms(counts, blocks)


def held_out(folds: Sequence[Fold]) -> Array:
    return np.concatenate([np.zeros(0, np.intp), *(fold.held for fold in folds)])


def judged(
    space: Space, predictor: Predictor, held: Targets, scores: Array, has_known_terms: Flags
) -> Classifier:
    """Complete a classifier by the scores that documents got while they were held out."""
    calibration = calibrate(scores, held, has_known_terms)
    predictions = calibration.apply(held.labels, scores, has_known_terms)
    expected = Expectation.of(predictions, held.indicators) if len(held) else None
    return Classifier(held.labels, space, predictor, calibration, expected)
