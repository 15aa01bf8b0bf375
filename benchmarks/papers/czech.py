"""The study `czech-chunks` on nine two-class tasks, beside what the paper found."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from statistics import mean

from msgspec.structs import replace

from benchmarks.harness import Bench
from benchmarks.papers.study_results import Export, Pair, compare, question
from benchmarks.tables import Table
from flekta.experiments.report.parts import points
from flekta.experiments.study.definition import Grid, Task
from flekta.experiments.study.file import load_study

# Each label stands against as many documents of the other labels. The authors are the commonest.
TASKS = {
    "cs-eltec": ("Rais, Karel Václav", "Baar, Jindřich Šimon", "Světlá, Karolina"),
    "cs-pirati-author": ("Jiří Svoboda", "Adam Zábranský", "Jana Ožanová"),
    "cs-ctdc": ("pol", "zdr", "kul"),
}
FINDINGS = {
    ("lemma", "word"): "No significant role",
    ("chunk+word", "word"): "Chunks ahead in 12 of 15, significantly in 1",
    ("chunk+lemma", "lemma"): "Chunks ahead in 10 of 15",
    ("chunk+lemma", "chunk:NG,PG+lemma"): "Verb groups matter",
    ("ig", "chi"): "No significant difference",
    **{("ig", other): "`ig` and `chi` are best" for other in ("f1", "pr")},
    **{("ig", other): f"`{other}` is inferior" for other in ("mi", "odds", "bns")},
    ("svm", "bernoulli"): "The SVM is slightly better",
    ("svm", "tree"): "The tree is inferior",
    ("svm", "1nn"): "The nearest neighbour is inferior",
    ("presence", "metric"): "Not tried",
    ("2000", "500"): "Little or no gain beyond 500 features",
}
KINDS = {
    "Noun groups": "15.7 to 35.3",
    "Verb groups": "15.7 to 17.6",
    "Prepositional groups": "49.0 to 66.7",
}
SHIPPED = load_study("czech-chunks")
MAIN = SHIPPED.grid[0]

Exports = dict[str, Export]  # By corpus.


def tables(bench: Bench) -> Iterator[Table]:
    larger = Grid(("lemma",), ("ig",), (2000,), MAIN.weights)
    questions = {**SHIPPED.questions, "size": ((2000, 500),)}
    study = replace(SHIPPED, grid=(*SHIPPED.grid, larger), questions=questions)
    exports = {}
    for corpus, labels in TASKS.items():
        tasks = tuple(Task(label, (label,), type=corpus, balance=True) for label in labels)
        exports[corpus] = compare(bench, corpus, replace(study, task=tasks), corpus == "cs-eltec")
    header = ["Question", "The paper", "Mean points", "Tasks ahead", "Tasks behind"]
    rows = [[question(pair), said, *_tally(exports, pair)] for pair, said in FINDINGS.items()]
    yield Table("czech-findings", header, rows)
    yield from (_best(exports), _gains(exports), _chunks(exports))


def _tally(exports: Exports, pair: Pair) -> list[str]:
    answers = [answer for export in exports.values() for answer in export.answers(pair)]
    sides = ([a for a in answers if sign * a["value"] > 1e-9] for sign in (1, -1))
    counts = (f"{len(side)} ({sum(a['significant'] for a in side)})" for side in sides)
    return [points(mean(answer["value"] for answer in answers)), *counts]


def _best(exports: Exports) -> Table:
    rows = []
    for corpus, export in exports.items():
        for task in export.results["tasks"]:
            scores = (_best_in_main_grid(export, task["name"], view) for view in MAIN.features)
            unseen = 100 * task["unseen"]["accuracy"]
            rows.append([corpus, task["name"], task["documents"], *scores, unseen])
    views = [f"`{features}`" for features in MAIN.features]
    return Table("czech-best", ["Corpus", "Task", "Documents", *views, "Unseen"], rows)


def _best_in_main_grid(export: Export, task: str, features: str) -> float:
    setups = (asdict(setup) for setup in MAIN.setups() if setup.features == features)
    return max(export.best(task=task, **setup) for setup in setups)


def _gains(exports: Exports) -> Table:
    own = [
        export.table("table-what-chunks-add-by-metric-and-learner") for export in exports.values()
    ]
    columns = list(product(("word", "lemma"), MAIN.learner))
    rows = []
    for metric, *lines in zip(MAIN.metric, *own, strict=True):
        cells = ([line[f"chunk+{v} vs {v}: {learner}"] for line in lines] for v, learner in columns)
        rows.append([f"`{metric}`", *map(_mean_gain, cells)])
    header = ["Chunks add", *(f"to {view}s, `{learner}`" for view, learner in columns)]
    return Table("czech-gains", header, rows)


def _mean_gain(cells: list[str]) -> str:
    gain = mean(float(cell.strip("'*")) for cell in cells)
    return points(gain / 100) + "\\*" * any("*" in cell for cell in cells)


def _chunks(exports: Exports) -> Table:
    rows = []
    for lines in zip(*(export.table("table-4") for export in exports.values()), strict=True):
        shares = (line[corpus] for corpus, line in zip(exports, lines, strict=True))
        rows.append([lines[0]["Kind"], KINDS.get(lines[0]["Kind"]), *shares])
    best = (
        ", ".join(f"`{line[corpus].split()[0]}`" for line in export.table("table-3")[:4])
        for corpus, export in exports.items()
    )
    rows.append(["The best four", "`václav_klaus`, `václav_havel`, `na_ten`, `o_ten`", *best])
    return Table("czech-chunks", ["Per cent that are", "The paper", *exports], rows)
