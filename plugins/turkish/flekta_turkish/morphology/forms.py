"""Step 1: what the spelling of each form tells, before any root is looked up.

A form's head is the part that may be a root just as it is typed: `Zorvat` of `Zorvat'ın`, and
`1990` of `1990'larda`. That covers what no lexicon can list: names, numbers, codes and marks.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from struct import Struct
from typing import NamedTuple

import numpy as np

from flekta.plugin import Array, Ints, Shape, kernel, shape_of, subroutine
from flekta_turkish.morphology.alphabet import CHARACTERS, IS_VOWEL, LATIN, LETTER, RESTORED

# The states of morphotactics.txt at which the endings of a head start.
HEAD_STATES = (
    *("Name", "Code", "Punctuation", "Symbol"),
    *("Cardinal", "Ordinal", "Real", "Range", "Percent", "Time"),
)
NAME_HEAD, CODE_HEAD, PUNCTUATION_HEAD, SYMBOL_HEAD = range(4)
NO_HEAD = -1
LOWER, TITLE, UPPER, NO_WORD = range(4)  # Casings.

# The columns of `Forms.table`.
LENGTH, CASING, HEAD_STATE = 0, 1, 2
HEAD_LENGTH = 3  # Where the endings start.
STEM_START, STEM_END = 4, 5  # What is kept of the head: `20` of `%20`, and `21` of `21.`
IS_BRAND = 6  # It has a capital after a small letter: `iPad`.
START = 7  # In `Forms.codes`. This column and the later ones are filled by `_survey`.
WORD_HASH = 8  # It ignores capitals.
HAS_VOWEL, IS_ASCII = 9, 10
IS_DRAWN_OUT = 11  # It has a letter three times in a row: `Çoook`.
_COLUMNS = 12
_ROW = Struct(f"={START}i{4 * (_COLUMNS - START)}x")

_NUMBER = re.compile(
    r"""(?: (?P<Cardinal> [-+]?[0-9]+ | [0-9]{1,3}(?:\.[0-9]{3})+ | [IVX]{2,} (?=$|') )
          | (?P<Ordinal> [0-9]+ | [IVX]{2,} | I ) \.
          | (?P<Time> [0-9]{1,2}:[0-9]{2}(?::[0-9]{2})? | [0-2]?[0-9]\.[0-5][05] (?=') )
          | % (?P<Percent> [0-9][0-9.,]* )
          | (?P<Range> [0-9][0-9.,:]* - [0-9][0-9.,:]* )
          | (?P<Real> [-+]?[0-9][0-9.,:/-]* )
        ) (?= $ | '[^\W\d]+$ | (?<=[0-9])[a-zçğıöşü]+$ )""",
    re.VERBOSE,
)
_INNER_CAPITAL = re.compile("[a-zçğıöşü][A-ZÇĞİÖŞÜ]")
_STATE_OF_SHAPE = {
    Shape.PUNCTUATION: PUNCTUATION_HEAD,
    Shape.SYMBOL: SYMBOL_HEAD,
    Shape.NUMBER: HEAD_STATES.index("Real"),
}


class Forms(NamedTuple):
    table: Ints  # A row per form.
    codes: Ints  # The code points of all forms, end to end.
    letters: Array  # Per code point: its LETTER, and its RESTORED one.


def survey_forms(spellings: Sequence[str]) -> Forms:
    rows = bytearray().join(map(_row_of, spellings))
    table = np.frombuffer(rows, np.int32).reshape(-1, _COLUMNS)
    codes = np.frombuffer(bytearray("".join(spellings), "utf-32-le", "surrogatepass"), np.int32)
    letters = np.empty((len(codes), 2), np.uint8)
    _survey.sized(3 * len(codes))(table, codes, letters, CHARACTERS)
    return Forms(table, codes, letters)


def _row_of(form: str) -> bytes:
    length = len(form)
    if form.isalpha() and form.islower():
        return _ROW.pack(length, LOWER, NO_HEAD, length, 0, length, False)
    if form.isalpha() and form.istitle() and length > 1:
        return _ROW.pack(length, TITLE, NAME_HEAD, length, 0, length, False)
    head = _head_of(form)
    is_word = head.isalpha()
    may_be_number = not is_word or head[-1] in "IVX"
    if may_be_number and (number := _NUMBER.match(form)):
        name = str(number.lastgroup)
        state = HEAD_STATES.index(name)
        return _ROW.pack(length, NO_WORD, state, number.end(), *number.span(name), False)
    if not is_word and (shape := shape_of(head)) is not Shape.WORD:
        state = _STATE_OF_SHAPE.get(shape, CODE_HEAD)
        return _ROW.pack(length, NO_WORD, state, len(head), 0, len(head), False)
    casing = LOWER if head.islower() else UPPER if head.isupper() else TITLE
    state = CODE_HEAD if casing == LOWER and head is form else NAME_HEAD
    is_brand = casing == TITLE and not head.istitle() and bool(_INNER_CAPITAL.search(head))
    return _ROW.pack(length, casing, state, len(head), 0, len(head), is_brand)


def _head_of(form: str) -> str:
    """All before the last apostrophe. `O'Neill` and `Kur'an'ı` have apostrophes of their own."""
    head, _, ending = form.rpartition("'")
    if not head or not ending.isalpha():
        return form
    is_irish = len(head) == 1 and len(ending) > 1 and ending.istitle()
    return form if is_irish else head


@subroutine
def wide(number: int) -> int:
    """An array's item as a 64-bit integer. numba compiles a subroutine anew for narrower ones."""
    return number + 0


@subroutine
def mixed(first: int, second: int) -> int:
    """A hash of two numbers below 2**31, itself below 2**31."""
    product = (first * 0x2C1B3C6D + second * 0x297A2D39 + 1) & 0x7FFFFFFF
    return product ^ (product >> 15)


@kernel
def _survey(table: Ints, codes: Ints, letters: Array, characters: Ints) -> None:
    start = 0
    for form in range(len(table)):
        table[form, START] = start
        table[form, IS_ASCII] = 1
        word_hash, previous, run = 0, 0, 0
        for position in range(start, start + table[form, LENGTH]):
            code = codes[position]
            row = code if code < LATIN else 0
            letter = characters[row, LETTER]
            letters[position, LETTER] = letter
            letters[position, RESTORED] = characters[row, RESTORED]
            word_hash = mixed(word_hash, wide(letter if letter else code))
            if code > 127:
                table[form, IS_ASCII] = 0
            if characters[row, IS_VOWEL] and position < start + table[form, HEAD_LENGTH]:
                table[form, HAS_VOWEL] = 1
            run = run + 1 if letter == previous else 1
            previous = letter
            if letter and run == 3:
                table[form, IS_DRAWN_OUT] = 1
        table[form, WORD_HASH] = word_hash
        start += table[form, LENGTH]
