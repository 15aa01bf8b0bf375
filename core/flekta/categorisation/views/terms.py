"""The ways in which a view finds terms in tokens, all without a Python object per term."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from flekta.arrays.ragged import Array, Ints, offsets_of, select_runs
from flekta.categorisation.features.keys import paired, sequenced
from flekta.categorisation.views.privacy import PLACEHOLDERS
from flekta.categorisation.views.words import Words

# The rest of a longer token is noise, and a pasted blob would bring thousands of terms.
_LONGEST_SPLIT = 40


@dataclass(frozen=True, eq=False)
class Terms:
    """Where terms occur in a batch. An occurrence is of a unit, and a unit has a run of terms.

    For character n-grams a unit is a form, so the work on its letters is done once.
    """

    firsts: Array  # Per occurrence, ascending: its first token.
    lasts: Array  # Per occurrence: its last token.
    units: Ints  # Per occurrence.
    offsets: Ints  # Unit `u` has the terms `keys[offsets[u]:offsets[u + 1]]`.
    keys: Array
    names: Callable[[Array], list[str]]  # From positions in `keys`.


def singles(words: Words, tokens: Array, letters: int | None = None) -> Terms:
    """Each token's string, or its first letters."""
    starts, ends, keys, spelt = words.starts, words.ends, words.keys, words.spell()
    if letters is not None:
        ends = np.minimum(ends, starts + letters)
        ends[-len(PLACEHOLDERS) :] = words.ends[-len(PLACEHOLDERS) :]
        keys = words.substrings.keys(starts, ends)
    return _one_each(
        tokens, tokens, words.ids[tokens], keys, lambda at: spelt(starts[at], ends[at])
    )


def joined(left: Terms, right: Terms) -> Terms:
    """Two results of `singles` for the same tokens, as one term: `al+adj`."""
    lefts, rights, left_names, right_names = left.units, right.units, left.names, right.names

    def names(at: Array) -> list[str]:
        return list(map("{}+{}".format, left_names(lefts[at]), right_names(rights[at])))

    keys = paired(left.keys[lefts], right.keys[rights])
    return _one_each(left.firsts, left.lasts, _count_to(len(keys)), keys, names)


def character_ngrams(words: Words, shortest: int, longest: int) -> Terms:
    """The stretches of each token, with the spaces that mark its edges."""
    sizes = np.arange(shortest, longest + 1, dtype=np.int32)
    padded = np.minimum(words.ends - words.starts, _LONGEST_SPLIT) + 2
    counts = np.maximum(padded[:, None] + (1 - sizes), 0)  # String × size.
    runs, flat = offsets_of(counts.ravel()), counts.ravel()
    starts = ((words.starts - 1).repeat(len(sizes)) - runs[:-1]).astype(np.int32).repeat(flat)
    starts += _count_to(len(starts))
    ends = starts + np.broadcast_to(sizes, counts.shape).repeat(flat)
    tokens, spelt = _count_to(len(words.ids)), words.spell()
    return Terms(
        tokens,
        tokens,
        words.ids,
        runs[:: len(sizes)].copy(),
        words.substrings.keys(starts, ends),
        lambda at: spelt(starts[at], ends[at]),
    )


def token_ngrams(words: Words, offsets: Ints, sizes: Sequence[int]) -> Terms:
    """Tokens in a row, marks included, within the documents that `offsets` delimits."""
    ids, starts, ends, spelt = words.ids, words.starts, words.ends, words.spell()
    room = offsets[1:].repeat(offsets[1:] - offsets[:-1]) - _count_to(len(ids))
    grid = np.empty((len(ids), max(sizes)), np.int64)  # First token × size.
    grid[:, 0] = single = words.keys[ids]
    for more in range(1, max(sizes)):
        grid[:-more, more] = paired(grid[:-more, more - 1], single[more:])
    wanted = np.array(sizes, np.int32)
    tokens, which = (room[:, None] >= wanted).nonzero()
    firsts, spans = tokens.astype(np.int32), wanted[which].astype(np.int8)

    def names(at: Array) -> list[str]:
        runs = offsets_of(spans[at])
        members = ids[(firsts[at] - runs[:-1]).repeat(spans[at]) + _count_to(runs[-1])]
        return _join(" ", spelt(starts[members], ends[members]), runs)

    keys = grid[tokens, spans - 1]
    return _one_each(firsts, firsts + spans - 1, _count_to(len(keys)), keys, names)


def phrases(words: Words, offsets: Ints, members: Ints) -> Terms:
    """A term per run of `members`, which are tokens: `český_republika`."""
    strings, starts, ends, spelt = words.ids[members], words.starts, words.ends, words.spell()

    def names(at: Array) -> list[str]:
        runs, places = select_runs(offsets, at)
        return _join("_", spelt(starts[strings[places]], ends[strings[places]]), runs)

    firsts = np.minimum.reduceat(members, offsets[:-1])
    lasts = np.maximum.reduceat(members, offsets[:-1])
    order = firsts.argsort(kind="stable").astype(np.int32)
    keys = sequenced(words.keys[strings], offsets)
    return _one_each(firsts[order], lasts[order], order, keys, names)


def _one_each(
    firsts: Array, lasts: Array, units: Ints, keys: Array, names: Callable[[Array], list[str]]
) -> Terms:
    return Terms(firsts, lasts, units, _count_to(len(keys) + 1), keys, names)


def _count_to(end: int) -> Ints:
    return np.arange(end, dtype=np.int32)


def _join(joint: str, parts: list[str], runs: Ints) -> list[str]:
    return [joint.join(parts[a:b]) for a, b in pairwise(runs.tolist())]
