import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import flekta
from flekta.categorisation.learners.registry import LEARNERS


def plain(**options):
    return flekta.Categoriser("cs", "prefix5", **options)


def test_the_default_labels_new_texts(default_model, czech_test):
    assert default_model.score(*czech_test) > 0.8
    assert default_model.classes_.tolist() == ["ekonomika", "kultura", "sport", "zdraví"]
    assert default_model.predict([]).shape == (0,)


@pytest.mark.parametrize("column", [list, np.array, pd.Series, pl.Series])
def test_any_kind_of_column_serves(czech, column):
    texts, labels = czech
    model = plain().fit(column(texts), column(labels))
    assert model.predict(column(texts)).tolist() == labels


@pytest.mark.parametrize("names", [(10, 2, 33, 4), (1.5, 2.0, 3.0, 10.0), ("007", "7", "NA", "b")])
def test_labels_keep_their_type_and_order(czech, tmp_path, names):
    texts, labels = czech
    labels = [names[sorted(set(labels)).index(label)] for label in labels]
    plain().fit(texts, labels).save(tmp_path / "model")
    model = flekta.Categoriser.load(tmp_path / "model")
    assert model.classes_.tolist() == sorted(names)
    assert model.predict(texts).tolist() == labels
    assert model.classes_[model.predict_proba(texts).argmax(axis=1)].tolist() == labels


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_is_saved_and_gives_confidences(czech, czech_test, tmp_path, learner):
    model = flekta.Categoriser("cs", learner=learner).fit(*czech)
    model.save(tmp_path / "model")
    loaded = flekta.Categoriser.load(tmp_path / "model")
    chances = loaded.predict_proba(czech_test[0])
    assert (chances == model.predict_proba(czech_test[0])).all()
    assert np.allclose(chances.sum(axis=1), 1) and loaded.score(*czech) > 0.7
    assert loaded.learner == learner and any(loaded.explain(czech[0]))


@pytest.mark.parametrize("learner", [LogisticRegression(), LinearSVC(), GaussianNB()])
def test_a_foreign_classifier_fits_and_pickles_but_is_not_saved(czech, tmp_path, learner):
    model = pickle.loads(pickle.dumps(plain(learner=learner).fit(*czech)))
    assert model.score(*czech) == 1
    with pytest.raises(flekta.FlektaError, match="svm, nb"):
        model.save(tmp_path / "model")


def test_grid_search_over_a_pipeline_and_over_the_categoriser(czech):
    pipeline = make_pipeline(flekta.Vectoriser("cs", "word", select="chi:200"), LinearSVC())
    for estimator, name in ((pipeline, "vectoriser__features"), (plain(), "features")):
        search = GridSearchCV(estimator, {name: ["bigram", "prefix5"]}, cv=3).fit(*czech)
        assert search.best_params_ == {name: "prefix5"}


def test_a_clone_is_not_fitted(default_model):
    with pytest.raises(NotFittedError):
        clone(default_model).predict(["Prší."])


def test_a_pickled_vectoriser_gives_the_same_matrix_in_a_new_process(turkish):
    vectoriser = flekta.Vectoriser("tr", "lemma+chars").fit(turkish[0])
    code = (
        "import pickle, sys; vectoriser, texts = pickle.load(sys.stdin.buffer); "
        "pickle.dump(vectoriser.transform(texts), sys.stdout.buffer)"
    )
    given = pickle.dumps((vectoriser, turkish[0]))
    run = subprocess.run([sys.executable, "-c", code], input=given, capture_output=True, check=True)
    assert (pickle.loads(run.stdout) != vectoriser.transform(turkish[0])).nnz == 0


def test_jobs_and_batches_change_nothing(czech, default_model, tmp_path, monkeypatch):
    default_model.save(tmp_path / "whole")
    expected = default_model.predict_proba(czech[0])
    monkeypatch.setattr("flekta.text.batch.BATCH_CHARACTERS", 900)
    for jobs in (1, 2):
        model = flekta.Categoriser("cs", jobs=jobs).fit(*czech)
        model.save(tmp_path / "parts")
        assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()
        assert (model.predict_proba(czech[0]) == expected).all()


@pytest.fixture(scope="module")
def mixed(czech):
    texts, labels = czech
    pairs = [(a, (a + step) % len(texts)) for step in (1, 2) for a in range(len(texts))]
    both = [f"{texts[a]} {texts[b]}" for a, b in pairs]
    return texts + both, [[x] for x in labels] + [sorted({labels[a], labels[b]}) for a, b in pairs]


@pytest.mark.parametrize("options", [{}, *({"learner": name} for name in LEARNERS)])
def test_several_labels(mixed, tmp_path, options):
    flekta.Categoriser("cs", **options).fit(*mixed).save(tmp_path / "model")
    model = flekta.Categoriser.load(tmp_path / "model")
    assert model.score(*mixed) > 0.5
    assert {1, 2} <= set(map(len, model.predict(mixed[0])))


def test_a_matrix_of_labels_comes_back_as_one(mixed):
    texts, labels = mixed
    indicators = np.array([[name in row for name in ("sport", "kultura")] for row in labels], int)
    assert (plain().fit(texts, indicators).predict(texts) == indicators).mean() > 0.95


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ([], [], "no documents"),
        (["a", "b"], ["x", "x"], "only the label 'x'"),
        (["a", "b"], ["x"], "2 texts and 1 labels"),
        (["a", "b", "c"], ["x", "y", None], "missing"),
        (["a", "b"], ["x", 1], "all text or all numbers"),
        (["", " "], ["x", "y"], "no words"),
        (["a"] * 99, list(range(99)), "nearly every value differs"),
    ],
)
def test_a_corpus_that_teaches_nothing_is_refused(texts, labels, message):
    with pytest.raises(flekta.FlektaError, match=message):
        flekta.Categoriser("cs").fit(texts, labels)
