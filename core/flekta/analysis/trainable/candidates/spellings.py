"""The first stage: the words that a form may stand for, when it was typed in a hurry.

`krááásný` is `krásný`, and `kocky` can only be `kočky`. But `byt` is a word beside `být`, so it has
two variants: itself, and both spellings together. A document that is typed without diacritics
takes the second, and context chooses among the readings of its spellings.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.lexicon.alphabet import (
    ACCENT_BITS,
    PATTERN_REACH,
    accented_letter,
    bare_key_and_pattern,
    bare_letter,
    capital_of,
    has_accents_of,
)
from flekta.analysis.trainable.lexicon.edits import CAPITALISED, LOWER, UPPER
from flekta.analysis.trainable.lexicon.lexicon import (
    ACCENT_GUESSER,
    FORMS,
    SPELLINGS,
    STEM_SPELLINGS,
    STEMS,
    PackLexicon,
    frequency_of,
)
from flekta.analysis.trainable.lexicon.tables import (
    COST,
    COUNT,
    PATTERN,
    find,
    find_ending,
    find_run,
    read,
)
from flekta.analysis.trainable.lexicon.words import FoldedForms
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import Spans, key_of
from flekta.runtime.kernels import kernel, subroutine

# A form's vote on whether its document was typed without diacritics: about the half bits by which
# that would make the form likelier. One accented word outweighs two that have lost their accents.
_ACCENTED_VOTE, _STRIPPED_VOTE, _GUESSED_VOTE = -24, 12, 2
VOTES_NEEDED = 9

_EVERYDAY_FREQUENCY = 17  # One word in 15,000, as `děkuji`.
# A word gets more accents only if that makes it one in four million. The cost lets it win only
# where the word as typed has no known lemma.
_COMPLETED_FREQUENCY, _COMPLETED_COST = 9, 2

MOST_PATTERNS = 4  # Per form.
MOST_PATTERN_COST = 12
# The accent guesser knows so many last letters. It decides some even against a known stem, or the
# adverb `slevově` would make `slevověho` of `slevoveho`.
GUESSED_LETTERS, _ALWAYS_GUESSED = 5, 3
_UNKNOWN_AS_TYPED_COST = 5
SHORTEST_STEM = 4
_LONGEST_SUFFIX = 7
# A letter is drawn out if it stands so often in a row. `www` and `XVIII` are not.
_DRAWN_OUT = 3
# The ways to read it: as typed, or as in `góóól`, `supééér` and `coool`.
_WAYS = 4
_WHOLE, _SINGLE, _SINGLE_BARE, _DOUBLE = range(_WAYS)
_ROMAN_DIGITS = tuple(map(ord, "ivxlcdm"))

# A spelling's columns: where its letters lie, its shape, and its cost within its variant.
START, END, SHAPE, SPELLING_COST = range(4)
# A variant's columns: its first spelling, its form, and that form's vote.
FIRST_SPELLING, FORM, VOTE = range(3)
# The columns of the patterns of accents that a form may have lost.
_PATTERN, _COST = range(2)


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
    patterns = np.empty((MOST_PATTERNS, _COST + 1), np.int64)
    spelling_count, variant_count = _respell.sized(200 * form_count)(lexicon, words, room, patterns)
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
    cursor = spelling = variant = 0
    for form in range(len(words.shapes)):
        shape, start = words.shapes[form], cursor
        end = cursor = _copy_form(lexicon, words, form, out, start)
        count, vote, is_word = _list_patterns(lexicon, out.letters, start, end, shape, patterns)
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
            _copy_accented(lexicon.alphabet, out, start, end, patterns[row, _PATTERN], cursor)
            _add_spelling(out, spelling, cursor, cursor + end - start, shape, patterns[row, _COST])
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


@subroutine
def _copy_form(
    lexicon: PackLexicon, words: FoldedForms, form: int, out: Spellings, start: int
) -> int:
    """Copy a form, and give its end. Drawn-out letters go if only that makes it a known word."""
    best_way, best_rank = _WHOLE, 0
    for attempt in range(_WAYS + 1):
        way = attempt if attempt < _WAYS else best_way
        end, is_drawn_out = _copy_letters(lexicon.alphabet, words, form, out, start, way)
        if not is_drawn_out or words.shapes[form] > UPPER:
            break
        rank = _familiarity(lexicon, out.letters, start, end)
        if rank and way == _WHOLE:
            break
        if rank > best_rank:
            best_way, best_rank = way, rank
    return end


@subroutine
def _copy_letters(
    alphabet: Ints, words: FoldedForms, form: int, out: Spellings, cursor: int, way: int
) -> tuple[int, bool]:
    """Copy a form with its drawn-out letters cut in one way. Also tells whether it has any."""
    typed, start, end = _strings_of(words, form)
    if start - typed != end - start:  # No capital can be matched with its letter.
        typed = start
    is_drawn_out, is_roman = False, words.shapes[form] == UPPER
    position = start
    while position < end:
        bare = bare_letter(alphabet, words.codes[position])
        run_end = position + 1
        while run_end < end and bare_letter(alphabet, words.codes[run_end]) == bare:
            run_end += 1
        kept_end, first_kept = run_end, cursor
        if _DRAWN_OUT <= run_end - position < end - start:
            is_drawn_out = True
            if way != _WHOLE:
                kept_end = position + (2 if way == _DOUBLE else 1)
        is_roman = is_roman and bare in _ROMAN_DIGITS
        for kept in range(position, kept_end):
            out.letters[cursor] = words.codes[kept]
            out.cased[cursor] = words.codes[typed + kept - start]
            cursor += 1
        if way == _SINGLE_BARE and kept_end < run_end:
            _set_letter(alphabet, out, first_kept, first_kept, bare)
        position = run_end
    return cursor, is_drawn_out and not is_roman


@subroutine
def _strings_of(words: FoldedForms, form: int) -> tuple[int, int, int]:
    """Where the form as typed starts, and where the folded form starts and ends."""
    return words.offsets[2 * form], words.offsets[2 * form + 1], words.offsets[2 * form + 2]


@subroutine
def _familiarity(lexicon: PackLexicon, letters: Ints, start: int, end: int) -> int:
    """0 for a word that no table has, even with diacritics added; more for a more frequent one."""
    key = key_of(letters, start, end, 0)
    is_listed = find_run(lexicon.tables, FORMS, key) >= 0
    if is_listed or find_run(lexicon.tables, SPELLINGS, key) >= 0:
        return 1 + frequency_of(lexicon, letters, start, end)
    return frequency_of(lexicon, letters, start, end)


@subroutine
def _list_patterns(
    lexicon: PackLexicon, letters: Ints, start: int, end: int, shape: int, patterns: Array
) -> tuple[int, int, bool]:
    """List the accents that a word may have lost, the likeliest first; 0 stands for none.

    Gives their number, the word's vote, and whether it may be a word as it stands.
    """
    tables = lexicon.tables
    key, typed_pattern = bare_key_and_pattern(lexicon.alphabet, letters, start, end)
    if typed_pattern:
        count = _complete_pattern(lexicon, key, typed_pattern, patterns) if shape == LOWER else 0
        return count, _ACCENTED_VOTE, count == 0
    count, frequency, as_typed_cost = 0, 0, -1
    for entry in find(tables, SPELLINGS, key):
        pattern = lexicon.patterns[read(tables, SPELLINGS, PATTERN, entry)]
        cost = read(tables, SPELLINGS, COST, entry)
        frequency = max(frequency, read(tables, SPELLINGS, COUNT, entry))
        if pattern == 0:
            as_typed_cost = cost
        if cost <= MOST_PATTERN_COST:
            count = _add_pattern(patterns, count, pattern, cost)
    if count == 1 and as_typed_cost == 0:
        return 0, 0, True
    if as_typed_cost >= 0:
        return count, min(as_typed_cost, _STRIPPED_VOTE), True
    if find_run(tables, FORMS, key) >= 0:
        return count, 0, True
    # An unknown name may well be foreign, and the more so, the rarer the accented word is.
    if shape != LOWER and (shape != CAPITALISED or frequency < _EVERYDAY_FREQUENCY):
        return count, min(frequency, _STRIPPED_VOTE), True
    if count:
        return count, _STRIPPED_VOTE, False
    count = _guess_patterns(lexicon, letters, start, end, patterns)
    return count, _GUESSED_VOTE if count else 0, True


@subroutine
def _complete_pattern(lexicon: PackLexicon, key: int, typed_pattern: int, patterns: Array) -> int:
    """`ješte` is in no list, and has only some accents of `ještě`. List both, if that is so."""
    tables = lexicon.tables
    count = _add_pattern(patterns, 0, typed_pattern, 0)
    for entry in find(tables, SPELLINGS, key):
        pattern = lexicon.patterns[read(tables, SPELLINGS, PATTERN, entry)]
        if pattern == typed_pattern:
            return 0
        is_frequent = read(tables, SPELLINGS, COUNT, entry) >= _COMPLETED_FREQUENCY
        if is_frequent and has_accents_of(pattern, typed_pattern):
            cost = _COMPLETED_COST + read(tables, SPELLINGS, COST, entry)
            count = _add_pattern(patterns, count, pattern, cost)
    return count if count > 1 else 0


@subroutine
def _add_pattern(patterns: Array, count: int, pattern: int, cost: int) -> int:
    """Add a pattern that is new, if there is room. Gives the new count."""
    for row in range(count):
        if patterns[row, _PATTERN] == pattern:
            return count
    if count == MOST_PATTERNS:
        return count
    patterns[count, _PATTERN] = pattern
    patterns[count, _COST] = cost
    return count + 1


@subroutine
def _guess_patterns(
    lexicon: PackLexicon, letters: Ints, start: int, end: int, patterns: Array
) -> int:
    """For a word that no list has: the accents of its longest known stem, and of its ending."""
    tables = lexicon.tables
    if end - start > PATTERN_REACH:
        return 0
    stem_pattern, suffix_size = _stem_accents(lexicon, letters, start, end)
    guessed = (1 << (ACCENT_BITS * max(suffix_size, _ALWAYS_GUESSED))) - 1
    stem_pattern = (stem_pattern << (ACCENT_BITS * suffix_size)) & ~guessed
    count = 0
    entries, _ = find_ending(tables, ACCENT_GUESSER, letters, start, end, 0, 0)
    for entry in entries:
        ending_pattern = lexicon.patterns[read(tables, ACCENT_GUESSER, PATTERN, entry)]
        pattern = stem_pattern | (ending_pattern & guessed)
        count = _add_pattern(patterns, count, pattern, read(tables, ACCENT_GUESSER, COST, entry))
    if count == 0 or (count == 1 and patterns[0, _PATTERN] == 0):
        return 0
    return _add_pattern(patterns, count, 0, _UNKNOWN_AS_TYPED_COST)


@subroutine
def _stem_accents(lexicon: PackLexicon, letters: Ints, start: int, end: int) -> tuple[int, int]:
    """The pattern of the longest known stem, and the number of letters after it."""
    tables = lexicon.tables
    for suffix_size in range(min(end - start - SHORTEST_STEM, _LONGEST_SUFFIX) + 1):
        key = key_of(letters, start, end - suffix_size, 0)
        for entry in find(tables, STEM_SPELLINGS, key):
            pattern = lexicon.patterns[read(tables, STEM_SPELLINGS, PATTERN, entry)]
            return pattern & ((1 << (ACCENT_BITS * (end - start - suffix_size))) - 1), suffix_size
        if find_run(tables, STEMS, key) >= 0:
            return 0, suffix_size
    return 0, GUESSED_LETTERS


@subroutine
def _copy_accented(
    alphabet: Ints, out: Spellings, start: int, end: int, pattern: int, cursor: int
) -> None:
    for position in range(start, end):
        letter = accented_letter(alphabet, out.letters[position], pattern, end - 1 - position)
        _set_letter(alphabet, out, position, cursor, letter)
        cursor += 1


@subroutine
def _set_letter(alphabet: Ints, out: Spellings, source: int, target: int, letter: int) -> None:
    """Write a letter at `target`, as a capital if the one at `source` is."""
    is_capital = out.cased[source] != out.letters[source]
    out.letters[target] = letter
    out.cased[target] = capital_of(alphabet, letter) if is_capital else letter
