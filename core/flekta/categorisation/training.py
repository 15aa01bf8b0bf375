"""From labelled documents to a model."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Array, Column, Flags
from flekta.categorisation.calibration import Calibration
from flekta.categorisation.classifier import Classifier, held_out, judged, score
from flekta.categorisation.ensemble import auto
from flekta.categorisation.ensemble.blending import blend
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.extractor import Extractor, count_corpus
from flekta.categorisation.features.selection import rank
from flekta.categorisation.features.space import Space, fit_space
from flekta.categorisation.folds import FOLDS, Fold, duplicate_groups, make_folds
from flekta.categorisation.highlights import highlights, with_diacritics
from flekta.categorisation.learners.registry import Predictor, learn
from flekta.categorisation.model import Model
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets
from flekta.categorisation.views.registry import parse_views
from flekta.errors import FlektaError
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch

_log = logging.getLogger("flekta")
_LABELS_NAMED = 10


def train(
    analyser: Analyser,
    batches: Iterable[Batch],
    settings: Settings,
    jobs: int | None = None,
    group_column: str | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> Model:
    """Learn from labelled batches. `advance` hears how many more documents have been analysed."""
    auto.views_of(settings, analyser)  # A misspelt view should not wait for the corpus to be read.
    waiting = deque(batches)
    targets = Targets.of([labels for batch in waiting for labels in batch.metadata.labels or ()])
    groups = None if group_column is None else _groups(waiting, group_column)
    text_columns = tuple(waiting[0].metadata.text_columns)
    _name_rare_labels(targets, groups)
    characters = sum(sum(map(len, batch.texts)) for batch in waiting)
    views = auto.views_of(settings, analyser, characters)
    # A blend drops diacritics. One more view remembers them, for the terms that people will read.
    spelling = parse_views("lemma", analyser.language) if settings.blends else ()
    counts = count_corpus(analyser, _drained(waiting, advance), views + spelling, jobs)
    lemmas = counts.pop() if spelling else None
    if not any(len(counted.rows.data) for counted in counts):
        raise FlektaError("The documents have no words to learn from. Is this the text column?")
    classifier = fit(counts, targets, settings, groups, jobs)
    used = [[view.name for view in views].index(name) for name in classifier.views]
    names, strongest = highlights(classifier, [counts[view] for view in used])
    names = names if lemmas is None else with_diacritics(names, lemmas)
    sizes = tuple(targets.sizes.tolist())
    extractor = Extractor(analyser, tuple(views[view] for view in used))
    return Model(extractor, classifier, settings, sizes, names, strongest, text_columns)


def fit(
    counts: Sequence[Counts],
    targets: Targets,
    settings: Settings,
    groups: Array | None = None,
    jobs: int | None = None,
) -> Classifier:
    """`groups` numbers the documents that must be held out together. By default, duplicates."""
    if settings.has_sklearn_learner:
        space, predictor = _learn(counts, targets, settings)
        return Classifier(targets.labels, space, predictor, Calibration(targets.multilabel))
    folds = make_folds(targets, duplicate_groups(counts) if groups is None else groups)
    if settings.blends:
        return blend(counts, targets, folds, jobs)

    def learn_without(fold: Fold | None) -> tuple[Space, Predictor]:
        if fold is None:
            return _learn(counts, targets, settings)
        return _learn([c.take(fold.trained) for c in counts], targets.take(fold.trained), settings)

    learnt = ordered_map(learn_without, [*folds, None], jobs)
    scores: list[Array] = [np.zeros((0, len(targets.labels)))]
    has_known_terms: list[Flags] = [np.zeros(0, np.bool_)]
    for fold in folds:
        fold_scores, fold_informed = score(*next(learnt), [c.take(fold.held) for c in counts])
        scores.append(fold_scores)
        has_known_terms.append(fold_informed)
    ((space, predictor),) = learnt
    held = targets.take(held_out(folds))
    return judged(space, predictor, held, np.concatenate(scores), np.concatenate(has_known_terms))


def space_for(counts: Sequence[Counts], targets: Targets | None, settings: Settings) -> Space:
    """Select and weigh. Only selection needs labels."""
    if settings.selection is None:
        return fit_space(counts, settings.weights)
    if targets is None:
        raise FlektaError(f"Selecting by {settings.select} needs the documents' labels.")
    metric, size = settings.selection
    return fit_space(counts, settings.weights, rank(counts, targets, metric).top(size))


def _learn(
    counts: Sequence[Counts], targets: Targets, settings: Settings
) -> tuple[Space, Predictor]:
    space = space_for(counts, targets, settings)
    return space, learn(
        settings.learner if settings.has_sklearn_learner else settings.learner_name,
        space.weigh(counts),
        targets,
    )


def _drained(waiting: deque[Batch], advance: Callable[[int], None]) -> Iterator[Batch]:
    """Lets go of each batch's texts once they are counted."""
    while waiting:
        advance(len(waiting[0].texts))
        yield waiting.popleft()


def _groups(batches: Sequence[Batch], column: str) -> Array:
    values: list[object] = []
    for batch in batches:
        columns = {name.casefold(): cells for name, cells in batch.metadata.columns.items()}
        cells = batch.metadata.columns.get(column, columns.get(column.casefold()))
        if cells is None:
            known = ", ".join(batch.metadata.columns) or "none"
            raise FlektaError(f"There is no column '{column}' to group by. Columns: {known}.")
        # A document with an empty cell is a group of its own.
        values += [object() if cell in (None, "") else str(cell) for cell in cells]
    return Column.of(values).ids


def _name_rare_labels(targets: Targets, groups: Array | None) -> None:
    sizes, unit = targets.sizes, f"{FOLDS} documents"
    rare = sizes < FOLDS
    if groups is not None:
        sizes = np.array(
            [len(np.unique(groups[indicators])) for indicators in targets.indicators.T]
        )
        rare, unit = sizes < 2, "2 groups"
    if rare.any():
        named = [f"{targets.labels[label]} ({sizes[label]})" for label in np.flatnonzero(rare)]
        more = f" and {len(named) - _LABELS_NAMED:,} more" if len(named) > _LABELS_NAMED else ""
        _log.warning(
            "Labels with fewer than %s are learnt, but their accuracy cannot be foreseen: %s%s.",
            unit,
            ", ".join(named[:_LABELS_NAMED]),
            more,
        )
