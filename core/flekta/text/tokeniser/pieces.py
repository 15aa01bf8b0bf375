"""Cutting text at white space, into pieces that hold one token or a few."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Bytes, Ints, code_points
from flekta.arrays.string_table import StringTable
from flekta.runtime.kernels import kernel

# What stands before a token. A second line break makes a paragraph.
NOTHING, SPACE, LINE, PARAGRAPH = range(4)

_LINE_FEED, _CARRIAGE_RETURN = 10, 13
_LAST_SPACE = 0x3000
_GAPS = np.zeros(_LAST_SPACE + 1, np.uint8)
_GAPS[[code for code in range(_LAST_SPACE + 1) if chr(code).isspace()]] = SPACE
_GAPS[code_points("\n\r\x0b\x85")] = LINE
_GAPS[code_points("\x0c\u2028\u2029")] = PARAGRAPH


class Pieces(NamedTuple):
    """Per piece of a text."""

    ids: Ints
    spans: Ints  # Rows of start and end.
    gaps: Bytes


def split_into_pieces(text: str, table: StringTable) -> Pieces:
    """The text's pieces, numbered by `table`."""
    codes = code_points(text + " ")
    most = len(codes) // 2
    spans, gaps = np.empty((most, 2), np.int32), np.empty(most, np.uint8)
    count = _split.sized(len(codes))(codes, _GAPS, spans, gaps)
    spans = spans[:count]
    return Pieces(table.add_spans(codes, spans), spans, gaps[:count])


@kernel
def _split(codes: Ints, gap_of: Bytes, spans: Ints, gaps: Bytes) -> int:
    count = start = 0
    gap = PARAGRAPH
    for position in range(len(codes)):
        code = codes[position]
        if code > _LAST_SPACE or gap_of[code] == NOTHING:
            continue
        if position > start:
            spans[count, 0] = start
            spans[count, 1] = position
            gaps[count] = gap
            count += 1
            gap = NOTHING
        kind = int(gap_of[code])
        if kind == LINE and gap == LINE:
            is_same_break = code == _LINE_FEED and codes[position - 1] == _CARRIAGE_RETURN
            kind = LINE if is_same_break else PARAGRAPH
        if kind > gap:
            gap = kind
        start = position + 1
    return count
