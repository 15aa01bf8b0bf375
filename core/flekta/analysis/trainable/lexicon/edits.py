"""An edit turns a form into its lemma: `nekoupil` drops `ne`, cuts one letter and adds `t`.

It is one integer. From the top: the ending to add, the letters to cut, the prefix to drop, and the
lemma's letter case. Prefixes and endings are numbers of `Affixes`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Ints, code_points, lengths, offsets_of
from flekta.arrays.spans import Number, key_of
from flekta.runtime.kernels import subroutine

LOWER, CAPITALISED, UPPER = 0, 1, 2

PREFIX_COUNT = 8  # With the empty one.
MOST_CUT = 63
EDIT_BITS = 31
_CASING_MASK = 3
_PREFIX_SHIFT, _CUT_SHIFT, _ENDING_SHIFT = 2, 5, 11


@subroutine
def edit_of(ending: Number, cut: Number, prefix: Number, casing: Number) -> Number:
    edit: Number = ending << _ENDING_SHIFT | cut << _CUT_SHIFT | prefix << _PREFIX_SHIFT | casing
    return edit


@subroutine
def casing_of(edit: Number) -> Number:
    casing: Number = edit & _CASING_MASK
    return casing


@subroutine
def prefix_of(edit: Number) -> Number:
    prefix: Number = (edit >> _PREFIX_SHIFT) & (PREFIX_COUNT - 1)
    return prefix


@subroutine
def cut_of(edit: Number) -> Number:
    cut: Number = (edit >> _CUT_SHIFT) & MOST_CUT
    return cut


@subroutine
def ending_of(edit: Number) -> Number:
    ending: Number = edit >> _ENDING_SHIFT
    return ending


@subroutine
def without_prefix(edit: Number) -> Number:
    rest: Number = edit & ~((PREFIX_COUNT - 1) << _PREFIX_SHIFT)
    return rest


@subroutine
def keeps_letters(edit: int) -> bool:
    """Whether the lemma is the form itself, in whatever letter case."""
    return edit == casing_of(edit)


class Affixes(NamedTuple):
    """`PREFIX_COUNT` prefixes, then the endings. Both lists start with the empty string."""

    letters: Ints
    offsets: Array  # int64

    @staticmethod
    def of(prefixes: Sequence[str], endings: Sequence[str]) -> Affixes:
        strings = [*prefixes, *[""] * (PREFIX_COUNT - len(prefixes)), *endings]
        offsets = offsets_of(lengths(strings)).astype(np.int64)
        return Affixes(code_points("".join(strings)), offsets)


@subroutine
def ending_span(affixes: Affixes, edit: int) -> tuple[int, int]:
    """Where the ending that an edit adds lies in `affixes.letters`."""
    affix = PREFIX_COUNT + ending_of(edit)
    return affixes.offsets[affix], affixes.offsets[affix + 1]


@subroutine
def stem_span(affixes: Affixes, start: int, end: int, edit: int) -> tuple[int, int]:
    """The part of the word at `start:end` that an edit keeps."""
    prefix = prefix_of(edit)
    stem_start = min(start + affixes.offsets[prefix + 1] - affixes.offsets[prefix], end)
    return stem_start, max(end - cut_of(edit), stem_start)


@subroutine
def has_prefix(affixes: Affixes, letters: Ints, start: int, end: int, prefix: int) -> bool:
    """Whether the word starts with the prefix, and goes on for at least two letters."""
    first = affixes.offsets[prefix]
    size = affixes.offsets[prefix + 1] - first
    if size == 0 or end - start < size + 2:
        return False
    matched = 0
    while matched < size and letters[start + matched] == affixes.letters[first + matched]:
        matched += 1
    return bool(matched == size)


@subroutine
def ending_key(affixes: Affixes, edit: int) -> int:
    start, end = ending_span(affixes, edit)
    return key_of(affixes.letters, start, end, 0)


@subroutine
def lemma_key(affixes: Affixes, letters: Ints, start: int, end: int, edit: int) -> int:
    """The key of a word's lemma, which need not be spelt out for that."""
    stem_start, stem_end = stem_span(affixes, start, end, edit)
    return key_of(letters, stem_start, stem_end, ending_key(affixes, edit))


@subroutine
def apply_edit(
    affixes: Affixes, letters: Ints, start: int, end: int, edit: int, target: Ints, cursor: int
) -> int:
    """Write the edited word to `target` from `cursor` on, and give its end there."""
    stem_start, stem_end = stem_span(affixes, start, end, edit)
    for position in range(stem_start, stem_end):
        target[cursor] = letters[position]
        cursor += 1
    ending_start, ending_end = ending_span(affixes, edit)
    for position in range(ending_start, ending_end):
        target[cursor] = affixes.letters[position]
        cursor += 1
    return cursor


def casing_in(word: str) -> int:
    """A single capital letter counts as capitalised."""
    if word == word.lower():
        return LOWER
    return UPPER if len(word) > 1 and word.isupper() else CAPITALISED
