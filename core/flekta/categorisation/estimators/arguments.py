"""From the arguments of `Categoriser.fit` to a training corpus."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from flekta.arrays.ragged import Floats
from flekta.categorisation.estimators.labels import GivenLabels, Labelling
from flekta.categorisation.targets import Targets
from flekta.categorisation.training.corpus import TrainingCorpus, UnlabelledSample, words_in_name
from flekta.errors import FlektaError
from flekta.text.batch import batches_of, checked_texts


def corpus_of(
    texts: Iterable[str],
    y: Any,
    groups: Iterable[object] | None = None,
    sample_weight: Any = None,
    descriptions: Any = None,
) -> tuple[Labelling, TrainingCorpus]:
    texts, described = checked_texts(texts), _checked_descriptions(descriptions)
    given = GivenLabels.of([None] * len(texts) if y is None and described else y)
    check_one_each(texts, given.rows, "labels")
    if groups is not None:
        groups = list(groups)
        check_one_each(texts, groups, "groups")
    weights = checked_weights(texts, sample_weight)
    counting = np.flatnonzero(weights).tolist()
    labelled = [text for text in counting if given.rows[text] is not None]
    if texts and not labelled and not described:
        raise FlektaError("No text has a label. Label some, or give the labels' descriptions.")

    rows = [given.rows[text] or () for text in labelled]
    labelling = Labelling.of_rows(rows, given.shape, [*given.declared, *described])
    uneven = (weights[labelled] != 1).any()
    declared_names, described_names = labelling.encode([given.declared, described])
    targets = Targets.of(
        labelling.encode(rows),
        declared_names + described_names,
        weights[labelled] if uneven else None,
    )
    values = labelling.classes[labelling.columns(targets.labels).argsort()]
    corpus = TrainingCorpus.of(
        batches_of(texts[text] for text in labelled),
        replace(targets, values=values),
        None if groups is None else [groups[text] for text in labelled],
    )
    return labelling, replace(
        corpus,
        descriptions=dict(sorted(zip(described_names, described.values(), strict=True))),
        unlabelled=UnlabelledSample(texts[text] for text in counting if given.rows[text] is None),
    )


def checked_weights(texts: Sized, sample_weight: Any) -> Floats:
    """A new array, with a weight for each text."""
    if sample_weight is None:
        return np.ones(len(texts))
    weights = np.array(sample_weight, np.float64)
    if weights.ndim == 0:
        weights = np.full(len(texts), weights)
    check_one_each(texts, weights, "sample weights")
    if weights.ndim > 1 or not np.isfinite(weights).all() or (weights < 0).any():
        raise FlektaError("sample_weight must be one finite number, 0 or more, for each text.")
    if len(weights) and not weights.any():
        raise FlektaError("Every sample weight is zero. At least one must be above that.")
    return weights


def check_one_each(texts: Sized, items: Sized, what: str) -> None:
    if len(items) != len(texts):
        raise FlektaError(f"Got {len(texts)} texts and {len(items)} {what}. Give one for each.")


def _checked_descriptions(descriptions: Any) -> dict[Any, str]:
    """By label. In a plain list of labels, each is its own description."""
    if descriptions is None:
        return {}
    if isinstance(descriptions, Iterable) and not isinstance(descriptions, str | Mapping):
        descriptions = {label: words_in_name(str(label)) for label in descriptions}
    if isinstance(descriptions, Mapping) and all(isinstance(w, str) for w in descriptions.values()):
        return dict(descriptions)
    raise FlektaError(
        'descriptions must give each label its words as one text: {"doprava": "vlak, dálnice"}.'
    )
