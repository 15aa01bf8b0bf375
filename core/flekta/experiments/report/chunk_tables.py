"""The chunks that say most about the labels, with a column per type of task."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest

import numpy as np

from flekta.arrays.ragged import Array
from flekta.categorisation.export.inventory import EXPRESSION, NAME, Entry, Inventory
from flekta.categorisation.features.selection import rank
from flekta.experiments.report.parts import ReportTable, percent
from flekta.experiments.study.definition import TablePlan
from flekta.experiments.study.problems import Problem

_LISTED, _COUNTED = 20, 50
_MARKS = {NAME: " (name)", EXPRESSION: " (MWE)"}
_KINDS = {
    "Noun groups": ("kind", "NG"),
    "… that are names": ("mark", NAME),
    "… that are multi-word expressions": ("mark", EXPRESSION),
    "Verb groups": ("kind", "VG"),
    "Prepositional groups": ("kind", "PG"),
}


def chunk_table(plan: TablePlan, inventory: Inventory, problems: Sequence[Problem]) -> ReportTable:
    best = _best_by_type(inventory, problems)
    return _list(plan, best) if plan.kind == "chunks" else _kinds(plan, best, inventory)


def _list(plan: TablePlan, best: Mapping[str, Sequence[Entry]]) -> ReportTable:
    columns = (
        [entry.term + _MARKS.get(entry.mark, "") for entry in entries[:_LISTED]]
        for entries in best.values()
    )
    rows = [[str(n), *row] for n, row in enumerate(zip_longest(*columns, fillvalue=""), 1)]
    note = "Groups of two words or more, by information gain. MWE: a multi-word expression."
    return ReportTable(plan.name, plan.title, ["Rank", *best], rows, [0], note)


def _kinds(
    plan: TablePlan, best: Mapping[str, Sequence[Entry]], inventory: Inventory
) -> ReportTable:
    columns = [*best.values(), inventory.best(inventory.occurrences)]
    rows = [[kind, *(_share(own, *wanted) for own in columns)] for kind, wanted in _KINDS.items()]
    note = f"Per cent of the {_COUNTED} most relevant chunks, and of all the distinct ones."
    header = ["Kind", *best, "All chunks"]
    return ReportTable(plan.name, plan.title, header, rows, range(1, len(header)), note)


def _best_by_type(inventory: Inventory, problems: Sequence[Problem]) -> dict[str, list[Entry]]:
    """A chunk's gains add up over the tasks of a type."""
    gains: dict[str, Array] = defaultdict(lambda: np.zeros(len(inventory.kinds)))
    for problem in problems:
        ranking = rank([inventory.counts.take(problem.rows)], problem.targets, "ig")
        gains[problem.type or problem.name][ranking.columns] += ranking.scores
    return {name: inventory.best(scores, _COUNTED) for name, scores in gains.items()}


def _share(entries: Sequence[Entry], field: str, value: str) -> str:
    return percent(sum(getattr(entry, field) == value for entry in entries) / max(len(entries), 1))
