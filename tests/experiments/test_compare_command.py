import csv
import json
import shlex
import tomllib
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from flekta import FlektaError
from flekta.experiments.study.file import load_study


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_verdict_is_plain_and_its_command_runs(invent, table, run, small_study, monkeypatch):
    corpus = table("my news.csv", *invent(120))
    monkeypatch.chdir(corpus.parent)
    output = run("compare", corpus, "-l", "cs", "--study", small_study, "--text-column", "text")
    assert output.startswith("Corpus: 'my news.csv'. 120 documents")
    assert "5-letter prefixes beat words by" in output
    assert "No measurable difference between Naive Bayes and the SVM." in output
    program, *arguments = shlex.split(output.splitlines()[-1])
    assert program == "flekta"
    assert {"prefix5", "chi:60", "--text-column=text"} <= set(arguments)
    run(*arguments)
    assert Path("best.flekta").exists()


def test_an_export_holds_everything_and_repeats_the_study(
    invent, table, run, small_study, tmp_path
):
    corpus, folder = table("c.csv", *invent(60, ("=1+1", "50%_&", "c"))), tmp_path / "out"
    outputs = ("--export", folder, "--report", folder / "page.html")
    run("compare", corpus, "-l", "cs", "--study", small_study, *outputs)
    assert "50%_&amp;" in (folder / "page.html").read_text()
    assert ElementTree.parse(folder / "figure-sizes.svg").getroot().tag.endswith("svg")
    assert r"50\%\_\&" in (folder / "labels.tex").read_text()
    assert "'=1+1" in [row["Label"] for row in rows(folder / "labels.csv")]
    best, predictions = rows(folder / "cells.csv")[0], rows(folder / "predictions.csv")
    column = " ".join(best[axis] for axis in ("features", "select", "weights", "learner"))
    right = sum(row[column] == row["label"] for row in predictions)
    assert right / 60 == pytest.approx(float(best["accuracy"]))
    resolved = tomllib.loads((folder / "study.toml").read_text())
    assert resolved["seed"] == 0
    assert {"flekta", "numpy", "corpus"} <= set(resolved["versions"])
    run("compare", corpus, "-l", "cs", "--study", folder / "study.toml", "--export", tmp_path / "b")
    assert rows(tmp_path / "b" / "predictions.csv") == predictions


def test_nothing_of_the_user_is_written_over(invent, table, run, tmp_path):
    corpus = table("labels.csv", *invent(30))
    with pytest.raises(FlektaError, match="holds other files"):
        run("compare", corpus, "-l", "cs", "--export", tmp_path)
    with pytest.raises(FlektaError, match="one of the inputs"):
        run("compare", corpus, "-l", "cs", "--report", corpus)
    other = table("other.csv", *invent(30))
    for command in (["compare", "--report"], ["export", "-o"]):
        arguments = [*command, other, corpus, "-l", "cs"]
        with pytest.raises(FlektaError, match="exists and is not"):
            run(*arguments, *(["--to", "arff"] if "export" in command else []))


@pytest.mark.parametrize("name", ["page.html", "matrix.arff", "matrix.svmlight"])
def test_an_earlier_output_is_replaced(name, invent, table, run, small_study, tmp_path):
    command = (
        ["compare", "--study", small_study, "--report"] if "html" in name else ["export", "-o"]
    )
    contents = set()
    for size in (30, 33):
        run(*command, tmp_path / name, table("c.csv", *invent(size)), "-l", "cs")
        contents.add((tmp_path / name).read_bytes())
    assert len(contents) == 2


def test_the_turkish_study_gives_its_tables_in_czech_too(run, samples):
    train, test = (samples / f"cs-sample.{part}.csv" for part in ("train", "test"))
    output = run("compare", train, "-l", "cs", "--test", test, "--study", "turkish-stems")
    for expected in ("Table 2", "25nn", "Table 3", "Worst", "stem-wordtag", "McNemar"):
        assert expected in output


def test_the_czech_study_has_a_row_per_task_and_a_column_per_type(run, samples, tmp_path):
    study = run("compare", "--show-study", "czech-chunks").replace("folds = 10", "folds = 2")
    study = study.replace("[1, 2, 5, 10, 20, 50, 100, 200, 500]", "[20]")
    study = study.replace("[20, 100, 500]", "[20]")
    for name, label, kind in (("A", "spor", "x"), ("B", "ekonomi", "y"), ("C", "kültür", "y")):
        study += f'[[task]]\nname = "{name}"\npositive = ["{label}"]\ntype = "{kind}"\n'
    path, folder = tmp_path / "mine.toml", tmp_path / "out"
    path.write_text(study, encoding="utf-16", newline="\r\n")
    corpus = samples / "tr-sample.train.csv"
    output = run("compare", corpus, "-l", "tr", "--study", path, "--export", folder, "--json")
    assert [task["name"] for task in json.loads(output)["tasks"]] == ["A", "B", "C"]
    assert [row["Task"] for row in rows(folder / "table-2.csv")] == ["A", "B", "C"]
    assert all("_" in row["x"] and "_" in row["y"] for row in rows(folder / "table-3.csv")[:10])
    assert r"\multicolumn{2}{c}{chunk+word}" in (folder / "table-2.tex").read_text()
    assert (folder / "task-3-figure-1.svg").exists()
    shares = {row["Kind"]: float(row["y"]) for row in rows(folder / "table-4.csv")}
    assert sum(v for kind, v in shares.items() if kind.endswith("groups")) == pytest.approx(100)


def test_the_default_study_includes_what_train_does_unasked(run, samples):
    output = run("compare", samples / "cs-sample.train.csv", "-l", "cs", "--json")
    cells = {(cell["features"], cell["learner"]) for cell in json.loads(output)["cells"]}
    assert {("auto", "blend"), ("word", "svm"), ("chunk+lemma", "nb")} <= cells
    assert ("auto", "svm") not in cells


def test_the_default_study_has_a_curve_for_whichever_set_up_wins():
    study = load_study("quick")
    (figure,) = study.figure
    drawn = [setup for setup in study.setups() if setup.passes(figure.only)]
    for setup in study.setups():
        assert replace(setup, share=0.1) in drawn
