import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import flekta
from flekta.categorisation.model_file import FORMAT, KIND
from flekta.cli.app import app
from flekta.runtime.archive import Archive, read_archive, write_archive

CORPORA = Path(__file__).parents[2] / "corpora"
TRAIN, TEST = CORPORA / "cs-sample.train.csv", CORPORA / "cs-sample.test.csv"


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False).stdout


def records(*arguments, stdin=None):
    output = run("classify", *arguments, "--to", "jsonl", stdin=stdin)
    return list(map(json.loads, output.splitlines()))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "news.flekta"
    report = run("train", TRAIN, "--lang", "cs", "-o", path)
    assert "Chose" in report and "Expected accuracy" in report and "--min-confidence" in report
    return path


def test_the_command_and_python_agree(model, default_model, czech_test):
    found = records(model, TEST)
    assert list(found[0]) == ["id", "label", "confidence", "columns"]
    assert [row["label"] for row in found] == default_model.predict(czech_test[0]).tolist()


def test_several_labels_through_the_commands(czech, tmp_path):
    texts, labels = czech
    rows = [{"text": text, "labels": [label]} for text, label in zip(texts, labels, strict=True)]
    rows += [
        {"text": f"{a['text']} {b['text']}", "labels": a["labels"] + b["labels"]}
        for a, b in pairwise(rows)
    ]
    (tmp_path / "mixed.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "micro-F1" in run("train", tmp_path / "mixed.jsonl", "-l", "cs", "-o", tmp_path / "m")
    both = ("--text", rows[len(texts)]["text"])
    (found,) = records(tmp_path / "m", *both, "--explain")
    assert set(found["labels"]) == {"sport", "ekonomika"} and len(found["confidences"]) == 2
    assert {reason["label"] for reason in found["explanation"]} == {"sport", "ekonomika"}
    run("classify", tmp_path / "m", *both, "-o", tmp_path / "both.csv")
    (batch,) = flekta.read(tmp_path / "both.csv", lang="cs")
    assert batch.metadata.labels == [tuple(found["labels"])]


def test_the_model_carries_its_dictionary_and_text_columns(tmp_path):
    (tmp_path / "words.csv").write_text("xyzzy,gól\n", encoding="utf-8")
    (tmp_path / "train.csv").write_text(
        "titulek,perex,label\nDerby,Padl gól.,sport\nRozpočet,Rostou daně.,peníze\n", "utf-8"
    )
    columns = ("--text-column", "titulek", "--text-column", "perex")
    options = ("-l", "cs", "--features", "lemma", "--dictionary", tmp_path / "words.csv")
    run("train", tmp_path / "train.csv", *columns, *options, "-o", tmp_path / "m")
    (tmp_path / "words.csv").unlink()
    (tmp_path / "new.csv").write_text("text,perex,titulek\ndaně,xyzzy,Dnes\n", encoding="utf-8")
    assert records(tmp_path / "m", tmp_path / "new.csv")[0]["label"] == "sport"
    with pytest.raises(flekta.FlektaError, match="titulek"):
        records(tmp_path / "m", TEST)


def test_inspect_shows_features_and_rules(model, tmp_path):
    page = run("inspect", model)
    (sport,) = (line for line in page.splitlines() if line.startswith("sport"))
    assert "Back end:" in page and "zápas" in sport
    options = ("--learner", "tree", "--features", "lemma", "--weights", "presence")
    run("train", TRAIN, "-l", "cs", *options, "-o", tmp_path / "tree")
    rules = [line for line in run("inspect", tmp_path / "tree").splitlines() if line[:3] == "if "]
    assert len(rules) > 3 and all(" then " in rule for rule in rules)


def test_an_unknown_group_column_is_named(tmp_path):
    with pytest.raises(flekta.FlektaError, match="no column 'novel'"):
        run("train", TRAIN, "-l", "cs", "--group-column", "novel", "-o", tmp_path / "m")


@pytest.mark.parametrize(
    ("manifest", "arrays"),
    [
        ({"labels": ["one"]}, {}),
        ({"views": []}, {}),
        ({"calibration": None}, {}),
        ({"predictor": {"kind": "tree"}}, {}),
        ({}, {"levels": np.zeros((3, 4), np.int8)}),
        ({}, {"keys": np.zeros(3)}),
        ({}, {"biases": np.zeros(4, np.complex64)}),
        ({}, {"biases": np.full(4, np.nan)}),
    ],
)
def test_parts_that_do_not_fit_are_refused(model, tmp_path, manifest, arrays):
    whole = read_archive(model, KIND, FORMAT)
    altered = Archive({**whole.manifest, **manifest}, {**whole.arrays, **arrays})
    write_archive(tmp_path / "altered", KIND, FORMAT, altered)
    with pytest.raises(flekta.FlektaError, match="damaged"):
        flekta.Categoriser.load(tmp_path / "altered")


def test_one_text_is_classified_without_heavy_imports(model):
    command = [sys.executable, "-X", "importtime", "-m", "flekta", "classify", model]
    done = subprocess.run([*command, "--text", "Padl gól."], capture_output=True, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "sport" in done.stdout and "numpy" in imported
    assert not imported & {"numba", "scipy", "sklearn", "pyarrow", "joblib"}


def test_train_says_what_a_named_learner_got(tmp_path):
    report = run("train", TRAIN, "-l", "cs", "--learner", "svm", "-o", tmp_path / "m")
    assert "one learner, svm, on lemma, word, edges, chars, bigram, style, meaning." in report
    report = run("train", TRAIN, "-l", "cs", "--learner", "nb", "-o", tmp_path / "m")
    assert "bigram, style." in report and "meaning was left out" in report


def test_a_model_does_not_replace_a_corpus(tmp_path):
    (tmp_path / "a.csv").write_bytes(TEST.read_bytes())
    with pytest.raises(flekta.FlektaError, match=r"a\.csv"):
        run("train", "-l", "cs", "-o", tmp_path / "a.csv", TRAIN)
    assert (tmp_path / "a.csv").read_bytes() == TEST.read_bytes()
