import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks, get_tags

import flekta
from flekta.categorisation.ensemble.auto import BASE_LEARNERS
from flekta.categorisation.learners.registry import LEARNERS


def plain(**options):
    return flekta.Categoriser("cs", "prefix5", **options)


def test_the_default_labels_new_texts(default_model, czech_test):
    assert default_model.score(*czech_test) > 0.8
    assert default_model.classes_.tolist() == ["ekonomika", "kultura", "sport", "zdraví"]
    assert default_model.predict([]).shape == (0,)


@pytest.mark.parametrize("column", [list, np.array, pd.Series, pl.Series])
def test_any_kind_of_column_serves(czech, czech_test, column):
    texts, labels = czech
    model = plain().fit(column(texts), column(labels))
    expected = plain().fit(texts, labels).predict(czech_test[0])
    assert (model.predict(column(czech_test[0])) == expected).all()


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
    assert np.allclose(chances.sum(axis=1), 1) and loaded.score(*czech_test) > 0.45
    assert loaded.learner == learner and any(loaded.explain(czech[0]))


@pytest.mark.parametrize("learner", [LogisticRegression(), LinearSVC(), GaussianNB()])
def test_a_foreign_classifier_fits_and_pickles_but_is_not_saved(
    czech, czech_test, tmp_path, learner
):
    model = pickle.loads(pickle.dumps(plain(learner=learner).fit(*czech)))
    assert model.score(*czech_test) > 0.5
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


def mix(texts, labels):
    """The texts, and pairs of them with the labels of both."""
    pairs = [(a, (a + step) % len(texts)) for step in (1, 2) for a in range(len(texts))]
    both = [f"{texts[a]} {texts[b]}" for a, b in pairs]
    return texts + both, [[x] for x in labels] + [sorted({labels[a], labels[b]}) for a, b in pairs]


@pytest.mark.parametrize("learner", [None, *LEARNERS])
def test_several_labels(czech, czech_test, tmp_path, learner):
    features = "lemma+prefix5" if learner else "auto"
    flekta.Categoriser("cs", features, learner=learner).fit(*mix(*czech)).save(tmp_path / "model")
    model = flekta.Categoriser.load(tmp_path / "model")
    texts, labels = mix(*czech_test)
    predicted = model.predict(texts)
    indicators = MultiLabelBinarizer().fit(labels).transform
    assert f1_score(indicators(labels), indicators(predicted), average="micro") > 0.5
    assert max(map(len, predicted)) > 1


def test_a_matrix_of_labels_comes_back_as_one_and_is_scored_as_scikit_learn_does(czech, czech_test):
    def matrix(labels):
        return np.array(
            [[name in row for name in ("sport", "x", "kultura")] for row in labels], int
        )

    (texts, labels), (unseen, truth) = mix(*czech), mix(*czech_test)
    model = plain().fit(texts, matrix(labels))
    predicted, truth = model.predict(unseen), matrix(truth)
    assert (predicted == truth).mean() > 0.8 and not predicted[:, 1].any()
    assert model.score(unseen, truth) == accuracy_score(truth, predicted)


@pytest.mark.parametrize("truth", [[1.0, 0.0, 0.0], [True, False, False], np.array([1, 0, 7])])
def test_the_score_is_the_accuracy_whatever_the_type_of_the_labels(truth):
    model = plain().fit(["Padl gól.", "Dali gól.", "Rostou daně.", "Daně klesly."], [1, 1, 0, 0])
    texts, weights = ["gól", "daně", "gól"], [1, 2, 4]
    expected = accuracy_score(truth, model.predict(texts), sample_weight=weights)
    assert model.score(texts, truth, weights) == pytest.approx(expected) == 3 / 7


@pytest.mark.parametrize("names", [(1, 2, 3, 4), (10, 9, 100, 2), ("sport", "b", "a", "c")])
def test_class_weight_refers_to_the_users_own_labels(czech, czech_test, names):
    texts, labels = czech
    labels = [names[sorted(set(labels)).index(label)] for label in labels]
    learner = LogisticRegression(class_weight={names[0]: 50})
    pipeline = make_pipeline(flekta.Vectoriser("cs", "prefix5"), learner).fit(texts, labels)
    model = plain(learner=learner).fit(texts, labels)
    assert np.allclose(model.predict_proba(czech_test[0]), pipeline.predict_proba(czech_test[0]))


