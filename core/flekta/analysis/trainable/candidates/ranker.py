"""A log-linear model of how likely each lexeme of a form is, before context is seen."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from flekta.analysis.trainable.lexicon.tables import run_starts
from flekta.arrays.ragged import Array
from flekta.runtime.kernels import kernel, subroutine

Number = TypeVar("Number", int, Array)

# Each template joins up to three clues, and has a weight for each combination of their values.
TEMPLATES = (
    "seen form_seen",
    "by_treebank by_list by_evidence",
    "by_treebank shape casing",
    "listed by_list form_listed",
    "by_evidence edit",
    "by_evidence shape casing",
    "edit_cost edit_depth",
    "edit_cost homes",
    "edit_cost stemmed",
    "class_cost class_depth",
    "class_seen lemma_seen",
    "class_listed lemma_listed",
    "lemma_evident",
    "homes size cut",
    "homes prefix upos",
    "homes by_list by_evidence",
    "class",
    "edit upos",
    "shape casing upos",
    "shape casing size",
    "final final_count",
)
_BITS = 16
_EPOCHS = 3
_RATE = 0.16


@dataclass(frozen=True, eq=False)
class Ranker:
    templates: Sequence[str]
    weights: Array  # float32; their number is a power of two.

    def __post_init__(self) -> None:
        clues = set(" ".join(TEMPLATES).split())
        if not self.templates or not all(set() < set(t.split()) <= clues for t in self.templates):
            raise ValueError("a template of the ranker names no clue")
        weights = self.weights
        if weights.dtype != np.float32 or weights.ndim != 1 or len(weights).bit_count() != 1:
            raise ValueError("the ranker's weights have the wrong shape")
        if not np.isfinite(weights).all():
            raise ValueError("a weight of the ranker is no number")

    @staticmethod
    def train(forms: Array, clues: Mapping[str, Array], counts: Array) -> Ranker:
        """`counts` says how often each lexeme was right. Lexemes of one form lie together."""
        offsets = np.append(run_starts(forms).nonzero()[0], len(forms))
        totals = np.add.reduceat(counts, offsets[:-1])
        useful = ((totals > 0) & (np.diff(offsets) > 1)).nonzero()[0]
        random = np.random.RandomState(0)
        order = np.concatenate([random.permutation(useful) for _ in range(_EPOCHS)])
        weights, squares = _first_weights(clues), np.ones(1 << _BITS)
        # Frequent forms must not drown the rare ones, which are the ones in doubt.
        targets = counts / np.repeat(np.maximum(totals, 1) ** 0.75, np.diff(offsets))
        tables = _tables(TEMPLATES, clues)
        steps = 3 * _EPOCHS * len(forms) * len(TEMPLATES)
        _learn.sized(steps)(
            *tables, offsets, order, targets, weights, squares, np.zeros(len(forms))
        )
        return Ranker(TEMPLATES, weights.astype(np.float32))

    def odds(self, clues: Mapping[str, Array]) -> Array:
        """Each lexeme's probability, up to a factor that is the same within a form."""
        values, templates = _tables(self.templates, clues)
        scores = np.zeros(values.shape[1])
        _score.sized(4 * len(templates) * len(scores))(values, templates, self.weights, scores)
        odds: Array = np.exp(scores.clip(-200, 200))
        return odds


def _first_weights(clues: Mapping[str, Array]) -> Array:
    """Where a small treebank teaches nothing, the guesser's own costs decide."""
    weights, (values, templates) = np.zeros(1 << _BITS), _tables(TEMPLATES, clues)
    for name in ("edit_cost edit_depth", "class_cost class_depth"):
        template = TEMPLATES.index(name)
        read = values[templates[template]].astype(np.int64)
        weights[_mixed(template, *read) % len(weights)] = -0.3 * read[0]
    return weights


def _tables(templates: Sequence[str], clues: Mapping[str, Array]) -> tuple[Array, Array]:
    numbers = {name: number for number, name in enumerate(clues)}
    rows = [[numbers[name] for name in (template.split() * 3)[:3]] for template in templates]
    return np.array(list(clues.values()), np.int32), np.array(rows, np.uint32)


@subroutine
def _mixed(template: int, first: Number, second: Number, third: Number) -> Number:
    mixed: Number = first * 0x1B873593 + second * 0x165667B1 + third * 0x27D4EB2F
    cell: Number = (mixed >> 13) + template * 2657
    return cell


@subroutine
def _cell(values: Array, templates: Array, template: int, row: int) -> int:
    first, second, third = templates[template, 0], templates[template, 1], templates[template, 2]
    cell: int = _mixed(template, values[first, row], values[second, row], values[third, row])
    return cell


@kernel
def _score(values: Array, templates: Array, weights: Array, scores: Array) -> None:
    for template in range(len(templates)):
        for row in range(len(scores)):
            scores[row] += weights[_cell(values, templates, template, row) & len(weights) - 1]


@kernel
def _learn(
    values: Array, templates: Array, offsets: Array, order: Array, targets: Array,
    weights: Array, squares: Array, odds: Array,
) -> None:  # fmt: skip
    """AdaGrad on the softmax over each form's lexemes."""
    mask = len(weights) - 1
    for step in range(len(order)):
        rows = range(offsets[order[step]], offsets[order[step] + 1])
        total = mass = 0.0
        for row in rows:
            score = 0.0
            for template in range(len(templates)):
                score += weights[_cell(values, templates, template, row) & mask]
            odds[row] = math.exp(score)
            total, mass = total + odds[row], mass + targets[row]
        for row in rows:
            gradient = targets[row] - mass * odds[row] / total
            for template in range(len(templates) if abs(gradient) > 1e-3 else 0):
                cell = _cell(values, templates, template, row) & mask
                squares[cell] += gradient * gradient
                weights[cell] += (_RATE * gradient) / math.sqrt(squares[cell])
