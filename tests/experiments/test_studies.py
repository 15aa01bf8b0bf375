import json
import pickle

import numpy as np
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score

import flekta
from flekta import FlektaError
from flekta.experiments.study.file import load_study
from flekta.experiments.study.jobs import run_job
from flekta.experiments.study.running import run_study
from flekta.text.batch import Batch, Metadata

WORDS = {"grid": [{"features": ["word", "prefix5"]}], "protocol": {"folds": 5}}


def compare(texts, labels, study=WORDS, **options):
    return flekta.compare(texts, labels, "cs", study, **{"backend": "prefix", **options})


def scores(frame):
    return frame.drop("seconds", "analysis_seconds")


@pytest.mark.parametrize(
    "grid",
    [
        {"features": ["word+prefix5"], "learner": ["svm", "nb", "25nn"]},
        {"features": ["prefix5"], "metric": ["ig", "pr"], "size": [9], "weights": ["metric"]},
        {"features": ["prefix5"], "metric": ["tf"], "size": [40], "learner": ["tree", "1nn"]},
        {"features": ["auto"]},
    ],
)
def test_a_cell_equals_cross_val_score(invent, grid):
    texts, labels = invent(60)
    folds = StratifiedKFold(3, shuffle=True, random_state=7)
    study = {"grid": [grid], "seed": 7, "protocol": {"folds": 3}}
    for cell in compare(texts, labels, study).to_dicts():
        settings = {name: cell[name] for name in ("features", "select", "weights", "learner")}
        model = flekta.Categoriser("cs", **settings, backend="prefix")
        expected = cross_val_score(model, texts, labels, cv=folds)
        assert cell["folds"] == pytest.approx(expected)
        assert cell["accuracy"] == pytest.approx(expected.mean())


def test_several_labels_on_a_given_test_set_score_as_the_estimator_does(invent):
    texts, labels = invent(90)
    labels = [[label, "not a"] if label != "a" else [label] for label in labels]
    best = compare(texts[:60], labels[:60], test=(texts[60:], labels[60:])).row(0, named=True)
    model = flekta.Categoriser("cs", "prefix5", backend="prefix").fit(texts[:60], labels[:60])
    assert best["accuracy"] == pytest.approx(model.score(texts[60:], labels[60:]))


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_give_chance_and_no_finding(invent, table, run, small_study, seed):
    texts, labels = invent(240)
    corpus = table("shuffled.csv", texts, np.random.default_rng(seed).permutation(labels))
    output = run("compare", corpus, "-l", "cs", "--study", small_study, "--json")
    (task,), cells = json.loads(output)["tasks"], json.loads(output)["cells"]
    assert np.mean([cell["accuracy"] for cell in cells]) == pytest.approx(1 / 3, abs=0.05)
    assert task["unseen"]["accuracy"] == pytest.approx(1 / 3, abs=0.09)
    assert not task["beats_chance"]
    assert [comparison["significant"] for comparison in task["comparisons"]] == [False, False]


def test_a_fold_has_no_say_in_the_set_up_chosen_for_it(invent, small_study):
    def first_fold_choice(texts):
        batch = Batch(texts, Metadata(texts, [(label,) for label in labels]))
        results = run_study(load_study(small_study), flekta.load("cs", "prefix"), [batch])
        (outcome,) = results.outcomes
        (cell,) = (
            cell
            for cell in outcome.cells
            if cell.trials[0] is outcome.selected_on_validation.trials[0]
        )
        return cell.setup, outcome.problem.design.splits[0].test

    texts, labels = invent(90)
    labels = np.random.default_rng(0).permutation(labels)
    choice, fold = first_fold_choice(texts)
    for row in fold:
        texts[row] = f"{labels[row] * 5} {row}"
    assert first_fold_choice(texts)[0] == choice


def test_jobs_pickle_and_give_the_same_result_anywhere(invent, small_study, monkeypatch):
    def through_bytes(job):
        return pickle.loads(pickle.dumps(run_job(pickle.loads(pickle.dumps(job)))))

    corpus = invent(60)
    expected = scores(compare(*corpus, small_study, jobs=2))
    monkeypatch.setattr("flekta.experiments.study.running.run_job", through_bytes)
    assert scores(compare(*corpus, small_study, jobs=1)).equals(expected)


