"""The frozen sentence transformer under a linear SVM, and flekta timed in the same way.

python -m benchmarks.peers.transformer FEATURES|transformer LANG TRAIN TEST

Prints macro-F1 on the test file, macro-F1 by cross-validation inside the training file, and the
documents a second of `predict`.
"""

import sys
import time
from functools import partial

import numpy as np
from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.svm import LinearSVC

import flekta
from benchmarks.peers.recipes import read
from flekta.categorisation.views.teacher import DEFAULT_TEACHER


def main(features: str, lang: str, train: str, test: str) -> None:
    (texts, labels), (unseen, truth) = read(train), read(test)
    if features == "transformer":
        from sentence_transformers import SentenceTransformer

        prepare = partial(SentenceTransformer(DEFAULT_TEACHER).encode, normalize_embeddings=True)
        learner = LinearSVC(class_weight="balanced", random_state=0)
    else:
        prepare, learner = list, flekta.Categoriser(lang, features=features)
    inputs = prepare(texts)
    model = clone(learner).fit(inputs, labels)
    tested = f1_score(truth, model.predict(prepare(unseen)), average="macro")
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0)
    validated = np.nan
    if "embedding" not in features:  # Each fold would run the transformer again.
        validated = cross_val_score(learner, inputs, labels, scoring="f1_macro", cv=folds).mean()
    slow = features == "transformer" or "embedding" in features
    many = unseen if slow else (texts + unseen) * 20
    model.predict(prepare(many[: 32 if slow else None]))
    start = time.perf_counter()
    model.predict(prepare(many))
    print(100 * tested, 100 * validated, len(many) / (time.perf_counter() - start))


if __name__ == "__main__":
    main(*sys.argv[1:])
