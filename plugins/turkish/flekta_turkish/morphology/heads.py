"""Roots that no lexicon can list: names, numbers, codes and marks, taken as they are typed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from flekta.plugin import Array, Ints, Shape, lengths, objects, shape_of
from flekta_turkish.morphology.automaton import LOWER, NO_WORD, TITLE, UPPER

# The states of morphotactics.txt at which the endings of such roots start.
HEAD_STATES = (
    *("Name", "Code", "Punctuation", "Symbol"),
    *("Cardinal", "Ordinal", "Real", "Range", "Percent", "Time"),
)
NO_HEAD = -1
_STATES = {state: number for number, state in enumerate(HEAD_STATES)}
NAME_HEAD = _STATES["Name"]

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
_MARKS = {
    Shape.PUNCTUATION: _STATES["Punctuation"],
    Shape.SYMBOL: _STATES["Symbol"],
    Shape.NUMBER: _STATES["Real"],
}


@dataclass(frozen=True, eq=False)
class Heads:
    """Per form."""

    spellings: Array  # `Zorvat` of `Zorvat'ın`, and `21` of `21.`
    ends: Ints  # Where the endings start.
    states: Ints  # An index into HEAD_STATES, or NO_HEAD.
    casings: Ints


def find_heads(forms: Sequence[str]) -> Heads:
    """Only the few forms that are more than letters, or that may be numerals, are looked into."""
    spellings, ends = objects(forms), lengths(forms)
    is_alpha, is_lower, is_upper = (
        np.fromiter(map(test, forms), np.bool_, len(forms))
        for test in (str.isalpha, str.islower, str.isupper)
    )
    casings = np.where(is_lower, LOWER, TITLE).astype(np.int32)
    states = np.where(is_lower, NO_HEAD, NAME_HEAD).astype(np.int32)
    others = (is_upper | ~is_alpha).nonzero()[0]
    if len(others):
        found = zip(*map(_head, spellings[others].tolist()), strict=True)
        for column, values in zip((spellings, ends, states, casings), found, strict=True):
            column[others] = values
    return Heads(spellings, ends, states, casings)


def _casing(word: str) -> int:
    if word.islower():
        return LOWER
    return UPPER if word.isupper() else TITLE


def _head(form: str) -> tuple[str, int, int, int]:
    head, _, ending = form.rpartition("'")
    # `O'Neill` and `Kur'an'ı` have apostrophes of their own.
    if not head or not ending.isalpha() or (ending.istitle() and len(head) == 1 < len(ending)):
        head = form
    is_word = head.isalpha()
    if (not is_word or head[-1] in "IVX") and (number := _NUMBER.match(form)):
        state = str(number.lastgroup)
        return number[state], number.end(), _STATES[state], NO_WORD
    if not is_word and (shape := shape_of(head)) is not Shape.WORD:
        return head, len(head), _MARKS.get(shape, _STATES["Code"]), NO_WORD
    casing = _casing(head)
    is_name = casing != LOWER or head is not form
    return head, len(head), NAME_HEAD if is_name else _STATES["Code"], casing
