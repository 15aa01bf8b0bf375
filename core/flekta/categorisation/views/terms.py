"""The ways in which a view finds terms in tokens, all without a Python object per term."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from flekta.arrays.key_tables import Keys, Numbering
from flekta.arrays.ragged import Array, Flags, Ints, offsets_of, select_runs
from flekta.categorisation.views.keys import (
    BASE,
    paired,
    scrambled,
    with_letter,
)
from flekta.categorisation.views.words import Speller, WordIds, Words
from flekta.runtime.kernels import kernel

# Of character n-grams.
_FEWEST_LETTERS, _MOST_LETTERS = 2, 5
# The rest of a longer token is noise, and a pasted blob would bring thousands of terms.
_LONGEST_SPLIT = 40
_ALL_TOKENS = 2**31
_SPACE = ord(" ")
_STEPS_PER_WORD = 150


class Terms(NamedTuple):
    """Where terms occur in a batch: at token `t` begin those of `keys[starts[t]:ends[t]]`.

    Tokens with the same word may share a run of keys, and some keys may be in no run.
    """

    keys: Keys
    starts: Ints
    ends: Ints
    spell: Speller  # From positions in `keys`.
    # From positions in `keys` to how many tokens after its first each term reaches.
    reach: Callable[[Array], Array] = np.zeros_like


def singles(words: Words, counted: Flags, offsets: Ints, most: int = _ALL_TOKENS) -> Terms:
    """The word of each token that is `counted`, up to `most` of them in each document."""
    starts, ends = np.empty(len(counted), np.int32), np.empty(len(counted), np.int32)
    _mark_singles.sized(len(counted))(counted, offsets, most, starts, ends)
    return Terms(words.keys, starts, ends, words.spell)


@kernel
def _mark_singles(counted: Flags, offsets: Ints, most: int, starts: Ints, ends: Ints) -> None:
    for document in range(len(offsets) - 1):
        room = most
        for token in range(offsets[document], offsets[document + 1]):
            starts[token] = ends[token] = token
            if counted[token] and room:
                ends[token] = token + 1
                room -= 1


def joined(left: Words, right: Words) -> Words:
    """Two words of each token as one: `al+Adj`."""
    return Words(paired(left.keys, right.keys), partial(_spell_joined, left.spell, right.spell))


def _spell_joined(left: Speller, right: Speller, tokens: Array) -> list[str]:
    return [f"{one}+{other}" for one, other in zip(left(tokens), right(tokens), strict=True)]


def character_ngrams(word_ids: WordIds) -> Terms:
    """The stretches of each token, with the spaces that mark its edges."""
    table, ids, words = word_ids
    numbers, examples = Numbering(len(ids)).add(words.keys)
    distinct = ids.take(examples)
    letters = min(table.characters, _LONGEST_SPLIT * len(distinct)) + len(distinct)  # At most.
    keys = np.empty((_MOST_LETTERS - _FEWEST_LETTERS + 1) * letters, np.int64)
    offsets = np.zeros(len(distinct) + 1, np.int32)
    size = _hash_stretches.sized(_STEPS_PER_WORD * len(distinct))(
        distinct, table.codes.array, table.offsets.array, keys, offsets
    )
    spell = partial(_spell_stretches, partial(table.spell, distinct), offsets)
    return Terms(keys[:size], offsets.take(numbers), offsets[1:].take(numbers), spell)


@kernel
def _hash_stretches(words: Ints, codes: Ints, code_offsets: Ints, keys: Keys, offsets: Ints) -> int:
    """For each word, the keys of what `_stretches` gives."""
    size = 0
    for item in range(len(words)):
        first = code_offsets[words[item]]
        length = min(code_offsets[words[item] + 1] - first, _LONGEST_SPLIT)
        for start in range(-1, length):  # At -1 and at `length` stand the spaces.
            total, power = 0, BASE
            for place in range(start, min(start + _MOST_LETTERS, length + 1)):
                code = codes[first + place] if 0 <= place < length else _SPACE
                total, power = with_letter(total, power, code)
                if place + 1 - start >= _FEWEST_LETTERS:
                    keys[size] = scrambled(total)
                    size += 1
        offsets[item + 1] = size
    return size


def _stretches(word: str) -> list[str]:
    padded = f" {word[:_LONGEST_SPLIT]} "
    return [
        padded[start:end]
        for start in range(len(padded))
        for end in range(start + _FEWEST_LETTERS, min(start + _MOST_LETTERS, len(padded)) + 1)
    ]


def _spell_stretches(spell: Speller, offsets: Ints, positions: Array) -> list[str]:
    owners = _owners(offsets, positions)
    used, numbers = np.unique(owners, return_inverse=True)
    stretches = list(map(_stretches, spell(used)))
    places = positions - offsets[owners]
    return [stretches[word][place] for word, place in zip(numbers, places, strict=True)]


def token_ngrams(words: Words, offsets: Ints, fewest: int, most: int) -> Terms:
    """Tokens in a row, punctuation included, within the documents that `offsets` delimits."""
    keys = np.empty((most - fewest + 1) * len(words.keys), np.int64)
    starts = np.zeros(len(words.keys) + 1, np.int32)
    size = _hash_runs.sized(4 * len(keys))(words.keys, offsets, fewest, most, keys, starts)
    spell = partial(_spell_runs, words.spell, starts, fewest)
    return Terms(keys[:size], starts[:-1], starts[1:], spell, partial(_reach, starts, fewest))


@kernel
def _hash_runs(words: Keys, offsets: Ints, fewest: int, most: int, keys: Keys, starts: Ints) -> int:
    """For each token, the keys of the runs that begin there, the shortest first."""
    size = 0
    for document in range(len(offsets) - 1):
        last = offsets[document + 1]
        for token in range(offsets[document], last):
            key = words[token]
            for length in range(1, min(most, last - token) + 1):
                if length > 1:
                    key = paired(key, words[token + length - 1])
                if length >= fewest:
                    keys[size] = key
                    size += 1
            starts[token + 1] = size
    return size


def _reach(starts: Ints, fewest: int, positions: Array) -> Array:
    reach: Array = positions - starts[_owners(starts, positions)] + fewest - 1
    return reach


def _spell_runs(spell: Speller, starts: Ints, fewest: int, positions: Array) -> list[str]:
    lengths = _reach(starts, fewest, positions) + 1
    runs = offsets_of(lengths)
    members = (_owners(starts, positions) - runs[:-1]).repeat(lengths) + np.arange(runs[-1])
    return _join(" ", spell(members), runs)


def phrases(words: Words, offsets: Ints, members: Ints, joint: str = "_") -> Terms:
    """A term per run of `members`, which are tokens and in no two runs: `český_republika`."""
    keys = np.empty(len(offsets) - 1, np.int64)
    _hash_phrases.sized(4 * len(members))(words.keys[members], offsets, keys)
    firsts = np.minimum.reduceat(members, offsets[:-1])
    reaches = np.maximum.reduceat(members, offsets[:-1]) - firsts
    starts, ends = np.zeros(len(words.keys), np.int32), np.zeros(len(words.keys), np.int32)
    starts[firsts] = np.arange(len(keys))
    ends[firsts] = starts[firsts] + 1
    spell = partial(_spell_phrases, joint, words.spell, offsets, members)
    return Terms(keys, starts, ends, spell, reaches.take)


@kernel
def _hash_phrases(words: Keys, offsets: Ints, keys: Keys) -> None:
    for phrase in range(len(keys)):
        keys[phrase] = words[offsets[phrase]]
        for member in range(offsets[phrase] + 1, offsets[phrase + 1]):
            keys[phrase] = paired(keys[phrase], words[member])


def _spell_phrases(
    joint: str, spell: Speller, offsets: Ints, members: Ints, positions: Array
) -> list[str]:
    runs, places = select_runs(offsets, positions)
    return _join(joint, spell(members[places]), runs)


def _join(joint: str, parts: list[str], runs: Ints) -> list[str]:
    return [joint.join(parts[first:last]) for first, last in pairwise(runs.tolist())]


def _owners(offsets: Ints, positions: Array) -> Array:
    """The runs of a ragged array in which some positions lie."""
    return offsets.searchsorted(positions, "right") - 1
