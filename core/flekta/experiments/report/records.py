"""A study's results as plain data, for JSON and for a data frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from flekta.categorisation.metrics import MEASURES
from flekta.experiments.report.findings import task_verdict
from flekta.experiments.study.outcomes import Outcome
from flekta.experiments.study.questions import Answer
from flekta.experiments.study.running import Results


def study_data(results: Results) -> dict[str, Any]:
    return {
        "title": results.study.title,
        "measure": results.study.measure,
        "seed": results.study.seed,
        "versions": results.versions,
        "tasks": list(map(_task_data, results.outcomes, results.answers)),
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


def _task_data(outcome: Outcome, answers: Sequence[Answer]) -> dict[str, Any]:
    problem = outcome.problem
    return {
        "name": problem.name,
        "type": problem.type,
        "documents": len(problem.rows),
        "labels": problem.targets.labels,
        "protocol": problem.design.description,
        "best": asdict(outcome.ranked[0].setup),
        "unseen": {measure: outcome.selected_on_validation.mean(measure) for measure in MEASURES},
        "beats_chance": outcome.beats_chance,
        "tested_measure": outcome.tested_measure,
        "comparisons": [
            {
                "axis": answer.question.axis,
                "levels": answer.question.levels,
                "first": asdict(answer.first.setup),
                "second": asdict(answer.second.setup),
                **asdict(answer.difference),
                "holm": answer.holm,
                "significant": answer.significant,
            }
            for answer in answers
        ],
        "verdict": task_verdict(outcome, answers),
    }
