"""Sentence transformers with few labels or none, and cleanlab for finding wrong ones."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.svm import LinearSVC

from benchmarks.peers.recipes import vectoriser

TRANSFORMERS = {
    "MiniLM": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "mpnet": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}
_COST = 10.0  # Unit vectors need a weaker penalty than scikit-learn's default.
_TEXTS_AT_ONCE = 128


def embeddings(transformer: str, texts: Sequence[str], kept: Path) -> Any:
    """Unit vectors. They are stored in the folder `kept`, piece by piece."""
    pieces = []
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        some = list(texts[first : first + _TEXTS_AT_ONCE])
        path = kept / f"{transformer}.{hashlib.sha1(repr(some).encode()).hexdigest()}.npy"
        if not path.exists():
            np.save(path, _loaded(transformer).encode(some, normalize_embeddings=True))
        pieces.append(np.load(path))
    return np.concatenate(pieces)


def nearest_name(unseen: Any, names: Any, labels: Sequence[str]) -> list[str]:
    return [labels[best] for best in (unseen @ names.T).argmax(axis=1)]


def from_examples(unseen: Any, examples: Any, labels: Sequence[str]) -> list[str]:
    return list(LogisticRegression(C=_COST).fit(examples, labels).predict(unseen))


def cleanlab_on_characters(texts: Sequence[str], labels: Any) -> Any:
    """The documents, the most suspect first. `labels` are numbers from 0."""
    learner = CalibratedClassifierCV(LinearSVC(class_weight="balanced", random_state=0), cv=3)
    return _ranked(learner, vectoriser("chars", "").fit_transform(texts), labels)


def cleanlab_on_vectors(vectors: Any, labels: Any) -> Any:
    return _ranked(LogisticRegression(C=_COST, max_iter=1000), vectors, labels)


def _ranked(learner: Any, features: Any, labels: Any) -> Any:
    from cleanlab.rank import get_label_quality_scores

    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    probabilities = cross_val_predict(learner, features, labels, cv=folds, method="predict_proba")
    return get_label_quality_scores(labels, probabilities).argsort(kind="stable")


@cache
def _loaded(transformer: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(TRANSFORMERS[transformer])
