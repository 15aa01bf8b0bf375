"""The two papers' studies on public corpora, for docs/papers.md."""

import csv
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from msgspec.structs import replace

from benchmarks.harness import Bench
from benchmarks.tables import Table
from flekta.experiments.study import Protocol, Study, Task
from flekta.experiments.study_file import load_study, study_text

# Each label stands against as many documents of the other labels. The authors are the commonest.
CZECH_TASKS = {
    "cs-eltec": ("Rais, Karel Václav", "Baar, Jindřich Šimon", "Světlá, Karolina"),
    "cs-pirati-author": ("Jiří Svoboda", "Adam Zábranský", "Jana Ožanová"),
    "cs-ctdc": ("pol", "zdr", "kul"),
}
REPRESENTATIONS = ("word", "lemma", "chunk", "chunk+word", "chunk+lemma")
CZECH_FINDINGS = {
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
}
PAPER_CHUNKS = {
    "noun groups": "15.7 to 35.3",
    "verb groups": "15.7 to 17.6",
    "prepositional groups": "49.0 to 66.7",
}
TURKISH_FINDINGS = {
    **{("prefix5", f"prefix{n}"): "Five letters are best" for n in (4, 6, 7)},
    ("prefix5", "stem"): "Prefixes ahead, not significantly",
    **{
        (f"{base}-{tag}", base): "No significant difference"
        for base in ("stem", "prefix5")
        for tag in ("stemtag", "wordtag")
    },
    ("nb", "svm"): "Naive Bayes ahead, not significantly",
    **{(learner, "25nn"): "Neighbours mostly behind" for learner in ("nb", "svm")},
}
PAPER_BEST = {"25nn": (92.5, 91.9), "nb": (94.4, 91.9), "svm": (93.2, 92.5)}  # Prefixes, stems.

Result = dict[str, Any]


def run(bench: Bench) -> Iterator[Table]:
    yield from _czech(bench)
    yield from _turkish(bench)


def _czech(bench: Bench) -> Iterator[Table]:
    shipped, best, tasks, kinds = load_study("czech-chunks"), [], [], {}
    for corpus, labels in CZECH_TASKS.items():
        own = tuple(Task(label, (label,), type=corpus, balance=True) for label in labels)
        result, folder = _compare(bench, corpus, replace(shipped, task=own), corpus == "cs-eltec")
        tasks += result["tasks"]
        for task in result["tasks"]:
            scores = [_best(result, task=task["name"], features=f) for f in REPRESENTATIONS]
            unseen = 100 * task["unseen"]["accuracy"]
            best.append([corpus, task["name"], task["documents"], *scores, unseen])
        with (folder / "chunk-kinds-3.csv").open(encoding="utf-8-sig") as file:
            for row in csv.DictReader(file):
                kinds.setdefault(row["Kind"], []).append(row[corpus])
    views = [f"`{features}`" for features in REPRESENTATIONS]
    yield Table("czech-best", ["Corpus", "Task", "Documents", *views, "Chosen unseen"], best)
    rows = [[_pair(pair), said, *_tally(tasks, pair)] for pair, said in CZECH_FINDINGS.items()]
    header = [
        "Question",
        "The paper",
        "Mean points",
        "Ahead (significantly)",
        "Behind (significantly)",
    ]
    yield Table("czech-findings", header, rows)
    rows = [[kind, PAPER_CHUNKS.get(kind), *shares] for kind, shares in kinds.items()]
    yield Table("czech-chunks", ["Per cent that are", "The paper", *CZECH_TASKS], rows)


def _turkish(bench: Bench) -> Iterator[Table]:
    shipped = load_study("turkish-stems")
    small = replace(shipped, protocol=Protocol(documents=872, test_documents=160))
    fewer = replace(shipped.grid[0], size=(1200, 7200), learner=("nb", "svm"))
    questions = {**shipped.questions, "learner": (("nb", "svm"),)}
    large = Study((fewer,), measure=shipped.measure, questions=questions)
    results = {
        corpus: _compare(bench, corpus, study, True)[0]
        for corpus, study in (("tr-ttc3600", small), ("tr-42bin", large))
    }
    rows = [
        [_pair(pair), said, *(_difference(result["tasks"][0], pair) for result in results.values())]
        for pair, said in TURKISH_FINDINGS.items()
    ]
    yield Table("turkish-findings", ["Question", "The paper", *results], rows)
    columns = [(corpus, weights) for corpus in results for weights in fewer.weights]
    rows = [
        [
            f"`{learner}`, `{features}`",
            score,
            *(_best(results[c], learner=learner, features=features, weights=w) for c, w in columns),
        ]
        for learner, scores in PAPER_BEST.items()
        for features, score in zip(("prefix5", "stem"), scores, strict=True)
    ]
    names = [f"{corpus}, `{weights}`" for corpus, weights in columns]
    yield Table("turkish-best", ["Best macro-F1 of", "The paper", *names], rows)


def _compare(bench: Bench, corpus: str, study: Study, given_split: bool) -> tuple[Result, Path]:
    path, folder = bench.scratch / f"{corpus}.toml", bench.scratch / corpus
    path.write_text(study_text(study), encoding="utf-8")
    test = ("--test", bench.corpus(corpus, "test")) if given_split else ()
    options = ("--lang", corpus[:2], "--study", path, "--export", folder, *test)
    bench.flekta("compare", bench.corpus(corpus, "train"), *options)
    return json.loads((folder / "results.json").read_bytes()), folder


def _best(result: Result, **only: str) -> float | None:
    cells = (cell for cell in result["cells"] if {**only, "share": 1}.items() <= cell.items())
    return max((100 * cell[result["measure"]] for cell in cells), default=None)


def _answer(task: Result, pair: tuple[str, str]) -> Result | None:
    return next((c for c in task["comparisons"] if tuple(c["levels"]) == pair), None)


def _tally(tasks: Sequence[Result], pair: tuple[str, str]) -> list[str]:
    answers = [answer for task in tasks if (answer := _answer(task, pair))]
    sides = ([a for a in answers if sign * a["value"] > 1e-9] for sign in (1, -1))
    counts = (f"{len(side)} ({sum(a['significant'] for a in side)})" for side in sides)
    return [f"{100 * mean(answer['value'] for answer in answers):+.1f}", *counts]


def _difference(task: Result, pair: tuple[str, str]) -> str | None:
    if answer := _answer(task, pair):
        points = f"{100 * answer['value']:+.1f}"
        return f"**{points}**" if answer["significant"] else points
    return None


def _pair(pair: tuple[str, str]) -> str:
    return "`{}` against `{}`".format(*pair)
