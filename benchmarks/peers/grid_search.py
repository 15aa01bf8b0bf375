"""Prints the processor seconds that scikit-learn takes for one cell of a study, on average.

python -m benchmarks.peers.grid_search LANG STUDY CORPUS

`GridSearchCV` runs scikit-learn's own selection, weighting and learners on matrices of counts
that are made beforehand, outside the time. Every metric is stood in for by `chi2`, its quickest.
"""

import random
import sys
import time
import warnings
from functools import cache
from typing import Any

from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import flekta
from benchmarks.peers.recipes import read
from flekta.experiments.study.file import load_study
from flekta.experiments.study.setups import Setup

SAMPLED_CELLS = 60  # Each on one fold.
_LEARNERS = {
    "svm": LinearSVC(class_weight="balanced", random_state=0),
    "nb": MultinomialNB(),
    "bernoulli": BernoulliNB(),
    "tree": DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0),
    "1nn": KNeighborsClassifier(1),
    "25nn": KNeighborsClassifier(25, weights="distance"),
}


def pipeline_of(setup: Setup) -> Pipeline:
    steps: list[Any] = []
    if setup.size:
        steps.append(SelectKBest(chi2, k=setup.size))
    if setup.weights.startswith("tfidf"):
        steps.append(TfidfTransformer(sublinear_tf=setup.weights == "tfidf"))
    return make_pipeline(*steps, _LEARNERS[setup.learner])


def seconds_per_cell(lang: str, name: str, corpus: str) -> float:
    texts, labels = read(corpus)

    @cache
    def counts_of(features: str) -> Any:
        return flekta.Vectoriser(lang, features, weights="counts").fit_transform(texts)

    study = load_study(name)
    folds = StratifiedKFold(study.protocol.folds, shuffle=True, random_state=study.seed)
    one_fold = [next(folds.split(texts, labels))]
    setups = [setup for setup in study.setups() if setup.share == 1]
    seconds = 0.0
    for setup in random.Random(0).sample(setups, SAMPLED_CELLS):
        counts = counts_of(setup.features)
        search = GridSearchCV(pipeline_of(setup), {}, cv=one_fold, refit=False, error_score="raise")
        start = time.process_time()
        search.fit(counts, labels)
        seconds += time.process_time() - start
    return seconds / SAMPLED_CELLS * study.protocol.folds


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(seconds_per_cell(*sys.argv[1:]))
