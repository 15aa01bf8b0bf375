import json
import re

import numpy as np
import pytest
from sklearn import metrics

import flekta
from flekta import FlektaError
from flekta.text.batch import BATCH_CHARACTERS


@pytest.fixture
def model(invent, tmp_path):
    def train(features="prefix5", relabel=lambda label: label):
        texts, labels = invent(90)
        fitted = flekta.Categoriser("cs", features, backend="prefix")
        fitted.fit(texts, list(map(relabel, labels))).save(tmp_path / features)
        return tmp_path / features

    return train


def test_the_figures_are_those_of_the_predictions(model, invent, table, run):
    path, (texts, labels) = model("word"), invent(60, seed=1)
    found = json.loads(run("evaluate", path, table("test.csv", texts, labels), "--json"))
    given = flekta.Categoriser.load(path).predict(texts)
    assert found["accuracy"] == found["micro_f1"] == metrics.accuracy_score(labels, given)
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(labels, given, average="macro"))
    assert found["confusion"] == metrics.confusion_matrix(labels, given).tolist()
    precision = metrics.precision_score(labels, given, average=None)
    assert [found["per_label"][label]["precision"] for label in "abc"] == pytest.approx(precision)
    assert found["thresholds"][0] == {"threshold": 0, "share": 1, "accuracy": found["accuracy"]}


def test_a_corpus_of_several_batches_gives_the_same_figures(model, invent, table, run):
    path, (texts, labels) = model("word"), invent(30, seed=1)
    long_texts = [text.replace(" ", " " * (BATCH_CHARACTERS // 10), 1) for text in texts]
    first = table("first.csv", long_texts[:15], labels[:15])
    second = table("second.csv", long_texts[15:], labels[15:])
    assert len(list(flekta.read([first, second], "cs"))) > 1
    long = json.loads(run("evaluate", path, first, second, "--json"))
    short = json.loads(run("evaluate", path, table("short.csv", texts, labels), "--json"))
    for name in ("confusion", "thresholds", "calibration_error"):
        assert long[name] == short[name]


def test_a_wrong_label_is_the_most_confident_mistake(model, invent, table, run):
    texts, labels = invent(30)
    labels[4] = "a"
    arguments = "evaluate", model(), table("test.csv", texts, labels)
    (mistake,) = json.loads(run(*arguments, "--json"))["confident_mistakes"]
    assert (mistake["labels"], mistake["predicted"]) == (["a"], "b")
    assert mistake["text"] == texts[4]
    shown = run(*arguments)
    assert texts[4] in shown
    assert "Corpus: 'test.csv'." in shown
    assert re.search("True label +Predicted", shown)


def test_several_labels(model, invent, table, run):
    def relabel(label):
        return [label] if label == "a" else [label, "other"]

    path, (texts, labels) = model(relabel=relabel), invent(60, seed=1)
    corpus = table("test.csv", texts, ["|".join(relabel(label)) for label in labels])
    found = json.loads(run("evaluate", path, corpus, "--label-separator", "|", "--json"))
    truth, given = (
        np.array([[label in own for label in found["labels"]] for own in documents])
        for documents in (map(relabel, labels), flekta.Categoriser.load(path).predict(texts))
    )
    assert found["micro_f1"] == pytest.approx(metrics.f1_score(truth, given, average="micro"))
    assert found["confusion"] is None


def test_against_says_which_model_is_better(model, invent, table, run):
    good, bad, corpus = model(), model("word"), table("test.csv", *invent(90, seed=1))
    assert "new model is better" in run("evaluate", good, corpus, "--against", bad)
    assert "new model is worse" in run("evaluate", bad, corpus, "--against", good)
    same = json.loads(run("evaluate", good, corpus, "--against", good, "--json"))["against"]
    assert same["mcnemar"]["p"] == 1
    assert same["f1_change"] == {"a": 0, "b": 0, "c": 0}


def test_against_gives_each_model_the_columns_it_was_trained_on(invent, table, run, tmp_path):
    texts, labels = invent(60)
    corpus = table("c.csv", texts[::-1], labels, body=texts)
    for column in ("text", "body"):
        options = ("-l", "cs", "--features", "prefix5", "--text-column", column)
        run("train", corpus, *options, "-o", tmp_path / column)
    both = run("evaluate", tmp_path / "text", corpus, "--against", tmp_path / "body", "--json")
    alone = run("evaluate", tmp_path / "body", corpus, "--json")
    assert json.loads(both)["against"]["accuracy"] == json.loads(alone)["accuracy"] > 0.9


def test_labels_that_the_model_lacks(model, invent, table, run, caplog):
    path = model()
    found = json.loads(run("evaluate", path, table("x.csv", *invent(30, "abz")), "--json"))
    assert found["per_label"]["z"] == {"precision": 0, "recall": 0, "f1": 0, "support": 10}
    assert "does not know the labels 'z'" in caplog.text
    with pytest.raises(FlektaError, match="--label-column"):
        run("evaluate", path, table("y.csv", *invent(30, "xyz")))
