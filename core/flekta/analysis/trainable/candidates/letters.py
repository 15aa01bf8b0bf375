"""Copying a form's letters with their capitals: with accents added, or drawn-out letters cut."""

from __future__ import annotations

from typing import NamedTuple

from flekta.analysis.trainable.lexicon.alphabet import (
    accented_letter,
    bare_letter,
    capital_of,
)
from flekta.analysis.trainable.lexicon.edits import UPPER
from flekta.analysis.trainable.lexicon.lexicon import (
    FORMS,
    SPELLINGS,
    PackLexicon,
    frequency_of,
)
from flekta.analysis.trainable.lexicon.tables import (
    find_run,
)
from flekta.analysis.trainable.lexicon.words import FoldedForms
from flekta.arrays.ragged import Ints
from flekta.arrays.spans import key_of
from flekta.runtime.kernels import subroutine

# A letter is drawn out if it stands so often in a row. `www` and `XVIII` are not.
_DRAWN_OUT = 3
_ROMAN_DIGITS = tuple(map(ord, "ivxlcdm"))
# The ways to read it: as typed, or as in `góóól`, `supééér` and `coool`.
_WAYS = 4
_WHOLE, _SINGLE, _SINGLE_BARE, _DOUBLE = range(_WAYS)


class Letters(NamedTuple):
    letters: Ints  # Folded.
    cased: Ints  # The same letters, with the capitals that were typed.


@subroutine
def copy_form(lexicon: PackLexicon, words: FoldedForms, form: int, out: Letters, start: int) -> int:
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
    alphabet: Ints, words: FoldedForms, form: int, out: Letters, cursor: int, way: int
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
def copy_accented(
    alphabet: Ints, out: Letters, start: int, end: int, pattern: int, cursor: int
) -> None:
    for position in range(start, end):
        letter = accented_letter(alphabet, out.letters[position], pattern, end - 1 - position)
        _set_letter(alphabet, out, position, cursor, letter)
        cursor += 1


@subroutine
def _set_letter(alphabet: Ints, out: Letters, source: int, target: int, letter: int) -> None:
    """Write a letter at `target`, as a capital if the one at `source` is."""
    is_capital = out.cased[source] != out.letters[source]
    out.letters[target] = letter
    out.cased[target] = capital_of(alphabet, letter) if is_capital else letter
