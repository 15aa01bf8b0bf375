"""Learning the ranker's weights."""

from __future__ import annotations

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.lexemes import Lexemes
from flekta.analysis.trainable.candidates.ranker import (
    Ranker,
    cell_of,
    mixed,
    score_of,
    template_columns,
)
from flekta.analysis.trainable.lexicon.edits import LOWER
from flekta.analysis.trainable.lexicon.lexicon import SOURCE_COUNT
from flekta.analysis.trainable.lexicon.tables import MOST_COST
from flekta.analysis.trainable.lexicon.words import NUMBER
from flekta.arrays.ragged import Array, Ints
from flekta.runtime.kernels import kernel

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
    "known_lag homes",
    "homes shape casing",
    "class shape homes",
    "stemmed class_depth cut",
    "final casing frequency_lag",
    "frequency_gap form_frequency",
    "frequency_lag casing",
    "siblings missing",
    "sibling_lag casing",
    "lemma_frequency cut casing",
    "objection shape",
    "twin shape edit_cost",
    "twin",
    "homes edit_cost class_depth",
    "by_head first_part casing",
    "by_head homes head_lag",
    "head head_lag first_part",
    "head_count head_lag casing",
    "head_lag edit_cost",
    "chain homes objection",
    "chain stemmed shape",
    "seen_lag form_seen",
    "seen_lag shape casing",
    "listed_lag form_seen",
)
# Where a small treebank teaches nothing, these templates' first clues decide, by so much a step.
_FIRST_WEIGHTS = {"edit_cost edit_depth": -0.3, "class_cost class_depth": -0.3}
# A list may have none of the treebank's words, and must be believed all the same. So a lemma that
# it does not give a form starts this far behind, or half as far once so many examples can teach.
_UNLISTED_WEIGHT, _FEW_LISTED = -15.0, 20
# Training hides some lemmas, and a treebank's unknown words are mostly native and inflected, where
# those of new text are more often foreign, codes or slips. So a lemma loses this much more for an
# objection than training has taught: in a word typed in lower case, and in any other.
_PENALTIES = {
    clues.INVENTED: (0.5, 1.5),
    clues.NEEDLESS: (3.5, 1.5),
    clues.CONTRADICTED: (4.0, 4.0),
    clues.UNLISTED: (2.0, 2.0),
    clues.FAR_FETCHED: (2.0, 2.0),
    clues.EXPANDED: (0.0, 4.0),
}
# That a list lacks a word means the more, the longer it is, up to so many words.
_FULL_LIST = 400_000
_MOST_HOMES, _MOST_DEPTH = 1 + SOURCE_COUNT, 11
_WEIGHT_COUNT = 1 << 16
_EPOCHS = 5
_RATE = 0.16
# Frequent forms must not drown the rare ones, which are the ones in doubt.
_DAMPING = 0.75
_LEAST_GRADIENT = 1e-3


class _Learning(NamedTuple):
    order: Array  # Of the spellings, over all epochs.
    targets: Array  # Per lexeme.
    odds: Array  # Per lexeme: working space.
    weights: Array
    squares: Array  # Per weight: the sum of its squared gradients.


def learn_ranker(lexemes: Lexemes, counts: Array) -> Ranker:
    """`counts` says how often each lexeme was right. Every spelling has a right one."""
    templates, sizes = template_columns(TEMPLATES), np.diff(lexemes.offsets)
    totals = np.bincount(np.arange(len(sizes)).repeat(sizes), counts, len(sizes))
    random = np.random.RandomState(0)
    learning = _Learning(
        order=np.concatenate([random.permutation(len(sizes)) for _ in range(_EPOCHS)]),
        targets=counts / (totals**_DAMPING).repeat(sizes),
        odds=np.zeros(len(counts)),
        weights=_first_weights(lexemes.rows),
        squares=np.ones(_WEIGHT_COUNT),
    )
    _learn.sized(3 * _EPOCHS * len(counts) * len(TEMPLATES))(templates, lexemes, learning)
    return Ranker(templates, learning.weights.astype(np.float32))


def _first_weights(lexemes: Ints) -> Array:
    weights = np.zeros(_WEIGHT_COUNT)
    for name, step in _FIRST_WEIGHTS.items():
        template = TEMPLATES.index(name)
        for cost, depth in product(range(MOST_COST // 2 + 1), range(_MOST_DEPTH + 1)):
            weights[mixed(template, cost, depth, cost) % _WEIGHT_COUNT] = step * cost
    # The opinion 1 says that a source has the form, but with other lemmas only.
    list_trust, dictionary_trust = (
        _FEW_LISTED / (_FEW_LISTED + np.count_nonzero(lexemes[:, column] == 1))
        for column in (clues.BY_LIST, clues.BY_EVIDENCE)
    )
    template = TEMPLATES.index("homes by_list by_evidence")
    for homes, by_list, by_evidence in product(range(_MOST_HOMES + 1), (0, 1), (0, 1)):
        cell = mixed(template, homes, by_list, by_evidence) % _WEIGHT_COUNT
        weights[cell] += _UNLISTED_WEIGHT * max(
            by_list * list_trust, by_evidence * dictionary_trust
        )
    return weights


def with_penalties(ranker: Ranker, frequent_words: int, listed_forms: int) -> Ranker:
    """The ranker for new text, given the sizes of the frequency list and of the word lists."""
    weights, template = ranker.weights.copy(), TEMPLATES.index("objection shape")
    list_sizes = {clues.INVENTED: frequent_words, clues.EXPANDED: _FULL_LIST}
    for objection, (in_lower_case, otherwise) in _PENALTIES.items():
        trust = min(list_sizes.get(objection, listed_forms) / _FULL_LIST, 1)
        for shape in range(NUMBER):
            cell = mixed(template, objection, shape, objection) % _WEIGHT_COUNT
            weights[cell] -= trust * (in_lower_case if shape == LOWER else otherwise)
    return Ranker(ranker.templates, weights)


@kernel
def _learn(templates: Ints, lexemes: Lexemes, learning: _Learning) -> None:
    """AdaGrad on the softmax over each spelling's lexemes."""
    order, targets, odds, weights, squares = learning
    for step in range(len(order)):
        rivals = range(lexemes.offsets[order[step]], lexemes.offsets[order[step] + 1])
        total_odds = total_target = 0.0
        for lexeme in rivals:
            odds[lexeme] = math.exp(score_of(templates, weights, lexemes.rows, lexeme))
            total_odds += odds[lexeme]
            total_target += targets[lexeme]
        for lexeme in rivals:
            gradient = targets[lexeme] - total_target * odds[lexeme] / total_odds
            if abs(gradient) < _LEAST_GRADIENT:
                continue
            for template in range(len(templates)):
                cell = cell_of(templates, template, lexemes.rows, lexeme, len(weights))
                squares[cell] += gradient * gradient
                weights[cell] += _RATE * gradient / math.sqrt(squares[cell])
