"""Which tokens count only by their kind, so that no model holds an address or a long number."""

from __future__ import annotations

import re
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from flekta.arrays.ragged import Ints
from flekta.runtime.kernels import kernel, subroutine
from flekta.text.documents import Documents
from flekta.text.shapes import Shape, shape_of

Bytes: TypeAlias = NDArray[np.int8]

# A token's kind. From URL on it is hidden, and its term is the placeholder of the same rank.
KINDS = 5
WORD, PUNCTUATION, URL, EMAIL, NUMBER = range(KINDS)
PLACEHOLDERS = ("<url>", "<email>", "<number>")

# A spelling's traits: its kind by itself, its digits, and the kind of address that it may be in.
_KIND, _DIGITS, _ADDRESS = range(3)
_NO_ADDRESS = WORD
_MOST_DIGITS = 4  # A year stays.
_MOST_MARKS_BETWEEN = 2  # Between two groups of one number, as in `(0212) - 555`.
_DIGIT = re.compile(r"\d")
# An outside tokeniser may cut an address to pieces. These give away the pieces around them.
_PART_OF_URL = re.compile(r"://|^(https?:?|ftp:?|www\.?)$|www\.", re.IGNORECASE)
_SCHEMES = frozenset(("http", "https", "www"))


def kinds_of(documents: Documents, ends: Ints | None = None) -> Bytes:
    """Each token's kind. A caller that has `documents.ends` already can pass them."""
    spellings = documents.layer("spelling")
    traits = spellings.values.derived(_traits, _traits).take(spellings.ids, axis=0)
    kinds = np.empty(len(traits), np.int8)
    ends = documents.ends if ends is None else ends
    _find_kinds.sized(8 * len(kinds))(
        traits, documents.starts, ends, documents.token_offsets, kinds
    )
    return kinds


def _traits(spellings: list[str]) -> Bytes:
    """Spelling × trait. A plain word has zeros."""
    traits = np.zeros((len(spellings), 3), np.int8)
    for row, spelling in enumerate(spellings):
        if not spelling.isalpha():
            traits[row] = _traits_of(spelling)
        elif spelling in _SCHEMES:
            traits[row, _ADDRESS] = URL
    return traits


def _traits_of(spelling: str) -> tuple[int, int, int]:
    shape = shape_of(spelling)
    if shape is Shape.EMAIL or "@" in spelling[1:]:
        return EMAIL, 0, EMAIL
    if shape is Shape.URL or _PART_OF_URL.search(spelling):
        return URL, 0, URL
    kind = PUNCTUATION if shape is Shape.PUNCTUATION else WORD
    digits = min(len(_DIGIT.findall(spelling)), _MOST_DIGITS + 1)
    return kind, digits, EMAIL if spelling.startswith("@") else _NO_ADDRESS


@kernel
def _find_kinds(traits: Bytes, starts: Ints, ends: Ints, offsets: Ints, kinds: Bytes) -> None:
    for document in range(len(offsets) - 1):
        first, last = offsets[document], offsets[document + 1]
        piece = first  # The first token after the latest space.
        for token in range(first, last):
            kinds[token] = traits[token, _KIND]
            if token + 1 == last or starts[token + 1] != ends[token]:
                _hide_address(traits, piece, token + 1, kinds)
                piece = token + 1
        _hide_numbers(traits, first, last, kinds)


@subroutine
def _hide_address(traits: Bytes, first: int, last: int, kinds: Bytes) -> None:
    """Hide the words that stand between the same two spaces as a part of an address."""
    address = _NO_ADDRESS
    for token in range(first, last):
        starts_with_at = traits[token, _ADDRESS] == EMAIL and kinds[token] != EMAIL
        # `@jana` alone is a mention, but after `novakova` it is the rest of an address.
        is_mention = starts_with_at and (token == first or kinds[token - 1] == PUNCTUATION)
        if traits[token, _ADDRESS] != _NO_ADDRESS and not is_mention:
            address = traits[token, _ADDRESS]
    for token in range(first, last):
        if kinds[token] == WORD:
            kinds[token] = address


@subroutine
def _hide_numbers(traits: Bytes, first: int, last: int, kinds: Bytes) -> None:
    """`CZ65 0800 0000` and `(0212) 555 - 12` are long numbers, though each group is short."""
    start = first  # Of the latest number.
    digits = marks = 0
    for token in range(first, last):
        if traits[token, _DIGITS]:
            if not digits:
                start = token
            digits += traits[token, _DIGITS]
            marks = 0
            if digits > _MOST_DIGITS:
                for group in range(start, token + 1):
                    if traits[group, _DIGITS]:
                        kinds[group] = NUMBER
                start = token + 1
        elif kinds[token] == PUNCTUATION and marks < _MOST_MARKS_BETWEEN:
            marks += 1
        else:
            digits = 0
