"""From labelled documents to a model."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Flags, Floats, Indices
from flekta.categorisation.calibration import Calibration
from flekta.categorisation.classifier import Classifier, calibrated, score
from flekta.categorisation.ensemble import auto
from flekta.categorisation.ensemble.blending import Ensemble
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.extractor import Extractor, count_corpus
from flekta.categorisation.features.selection import rank
from flekta.categorisation.features.space import Space, fit_space
from flekta.categorisation.learners.registry import Predictor, learn
from flekta.categorisation.model import Model
from flekta.categorisation.prediction.drift import unknown_words
from flekta.categorisation.semisupervised.confidence import with_estimated_confidence
from flekta.categorisation.semisupervised.plans import (
    Guesses,
    Plan,
    check_descriptions,
    guess_labels,
    have_known_words,
    labelled_plan,
    useful_unlabelled,
)
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.corpus import TrainingCorpus
from flekta.categorisation.training.folds import FOLDS, Fold, HeldOutScores, held_out, make_folds
from flekta.categorisation.training.highlights import highlights, with_diacritics
from flekta.categorisation.training.phrase_spellings import (
    SPELLINGS,
    spelling_views,
    with_spelt_chunks,
)
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.registry import AnyView, view_named
from flekta.errors import FlektaError, listed
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch, batches_of

_log = logging.getLogger("flekta")
_SPELLING, _LEMMAS = "lemma", "lemma:bare"
# These take most of the memory, and none of their terms is shown to people afterwards.
_READ_ONCE = ("chars:bare", "bigram:bare")


def train(
    analyser: Analyser,
    corpus: TrainingCorpus,
    settings: Settings,
    jobs: int | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> Model:
    """`advance` hears how many more documents have been analysed."""
    _warn_of_rare_labels(corpus)
    views = auto.views_of(settings, analyser, corpus.characters, corpus.targets)
    dense_views = [view.name for view in views if isinstance(view, DenseView)]
    meaning = dense_views[-1] if dense_views else "meaning"
    unlabelled = []
    if corpus.descriptions or (settings.blends and dense_views):
        unlabelled = useful_unlabelled(corpus)

    # `auto` drops diacritics. One more view remembers them, for the terms that people will read.
    helpers = [_SPELLING] if settings.uses_auto_views else []
    if corpus.descriptions or unlabelled:
        helpers += [meaning, _LEMMAS]
    batches = chain(corpus.drain(advance), batches_of([*corpus.descriptions.values(), *unlabelled]))
    counts = _count(analyser, batches, views, helpers, jobs)
    if corpus.descriptions:
        check_descriptions(corpus, counts[meaning])
    if unlabelled and not have_known_words(counts[meaning], len(unlabelled)):
        if not len(corpus.targets):
            raise FlektaError("Most texts have no known word. Check the language and text column.")
        unlabelled = []

    plan, classifier = labelled_plan(corpus, settings.blends), None
    used = [counts[view.name] for view in views]
    if unlabelled:
        guesses = guess_labels(plan, counts[meaning], counts[_LEMMAS])
        classifier = _fit_with_guesses(used, plan, guesses, settings, jobs)
        plan = plan if classifier is None else guesses.plan
    elif len(corpus.targets):
        _warn_of_described_labels(corpus)
    if classifier is None:
        used = [_first_rows(counted, len(plan.targets)) for counted in used]
        check_have_words(used)
        classifier = fit_on_folds(used, plan.targets, settings, plan.folds, jobs, _READ_ONCE)

    extractor = Extractor(analyser, tuple(view for view in views if view.name in classifier.views))
    return _model(extractor, classifier, settings, corpus, counts, len(plan.targets))


def fit(
    counts: Sequence[Counts],
    targets: Targets,
    settings: Settings,
    groups: Indices | None = None,
    jobs: int | None = None,
) -> Classifier:
    """`groups` numbers the documents that must be held out together, such as duplicates."""
    groups = np.arange(len(targets)) if groups is None else groups
    folds = make_folds(targets, groups, blends=settings.blends)
    return fit_on_folds(counts, targets, settings, folds, jobs)


def fit_on_folds(
    counts: Sequence[Counts],
    targets: Targets,
    settings: Settings,
    folds: Sequence[Fold],
    jobs: int | None,
    expendable: Collection[str] = (),
) -> Classifier:
    """The counts of the `expendable` views may be overwritten."""
    if settings.has_sklearn_learner:
        space, predictor = _learn(counts, targets, settings)
        return Classifier(targets.labels, space, predictor, Calibration(targets.multilabel))
    if settings.blends:
        ensemble = Ensemble.of(counts, targets, jobs, expendable)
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


def check_have_words(counts: Sequence[Counts]) -> None:
    if not any(len(counted.rows.data) for counted in counts):
        raise FlektaError("The documents have no words to learn from. Is this the text column?")


def _fit_with_guesses(
    counts: Sequence[Counts], given: Plan, guesses: Guesses, settings: Settings, jobs: int | None
) -> Classifier | None:
    """None if people's labels alone will do better."""
    from flekta.categorisation.semisupervised.gate import blend_if_it_helps

    check_have_words(counts)
    targets, folds = guesses.plan
    unlabelled = len(targets) - len(given.targets)
    # Guesses are the minority only where they stand in for a new label's examples.
    if settings.blends and unlabelled >= np.count_nonzero(~targets.is_guessed):
        classifier = blend_if_it_helps(counts, given, guesses, jobs)
    else:
        classifier = fit_on_folds(counts, targets, settings, folds, jobs)
    if not classifier or classifier.expected or targets.multilabel or settings.has_sklearn_learner:
        return classifier
    return with_estimated_confidence(classifier, counts, unlabelled, guesses.agreement)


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
        return _learn(trained, fold.targets(targets).take(fold.trained), settings)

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


