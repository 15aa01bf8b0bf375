"""Which tokens count only by their kind, so that no model holds an address or a long number."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from flekta.arrays.ragged import Array, Flags, Ints
from flekta.text.documents import Documents
from flekta.text.shapes import shape_of

# A token's kind. From URL on it is hidden, and its term is the placeholder of the same rank.
WORD, PUNCTUATION, URL, EMAIL, NUMBER = range(5)
PLACEHOLDERS = ("<url>", "<email>", "<number>")

_MOST_DIGITS = 4  # A year stays.
_DIGIT = re.compile(r"\d")
# An outside tokeniser may cut an address to pieces. These give away the pieces around them.
_PART_OF_URL = re.compile(r"://|^(https?:?|ftp:?|www\.?)$|www\.", re.IGNORECASE)


def kinds_of(documents: Documents) -> Array:
    """Each token's kind."""
    traits = _traits(documents.spellings)
    kinds: Array = traits[0][documents.forms.ids]
    if traits[2].any():
        _hide_addresses(documents, kinds, traits[2][documents.forms.ids])
    if traits[1].any():
        _hide_numbers(documents, kinds, traits[1][documents.forms.ids])
    return kinds


def _traits(spellings: Sequence[str]) -> Array:
    traits = np.zeros((3, len(spellings)), np.int8)
    odd = (~np.fromiter(map(str.isalpha, spellings), np.bool_, len(spellings))).nonzero()[0]
    if len(odd):
        traits.T[odd] = [_traits_of(spellings[form]) for form in odd.tolist()]
    for scheme in {"http", "https", "www"}.intersection(spellings):
        traits[2, spellings.index(scheme)] = URL
    return traits


@lru_cache(1 << 16)
def _traits_of(spelling: str) -> tuple[int, int, int]:
    """Its kind, its number of digits, and the kind of address that it may be a part of."""
    shape = shape_of(spelling)
    if shape == "email" or "@" in spelling[1:]:
        return EMAIL, 0, EMAIL
    if shape == "url" or _PART_OF_URL.search(spelling):
        return URL, 0, URL
    digits = min(len(_DIGIT.findall(spelling)), _MOST_DIGITS + 1)
    return PUNCTUATION if shape == "punctuation" else WORD, digits, EMAIL * ("@" in spelling)


def _hide_addresses(documents: Documents, kinds: Array, addresses: Array) -> None:
    """Hide whatever stands between the same two spaces as a part of an address."""
    glued = glued_to_previous(documents)
    # `@jana` alone is a mention, but after `novakova` it is the rest of an address.
    suspects = addresses.nonzero()[0]
    is_mention = (addresses[suspects] == EMAIL) & (kinds[suspects] != EMAIL)
    is_mention &= ~glued[suspects] | (kinds[suspects - 1] == PUNCTUATION)
    suspects = suspects[~is_mention]
    pieces = np.cumsum(~glued, dtype=np.int32)
    piece_kinds = np.zeros(pieces[-1] + 1, np.int8)
    piece_kinds[pieces[suspects]] = addresses[suspects]
    found = piece_kinds[pieces]
    np.copyto(kinds, found, where=(found > 0) & (kinds == WORD))


def _hide_numbers(documents: Documents, kinds: Array, digits: Array) -> None:
    """`CZ65 0800 0000` and `(0212) 555 - 12` are long numbers, though each group is short."""
    tokens = digits.nonzero()[0]
    steps = tokens[1:] - tokens[:-1]
    marks_between = (kinds[tokens[:-1] + 1] == PUNCTUATION) & (kinds[tokens[1:] - 1] == PUNCTUATION)
    owners = documents.token_offsets.searchsorted(tokens, "right")
    continues = ((steps == 1) | (steps <= 3) & marks_between) & (owners[1:] == owners[:-1])
    groups = np.zeros(len(tokens), np.intp)
    np.cumsum(~continues, out=groups[1:])
    kinds[tokens[np.bincount(groups, digits[tokens])[groups] > _MOST_DIGITS]] = NUMBER


def glued_to_previous(documents: Documents) -> Flags:
    """Per token: whether no space parts it from the token before it in its document."""
    starts: Ints = documents.starts
    glued = np.zeros(len(starts) + 1, np.bool_)
    glued[1:-1] = starts[1:] == documents.ends[:-1]
    glued[documents.token_offsets] = False
    return glued[:-1]