@pytest.mark.parametrize("learner", [None, "svm", "nb", "logistic", "tree", LogisticRegression()])
def test_the_heavier_of_two_opposed_labellings_wins(learner):
    texts = ["Padl gól.", "Dali gól.", "Rostou daně.", "Daně klesly."] * 2
    labels = ["a", "a", "b", "b", "b", "b", "a", "a"]
    model = flekta.Categoriser("cs", learner=learner)
    for weights, expected in (([5, 1], ["a", "b"]), ([0.1, 1], ["b", "a"])):
        model.fit(texts, labels, sample_weight=np.repeat(weights, 4))
        assert model.predict(texts[1:3]).tolist() == expected


def test_a_text_of_weight_zero_is_left_out(czech, czech_test):
    texts, labels = czech
    weights = [0] * 20 + [1] * (len(texts) - 20)
    weighted = plain().fit(texts, labels, sample_weight=weights).predict_proba(czech_test[0])
    assert (weighted == plain().fit(texts[20:], labels[20:]).predict_proba(czech_test[0])).all()


@pytest.mark.parametrize(
    ("learner", "weights", "message"),
    [
        (None, [1], "2 texts and 1 sample weights"),
        (None, [1, -1], "0 or more"),
        (None, [1, np.nan], "finite"),
        (None, [0, 0], "zero"),
        ("1nn", [1, 2], "take no sample_weight"),
        (KNeighborsClassifier(1), [1, 2], "takes no sample_weight"),
    ],
)
def test_weights_that_cannot_be_used_are_refused(learner, weights, message):
    with pytest.raises(flekta.FlektaError, match=message):
        plain(learner=learner).fit(["Padl gól.", "Rostou daně."], ["a", "b"], None, weights)


@pytest.mark.parametrize("estimator", [plain(), flekta.Vectoriser("cs")])
@pytest.mark.parametrize(
    "check",
    # Its other checks feed numbers to the estimator.
    [
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_estimator_tags_renamed,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_set_params,
        estimator_checks.check_valid_tag_types,
    ],
)
def test_the_checks_of_scikit_learn_pass(estimator, check):
    check(type(estimator).__name__, estimator)


def test_the_tags_tell_scikit_learn_of_several_labels_and_of_text():
    tags = get_tags(plain())
    assert tags.classifier_tags.multi_label and tags.input_tags.string


@pytest.mark.parametrize(
    ("learner", "has_meaning"),
    [
        ("svm", True),
        ("logistic", True),
        (LinearSVC(), True),
        ("nb", False),
        (make_pipeline(SelectKBest(chi2, k=500), LinearSVC()), False),
        (make_pipeline(MultinomialNB()), False),
    ],
)
def test_auto_gives_a_learner_every_view_that_it_can_use(czech, czech_test, learner, has_meaning):
    model = flekta.Categoriser("cs", learner=learner).fit(*czech)
    classifier = model.model_.classifier
    assert classifier.views == [*BASE_LEARNERS, *["meaning"] * has_meaning]
    assert not classifier.blend
    assert model.score(*czech_test) > (0.8 if has_meaning else 0.5)


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ([], [], "no documents"),
        (["a", "b"], ["x", "x"], "only the label 'x'"),
        (["a", "b"], ["x"], "2 texts and 1 labels"),
        (["a", "b"], [None, None], "No text has a label"),
        (["a", "b"], [["x", None], ["y"]], "missing value"),
        (["a", "b"], ["x", 1], "all text or all numbers"),
        (["", " "], ["x", "y"], "no words"),
        (["a"] * 99, list(range(99)), "nearly every value differs"),
    ],
)
def test_a_corpus_that_teaches_nothing_is_refused(texts, labels, message):
    with pytest.raises(flekta.FlektaError, match=message):
        flekta.Categoriser("cs").fit(texts, labels)
