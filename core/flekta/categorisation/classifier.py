"""Everything between counts and labels, as it stands after training."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.ragged import Floats
from flekta.categorisation.calibration import Calibration, calibrate
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import Space, TermTotals
from flekta.categorisation.learners.registry import Predictor
from flekta.categorisation.predictions import Expectation, Predictions, WordTotals
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.folds import HeldOutScores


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
        used = [by_view[view] for view in self.views]
        return self.decide(*score(self.space, self.predictor, used))

    def decide(self, scores: Floats, totals: TermTotals) -> Predictions:
        """From the predictor's scores to labels."""
        view = self.space.word_view
        words = None if view is None else WordTotals(totals.distinct[view], totals.known[view])
        return self.calibration.apply(
            self.labels, scores, self.space.has_known_terms(totals), words
        )


def score(
    space: Space, predictor: Predictor, counts: Sequence[Counts]
) -> tuple[Floats, TermTotals]:
    """The scores, document × label, and how many of each document's terms are known."""
    blocks = space.blocks(counts)
    return predictor.scores(CsrMatrix.beside(blocks)), TermTotals.of(counts, blocks)


def calibrated(
    space: Space, predictor: Predictor, targets: Targets, held: HeldOutScores
) -> Classifier:
    """Complete a classifier by the scores that documents got while they were held out."""
    guessed = targets.is_guessed[held.documents]
    has_true_labels = not guessed.all()
    if has_true_labels:
        held = held.take(~guessed)
    truth = targets.take(held.documents)
    calibration = calibrate(held.scores, truth, held.has_known_terms)
    if not has_true_labels:
        return Classifier(targets.labels, space, predictor, calibration)
    predictions = calibration.apply(targets.labels, held.scores, held.has_known_terms)
    expected = Expectation.of(predictions, truth.indicators)
    return Classifier(targets.labels, space, predictor, calibration, expected)
