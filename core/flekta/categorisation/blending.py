"""Blending."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.categorisation.classifier import Classifier, held_out, judged
from flekta.categorisation.counts import Counts
from flekta.categorisation.folds import Fold
from flekta.categorisation.linear import Linear
from flekta.categorisation.space import fit_space
from flekta.categorisation.svm import fit_svm
from flekta.categorisation.targets import Targets


def fit(
    counts: Sequence[Counts], targets: Targets, folds: Sequence[Fold], jobs: int | None
) -> Classifier:
    space = fit_space(counts, "tfidf")
    rows = space.weigh(counts)
    scores = [
        Linear.of(*fit_svm(rows, targets, f.trained)).scores(rows.take(f.held)) for f in folds
    ]
    held = targets.take(held_out(folds))
    predictor = Linear.of(*fit_svm(rows, targets, np.arange(len(rows))))
    joined = np.concatenate([np.zeros((0, len(targets.labels))), *scores])
    return judged(space, predictor, held, joined, np.ones(len(held), np.bool_))
