import os
import re

import pytest

import flekta
from flekta.cli.pages import print_page
from flekta.experiments.report import latex
from flekta.experiments.report.parts import Page, ReportTable
from flekta.experiments.report.study import study_page
from flekta.experiments.report.wording import addition
from flekta.experiments.study.file import load_study
from flekta.experiments.study.running import run_study
from flekta.text.batch import Batch, Metadata

GRID = {"features": ["word", "prefix5"], "metric": ["chi"], "size": [5, 60]}
GAINS = {"kind": "gain", "pairs": [["prefix5", "word"]], "rows": "size", "columns": ["learner"]}


@pytest.fixture
def study(invent):
    def run(**plan):
        texts, labels = invent(150)
        batch = Batch(texts, Metadata(texts, [(label,) for label in labels]))
        plan = load_study({"grid": [{**GRID, "learner": ["svm", "nb"]}], **plan})
        results = run_study(plan, flekta.load("cs", "prefix"), [batch])
        page = study_page(results)
        return results.outcomes, page, {part.name: part for part in page.parts}

    return run


def score(outcome, features, size, learner):
    (cell,) = outcome.among({"features": [features], "size": [size], "learner": [learner]})
    return 100 * cell.mean("accuracy")


def test_each_place_of_a_table_holds_its_own_cell(study):
    scores = {"kind": "scores", "rows": "size", "columns": ["learner", "features"]}
    tables = [{"title": "Table 1. Scores", **scores}, {"title": "Gains", **GAINS}]
    (outcome,), _, parts = study(table=tables)
    table = parts["table-1"]
    assert table.spans == [("", 1), ("svm", 2), ("nb", 2)]
    for size, *cells in table.rows:
        for learner, features, cell in zip(table.groups[1:], table.header[1:], cells, strict=True):
            assert cell == f"{score(outcome, features, size, learner):.1f}"
    assert sorted(table.bold) == [(1, 2), (1, 4)]
    gain = score(outcome, "prefix5", 60, "nb") - score(outcome, "word", 60, "nb")
    assert parts["table-gains"].rows[1][2] == f"{gain:+.1f}*"


def test_an_interval_stands_beside_its_own_measure(study):
    _, _, parts = study(measure="macro_f1", protocol={"folds": 3})
    ranking = parts["ranking"]
    assert ranking.header[:2] == ["Macro-F1", "95% interval"]
    assert ranking.header[-1] == "Accuracy"


def test_the_blend_is_drawn_in_every_learners_panel(study):
    grids = [{"features": ["word"], "learner": ["svm", "nb"]}, {"features": ["auto"]}]
    figure = {"title": "Curves", "x": "share"}
    _, _, parts = study(grid=grids, protocol={"folds": 2}, figure=[figure])
    panels = parts["figure-curves"].panels
    assert {name: list(lines) for name, lines in panels.items()} == {
        "SVM": ["word", "auto"],
        "Naive Bayes": ["word", "auto"],
    }


def test_several_tasks_are_summed_up_and_have_a_chapter_each(study):
    outcomes, page, parts = study(task=[{"name": name, "positive": [name]} for name in "ab"])
    assert [chapter.title for chapter in page.chapters] == ["a", "b"]
    assert "5-letter prefixes beat words in 2 of 2 tasks, significantly in 2." in page.verdict
    assert parts["questions"].rows[0][3:] == ["2 (2)", "0 (0)"]
    accuracy, features, select, learner, _ = parts["ranking"].rows[0]
    scores = [score(outcome, features, select[4:], learner) for outcome in outcomes]
    assert accuracy == f"{sum(scores) / 2:.1f}"


@pytest.mark.parametrize(
    ("first", "second", "added"),
    [
        ("chunk+lemma", "lemma", "chunks"),
        ("chunk+lemma", "chunk:NG,PG+lemma", "verb groups"),
        ("prefix5-wordtag", "prefix5", "word tags"),
        ("chunk+lemma", "word", ""),
    ],
)
def test_what_one_representation_adds_to_another(first, second, added):
    assert addition(first, second) == added


def test_a_wide_table_is_cut_between_its_groups_on_a_narrow_terminal(capsys, monkeypatch):
    groups = ["", *(f"group{n // 3}" for n in range(12))]
    row = ["row", *(f"{n}.25" for n in range(12))]
    table = ReportTable("t", "Title", ["", *"abc" * 4], [row], range(1, 13), groups=groups)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setitem(os.environ, "COLUMNS", "70")
    print_page(Page("", [], [], [table]))
    lines = re.sub(r"\x1b\[\d+m", "", capsys.readouterr().out).splitlines()
    assert [line.split() for line in lines if "row" in line] == [row[:7], ["row", *row[7:]]]


def test_latex_cuts_a_wide_table_into_slices_and_wraps_long_cells():
    groups = ["", *(f"group{n // 2}" for n in range(12))]
    row = ["row", *["88.8", "ig:500 bernoulli"] * 6]
    text = latex.render(ReportTable("t", "Wide", ["", *"ab" * 6], [row], groups=groups)).decode()
    assert text.count(r"\begin{tabular}") == text.count("row &") == 2
    assert text.count("bernoulli") == 6
    wordy = ReportTable("t", "Wordy", ["a", "b"], [["x", "many words " * 10]])
    assert r"\begin{tabular}{lp{17.0em}}" in latex.render(wordy).decode()


def test_latex_has_real_minus_signs_and_numbers_its_own_tables():
    table = ReportTable("t", "Table 2. Gains", ["a", "b"], [["x-y", "-1.0"]], [1], bold=[(0, 1)])
    text = latex.render(table).decode()
    assert r"\caption{Gains.}" in text
    assert r"x-y & \textbf{$-$1.0} \\" in text