def _count(
    analyser: Analyser,
    batches: Iterable[Batch],
    views: Sequence[AnyView],
    helpers: Sequence[str],
    jobs: int | None,
) -> dict[str, Counts]:
    """By name: the views, and `helpers`, which training needs although the model will not."""
    by_name = {view.name: view for view in (*views, *spelling_views(views))}
    for name in helpers:
        if name not in by_name:
            by_name[name] = view_named(name, analyser.language)
    counts = count_corpus(analyser, batches, list(by_name.values()), jobs)
    return dict(zip(by_name, counts, strict=True))


def _first_rows(counts: Counts, rows: int) -> Counts:
    return counts if rows == len(counts.rows) else counts.take(np.arange(rows))


def _model(
    extractor: Extractor,
    classifier: Classifier,
    settings: Settings,
    corpus: TrainingCorpus,
    counts: Mapping[str, Counts],
    learnt_rows: int,
) -> Model:
    """Add what people will want to know about the classifier."""
    first_unlabelled = len(corpus.targets) + len(corpus.descriptions)
    used = [_first_rows(counts[view], learnt_rows) for view in classifier.views]
    originals = np.zeros(learnt_rows, np.bool_)
    originals[: len(corpus.targets)] = corpus.originals
    originals[first_unlabelled:] = True
    names, strongest = highlights(classifier, used, originals)
    if settings.uses_auto_views:
        names = with_diacritics(names, _first_rows(counts[_SPELLING], learnt_rows), originals)
    if SPELLINGS in counts:
        names = with_spelt_chunks(names, classifier.space, counts[SPELLINGS])
    return Model(
        extractor,
        classifier,
        settings,
        tuple(corpus.targets.sizes.tolist()),
        names,
        strongest,
        text_columns=corpus.text_columns,
        label_column=corpus.label_column,
        unlabelled=learnt_rows - first_unlabelled,
        unknown_words=unknown_words(classifier.space, used),
    )


def _warn_of_rare_labels(corpus: TrainingCorpus) -> None:
    targets, groups = corpus.targets, corpus.groups
    if groups is None:
        rare, least = targets.sizes < FOLDS, f"{FOLDS} documents"
    else:
        sizes = [len(np.unique(groups[has_label])) for has_label in targets.indicators.T]
        rare, least = np.array(sizes) < 2, "2 groups"
    rare &= targets.sizes > 0
    if rare.any():
        _log.warning(
            "Labels with fewer than %s are learnt, but their accuracy cannot be foreseen: %s.",
            least,
            listed([targets.labels[label] for label in np.flatnonzero(rare)]),
        )


def _warn_of_described_labels(corpus: TrainingCorpus) -> None:
    sizes = dict(zip(corpus.targets.labels, corpus.targets.sizes, strict=True))
    if bare := [label for label in corpus.descriptions if not sizes[label]]:
        _log.warning(
            "These labels have only a description, and will seldom win against those with "
            "examples: %s. Label a few texts with them.",
            listed(bare),
        )
