"""The terms that a model knows, and how their counts become values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from flekta.arrays.csr import CsrMatrix
from flekta.arrays.key_tables import Index
from flekta.arrays.ragged import Array, Flags, Ints, offsets_of
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.selection import Ranking
from flekta.runtime.kernels import kernel, subroutine

# What becomes of a count before it meets its term's factor.
_AS_IS, _LOGARITHM, _ONE = range(3)
WEIGHTS = {
    "tfidf": _LOGARITHM,
    "tfidf-raw": _AS_IS,
    "counts": _AS_IS,
    "presence": _ONE,
    "metric": _ONE,
}
# Any text has some of these terms, so they do not show that a model knows its words.
_FORMAL_VIEWS = ("style", "tags", "bigram", "lemma-bigram", "edges")
# Half of the character n-grams of `qxzv` are unknown, but seldom all.
_LEAST_KNOWN_CHARS = 0.6

# For a kernel: a vocabulary's value in `WEIGHTS`, its `length` and its `unknown`.
Rule: TypeAlias = tuple[int, float, float]


class TermTotals(NamedTuple):
    """View × document: how many distinct terms there are, and how many of them a space knows."""

    distinct: Ints
    known: Ints

    @staticmethod
    def of(counts: Sequence[Counts], blocks: Sequence[CsrMatrix]) -> TermTotals:
        distinct = np.array([counted.rows.sizes for counted in counts])
        return TermTotals(distinct, np.array([block.sizes for block in blocks]))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """One view's share of a space."""

    view: str
    weights: str
    index: Index
    factors: Array  # Per term, float32: its IDF or its metric. Of a dense view, the mean vector.
    dense: bool = False
    length: float = 0.0  # What each row is scaled to, if not 0.
    unknown: float = 0.0  # The factor with which a term that is not here adds to that length.
    least_known: float = 0.0  # A text informs the model if more than this share of it is known.

    def __len__(self) -> int:
        return len(self.factors)

    @cached_property
    def rule(self) -> Rule:
        return WEIGHTS[self.weights], float(self.length), float(self.unknown)

    def weigh(self, counts: Counts, overwrite: bool = False) -> CsrMatrix:
        """The values of the terms that are here, in a column for each.

        With `overwrite` they may take the place of the counts' entries, to save memory.
        """
        rows, width = counts.rows, len(self.factors)
        if self.dense:
            centred = (rows.data.reshape(-1, width) - self.factors) * float(self.length)
            return CsrMatrix(rows.indptr, rows.indices, centred.ravel(), width)
        indptr = np.zeros(len(rows.indptr), np.int32)
        indices = rows.indices if overwrite else np.empty(len(rows.data), np.int32)
        data = rows.data if overwrite else np.empty(len(rows.data), np.float32)
        size = _weigh.sized(8 * len(data))(
            (rows.indptr, rows.indices, rows.data),
            self.index.find(counts.keys),
            self.factors,
            self.rule,
            (indptr, indices, data),
        )
        return CsrMatrix(indptr, indices[:size], data[:size], width)


@dataclass(frozen=True, eq=False)
class Space:
    """Its columns are those of its vocabularies, one after another."""

    vocabularies: tuple[Vocabulary, ...]

    @property
    def offsets(self) -> Ints:
        return offsets_of(np.array([len(vocabulary) for vocabulary in self.vocabularies]))

    def blocks(self, counts: Sequence[Counts]) -> list[CsrMatrix]:
        return [v.weigh(counted) for v, counted in zip(self.vocabularies, counts, strict=True)]

    def weigh(self, counts: Sequence[Counts]) -> CsrMatrix:
        return CsrMatrix.beside(self.blocks(counts))

    def has_known_terms(self, totals: TermTotals) -> Flags:
        """Per document: whether it has words that the space knows."""
        has_known = np.zeros(totals.known.shape[1], np.bool_)
        _flag_known.sized(totals.known.size)(*totals, self._least_known, has_known)
        return has_known

    @cached_property
    def _least_known(self) -> Array:
        return np.array([vocabulary.least_known for vocabulary in self.vocabularies], np.float64)

    @cached_property
    def word_view(self) -> int | None:
        """The view that best shows whether a text's words are known: the first that has words."""
        for view, vocabulary in enumerate(self.vocabularies):
            if not vocabulary.dense and _base_name(vocabulary.view) not in _FORMAL_VIEWS:
                return view
        return None

    def names(self, counts: Sequence[Counts], columns: Array | None = None) -> list[str]:
        """`view:term` for all columns, or for some in ascending order, from the training counts."""
        offsets = self.offsets
        wanted = np.arange(offsets[-1]) if columns is None else columns
        runs = np.split(wanted, wanted.searchsorted(offsets[1:-1]))
        names = []
        for view, (vocabulary, counted) in enumerate(zip(self.vocabularies, counts, strict=True)):
            keys = vocabulary.index.keys[runs[view] - offsets[view]]
            terms = counted.names(counted.keys.searchsorted(keys))
            names += [f"{_base_name(counted.view)}:{term}" for term in terms]
        return names


