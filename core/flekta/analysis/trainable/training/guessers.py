"""Learning the tables that guess from a word's ending."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from flekta.analysis.trainable.lexicon.edits import (
    casing_of,
    cut_of,
    edit_of,
    ending_of,
    prefix_of,
    without_prefix,
)
from flekta.analysis.trainable.lexicon.lexicon import (
    CLASS_ATTEMPTS,
    TAG_ATTEMPTS,
    class_seed,
    tag_seed,
)
from flekta.analysis.trainable.lexicon.packing import KeyedRows
from flekta.analysis.trainable.training.edit_learning import NO_EDIT, learn_edits, unprefixed
from flekta.analysis.trainable.training.endings import Growth, cheapest, learn_endings
from flekta.analysis.trainable.training.examples import Rows, WordExamples
from flekta.arrays.ragged import Array
from flekta.arrays.spans import seed_of

# By source. A listed form is noisier than a treebank's, and a dictionary's come in whole paradigms.
_WEIGHTS = np.array([1.0, 0.35, 0.15])
_EDITS = Growth("edit", depth=10, support=1, floor=0.004)
_CLASSES = Growth("class", depth=5, support=1, floor=0.02)
_TAGS = Growth("tag", depth=4, support=1, floor=0.01, smoothing=4)
_STEMS = Growth("edit", depth=30, support=0, floor=1, smoothing=0.01)
_PARADIGMS = Growth("edit", depth=3, support=40, floor=0.08, smoothing=10)
# The depths of a guesser's later attempts, and the share of all examples that an ending needs.
_COARSE_DEPTHS, _COARSE_SUPPORT = (4, 0), 1e-4
# With more examples than this, a longer ending needs more support. That bounds a guesser's size.
_WEIGHT_PER_SUPPORT = 40_000
_MOST_SIBLINGS, _MOST_CLASSES = 6, 12
_ABBREVIATION_RATIO = 2


def edit_guesser(rows: Rows, prefixes: Sequence[str]) -> KeyedRows:
    # That Polish `ds` stands for `do_spraw` says nothing of `Bonds`.
    rows = rows.take(rows.lemmas.sizes < _ABBREVIATION_RATIO * rows.forms.sizes)
    weights = _WEIGHTS[rows.sources]
    return learn_endings(
        unprefixed(rows.forms, rows.edits, prefixes),
        without_prefix(rows.edits),
        weights,
        _scaled(_EDITS, weights),
        seeds=seed_of(casing_of(rows.edits)),
        needed=cut_of(rows.edits),
    )


def class_guesser(rows: Rows) -> KeyedRows:
    seeds = [class_seed(rows.edits, attempt) for attempt in range(CLASS_ATTEMPTS)]
    table = _guesser(rows, seeds, rows.classes, _WEIGHTS[rows.sources], _CLASSES)
    return cheapest(table, _MOST_CLASSES)


def tag_guesser(rows: Rows) -> KeyedRows:
    seeds = [tag_seed(rows.edits, rows.classes, attempt) for attempt in range(TAG_ATTEMPTS)]
    weights = _WEIGHTS[rows.sources] * (1 + np.log(rows.counts) / 2)
    return _guesser(rows, seeds, rows.tags, weights, _TAGS)


def _guesser(
    rows: Rows, seeds: list[Array], outcomes: Array, weights: Array, growth: Growth
) -> KeyedRows:
    """The first seeds name the edit, so their endings start where it cuts. The rest are coarser."""
    growth, cuts = _scaled(growth, weights), cut_of(rows.edits)
    table = learn_endings(rows.forms, outcomes, weights, growth, seeds=seeds[0], shortest=cuts)
    for coarse, depth in zip(seeds[1:], _COARSE_DEPTHS, strict=False):
        support = max(growth.support, weights.sum() * _COARSE_SUPPORT)
        shallow = replace(growth, depth=depth, support=support)
        table = table.joined(learn_endings(rows.forms, outcomes, weights, shallow, seeds=coarse))
    return table


def _scaled(growth: Growth, weights: Array) -> Growth:
    return replace(growth, support=max(growth.support, weights.sum() / _WEIGHT_PER_SUPPORT))


def stem_guesser(examples: WordExamples) -> KeyedRows:
    weights = np.ones(len(examples.derivations))
    return learn_endings(examples.derived, examples.derivations, weights, _STEMS)


def paradigm_guesser(rows: Rows, endings: Sequence[str]) -> tuple[KeyedRows, list[str]]:
    """Edits from a lemma to its commonest other forms, and `endings` with those that they add."""
    rows = rows.take((rows.form_keys != rows.lemma_keys) & (prefix_of(rows.edits) == 0))
    suffixes, edits = learn_edits(rows.lemmas, rows.forms, np.zeros(len(rows)), [""])
    rows, edits = rows.take(edits != NO_EDIT), edits[edits != NO_EDIT]
    weights = _WEIGHTS[rows.sources] * (1 + np.log(rows.counts))
    seeds = seed_of(casing_of(rows.edits))
    table = learn_endings(
        rows.lemmas, edits, weights, _PARADIGMS, seeds=seeds, needed=cut_of(edits)
    )
    table = cheapest(table, _MOST_SIBLINGS)
    used, numbers = np.unique(ending_of(table["edit"]), return_inverse=True)
    renumbered = edit_of(numbers + len(endings), cut_of(table["edit"]), 0 * numbers, 0 * numbers)
    return KeyedRows(table.keys, {"edit": renumbered}), [*endings, *(suffixes[n] for n in used)]