def test_an_interrupted_study_resumes_only_if_nothing_changed(invent, cache, monkeypatch):
    texts, labels = invent(60)

    def attempt(stop_after=None, **changes):
        done = []

        def counted(job):
            if len(done) == stop_after:
                raise KeyboardInterrupt
            done.append(job)
            return run_job(job)

        monkeypatch.setattr("flekta.experiments.study.running.run_job", counted)
        return scores(compare(**{"texts": texts, "labels": labels, **changes}, jobs=1)), len(done)

    expected, whole = attempt()
    with pytest.raises(KeyboardInterrupt):
        attempt(stop_after=4)
    assert attempt(texts=["new", *texts[1:]])[1] == whole
    assert attempt(labels=["b", *labels[1:]])[1] == whole
    assert attempt(study={**WORDS, "seed": 1})[1] == whole
    assert attempt(dictionary=[("a", "b")])[1] == whole
    next(cache.glob("*/0")).write_bytes(b"damaged")
    resumed, rest = attempt()
    assert resumed.equals(expected)
    assert rest == whole - 3
    assert not list(cache.iterdir())


def test_a_study_runs_without_a_cache_folder(invent, cache, caplog):
    cache.parent.touch()
    assert len(compare(*invent(30))) == 2
    assert caplog.text.count("will not resume") == 1


def test_the_corpus_is_tokenised_once(invent, monkeypatch):
    texts, labels = invent(30)
    analyze, fresh = flekta.Analyser.analyze, []

    def watched(self, batch, *arguments):
        fresh.append(batch.stored is None)
        return analyze(self, batch, *arguments)

    monkeypatch.setattr(flekta.Analyser, "analyze", watched)
    compare(texts, labels, {"grid": [{"features": ["word", "lemma", "lemma+word"]}]})
    assert sum(fresh) == 1


def test_weights_and_back_ends_are_axes():
    # Only a lemmatiser knows that the forms of each label belong together.
    forms = {"man": "člověk lidé lidí lidem lidmi", "dog": "pes psi psů psům psy"}
    texts, labels = zip(*((f, label) for label in forms for f in forms[label].split()), strict=True)
    axes = {"weights": ["counts", "tfidf"], "backend": ["prefix", "simplemma"]}
    frame = compare(texts, labels, {"grid": [{"features": ["lemma"], **axes}]})
    accuracies = {(row["backend"], row["weights"]): row["accuracy"] for row in frame.to_dicts()}
    assert len(accuracies) == 4
    assert accuracies["simplemma", "tfidf"] > accuracies["prefix", "tfidf"] == 0.5


def test_views_that_the_back_end_cannot_give_are_named_and_left_out(invent, caplog):
    frame = compare(*invent(30), {"grid": [{"features": ["word", "chunk", "stem-stemtag"]}]})
    assert frame["features"].to_list() == ["word"]
    assert "chunk, stem-stemtag" in caplog.text


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ("quik", "czech-chunks, quick, turkish-stems"),
        ({"grid": [{"features": ["lema"]}]}, "no view 'lema'"),
        ({"grid": [{"features": ["word"], "learners": ["nb"]}]}, "learners"),
        ({"grid": [{"features": ["word"], "learner": ["j48"]}]}, "no learner 'j48'"),
        ({"grid": [{"features": ["word"], "metric": ["chi"]}]}, "go together"),
        ({"grid": [{"features": ["chunk"]}]}, "no tags or no chunks"),
        ({**WORDS, "protocol": {"folds": 1}}, "folds"),
        ({**WORDS, "protocol": {"group_column": "novel"}}, "no column 'novel'"),
        ({**WORDS, "questions": {"features": [["word", "stem"]]}}, "no grid has the features"),
        ({**WORDS, "table": [{"title": "x", "kind": "gain"}]}, "goes with pairs"),
        ({**WORDS, "table": [{"title": "Table 1. A", "kind": "best"}] * 2}, "same title or number"),
        ({**WORDS, "task": [{"name": "x", "positive": ["z"]}]}, "names 'z'"),
    ],
)
def test_a_faulty_study_is_refused_with_its_fault(invent, study, message):
    with pytest.raises(FlektaError, match=message):
        compare(*invent(30), study)


@pytest.mark.parametrize("text", ["[[grid]", "grid = " + "[" * 5000], ids=["unclosed", "too deep"])
def test_a_file_that_is_not_toml_is_refused(tmp_path, text):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(FlektaError, match="has a fault"):
        load_study(tmp_path / "study.toml")


@pytest.mark.parametrize("labels", ["aab", "aabb", "aaaaab", "aaabbbc"])
def test_a_tiny_corpus_gets_fewer_folds(invent, labels):
    grid = {"features": ["word"], "learner": ["svm", "nb", "tree", "25nn", "logistic"]}
    assert len(compare(invent(len(labels))[0], list(labels), {"grid": [grid]})) == 5
