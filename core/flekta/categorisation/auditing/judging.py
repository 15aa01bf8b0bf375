"""What models that have not seen a document think of its labels."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Flags, Floats
from flekta.categorisation.calibration import calibrate
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.ensemble.blending import Ensemble
from flekta.categorisation.features.extractor import Extractor, count_corpus
from flekta.categorisation.model import Model
from flekta.categorisation.predictions import Predictions
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.categorisation.training.folds import HeldOutScores, make_folds
from flekta.categorisation.training.training import check_have_words
from flekta.errors import FlektaError

# A second round, in which doubtful labels teach less, doubles the time. Large corpora gain little.
_MOST_DOCUMENTS_FOR_SECOND_ROUND = 10_000
# Labels with a lower probability than the first number teach less, down to the second number.
_TRUSTED_FROM, _LEAST_WEIGHT = 0.1, 0.01


class Judgement(NamedTuple):
    predictions: Predictions  # Of every document. One that was never held out has no known terms.
    model: Model  # Trained on all of them, but hardly on the doubtful ones.


def judge_labels(analyser: Analyser, corpus: TrainingCorpus, jobs: int | None) -> Judgement:
    targets, settings = corpus.targets, Settings()
    groups = np.unique(corpus.held_together, return_inverse=True)[1]
    folds = make_folds(targets, groups, complete=True)
    if not folds:
        raise FlektaError("No label has two different texts, so none can be checked by the others.")
    views = views_of(settings, analyser, corpus.characters, targets)
    counts = count_corpus(analyser, corpus.batches, views, jobs)
    check_have_words(counts)
    ensemble = Ensemble.of(counts, targets, jobs)
    stack, held = ensemble.cross_validate(folds)
    scores = _of_all_documents(held, targets)
    predictions = _predictions(scores, targets)

    weights = np.clip(
        plausibility(predictions, targets.indicators) / _TRUSTED_FROM, _LEAST_WEIGHT, 1
    )
    ensemble = replace(ensemble, targets=replace(targets, sample_weights=weights))
    if len(targets) <= _MOST_DOCUMENTS_FOR_SECOND_ROUND:
        reshuffled = np.random.default_rng(0).permutation(len(targets))[groups]
        stack, held = ensemble.cross_validate(make_folds(targets, reshuffled, complete=True))
        mean = (scores.scores + _of_all_documents(held, targets).scores) / 2
        predictions = _predictions(scores._replace(scores=mean), targets)

    classifier = ensemble.classifier(stack, held)
    extractor = Extractor(analyser, tuple(view for view in views if view.name in classifier.views))
    model = Model(extractor, classifier, settings, tuple(targets.sizes.tolist()), {}, ())
    return Judgement(predictions, model)


def plausibility(predictions: Predictions, indicators: Flags) -> Floats:
    """Per document: the probability of its label, or 1 if there is nothing to judge it by.

    With several labels, it is that of the least likely of its yeses and noes.
    """
    probabilities = predictions.probabilities
    of_absent_labels = 1 - probabilities if predictions.multilabel else 1.0
    lowest = np.where(indicators, probabilities, of_absent_labels).min(axis=1)
    return np.where(predictions.has_known_terms, lowest, 1.0)


def _of_all_documents(held: HeldOutScores, targets: Targets) -> HeldOutScores:
    scores = np.zeros(targets.indicators.shape, np.float32)
    has_known_terms = np.zeros(len(targets), np.bool_)
    scores[held.documents] = held.scores
    has_known_terms[held.documents] = held.has_known_terms
    return HeldOutScores(np.arange(len(targets)), scores, has_known_terms)


def _predictions(held: HeldOutScores, targets: Targets) -> Predictions:
    calibration = calibrate(held.scores, targets, held.has_known_terms)
    return calibration.apply(targets.labels, held.scores, held.has_known_terms)
