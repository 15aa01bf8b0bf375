"""The trained perceptron: learning it, storing it and decoding with it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from flekta.analysis.perceptron import search
from flekta.analysis.perceptron.search import Lattice, Learning, Scorer, Search
from flekta.analysis.perceptron.templates import MOST_SLOTS, Features
from flekta.arrays.ragged import Array, Ints
from flekta.errors import FlektaError

# Stored weights count in sixteenths of an update, so that their means survive as 16-bit integers.
_SCALE = 16
_ANY_REACH = 1 << 40
_NO_GOLD = np.zeros(0, np.int32)
_NO_MARGINS = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Perceptron:
    """To store one, keep `weights` and the three tuples of `features`."""

    features: Features
    weights: Array  # int16, hashed; their number is a power of two.

    def __post_init__(self) -> None:
        if self.weights.dtype != np.int16 or self.weights.ndim != 1:
            raise FlektaError("A perceptron's weights must be a row of 16-bit integers.")
        if len(self.weights).bit_count() != 1:
            raise FlektaError("The number of a perceptron's weights must be a power of two.")

    @staticmethod
    def train(
        features: Features,
        lattice: Lattice,
        gold: Ints,
        margins: Mapping[str, int],
        *,
        head_starts: Ints | None = None,
        epochs: int = 8,
        runs: int = 1,
        bits: int = 19,
        beam: int = 6,
        width: int = 100,
        reach: int = _ANY_REACH,
    ) -> Perceptron:
        """Learn from each token's right candidate row; -1 accepts any.

        A wrong candidate must lose by `margins[name]` updates for each column in which it differs
        from the right one. About one update per template in all is a good start. Several `runs`,
        each in its own order, are averaged. The other settings are those of `decode`.
        """
        gold = np.ascontiguousarray(gold, np.int32)
        lowest, beyond = lattice.offsets[lattice.form_ids], lattice.offsets[lattice.form_ids + 1]
        if len(gold) != len(lowest) or np.any((gold >= 0) & ((gold < lowest) | (gold >= beyond))):
            raise FlektaError("Each token needs one of its own candidate rows as gold, or -1.")
        costs = np.zeros(len(features.candidate_columns), np.int64)
        costs[[features.candidate_columns.index(name) for name in margins]] = list(margins.values())
        random, mean = np.random.RandomState(0), np.zeros(1 << bits)
        sentences = len(lattice.sentence_offsets) - 1
        learn = search.learn.sized(3 * runs * epochs * _steps(features, lattice))
        space = _search(lattice, beam, width, reach)._replace(margins=costs, gold=gold)
        starts = _per_candidate(lattice.candidates, head_starts)
        for _ in range(runs):
            order = np.concatenate([random.permutation(sentences) for _ in range(epochs)])
            weights, totals = np.zeros(1 << bits, np.int32), np.zeros(1 << bits, np.int64)
            scorer = _scorer(features, lattice, weights, starts.copy())
            learn(lattice, features.program, scorer, space, Learning(order, starts, totals))
            mean += (weights - totals / max(len(order), 1)) / runs
        return Perceptron(features, (mean * _SCALE).round().clip(-32767, 32767).astype(np.int16))

    def priors(
        self, offsets: Ints, forms: Ints, candidates: Ints, head_starts: Ints | None = None
    ) -> Ints:
        """Each candidate's score without context, comparable among the candidates of one form.

        `head_starts` adds so many updates to each candidate, such as a scaled log probability.
        """
        each = np.arange(len(offsets), dtype=np.int32)
        lattice = Lattice(each, each[:-1], offsets, forms, candidates)
        priors = _per_candidate(candidates, head_starts) * np.int32(_SCALE)
        alone = self.features.program.alone
        add_priors = search.add_priors.sized(3 * len(alone.templates) * len(candidates))
        add_priors(lattice, alone, _scorer(self.features, lattice, self.weights, priors))
        return priors

    def decode(
        self,
        lattice: Lattice,
        *,
        priors: Ints | None = None,
        head_starts: Ints | None = None,
        beam: int = 4,
        width: int = 40,
        reach: int = _ANY_REACH,
    ) -> Ints:
        """Each token's best candidate row, or -1 where it has none. Ties go to the first.

        At most `beam` hypotheses live at a time. A candidate or hypothesis that falls `width`
        updates behind the best is dropped, and so is a candidate that is `reach` behind before
        any context is read. Lowering these trades accuracy for speed.
        `priors` that were kept from an earlier batch save working them out from `head_starts`.
        With them, the candidates need only their first `features.context_width` columns.
        """
        if priors is None:
            priors = self.priors(lattice.offsets, lattice.forms, lattice.candidates, head_starts)
        scorer = _scorer(self.features, lattice, self.weights, priors, self.features.context_width)
        space = _search(lattice, beam, width * _SCALE, reach * _SCALE)
        decode = search.decode.sized(_steps(self.features, lattice))
        decode(lattice, self.features.program, scorer, space)
        return space.chosen


def _steps(features: Features, lattice: Lattice) -> int:
    return 4 * len(features.templates) * len(lattice.form_ids)


def _per_candidate(candidates: Ints, scores: Ints | None) -> Ints:
    return np.full(len(candidates), 0 if scores is None else scores, np.int32)


def _scorer(
    features: Features, lattice: Lattice, weights: Array, priors: Ints, columns: int | None = None
) -> Scorer:
    """Kernels check no bounds. Only so many candidate `columns` are needed; by default all."""
    rows, columns = int(lattice.offsets[-1]), columns or len(features.candidate_columns)
    shapes = lattice.forms.shape, lattice.candidates[:, :columns].shape, priors.shape
    wanted = (len(lattice.offsets) - 1, len(features.form_columns)), (rows, columns), (rows,)
    if shapes != wanted:
        raise FlektaError(f"The lattice and its priors have the shapes {shapes}, not {wanted}.")
    values, contexts = np.zeros((2, 1 + MOST_SLOTS * len(features.templates)), np.int64)
    return Scorer(weights, values, contexts, priors)


def _search(lattice: Lattice, beam: int, width: int, reach: int) -> Search:
    return Search(
        beam,
        width,
        reach,
        _NO_MARGINS,
        _NO_GOLD,
        options=np.empty((_longest(lattice.offsets), 4), np.int64),
        nodes=np.empty((1 + beam * _longest(lattice.sentence_offsets), 3), np.int64),
        chosen=np.empty(len(lattice.form_ids), np.int32),
    )


def _longest(offsets: Ints) -> int:
    return int((offsets[1:] - offsets[:-1]).max(initial=1))
