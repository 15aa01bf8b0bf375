"""From the arguments of `Categoriser.fit` to a training corpus."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from dataclasses import replace
from typing import Any

import numpy as np

from flekta.arrays.ragged import Floats
from flekta.categorisation.corpus import TrainingCorpus
from flekta.categorisation.labels import GivenLabels, Labelling
from flekta.categorisation.targets import Targets
from flekta.errors import FlektaError
from flekta.text.batch import batches_of, checked_texts


def corpus_of(
    texts: Iterable[str], y: Any, groups: Iterable[object] | None = None, sample_weight: Any = None
) -> tuple[Labelling, TrainingCorpus]:
    texts, given = checked_texts(texts), GivenLabels.of(y)
    check_one_each(texts, given.rows, "labels")
    if groups is not None:
        groups = list(groups)
        check_one_each(texts, groups, "groups")
    weights = checked_weights(texts, sample_weight)
    if None in given.rows:
        raise FlektaError("Some labels are missing. Leave those texts out, or label them.")

    labelled = np.flatnonzero(weights).tolist()
    rows = [given.rows[text] or () for text in labelled]
    labelling = Labelling.of_rows(rows, given.shape, given.declared)
    uneven = (weights[labelled] != 1).any()
    targets = Targets.of(
        labelling.encode(rows), labelling.names, weights[labelled] if uneven else None
    )
    values = labelling.classes[labelling.columns(targets.labels).argsort()]
    corpus = TrainingCorpus.of(
        batches_of(texts[text] for text in labelled),
        replace(targets, values=values),
        None if groups is None else [groups[text] for text in labelled],
    )
    return labelling, corpus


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
