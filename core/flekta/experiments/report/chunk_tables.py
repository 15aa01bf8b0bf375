"""The chunks that say most about the labels, with a column per type of task."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from flekta.categorisation.inventory import EXPRESSION, NAME, Entry, Inventory
from flekta.categorisation.selection import rank
from flekta.experiments.problems import Problem
from flekta.experiments.report.parts import Table, percent
from flekta.experiments.study import TablePlan
from flekta.text.columns import Array

_LISTED, _COUNTED = 10, 50
_MARKS = {NAME: " (name)", EXPRESSION: " (MWE)"}
_KINDS = {
    "noun groups": ("kind", "NG"),
    "noun groups that are names": ("mark", NAME),
    "noun groups that are multi-word expressions": ("mark", EXPRESSION),
    "verb groups": ("kind", "VG"),
    "prepositional groups": ("kind", "PG"),
}


def chunk_table(
    name: str, plan: TablePlan, inventory: Inventory, problems: Sequence[Problem]
) -> Table:
    best = _best_by_type(inventory, problems)
    if plan.kind == "chunks":
        columns = (
            [entry.term + _MARKS.get(entry.mark, "") for entry in entries[:_LISTED]]
            for entries in best.values()
        )
        note = "Groups of two words or more, by information gain. MWE: a multi-word expression."
        return Table(name, plan.title, list(best), [*zip_longest(*columns, fillvalue="")], (), note)
    rows = [
        [kind, *(_share(entries, *wanted) for entries in best.values())]
        for kind, wanted in _KINDS.items()
    ]
    note = f"Per cent of the {_COUNTED} most relevant chunks."
    return Table(name, plan.title, ["Kind", *best], rows, range(1, len(best) + 1), note)


def _best_by_type(inventory: Inventory, problems: Sequence[Problem]) -> dict[str, list[Entry]]:
    """A chunk's gains add up over the tasks of a type."""
    gains: dict[str, Array] = defaultdict(lambda: np.zeros(len(inventory.kinds)))
    for problem in problems:
        ranking = rank([inventory.counts.take(problem.rows)], problem.targets, "ig")
        gains[problem.type or problem.name][ranking.columns] += ranking.scores
    return {name: inventory.best(scores, _COUNTED) for name, scores in gains.items()}


def _share(entries: Sequence[Entry], field: str, value: str) -> str:
    return percent(sum(getattr(entry, field) == value for entry in entries) / max(len(entries), 1))
