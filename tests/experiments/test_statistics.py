import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from flekta.categorisation.metrics import Measures, calibration_error, confusion
from flekta.experiments import significance

PAIRS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=40)


@given(PAIRS)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_measures_of_one_label_are_those_of_scikit_learn(pairs):
    true, given = np.array(pairs).T
    indicators = np.eye(5, dtype=bool)[true], np.eye(5, dtype=bool)[given]
    measures = Measures.of(*indicators)
    assert measures.accuracy == pytest.approx(metrics.accuracy_score(true, given))
    assert measures.macro_f1 == pytest.approx(metrics.f1_score(true, given, average="macro"))
    assert (confusion(*indicators) == metrics.confusion_matrix(true, given, labels=range(5))).all()


@given(arrays(bool, (12, 3)).filter(np.any), arrays(bool, (12, 3)))
def test_measures_of_several_labels_are_those_of_scikit_learn(truth, chosen):
    measures = Measures.of(truth, chosen)
    expected = metrics.precision_recall_fscore_support(truth, chosen, zero_division=0)
    found = measures.precision, measures.recall, measures.f1, measures.support
    assert np.allclose(found, expected)
    assert measures.accuracy == pytest.approx(metrics.accuracy_score(truth, chosen))
    assert measures.micro_f1 == pytest.approx(metrics.f1_score(truth, chosen, average="micro"))


def test_calibration_error_weighs_each_bin_by_its_size():
    confidences = np.array([0.95, 0.95, 1.0, 0.55])
    error = calibration_error(confidences, np.array([True, False, True, True]))
    assert error == pytest.approx(3 / 4 * (2.9 / 3 - 2 / 3) + 1 / 4 * 0.45)


@given(arrays(bool, 30), arrays(bool, 30))
def test_mcnemar_is_exact(first, second):
    counts = metrics.confusion_matrix(first, second, labels=[False, True])
    test = significance.mcnemar_test(first, second)
    assert test.p == pytest.approx(mcnemar(counts, exact=True).pvalue)
    assert test.low <= test.value <= test.high
    assert test.value == pytest.approx(first.mean() - second.mean())


def test_holm_is_that_of_statsmodels():
    p_values = [0.04, 0.001, 0.6, 0.012, 0.012, 0.011, 0.9]
    expected = multipletests(p_values, method="holm")[1]
    assert significance.holm(p_values) == pytest.approx(expected)


def test_the_t_test_allows_for_overlapping_folds():
    first, second = np.array([0.9, 0.85, 0.95, 0.9, 0.8]), np.array([0.8, 0.8, 0.8, 0.85, 0.8])
    plain = stats.ttest_rel(first, second)
    assert significance.corrected_t_test(first, second, 0).p == pytest.approx(plain.pvalue)
    # With five folds the variance grows by (1/5 + 1/4) / (1/5), and so the error by 1.5.
    corrected = significance.corrected_t_test(first, second, 1 / 4)
    assert corrected.p == pytest.approx(2 * stats.t.sf(plain.statistic / 1.5, 4))


def test_chance_is_what_the_same_answers_would_score_at_random():
    truth = np.eye(2, dtype=bool)[[0] * 9 + [1]]
    assert significance.chance_test(truth, truth) == pytest.approx((0.9**2 + 0.1**2) ** 10)
    assert significance.chance_test(truth, truth[[0] * 10]) > 0.5  # Right nine times in ten.


def test_equal_differences_are_not_certainty():
    scores = np.array([0.5, 0.6, 0.7])
    assert significance.corrected_t_test(scores, scores, 0.5).p == 1
    assert significance.corrected_t_test(scores + 0.1, scores, 0.5).p == 0.25
