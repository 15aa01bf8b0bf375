"""From labelled documents to a model."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.calibration import Calibration
from flekta.categorisation.classifier import Classifier, calibrated, score
from flekta.categorisation.corpus import TrainingCorpus
from flekta.categorisation.drift import unknown_words
from flekta.categorisation.ensemble import auto
from flekta.categorisation.ensemble.blending import Ensemble
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.extractor import Extractor, count_corpus
from flekta.categorisation.features.selection import rank
from flekta.categorisation.features.space import Space, fit_space
from flekta.categorisation.folds import FOLDS, Fold, HeldOutScores, held_out, make_folds
from flekta.categorisation.highlights import highlights, with_diacritics
from flekta.categorisation.learners.registry import Predictor, learn
from flekta.categorisation.model import Model
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.views.registry import parse_views
from flekta.errors import FlektaError, listed
from flekta.runtime.parallel import ordered_map

_log = logging.getLogger("flekta")


def train(
    analyser: Analyser,
    corpus: TrainingCorpus,
    settings: Settings,
    jobs: int | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> Model:
    """`advance` hears how many more documents have been analysed."""
    targets = corpus.targets
    _warn_of_rare_labels(corpus)
    views = auto.views_of(settings, analyser, corpus.characters, len(targets.labels))
    # `auto` drops diacritics. One more view remembers them, for the terms that people will read.
    spelling = parse_views("lemma", analyser.language) if settings.uses_auto_views else ()
    counts = count_corpus(analyser, corpus.drain(advance), views + spelling, jobs)
    lemmas = counts.pop() if spelling else None
    if not any(len(counted.rows.data) for counted in counts):
        raise FlektaError("The documents have no words to learn from. Is this the text column?")

    classifier = fit(counts, targets, settings, corpus.held_together, jobs)

    view_names = [view.name for view in views]
    used = [view_names.index(name) for name in classifier.views]
    names, strongest = highlights(classifier, [counts[view] for view in used], corpus.originals)
    if lemmas is not None:
        names = with_diacritics(names, lemmas, corpus.originals)
    return Model(
        Extractor(analyser, tuple(views[view] for view in used)),
        classifier,
        settings,
        tuple(targets.sizes.tolist()),
        names,
        strongest,
        text_columns=corpus.text_columns,
        label_column=corpus.label_column,
        unknown_words=unknown_words(classifier.space, [counts[view] for view in used]),
    )


def fit(
    counts: Sequence[Counts],
    targets: Targets,
    settings: Settings,
    groups: Indices | None = None,
    jobs: int | None = None,
) -> Classifier:
    """`groups` numbers the documents that must be held out together, such as duplicates."""
    if settings.has_sklearn_learner:
        space, predictor = _learn(counts, targets, settings)
        return Classifier(targets.labels, space, predictor, Calibration(targets.multilabel))
    folds = make_folds(targets, np.arange(len(targets)) if groups is None else groups)
    if settings.blends:
        ensemble = Ensemble.of(counts, targets, jobs)
        return ensemble.classifier(*ensemble.cross_validate(folds))
    return _fit_one_learner(counts, targets, settings, folds, jobs)


def space_for(counts: Sequence[Counts], targets: Targets | None, settings: Settings) -> Space:
    """Select and weigh. Only selection needs labels."""
    if settings.uses_auto_views:
        return auto.joint_space(counts)
    if settings.selection is None:
        return fit_space(counts, settings.weights)
    if targets is None:
        raise FlektaError(f"Selecting by {settings.select} needs the documents' labels.")
    metric, size = settings.selection
    return fit_space(counts, settings.weights, rank(counts, targets, metric).top(size))


def _fit_one_learner(
    counts: Sequence[Counts],
    targets: Targets,
    settings: Settings,
    folds: Sequence[Fold],
    jobs: int | None,
) -> Classifier:
    def learn_without(fold: Fold | None) -> tuple[Space, Predictor]:
        if fold is None:
            return _learn(counts, targets, settings)
        trained = [counted.take(fold.trained) for counted in counts]
        return _learn(trained, targets.take(fold.trained), settings)

    learnt = ordered_map(learn_without, [None, *folds], jobs)
    space, predictor = next(learnt)
    scores: list[Floats] = [np.zeros((0, len(targets.labels)))]
    has_known_terms: list[Flags] = [np.zeros(0, np.bool_)]
    for fold, (fold_space, fold_predictor) in zip(folds, learnt, strict=True):
        unseen = [counted.take(fold.held) for counted in counts]
        fold_scores, totals = score(fold_space, fold_predictor, unseen)
        scores.append(fold_scores)
        has_known_terms.append(fold_space.has_known_terms(totals))
    held = HeldOutScores(held_out(folds), np.concatenate(scores), np.concatenate(has_known_terms))
    return calibrated(space, predictor, targets, held)


def _learn(
    counts: Sequence[Counts], targets: Targets, settings: Settings
) -> tuple[Space, Predictor]:
    space = space_for(counts, targets, settings)
    learner = settings.learner if settings.has_sklearn_learner else settings.learner_name
    return space, learn(learner, space.weigh(counts), targets)


def _warn_of_rare_labels(corpus: TrainingCorpus) -> None:
    targets, groups = corpus.targets, corpus.groups
    if groups is None:
        rare, least = targets.sizes < FOLDS, f"{FOLDS} documents"
    else:
        sizes = [len(np.unique(groups[has_label])) for has_label in targets.indicators.T]
        rare, least = np.array(sizes) < 2, "2 groups"
    if rare.any():
        _log.warning(
            "Labels with fewer than %s are learnt, but their accuracy cannot be foreseen: %s.",
            least,
            listed([targets.labels[label] for label in np.flatnonzero(rare)]),
        )
