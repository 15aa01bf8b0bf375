"""The frozen sentence transformer under a linear SVM, and flekta measured in the same way.

python -m benchmarks.peers.transformer score FEATURES|transformer LANG TRAIN TEST MODEL
python -m benchmarks.peers.transformer time FEATURES|transformer MODEL CORPUS...

`score` prints macro-F1 on the test file and by cross-validation inside the training file, and
saves the model. `time` prints the documents a second of `predict`, in a process that meets each
text once.
"""

import pickle
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from sklearn.base import clone
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import LinearSVC

import flekta
from benchmarks.peers.recipes import read
from flekta.categorisation.views.teacher import DEFAULT_TEACHER

_WARM_UP = 500


def preparation_of(features: str) -> Callable[[list[str]], Any]:
    if features != "transformer":
        return list
    from sentence_transformers import SentenceTransformer

    return partial(SentenceTransformer(DEFAULT_TEACHER).encode, normalize_embeddings=True)


def score(features: str, lang: str, train: str, test: str, path: str) -> None:
    (texts, labels), (unseen, truth) = read(train), read(test)
    prepare = preparation_of(features)
    if features == "transformer":
        learner = LinearSVC(class_weight="balanced", random_state=0)
    else:
        learner = flekta.Categoriser(lang, features=features)
    inputs = prepare(texts)
    model = clone(learner).fit(inputs, labels)
    Path(path).write_bytes(pickle.dumps(model))
    tested = f1_score(truth, model.predict(prepare(unseen)), average="macro")
    folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
    validated = cross_val_score(learner, inputs, labels, scoring="f1_macro", cv=folds).mean()
    print(100 * tested, 100 * validated)


def speed(features: str, path: str, *corpora: str) -> None:
    model, prepare = pickle.loads(Path(path).read_bytes()), preparation_of(features)
    texts = [text for corpus in corpora for text in read(corpus)[0]]
    model.predict(prepare(texts[:_WARM_UP]))
    start = time.perf_counter()
    model.predict(prepare(texts[_WARM_UP:]))
    print(len(texts[_WARM_UP:]) / (time.perf_counter() - start))


if __name__ == "__main__":
    {"score": score, "time": speed}[sys.argv[1]](*sys.argv[2:])
