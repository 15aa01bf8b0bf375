"""A study's results as a page and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from flekta.experiments.measures import MEASURES
from flekta.experiments.outcomes import Outcome
from flekta.experiments.questions import answers, beats_chance
from flekta.experiments.report import planned
from flekta.experiments.report.chunk_tables import chunk_table
from flekta.experiments.report.label_tables import label_tables
from flekta.experiments.report.parts import Chart, Page, Table
from flekta.experiments.report.study_tables import answer_table, ranking_table, time_table
from flekta.experiments.running import Results
from flekta.experiments.verdict import findings, headline


def study_page(results: Results, command: str = "") -> Page:
    verdict = [
        f"{outcome.problem.name}: {' '.join(_verdict(results, outcome))}"
        for outcome in results.outcomes
        if results.study.task
    ] or _verdict(results, results.outcomes[0])
    parts = [p for p in _parts(results) if (p.rows if isinstance(p, Table) else p.panels)]
    return Page(results.study.title, _facts(results), verdict, parts, command)


def study_data(results: Results) -> dict[str, Any]:
    return {
        "title": results.study.title,
        "measure": results.study.measure,
        "seed": results.study.seed,
        "versions": results.versions,
        "tasks": [_task_data(results, outcome) for outcome in results.outcomes],
        "cells": cell_records(results),
    }


def cell_records(results: Results) -> list[dict[str, Any]]:
    """A record per task and set-up, each task's best first and its learning curves last."""
    return [
        {
            "task": outcome.problem.name,
            **asdict(cell.setup),
            "select": cell.setup.select,
            "training_documents": cell.training_documents,
            **{measure: cell.mean(measure) for measure in MEASURES},
            **dict(zip(("low", "high"), outcome.interval(cell), strict=True)),
            "seconds": cell.seconds,
            "analysis_seconds": results.preparation[cell.setup],
            "folds": cell.scores[outcome.measure].tolist(),
        }
        for outcome in results.outcomes
        for cell in (*outcome.ranked, *(cell for cell in outcome.cells if cell.setup.share < 1))
    ]


def _task_data(results: Results, outcome: Outcome) -> dict[str, Any]:
    problem = outcome.problem
    return {
        "name": problem.name,
        "type": problem.type,
        "documents": len(problem.rows),
        "labels": problem.targets.labels,
        "protocol": problem.design.description,
        "best": asdict(outcome.ranked[0].setup),
        "unseen": {measure: outcome.blind.mean(measure) for measure in MEASURES},
        "beats_chance": beats_chance(outcome, results.study.seed),
        "tested_measure": outcome.tested_measure,
        "comparisons": [
            {
                "axis": answer.axis,
                "levels": answer.levels,
                "first": asdict(answer.first.setup),
                "second": asdict(answer.second.setup),
                **asdict(answer.difference),
                "holm": answer.holm,
                "significant": answer.significant,
            }
            for answer in answers(results.study, outcome)
        ],
        "verdict": _verdict(results, outcome),
    }


def _verdict(results: Results, outcome: Outcome) -> list[str]:
    """Among many tasks, only the real differences get a sentence."""
    study = results.study
    told = [answer for answer in answers(study, outcome) if answer.significant or not study.task]
    return [*headline(outcome, study.seed), *findings(told, outcome.tested_measure)]


def _facts(results: Results) -> list[str]:
    facts = []
    if len(results.corpus) < results.available:
        facts.append(f"The study uses {len(results.corpus):,} of {results.available:,} documents.")
    for problem in (outcome.problem for outcome in results.outcomes):
        name = f"{problem.name}: " if results.study.task else ""
        sizes = f"{len(problem.rows):,} documents, {len(problem.targets.labels):,} labels"
        facts.append(f"{name}{sizes}; {problem.design.description}.")
    return [*facts, f"Seed {results.study.seed}."]


def _parts(results: Results) -> Iterator[Table | Chart]:
    problems = [outcome.problem for outcome in results.outcomes]
    across = []
    for number, plan in enumerate(results.study.table, 1):
        name = f"{plan.kind}-{number}"
        if plan.kind == "best":
            yield planned.best_table(name, plan, results.outcomes)
        elif plan.kind.startswith("chunk") and results.inventory:
            across.append(chunk_table(name, plan, results.inventory, problems))
    for number, outcome in enumerate(results.outcomes, 1):
        for part in _task_parts(results, outcome):
            title = f"{part.title} ({outcome.problem.name})"
            named = replace(part, name=f"task-{number}-{part.name}", title=title)
            yield named if results.study.task else part
    yield from across
    yield time_table(results.outcomes[0], results.preparation)


def _task_parts(results: Results, outcome: Outcome) -> Iterator[Table | Chart]:
    yield ranking_table(outcome)
    for number, figure in enumerate(results.study.figure, 1):
        yield planned.chart(f"figure-{number}", figure, outcome)
    for number, plan in enumerate(results.study.table, 1):
        if plan.kind in ("scores", "range"):
            yield planned.score_table(f"{plan.kind}-{number}", plan, outcome)
    yield answer_table(outcome, answers(results.study, outcome))
    targets, tested = outcome.problem.targets, outcome.problem.design.tested
    for table in label_tables(targets.labels, targets.marks[tested], outcome.ranked[0].chosen):
        yield replace(table, title=f"{table.title}, for the best set-up")
