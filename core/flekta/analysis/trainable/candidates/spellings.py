"""The first stage: the words that a form may stand for, when it was typed in a hurry.

`krááásný` is `krásný`, and `kocky` can only be `kočky`. But `byt` is a word beside `být`, so it has
two variants: itself, and both spellings together. A document that is typed without diacritics
takes the second, and context chooses among the readings of its spellings.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates.accents import (
    LISTED_COST,
    LISTED_PATTERN,
    MOST_PATTERNS,
    list_patterns,
)
from flekta.analysis.trainable.candidates.letters import Letters, copy_accented, copy_form
from flekta.analysis.trainable.lexicon.edits import LOWER
from flekta.analysis.trainable.lexicon.lexicon import (
    PackLexicon,
)
from flekta.analysis.trainable.lexicon.words import FoldedForms
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import Spans
from flekta.runtime.kernels import kernel, subroutine

# A spelling's columns: where its letters lie, its shape, and its cost within its variant.
START, END, SHAPE, SPELLING_COST = range(4)
# A variant's columns: its first spelling, its form, and that form's vote.
FIRST_SPELLING, FORM, VOTE = range(3)


class Spellings(NamedTuple):
    """A form has one or two variants, and a variant has one spelling or more."""

    letters: Ints  # Folded.
    cased: Ints  # The same letters, with the capitals that were typed.
    rows: Array  # int64, per spelling.
    variants: Array  # int64, per variant, and one more row whose `FIRST_SPELLING` ends the last.
    variant_offsets: Ints  # Per form.


def respell(lexicon: PackLexicon, words: FoldedForms) -> Spellings:
    form_count = len(words.shapes)
    room = Spellings(
        letters=np.empty((1 + MOST_PATTERNS) * len(words.codes), np.int32),
        cased=np.empty((1 + MOST_PATTERNS) * len(words.codes), np.int32),
        rows=np.empty(((1 + MOST_PATTERNS) * form_count, SPELLING_COST + 1), np.int64),
        variants=np.empty((2 * form_count + 1, VOTE + 1), np.int64),
        variant_offsets=np.empty(form_count + 1, np.int32),
    )
    patterns = np.empty((MOST_PATTERNS, LISTED_COST + 1), np.int64)
    steps = 100 * form_count + 10 * len(words.codes)
    spelling_count, variant_count = _respell.sized(steps)(lexicon, words, room, patterns)
    rows, variants = room.rows[:spelling_count], room.variants[: variant_count + 1]
    return Spellings(room.letters, room.cased, rows, variants, room.variant_offsets)


def as_spellings(words: Spans) -> Spellings:
    """Folded words, each as the only spelling of a form that was typed in lower case."""
    numbers = np.arange(len(words.starts) + 1)
    rows = np.zeros((len(words.starts), SPELLING_COST + 1), np.int64)
    rows[:, START], rows[:, END], rows[:, SHAPE] = words.starts, words.ends, LOWER
    variants = np.zeros((len(numbers), VOTE + 1), np.int64)
    variants[:, FIRST_SPELLING] = variants[:, FORM] = numbers
    return Spellings(words.codes, words.codes, rows, variants, numbers.astype(np.int32))


@kernel
def _respell(
    lexicon: PackLexicon, words: FoldedForms, out: Spellings, patterns: Array
) -> tuple[int, int]:
    buffers = Letters(out.letters, out.cased)
    cursor = spelling = variant = 0
    for form in range(len(words.shapes)):
        shape, start = words.shapes[form], cursor
        end = cursor = copy_form(lexicon, words, form, buffers, start)
        count, vote, is_word = list_patterns(lexicon, out.letters, start, end, shape, patterns)
        out.variant_offsets[form] = variant
        if is_word:
            _add_variant(out, variant, spelling, form, vote)
            _add_spelling(out, spelling, start, end, shape, 0)
            variant += 1
            spelling += 1
        if count:
            _add_variant(out, variant, spelling, form, vote)
            variant += 1
        for row in range(count):
            pattern, cost = patterns[row, LISTED_PATTERN], patterns[row, LISTED_COST]
            copy_accented(lexicon.alphabet, buffers, start, end, pattern, cursor)
            _add_spelling(out, spelling, cursor, cursor + end - start, shape, cost)
            cursor += end - start
            spelling += 1
    out.variant_offsets[len(words.shapes)] = variant
    out.variants[variant, FIRST_SPELLING] = spelling
    return spelling, variant


@subroutine
def _add_variant(out: Spellings, variant: int, spelling: int, form: int, vote: int) -> None:
    out.variants[variant, FIRST_SPELLING] = spelling
    out.variants[variant, FORM] = form
    out.variants[variant, VOTE] = vote


@subroutine
def _add_spelling(out: Spellings, row: int, start: int, end: int, shape: int, cost: int) -> None:
    out.rows[row, START] = start
    out.rows[row, END] = end
    out.rows[row, SHAPE] = shape
    out.rows[row, SPELLING_COST] = cost
