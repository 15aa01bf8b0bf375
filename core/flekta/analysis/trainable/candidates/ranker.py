"""A log-linear model of how likely each lexeme of a spelling is, before context is seen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates import clues
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import Number
from flekta.runtime.kernels import subroutine

CLUES_PER_TEMPLATE = 3


class Ranker(NamedTuple):
    """Each template joins some clues, and has a weight for each combination of their values."""

    templates: Ints  # Templates x `CLUES_PER_TEMPLATE`: columns of `clues`.
    weights: Array  # float32, hashed; their number is a power of two.

    @staticmethod
    def of(templates: Sequence[str], weights: Array) -> Ranker:
        """A template is the names of up to three clues, as in `edit_cost edit_depth`."""
        if weights.dtype != np.float32 or weights.ndim != 1 or len(weights).bit_count() != 1:
            raise ValueError("the ranker's weights have the wrong shape")
        if not np.isfinite(weights).all():
            raise ValueError("a weight of the ranker is no number")
        return Ranker(template_columns(templates), weights)


def template_columns(templates: Sequence[str]) -> Ints:
    """A short template repeats its clues."""
    names = [(text.split() * CLUES_PER_TEMPLATE)[:CLUES_PER_TEMPLATE] for text in templates]
    columns = [[clues.COLUMNS[name] for name in row] for row in names]
    return np.array(columns, np.int32).reshape(len(templates), CLUES_PER_TEMPLATE)


@subroutine
def mixed(template: int, first: Number, second: Number, third: Number) -> Number:
    """A hash of a template and its clues' values. Packs depend on every digit of it."""
    values: Number = first * 0x1B873593 + second * 0x165667B1 + third * 0x27D4EB2F
    cell: Number = (values >> 13) + template * 2657
    return cell


@subroutine
def cell_of(templates: Ints, template: int, lexemes: Ints, lexeme: int, weight_count: int) -> int:
    """Where a template's weight for a lexeme lies."""
    first: int = lexemes[lexeme, templates[template, 0]]
    second: int = lexemes[lexeme, templates[template, 1]]
    third: int = lexemes[lexeme, templates[template, 2]]
    return mixed(template, first, second, third) & (weight_count - 1)


@subroutine
def score_of(templates: Ints, weights: Array, lexemes: Ints, lexeme: int) -> float:
    """The logarithm of a lexeme's probability, up to a term that its rivals share."""
    score = 0.0
    for template in range(len(templates)):
        score += weights[cell_of(templates, template, lexemes, lexeme, len(weights))]
    return score
