"""Prints the processor seconds that `GridSearchCV` takes for one cell of a study, on average.

Usage: python -m benchmarks.peers.grid_search LANG STUDY CORPUS
"""

import random
import sys
import time
import warnings
from dataclasses import asdict

from sklearn.model_selection import GridSearchCV, StratifiedKFold

import flekta
from flekta.experiments.study.file import load_study

SAMPLED_CELLS = 13  # Each on one fold.


def seconds_per_cell(lang: str, name: str, corpus: str) -> float:
    batches = list(flekta.read(corpus, lang=lang))
    texts = [text for batch in batches for text in batch.texts]
    labels = [own[0] for batch in batches for own in batch.metadata.labels]
    study = load_study(name)
    setups = [setup for setup in study.setups() if setup.share == 1]
    sample = [asdict(setup.settings) for setup in random.Random(0).sample(setups, SAMPLED_CELLS)]
    flekta.Categoriser(lang, **sample[0], jobs=1).fit(texts, labels)  # Loading is not counted.
    folds = StratifiedKFold(study.protocol.folds, shuffle=True, random_state=study.seed)
    search = GridSearchCV(
        flekta.Categoriser(lang, jobs=1),
        [{key: [value] for key, value in settings.items()} for settings in sample],
        cv=[next(folds.split(texts, labels))],
        refit=False,
        error_score="raise",
    )
    start = time.process_time()
    search.fit(texts, labels)
    return (time.process_time() - start) / SAMPLED_CELLS * study.protocol.folds


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(seconds_per_cell(*sys.argv[1:]))
