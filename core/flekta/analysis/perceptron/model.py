"""The trained perceptron: learning it, storing it and decoding with it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from flekta.analysis.perceptron import search
from flekta.analysis.perceptron.search import Lattice, Learning, Scorer, Search
from flekta.analysis.perceptron.templates import MOST_SLOTS, Features
from flekta.arrays.cache import roomy_array
from flekta.arrays.ragged import Array, Ints
from flekta.errors import FlektaError

# Stored weights count in sixteenths of an update, so that their means survive as 16-bit integers.
_SCALE = 16
_ANY_REACH = 1 << 40
_NO_NUMBERS = np.zeros(0, np.int32)
_NO_MARGINS = np.zeros(0, np.int64)
_USUAL_OPTIONS = 64  # Room for so many candidates of one form. A search asks for more if it must.


@dataclass(frozen=True, eq=False)
class Perceptron:
    """An averaged perceptron that picks one candidate per token of a `Lattice`.

    To store one, keep `weights` and the three tuples of `features`.

    Parameters
    ----------
    features : Features
    weights : Array
        Hashed int16; their number is a power of two.

    Examples
    --------
    >>> import numpy as np
    >>> from flekta.plugin import Features, Lattice, Perceptron
    >>> rows = [0, 2], [0, 1], [0, 1, 3], [[7], [8]], [[1], [1], [2]]
    >>> lattice = Lattice(*(np.array(row, np.int32) for row in rows))
    >>> features = Features(("word",), ("tag",), ("tag word[-1]",))
    >>> perceptron = Perceptron.train(features, lattice, np.array([0, 2]), {"tag": 1}, bits=10)
    >>> perceptron.decode(lattice).tolist()
    [0, 2]
    """

    features: Features
    weights: Array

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
        """Learn to choose each token's right candidate.

        Parameters
        ----------
        features : Features
        lattice : Lattice
            The training sentences.
        gold : Ints
            Per token: its right candidate's row, or -1 to accept any.
        margins : mapping of str to int
            A wrong candidate must lose by so many updates for each of these columns in which it
            differs from the right one. About one update per template in all is a good start.
        head_starts : Ints, optional
            As for `priors`.
        epochs, runs : int
            Passes over the sentences; and trainings, each in its own order, that are averaged.
        bits : int
            There are `2 ** bits` weights.
        beam, width, reach : int
            As for `decode`.

        Returns
        -------
        Perceptron
        """
        gold = np.ascontiguousarray(gold, np.int32)
        lowest, beyond = lattice.offsets[lattice.form_ids], lattice.offsets[lattice.form_ids + 1]
        if len(gold) != len(lowest) or np.any((gold >= 0) & ((gold < lowest) | (gold >= beyond))):
            raise FlektaError("Each token needs one of its own candidate rows as gold, or -1.")
        columns = len(features.candidate_columns)
        _check_shapes(features, lattice.offsets, lattice.forms, lattice.candidates, columns)
        costs = np.zeros(columns, np.int64)
        costs[[features.candidate_columns.index(name) for name in margins]] = list(margins.values())
        random, mean = np.random.RandomState(0), np.zeros(1 << bits)
        sentences = len(lattice.sentence_offsets) - 1
        learn = search.learn.sized(3 * runs * epochs * _steps(features, lattice))
        most = int(np.diff(lattice.offsets).max(initial=1))
        space = _search(features, lattice, beam, width, reach, most, None)._replace(
            margins=costs, gold=gold
        )
        starts = _per_candidate(lattice.candidates, head_starts)
        for _ in range(runs):
            order = np.concatenate([random.permutation(sentences) for _ in range(epochs)])
            weights, totals = np.zeros(1 << bits, np.int32), np.zeros(1 << bits, np.int64)
            scorer = _scorer(features, weights, np.zeros(len(lattice.candidates), np.int32))
            learn(lattice, features.program, scorer, space, Learning(order, starts, totals))
            mean += (weights - totals / max(len(order), 1)) / runs
        return Perceptron(features, (mean * _SCALE).round().clip(-32767, 32767).astype(np.int16))

    def priors(
        self, offsets: Ints, forms: Ints, candidates: Ints, head_starts: Ints | None = None
    ) -> Ints:
        """Each candidate's score without context, comparable among the candidates of one form.

        Parameters
        ----------
        offsets, forms, candidates : Ints
            As in a `Lattice`.
        head_starts : Ints, optional
            Per candidate: updates that it is given, such as a scaled log probability.

        Returns
        -------
        Ints
        """
        features = self.features
        _check_shapes(features, offsets, forms, candidates, len(features.candidate_columns))
        priors = np.empty(len(candidates), np.int32)
        starts = _per_candidate(candidates, head_starts)
        alone, scorer = features.program.alone, _scorer(features, self.weights, priors)
        find = search.find_priors.sized(3 * len(alone.templates) * len(candidates))
        find(offsets, forms, candidates, starts, _SCALE, alone, scorer)
        return priors

    def decode(
        self,
        lattice: Lattice,
        *,
        priors: Ints | None = None,
        head_starts: Ints | None = None,
        lemmas: Ints | None = None,
        beam: int = 4,
        width: int = 40,
        reach: int = _ANY_REACH,
    ) -> Ints:
        """Choose the best candidate of each token. Ties go to the first.

        Parameters
        ----------
        lattice : Lattice
        priors : Ints, optional
            What `priors` gave for these candidates, which then need only their first
            `features.context_width` columns.
        head_starts : Ints, optional
            As for `priors`, if those are not given.
        lemmas : Ints, optional
            A number per candidate. Only that number of each choice is then right, and context is
            read only where a token's candidates differ in it.
        beam : int
            The most hypotheses that live at a time.
        width : int
            A candidate or hypothesis that falls so many updates behind the best is dropped.
        reach : int
            So is a candidate that is so far behind before any context is read. Lowering these
            three trades accuracy for speed.

        Returns
        -------
        Ints
            Per token: a row of `lattice.candidates`, or -1 where it has none.
        """
        if priors is None:
            priors = self.priors(lattice.offsets, lattice.forms, lattice.candidates, head_starts)
        features = self.features
        _, around, history = features.program
        _, _, offsets, forms, candidates = lattice
        _check_shapes(features, offsets, forms, candidates, features.context_width)
        if len(priors) < offsets.item(-1):
            raise FlektaError(f"There are {len(priors)} priors for {offsets[-1]} candidates.")
        scorer = _scorer(features, self.weights, priors)
        decode = search.decode.sized(_steps(features, lattice))
        options = _USUAL_OPTIONS
        while options:
            space = _search(
                features, lattice, beam, width * _SCALE, reach * _SCALE, options, lemmas
            )
            options = decode(lattice, around, history, scorer, space)
        return space.chosen


def _steps(features: Features, lattice: Lattice) -> int:
    return 4 * len(features.templates) * len(lattice.form_ids)


def _per_candidate(candidates: Ints, scores: Ints | None) -> Ints:
    if scores is None:
        return _NO_NUMBERS
    if len(scores) != len(candidates):
        raise FlektaError(f"There are {len(scores)} scores for {len(candidates)} candidates.")
    return np.ascontiguousarray(scores, np.int32)


def _check_shapes(
    features: Features, offsets: Ints, forms: Ints, candidates: Ints, candidate_columns: int
) -> None:
    """Kernels check no bounds."""
    form_count, form_width = forms.shape
    row_count, row_width = candidates.shape
    rows = offsets.item(-1)  # Or 0, in the analyser's own tables, which end in spare rows.
    is_narrow = form_width < len(features.form_columns) or row_width < candidate_columns
    is_short = rows > 0 and (row_count < rows or form_count < len(offsets) - 1)
    if is_narrow or is_short:
        raise FlektaError(
            f"The offsets, forms and candidates have the shapes {offsets.shape}, {forms.shape} and "
            f"{candidates.shape}, which do not fit each other or the features."
        )


def _scorer(features: Features, weights: Array, priors: Ints) -> Scorer:
    slots = 1 + MOST_SLOTS * len(features.templates)
    return Scorer(weights, np.zeros(slots, np.int64), np.empty(slots, np.int64), priors)


def _search(
    features: Features,
    lattice: Lattice,
    beam: int,
    width: int,
    reach: int,
    most_options: int,
    lemmas: Ints | None,
) -> Search:
    tokens = len(lattice.form_ids)
    return Search(
        beam,
        width,
        reach,
        _NO_MARGINS,
        _NO_NUMBERS,
        lemmas=_NO_NUMBERS if lemmas is None else lemmas,
        may_split=features.reads_only_last_choice,
        options=np.empty((most_options, 4), np.int64),
        nodes=roomy_array((1 + beam * tokens, 3), np.int64),  # One sentence's rows get written.
        chosen=np.empty(tokens, np.int32),
    )
