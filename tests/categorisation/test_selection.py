import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, norm
from scipy.stats.contingency import odds_ratio, relative_risk
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, mutual_info_score

import flekta
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.features.selection import METRICS
from flekta.categorisation.settings import Settings
from flekta.categorisation.targets import Targets

TEXTS = ["gól gól míč den", "gól zápas den", "daň den", "daň daň banka den", "film den", "film"]
LABELS = ["sport", "sport", "peníze", "peníze", "kultura", "kultura"]


def value(metric, tp, fp, pos, neg):
    return float(METRICS[metric](*(np.array([float(n)]) for n in (tp, fp, pos, neg)))[0])


def entropy(share):
    return -share * math.log2(share) - (1 - share) * math.log2(1 - share)


# 40 documents have the label and 60 do not. The term is in 30 of the former and 10 of the latter.
@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("chi", 14**2 / 16 + 14**2 / 24 + 14**2 / 24 + 14**2 / 36),
        ("ig", entropy(0.4) - 0.4 * entropy(30 / 40) - 0.6 * entropy(10 / 60)),
        ("f1", 2 * 30 / (40 + 30 + 10)),
        ("pr", (30 / 40) / (10 / 60)),
        ("mi", math.log2(0.3 / (0.4 * 0.4))),
        ("odds", 30 * 50 / (10 * 10)),
        ("bns", 0.6744898 + 0.9674216),
    ],
)
def test_values_worked_from_the_formulas(metric, expected):
    assert value(metric, 30, 10, 40, 60) == pytest.approx(expected)


def test_empty_cells():
    assert value("pr", 30, 0, 40, 60) == pytest.approx(0.75 / 0.0005)
    assert value("odds", 40, 0, 40, 60) == 40 * 60
    assert value("bns", 20, 0, 40, 60) == pytest.approx(-norm.ppf(0.0005))
    assert value("chi", 40, 60, 40, 60) == value("ig", 40, 60, 40, 60) == 0


@given(*[st.integers(1, 40)] * 4)
def test_values_are_those_of_scipy_and_scikit_learn(tp, fn, fp, tn):
    table = [[tp, fn], [fp, tn]]
    has_label, has_term = (np.repeat(row, [tp, fn, fp, tn]) for row in ([1, 1, 0, 0], [1, 0, 1, 0]))
    theirs = {
        "chi": chi2_contingency(table, correction=False).statistic,
        "ig": mutual_info_score(has_label, has_term) / math.log(2),
        "f1": f1_score(has_label, has_term),
        "pr": relative_risk(tp, tp + fn, fp, fp + tn).relative_risk,
        "odds": odds_ratio(table, kind="sample").statistic,
        "bns": abs(norm.ppf(tp / (tp + fn)) - norm.ppf(fp / (fp + tn))),
    }
    ours = {metric: value(metric, tp, fp, tp + fn, fp + tn) for metric in theirs}
    assert ours == pytest.approx(theirs, abs=1e-9)


def weighed(**options):
    vectoriser = flekta.Vectoriser("cs", "word", **options)
    matrix = vectoriser.fit_transform(TEXTS, LABELS).toarray()
    names = (name.removeprefix("word:") for name in vectoriser.get_feature_names_out())
    return dict(zip(names, matrix.T.tolist(), strict=True))


@pytest.mark.parametrize("metric", METRICS)
def test_each_of_three_labels_gets_its_term(metric):
    assert weighed(select=f"{metric}:3").keys() == {"gól", "daň", "film"}


def test_a_spelling_that_two_views_share_takes_one_place():
    vectoriser = flekta.Vectoriser("cs", "word+prefix5", "chi:3").fit(TEXTS, LABELS)
    assert set(vectoriser.get_feature_names_out()) == {"word:gól", "word:daň", "word:film"}


def test_tf_ranks_by_occurrences():
    assert weighed(select="tf:3").keys() == {"den", "gól", "daň"}


@pytest.mark.parametrize(
    ("weights", "expected"),
    [("counts", [2, 1]), ("presence", [1, 1]), ("tfidf-raw", [6, 3]), ("metric", [6, 6])],
)
def test_weights(weights, expected):
    assert weighed(select="chi:3", weights=weights)["gól"] == [*expected, 0, 0, 0, 0]


def test_tfidf_is_that_of_scikit_learn():
    theirs = TfidfVectorizer(sublinear_tf=True)
    matrix = theirs.fit_transform(TEXTS).toarray()
    ours = weighed()
    assert np.allclose([ours[name] for name in theirs.get_feature_names_out()], matrix.T)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"select": "chi"}, "chi:500"),
        ({"select": "chi:0"}, "chi:500"),
        ({"select": "gini:5"}, "chi, ig"),
        ({"weights": "bm25"}, "tfidf, "),
        ({"weights": "metric"}, "--select"),
        ({"learner": "j48"}, "svm, "),
    ],
)
def test_impossible_settings_are_refused(options, message):
    with pytest.raises(flekta.FlektaError, match=message):
        flekta.Categoriser("cs", **options).fit(TEXTS, LABELS)


def test_auto_reads_the_lead_only_where_documents_have_several_labels():
    def names(*labels):
        views = views_of(Settings("auto"), flekta.load("cs"), targets=Targets.of(labels))
        return {view.name for view in views}

    assert names(("a",), ("a", "b")) - names(("a",), ("b",)) == {"lead:bare"}