def fit_space(counts: Sequence[Counts], weights: str, ranking: Ranking | None = None) -> Space:
    """A space of the ranked terms, or of all that occur."""
    vocabularies = []
    for view, counted in enumerate(counts):
        columns = scores = None
        if ranking is not None:
            places = np.flatnonzero(ranking.views == view)
            places = places[ranking.columns[places].argsort()]
            columns, scores = ranking.columns[places], ranking.scores[places]
        vocabularies.append(fit_vocabulary(counted, weights, len(counts) ** -0.5, columns, scores))
    return space_of(vocabularies, selected=ranking is not None)


def space_of(vocabularies: Sequence[Vocabulary], *, selected: bool = False) -> Space:
    """Sets how much of each view a text must have known. `selected` terms are few in any text."""
    bases = [_base_name(vocabulary.view) for vocabulary in vocabularies]
    shares = {} if selected else {"chars": _LEAST_KNOWN_CHARS}
    if not set(bases) <= set(_FORMAL_VIEWS):
        shares |= dict.fromkeys(_FORMAL_VIEWS, 1.0)
    pairs = zip(vocabularies, bases, strict=True)
    return Space(tuple(replace(v, least_known=shares.get(base, 0.0)) for v, base in pairs))


def fit_vocabulary(
    counts: Counts,
    weights: str,
    length: float,
    columns: Array | None = None,
    scores: Array | None = None,
) -> Vocabulary:
    """`length` applies to `tfidf` and to dense views, and `scores` to the weights `metric`."""
    if counts.dense:
        vectors = counts.rows.data.reshape(-1, counts.rows.width)
        mean = (vectors.sum(axis=0, dtype=np.float64) / max(len(vectors), 1)).astype(np.float32)
        return Vocabulary(counts.view, weights, Index(counts.keys), mean, True, length)
    frequencies = counts.rows.frequencies()
    columns = frequencies.nonzero()[0] if columns is None else columns
    factors = np.ones(len(columns))
    if weights == "tfidf":
        factors = _idf(len(counts.rows), frequencies[columns])
    elif weights == "tfidf-raw":
        factors = len(counts.rows) / frequencies[columns]
    elif weights == "metric" and scores is not None:
        factors = scores
    if weights != "tfidf":
        length = 0.0
    index = Index(counts.keys[columns])
    return Vocabulary(counts.view, weights, index, factors.astype(np.float32), length=length)


def commonest_vocabulary(counts: Counts, most: int, wanted: Flags | None = None) -> Vocabulary:
    """TF-IDF over at most so many terms. The others still add to the length of a row.

    Columns that are `wanted` come before all others.
    """
    if counts.dense:
        return fit_vocabulary(counts, "tfidf", 1.0)
    frequencies = counts.rows.frequencies()
    merits = frequencies if wanted is None else frequencies + wanted * len(counts.rows)
    ranked = (-merits).argsort(kind="stable")[: np.count_nonzero(frequencies)]
    kept, dropped = np.sort(ranked[:most]), frequencies[ranked[most:]]
    # The document frequency of the term that an occurrence outside the vocabulary has on average.
    rare = dropped @ dropped / dropped.sum() if len(dropped) else 1.0
    factors = _idf(len(counts.rows), frequencies[kept]).astype(np.float32)
    unknown = round(float(_idf(len(counts.rows), rare)), 3)
    index = Index(counts.keys[kept])
    return Vocabulary(counts.view, "tfidf", index, factors, length=1.0, unknown=unknown)


def _base_name(view: str) -> str:
    return view.partition(":")[0]


def _idf(documents: int, frequencies: Array | float) -> Array:
    return np.asarray(1 + np.log((1 + documents) / (1 + frequencies)))


@kernel
def _flag_known(distinct: Ints, known: Ints, least_known: Array, has_known: Flags) -> None:
    for view in range(len(least_known)):
        for document in range(len(has_known)):
            if known[view, document] > least_known[view] * distinct[view, document]:
                has_known[document] = True


@kernel
def _weigh(
    counts: tuple[Ints, Ints, Array],
    columns: Ints,
    factors: Array,
    rule: Rule,
    result: tuple[Ints, Ints, Array],
) -> int:
    """Fills a sparse matrix, and returns its size."""
    indptr, indices, data = counts
    new_indptr, new_indices, new_data = result
    for row in range(len(indptr) - 1):
        entries = indptr[row], indptr[row + 1]
        new_indptr[row + 1] = weigh_row(
            entries, indices, data, columns, factors, rule, new_indices, new_data, new_indptr[row]
        )
    return int(new_indptr[len(indptr) - 1])


@subroutine
def weigh_row(
    entries: tuple[int, int],
    indices: Ints,
    counts: Array,
    columns: Ints,
    factors: Array,
    rule: Rule,
    new_indices: Ints,
    values: Array,
    first: int,
) -> int:
    """Writes the values of a span of entries from `first` on, and returns their end.

    `columns` maps each of `indices` to a term of the vocabulary, or to -1.
    """
    damping, length, unknown = rule
    end, squares = first, 0.0
    for entry in range(entries[0], entries[1]):
        value = 1.0 * counts[entry]
        if value > 1.0 and damping != _AS_IS:
            value = 1.0 + math.log(value) if damping == _LOGARITHM else 1.0
        column = columns[indices[entry]]
        value *= unknown if column < 0 else 1.0 * factors[column]
        squares += value * value
        if column >= 0:
            new_indices[end] = column
            values[end] = value
            end += 1
    if length > 0.0 and squares > 0.0:
        scale = length / math.sqrt(squares)
        for entry in range(first, end):
            values[entry] = values[entry] * scale
    return end
