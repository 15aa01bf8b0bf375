"""The trained perceptron: learning it, storing it and decoding with it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from flekta.analysis.perceptron import search
from flekta.analysis.perceptron.search import UNSCORED, Lattice, Search
from flekta.analysis.perceptron.templates import Features
from flekta.errors import FlektaError
from flekta.text.columns import Array, Ints

# Stored weights count in sixteenths of an update, so that their means survive as 16-bit integers.
_SCALE = 16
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
        for _ in range(runs):
            order = np.concatenate([random.permutation(sentences) for _ in range(epochs)])
            weights, totals = np.zeros(1 << bits, np.int32), np.zeros(1 << bits, np.int64)
            space = _space(features, lattice, weights, head_starts, beam, width)
            learn(
                lattice, features.program, space._replace(margins=costs, gold=gold), order, totals
            )
            mean += (weights - totals / max(len(order), 1)) / runs
        return Perceptron(features, (mean * _SCALE).round().clip(-32767, 32767).astype(np.int16))

    def decode(self, lattice: Lattice, *, head_starts: Ints | None = None, beam: int = 4, width: int = 40) -> Ints:
        """Each token's best candidate row, or -1 where it has none. Ties go to the first.

        At most `beam` hypotheses live at a time. A candidate or hypothesis that falls `width`
        updates behind the best is dropped, so lowering that trades accuracy for speed.
        `head_starts` adds so many updates to each candidate, such as a scaled log probability.
        """
        scaled = None if head_starts is None else head_starts * _SCALE
        space = _space(self.features, lattice, self.weights, scaled, beam, width * _SCALE)
        decode = search.decode.sized(_steps(self.features, lattice))
        decode(lattice, self.features.program, space)
        return space.chosen


def _steps(features: Features, lattice: Lattice) -> int:
    return 8 * len(features.templates) * len(lattice.form_ids)


def _space(features: Features, lattice: Lattice, weights: Array, head_starts: Ints | None, beam: int, width: int) -> Search:
    shapes = lattice.forms.shape, lattice.candidates.shape
    wanted = (
        (len(lattice.offsets) - 1, len(features.form_columns)),
        (int(lattice.offsets[-1]), len(features.candidate_columns)),
    )
    if shapes != wanted:
        raise FlektaError(f"The lattice's attributes have the shapes {shapes}, not {wanted}.")
    given = np.zeros(len(lattice.candidates), np.int32)
    if head_starts is not None:
        given[:] = head_starts
    return Search(
        weights,
        beam,
        width,
        _NO_MARGINS,
        _NO_GOLD,
        head_starts=given,
        priors=np.full(len(lattice.candidates), UNSCORED, np.int32),
        values=np.zeros(len(features.program.slots), np.int64),
        contexts=np.zeros(len(features.templates), np.int64),
        options=np.empty((_longest(lattice.offsets), 3), np.int64),
        nodes=np.empty((1 + beam * _longest(lattice.sentence_offsets), 3), np.int64),
        chosen=np.empty(len(lattice.form_ids), np.int32),
    )


def _longest(offsets: Ints) -> int:
    return int((offsets[1:] - offsets[:-1]).max(initial=1))
