"""A linear model's scores straight from a batch's terms.

These are the steps of counting, weighing and multiplying, taken one document at a time. No matrix
is made in between, which saves most of the memory for a corpus and most of the calls for a message.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from flekta.arrays.key_tables import KEY_BITS, Keys, number_of, position_of, slot_bits
from flekta.arrays.ragged import Array, Ints
from flekta.categorisation.features.counts import tally_row
from flekta.categorisation.features.space import Space, TermTotals, weigh_row
from flekta.categorisation.learners.linear import Linear, add_term
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.registry import AnyView
from flekta.categorisation.views.words import PreparedBatch
from flekta.runtime.kernels import kernel

_LEAST_ROOM = 1024  # In keys: enough for any view of a few sentences.


class _Scratch(NamedTuple):
    """Room for the work on so many keys, which serves one view after another."""

    slots: Ints  # With `distinct`, as in a `Numbering`.
    distinct: Keys
    numbers: Ints  # Per key.
    columns: Ints  # Per number: its term in the vocabulary, or -1.
    entries: Ints  # Per number: see `tally_row`.
    indices: Ints  # One document's entries: first numbers, then terms.
    data: Array  # Likewise: first counts, then values.

    @staticmethod
    def of(keys: int) -> _Scratch:
        return _Scratch(
            slots=np.empty(1 << slot_bits(keys), np.int32),
            distinct=np.empty(keys, np.int64),
            numbers=np.empty(keys, np.int32),
            columns=np.empty(keys, np.int32),
            entries=np.zeros(keys, np.int32),
            indices=np.empty(keys, np.int32),
            data=np.empty(keys, np.float32),
        )


_spare_scratch: list[_Scratch] = []  # All of the least room, and at most one for each thread.


def _take_scratch() -> _Scratch:
    try:
        return _spare_scratch.pop()
    except IndexError:
        return _Scratch.of(_LEAST_ROOM)


def score_batch(
    batch: PreparedBatch, views: Sequence[AnyView], space: Space, linear: Linear
) -> tuple[Array, TermTotals]:
    """Document × label: the same scores as `linear` gives for the counts that `space` weighs."""
    documents = len(batch.offsets) - 1
    scores = linear.biases[None].repeat(documents, axis=0)
    totals = np.zeros((2, len(views), documents), np.int32)
    small = scratch = _take_scratch()
    first_term, binary = 0, bool(linear.binary)
    for number, (view, vocabulary) in enumerate(zip(views, space.vocabularies, strict=True)):
        result = first_term, binary, linear.levels, linear.steps, scores, number, totals
        if isinstance(view, DenseView):
            vectors = view.vectors(batch).reshape(documents, len(vocabulary))
            add = _add_vectors.sized(vectors.size * len(linear.biases))
            add(vectors, vocabulary.factors, float(vocabulary.length), *result)
        else:
            keys, starts, ends, _, _ = view.terms(batch)
            if len(keys) > len(scratch.numbers):
                scratch = _Scratch.of(len(keys))
            index = vocabulary.index
            steps = (len(keys) + len(starts)) * (len(linear.biases) + 16)
            add_terms: Callable[..., None] = _add_terms.sized(steps)
            add_terms(
                keys, starts, ends, batch.offsets,
                index.keys, index.buckets, index.shift, vocabulary.factors, *vocabulary.rule,
                *scratch, slot_bits(len(keys)),
                *result,
            )  # fmt: skip
        first_term += len(vocabulary.factors)
    _spare_scratch.append(small)
    return scores, TermTotals(totals[0], totals[1])


@kernel
def _add_terms(
    keys: Keys, starts: Ints, ends: Ints, offsets: Ints,
    known_keys: Keys, buckets: Ints, shift: int, factors: Array,
    weighting: int, length: float, unknown: float,
    slots: Ints, distinct: Keys, numbers: Ints, columns: Ints, entries: Ints, indices: Ints,
    data: Array, bits: int,
    first_term: int, binary: bool, levels: Array, steps: Array,
    scores: Array, view: int, totals: Ints,
) -> None:  # fmt: skip
    """The arguments are in no tuples, since numba is slow to tell the types within one."""
    rule = weighting, length, unknown
    for slot in range(1 << bits):
        slots[slot] = 0
    size = 0
    for item in range(len(keys)):
        numbers[item] = number_of(keys[item], slots, KEY_BITS - bits, distinct, size)
        size = max(size, numbers[item] + 1)
    for number in range(size):
        columns[number] = position_of(distinct[number], known_keys, buckets, shift)

    for row in range(len(offsets) - 1):
        tokens = offsets[row], offsets[row + 1]
        counted = tally_row(tokens, starts, ends, numbers, entries, indices, data, 0)
        known = weigh_row((0, counted), indices, data, columns, factors, rule, indices, data, 0)
        for entry in range(known):
            value = 1.0 if binary else data[entry]
            add_term(first_term + indices[entry], value, levels, steps, scores, row)
        totals[0, view, row] = counted
        totals[1, view, row] = known


@kernel
def _add_vectors(
    vectors: Array,
    mean: Array,
    length: float,
    first_term: int,
    binary: bool,
    levels: Array,
    steps: Array,
    scores: Array,
    view: int,
    totals: Ints,
) -> None:
    """A document whose vector is all zeros has no values, as in `CsrMatrix.full`."""
    width = vectors.shape[1]
    for row in range(vectors.shape[0]):
        zeros = 0
        while zeros < width and vectors[row, zeros] == 0.0:
            zeros += 1
        if zeros < width:
            for axis in range(width):
                value = 1.0 if binary else length * vectors[row, axis] - length * mean[axis]
                add_term(first_term + axis, value, levels, steps, scores, row)
            totals[0, view, row] = totals[1, view, row] = width
