from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from flekta.arrays.csr import CsrMatrix
from flekta.categorisation.learners.discriminants import Moments, by_distance
from flekta.categorisation.learners.registry import LEARNERS, learn
from flekta.categorisation.learners.svm import fit_svm
from flekta.categorisation.regression import Prior, probabilities_of, regress
from flekta.categorisation.targets import Targets

_random = np.random.default_rng(1)
IDS = _random.choice(3, 240, p=[0.6, 0.3, 0.1])
COUNTS = _random.poisson(_random.gamma(2, 0.2, (3, 40))[IDS]).astype(float)
UNIT = normalize(COUNTS * _random.uniform(1, 2, COUNTS.shape)).astype(np.float32)
TARGETS = Targets.of([(str(label),) for label in IDS])
NAMES = TARGETS.labels
TRAIN, TEST = np.arange(180), np.arange(180, 240)


def scores_of(learner, matrix, targets=TARGETS):
    return learn(learner, CsrMatrix.of(matrix[TRAIN]), targets.take(TRAIN)).scores(
        CsrMatrix.of(matrix[TEST])
    )


def test_the_svm_finds_the_weights_of_linear_svc():
    weights, biases = fit_svm(CsrMatrix.of(UNIT), TARGETS, TRAIN, tolerance=1e-5)
    theirs = LinearSVC(class_weight="balanced", tol=1e-7).fit(UNIT[TRAIN], IDS[TRAIN])
    assert np.allclose(weights.T, theirs.coef_, atol=2e-3)
    assert np.allclose(biases, theirs.intercept_, atol=2e-3)
    assert abs(scores_of("svm", UNIT) - theirs.decision_function(UNIT[TEST])).mean() < 0.05


def test_the_svm_learns_many_labels_in_blocks():
    targets = Targets.of([(f"{n % 70:02}",) for n in range(140)])
    rows = CsrMatrix.of(np.tile(np.eye(70), (2, 1)))
    assert (learn("svm", rows, targets).scores(rows).argmax(axis=1) == targets.ids).all()


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_unit_of_the_weights_does_not_matter(learner):
    assert np.allclose(scores_of(learner, UNIT), scores_of(learner, UNIT / 1024), atol=0.05)


@pytest.mark.parametrize(
    ("learner", "theirs", "matrix"),
    [
        ("nb", MultinomialNB(), COUNTS),
        ("bernoulli", BernoulliNB(), COUNTS),
        (
            "logistic",
            LogisticRegression(C=30, class_weight="balanced", tol=1e-8, max_iter=1000),
            UNIT,
        ),
    ],
)
def test_probabilities_are_those_of_scikit_learn(learner, theirs, matrix):
    expected = theirs.fit(matrix[TRAIN], IDS[TRAIN]).predict_proba(matrix[TEST])
    assert np.allclose(probabilities_of(scores_of(learner, matrix), False), expected, atol=0.02)


@pytest.mark.parametrize(("learner", "k"), [("1nn", 1), ("25nn", 25)])
def test_votes_are_those_of_scikit_learn(learner, k):
    theirs = KNeighborsClassifier(k, weights="distance").fit(UNIT[TRAIN], IDS[TRAIN])
    of_any_length = UNIT * np.arange(1, len(UNIT) + 1)[:, None]
    expected = theirs.predict_proba(UNIT[TEST])
    assert np.allclose(scores_of(learner, of_any_length), expected, atol=1e-4)


def test_a_document_without_terms_is_near_only_to_its_like():
    matrix, targets = np.array([[1, 0, 0], [0, 0, 0], [0, 1, 0]]), Targets.of(["a", "b", "c"])
    asked = CsrMatrix.of(np.array([[1, 0, 9], [0, 0, 0]]))
    scores = learn("1nn", CsrMatrix.of(matrix), targets).scores(asked)
    assert scores.argmax(axis=1).tolist() == [0, 1]


