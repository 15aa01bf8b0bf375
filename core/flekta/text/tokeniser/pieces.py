"""Cutting text at white space, and taking plain words and the marks around them as tokens.

Most pieces between two spaces are one word, perhaps with a comma or a bracket. The others, such as
`12.5` or `idnes.cz`, are left whole for the patterns to cut.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.arrays.cache import roomy_array
from flekta.arrays.ragged import Bytes, Ints, code_points
from flekta.runtime.kernels import kernel

# What stands before a token. A second line break makes a paragraph.
NOTHING, SPACE, LINE, PARAGRAPH = range(4)
# The kinds of character that are no white space.
_LETTER, _MARK, _COLON, _OTHER = range(4, 8)

_LINE_FEED, _CARRIAGE_RETURN, _SPACE, _STOP = map(ord, "\n\r .")
_LAST_SPACE = 0x3000
_KINDS = np.full(_LAST_SPACE + 1, _OTHER, np.uint8)
_KINDS[[code for code in range(_LAST_SPACE + 1) if chr(code).isspace()]] = SPACE
_KINDS[code_points("\n\r\x0b\x85")] = LINE
_KINDS[code_points("\x0c\u2028\u2029")] = PARAGRAPH
# Latin, Greek and Cyrillic. The modifier letters between them include an apostrophe.
_KINDS[[code for code in (*range(0x2B0), *range(0x370, 0x530)) if chr(code).isalpha()]] = _LETTER
_KINDS[code_points("0123456789")] = _LETTER
_KINDS[code_points(',.!?()"„“”')] = _MARK
_KINDS[code_points(":;")] = _COLON


class Pieces(NamedTuple):
    codes: Ints  # The text.
    spans: Ints  # Rows of start and end: a token, or an empty span where a mixed piece starts.
    gaps: Bytes  # Per span.
    mixed: Ints  # Rows of start and end of the pieces that are left to the patterns.


def split_into_pieces(text: str) -> Pieces:
    codes = code_points(text + " ")
    size = len(codes)
    spans, mixed = roomy_array((size, 2), np.int32), roomy_array((size, 2), np.int32)
    gaps = np.empty(size, np.uint8)
    span_count, mixed_count = _split.sized(size)(codes, _KINDS, spans, gaps, mixed)
    return Pieces(codes, spans[:span_count], gaps, mixed[:mixed_count])


@kernel
def _split(codes: Ints, kinds: Bytes, spans: Ints, gaps: Bytes, mixed: Ints) -> tuple[int, int]:
    count = mixed_count = 0
    start = 0  # Of the piece in hand.
    word_start = word_end = -1  # Of its letters and digits.
    is_plain = True  # Whether it is one word between marks, so far.
    gap = PARAGRAPH
    for position in range(len(codes)):
        code = codes[position]
        kind = int(kinds[code]) if code <= _LAST_SPACE else _OTHER
        if kind == _LETTER:
            if word_end != position:
                is_plain = is_plain and word_start < 0
                word_start = position
            word_end = position + 1
            continue
        if kind > PARAGRAPH:
            following = codes[position + 1]  # The text ends in a space.
            is_ellipsis = code == _STOP and following == _STOP
            may_be_emoticon = kind == _COLON and following != _SPACE
            if kind == _OTHER or is_ellipsis or may_be_emoticon:
                is_plain = False
            continue

        if not is_plain:
            mixed[mixed_count, 0] = start
            mixed[mixed_count, 1] = position
            mixed_count += 1
        while start < position:
            end = word_end if start == word_start else start + 1
            spans[count, 0] = start
            spans[count, 1] = end if is_plain else start
            gaps[count] = gap
            count += 1
            gap = NOTHING
            start = end if is_plain else position

        if kind == LINE and gap == LINE:
            is_same_break = code == _LINE_FEED and codes[position - 1] == _CARRIAGE_RETURN
            kind = LINE if is_same_break else PARAGRAPH
        if kind > gap:
            gap = kind
        start = position + 1
        word_start = word_end = -1
        is_plain = True
    return count, mixed_count
