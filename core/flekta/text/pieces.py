"""Cutting text at white space, and finding which of the pieces are the same."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.kernels import kernel
from flekta.text.columns import Array, Column, Ints, code_points, text_of

# What stands before a token. A second line break makes a paragraph.
NOTHING, SPACE, LINE, PARAGRAPH = range(4)

_LAST_SPACE = 0x3000
_GAPS = np.zeros(_LAST_SPACE + 1, np.uint8)
_GAPS[[code for code in range(_LAST_SPACE + 1) if chr(code).isspace()]] = SPACE
_GAPS[code_points("\n\r\x0b\x85")] = LINE
_GAPS[code_points("\x0c\u2028\u2029")] = PARAGRAPH


class Pieces(NamedTuple):
    texts: Column[str]
    starts: Ints
    gaps: Array


def split_pieces(text: str) -> Pieces:
    codes = code_points(text + " ")
    most = len(codes) // 2
    ids, starts, places = (np.empty(most, np.int32) for _ in range(3))
    gaps = np.empty(most, np.uint8)
    distinct = np.empty(len(codes), np.int32)
    # A table of this size always has room, and in ordinary text it is small enough to be quick.
    for slots in (most // 3, 2 * most):
        table = np.zeros(16 << (slots // 16).bit_length(), np.int32)
        count, size = _scan.sized(len(codes))(
            codes, _GAPS, table, ids, starts, gaps, distinct, places
        )
        if count >= 0:
            break
    values = text_of(distinct[:size]).split(" ")[:-1]
    return Pieces(Column(values, ids[:count]), starts[:count], gaps[:count])


@kernel
def _scan(
    codes: Ints,
    gap_of: Array,
    table: Ints,
    ids: Ints,
    starts: Ints,
    gaps: Array,
    distinct: Ints,
    places: Ints,
) -> tuple[int, int]:
    """Fill `ids`, `starts` and `gaps` per piece, and `distinct` with each new piece and a space.

    `table` is a hash table of piece ids plus one; `places` has each id's position in `distinct`.
    Gives the number of pieces, -1 if the table was too small, and the size of `distinct`.
    """
    count = known = size = start = digest = 0
    gap = PARAGRAPH
    for position in range(len(codes)):
        code = codes[position]
        kind = int(gap_of[code]) if code <= _LAST_SPACE else NOTHING
        if kind == NOTHING:
            digest = (digest * 1_000_003 + code + 1) & 0x7FFFFFFF
            continue
        length = position - start
        if length:
            slot = (digest * 0x9E3779B1) >> 28
            while True:
                slot = (slot + 1) & (len(table) - 1)
                if table[slot] == 0:
                    if 2 * known > len(table):
                        return -1, 0
                    places[known] = size
                    known += 1
                    table[slot] = known
                    for step in range(length):
                        distinct[size + step] = codes[start + step]
                    distinct[size + length] = 32
                    size += length + 1
                    break
                place, step = places[table[slot] - 1], 0
                while step < length and distinct[place + step] == codes[start + step]:
                    step += 1
                if step == length and distinct[place + step] == 32:
                    break
            ids[count], starts[count], gaps[count] = table[slot] - 1, start, gap
            count += 1
            gap, digest = NOTHING, 0
        second_line = (
            kind == LINE and gap == LINE and not (code == 10 and codes[position - 1] == 13)
        )
        gap = PARAGRAPH if second_line else max(gap, kind)
        start = position + 1
    return count, size