def test_the_tree_is_walked_as_scikit_learn_walks_it():
    theirs = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
    theirs.fit(CsrMatrix.of(UNIT[TRAIN]).to_scipy(), IDS[TRAIN])
    assert (scores_of("tree", UNIT).argmax(axis=1) == theirs.predict(UNIT[TEST])).all()


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_label_that_a_fold_lacks_is_never_given(learner):
    targets = Targets.of([("0 absent" if n >= 180 else f"1{IDS[n]}",) for n in range(240)])
    assert scores_of(learner, UNIT, targets).argmax(axis=1).min() > 0


def test_regression_gives_each_label_its_own_weights_when_allowed():
    scores = _random.normal(size=(1, 4000, 3))
    indicators = _random.random((4000, 3)) < probabilities_of(scores[0] * [2, 1, 0], True)
    weights, _ = regress(scores, Targets(NAMES, indicators, True), Prior(1.0, label_penalty=1.0))
    assert np.allclose(weights, [[2, 1, 0]], atol=0.2)


def test_discriminant_analysis_is_that_of_scikit_learn():
    moments = Moments.of(CsrMatrix.of(UNIT), 40, TARGETS, TRAIN)
    weights, _ = by_distance(moments, 0.0)
    theirs = LinearDiscriminantAnalysis("lsqr").fit(UNIT[TRAIN].astype(float), IDS[TRAIN])
    assert np.allclose(weights.T, theirs.coef_, atol=1e-3)


def test_regression_recovers_a_known_weight_and_biases():
    scores = _random.normal(size=(2, 4000, 3))
    logits = 2 * scores[0] + [0.5, 0, -0.5]
    drawn = (logits + _random.gumbel(size=logits.shape)).argmax(axis=1)
    targets = Targets(NAMES, np.eye(3, dtype=bool)[drawn], False)
    weights, biases = regress(scores, targets, Prior(1.0))
    assert np.allclose(weights.T, [2, 0], atol=0.15) and np.allclose(
        biases, [0.5, 0, -0.5], atol=0.1
    )
    indicators = _random.random(logits.shape) < probabilities_of(logits - 1, True)
    weights, biases = regress(scores, Targets(NAMES, indicators, True), Prior(1.0))
    assert np.allclose(weights.T, [2, 0], atol=0.15)
    assert np.allclose(biases, [-0.5, -1, -1.5], atol=0.15)


@pytest.mark.parametrize("learner", ["nb", "bernoulli"])
def test_a_weight_counts_as_so_many_copies(learner):
    copies = np.arange(240) % 3 + 1
    weighted = replace(TARGETS, sample_weights=copies.astype(float))
    repeated = np.arange(240).repeat(copies)
    rows = CsrMatrix.of(COUNTS)
    expected = learn(learner, rows.take(repeated), TARGETS.take(repeated)).scores(rows)
    assert np.allclose(learn(learner, rows, weighted).scores(rows), expected, atol=1e-3)


def test_the_svm_weighs_documents_as_linear_svc_does():
    costs = np.random.default_rng(0).uniform(0.2, 5, 240)
    weighted = replace(TARGETS, sample_weights=costs)
    weights, _ = fit_svm(CsrMatrix.of(UNIT), weighted, np.arange(240), tolerance=1e-5)
    balanced = dict(enumerate(80 / np.bincount(IDS)))
    theirs = LinearSVC(class_weight=balanced, tol=1e-7).fit(UNIT, IDS, sample_weight=costs)
    assert np.allclose(weights.T, theirs.coef_, atol=5e-3)


def test_a_thousand_labels_share_one_bias():
    scores = np.random.default_rng(0).normal(size=(1, 50, 1200))
    targets = Targets(tuple(map(str, range(1200))), scores[0] > 2, True)
    weights, biases = regress(scores, targets, Prior(1.0))
    assert weights.min() > 3 and len(set(biases)) == 1
