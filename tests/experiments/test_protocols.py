import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flekta import FlektaError
from flekta.categorisation.targets import Targets
from flekta.datasets.dates import time_order
from flekta.experiments.study.corpus import StudyCorpus
from flekta.experiments.study.definition import Protocol
from flekta.experiments.study.file import load_study
from flekta.experiments.study.problems import problems_of
from flekta.experiments.study.protocols import design
from flekta.text.batch import Batch, Metadata


def batch(texts, labels, **columns):
    labels = [tuple(label.split("|")) for label in labels]
    return [Batch(texts, Metadata(list(map(str, range(len(texts)))), labels, columns))]


def planned(train, test=(), **protocol):
    corpus = StudyCorpus.of(
        train, test, protocol.get("group_column") or protocol.get("date_column")
    )
    return corpus, design(corpus, Targets.of(corpus.labels), Protocol(**protocol), 0)


def assert_no_text_on_both_sides(corpus, plan):
    for split in (*plan.splits, *plan.validation_splits):
        train, test = (
            {corpus.texts[row].lower().strip() for row in rows}
            for rows in (split.train, split.test)
        )
        assert train and test and not train & test


@given(st.lists(st.integers(0, 29), max_size=40), st.integers(2, 6))
def test_folds_test_each_document_once_and_keep_copies_together(copied, folds):
    texts = [f"text {n}" for n in range(30)] + [f" TEXT {n}\n" for n in copied]
    corpus, plan = planned(batch(texts, ["abc"[n % 3] for n in range(len(texts))]), folds=folds)
    assert sorted(plan.tested) == list(range(len(texts)))
    assert_no_text_on_both_sides(corpus, plan)
    for split in plan.splits:
        assert any(not np.isin(split.test, other.train).any() for other in plan.validation_splits)


def test_a_given_test_set_stays_whole_and_its_copies_leave_training(invent, caplog):
    texts, labels = invent(30)
    corpus, plan = planned(batch(texts[:24], labels[:24]), batch(texts[20:], labels[20:]))
    (split,), (validation,) = plan.splits, plan.validation_splits
    assert (len(split.train), len(split.test)) == (20, 10)
    assert sorted([*validation.train, *validation.test]) == list(split.train)
    assert_no_text_on_both_sides(corpus, plan)
    assert "copies of test documents: 4" in caplog.text


def test_a_test_set_with_other_labels_is_refused(invent):
    with pytest.raises(FlektaError, match="They have: 'x', 'y'"):
        planned(batch(*invent(20)), batch(*invent(10, "xy", seed=1)))


def test_groups_stay_together(invent):
    texts, labels = invent(60)
    groups = np.arange(60) % 12
    corpus, plan = planned(
        batch([*texts[:-1], texts[0]], labels, novel=groups), group_column="Novel"
    )
    for split in (*plan.splits, *plan.validation_splits):
        assert not set(groups[split.train]) & set(groups[split.test])
    assert_no_text_on_both_sides(corpus, plan)


def test_groups_that_leave_a_label_out_of_training_are_refused(invent):
    texts, labels = invent(60)
    groups = ["only" if label == "c" else n % 12 for n, label in enumerate(labels)]
    with pytest.raises(FlektaError, match="leave 'c' out of training"):
        planned(batch(texts, labels, novel=groups), group_column="novel")


def test_the_newest_are_tested_and_a_day_is_never_split(invent):
    days = np.arange(60) % 15 + 1
    _, plan = planned(batch(*invent(60), day=[f"{d}. 1. 2024" for d in days]), date_column="day")
    assert set(days[plan.splits[0].test]) == {13, 14, 15}
    assert days[plan.validation_splits[0].train].max() < days[plan.validation_splits[0].test].min()


@pytest.mark.parametrize(
    "dates",
    [
        ["2023-12-31", "2024-01-02T10:00:00+02:00", "2024-01-02 09:00"],
        ["9. 12. 2023", "10.1.2024 8:15", "02.02.2024"],
        ["31/01/2024", "01/02/2024", "02/02/2024"],
        ["12/31/2023", "1/2/2024", "2/1/2024"],
        [999, 1999.0, "2024"],
        [datetime.date(2023, 5, 1), datetime.datetime(2023, 5, 1, 12), datetime.date(2024, 1, 1)],
    ],
)
def test_dates_are_read_as_people_write_them(dates):
    assert time_order(dates, "abc").tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        (["1/2/2024", "2/1/2024"], "day may come first"),
        (["2024-01-01", None], "no date: 'b'"),
        (["2024-01-01", "soon"], "document b"),
    ],
)
def test_unclear_dates_are_refused(dates, message):
    with pytest.raises(FlektaError, match=message):
        time_order(dates, "ab")


def test_a_task_merges_and_balances_labels(invent):
    texts, labels = invent(80, "abcd")
    labels[0] = "a|b"
    task = {"name": "a", "positive": ["a"], "negative": ["b", "c"], "balance": True}
    study = load_study({"grid": [{"features": ["word"]}], "task": [task]})
    corpus, (problem,) = problems_of(study, StudyCorpus.of(batch(texts, labels)))
    assert problem.targets.sizes.tolist() == [19, 19]
    assert {corpus.labels[row] for row in problem.rows} == {("a",), ("b",), ("c",)}


def test_a_task_has_the_same_documents_whatever_other_tasks_there_are(invent):
    def documents_of_first(*labels):
        tasks = [{"name": label, "positive": [label], "balance": True} for label in labels]
        study = load_study({"grid": [{"features": ["word"]}], "task": tasks})
        corpus, problems = problems_of(study, StudyCorpus.of(batch(*invent(80, "abcdefgh"))))
        return [corpus.ids[row] for row in problems[0].rows]

    assert documents_of_first("a") == documents_of_first("a", "b", "c")


def test_a_sample_keeps_proportions_and_rare_labels(invent):
    study = load_study({"grid": [{"features": ["word"]}], "protocol": {"documents": 21}})
    corpus, _ = problems_of(study, StudyCorpus.of(batch(invent(101)[0], "a" * 75 + "b" * 25 + "c")))
    assert Targets.of(corpus.labels).sizes.tolist() == [15, 5, 1]
