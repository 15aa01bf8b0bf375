"""Cutting text at white space, and numbering the distinct pieces."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Ints, code_points, text_of, with_room
from flekta.runtime.kernels import kernel

# What stands before a token. A second line break makes a paragraph.
NOTHING, SPACE, LINE, PARAGRAPH = range(4)

_LAST_SPACE = 0x3000
_GAPS = np.zeros(_LAST_SPACE + 1, np.uint8)
_GAPS[[code for code in range(_LAST_SPACE + 1) if chr(code).isspace()]] = SPACE
_GAPS[code_points("\n\r\x0b\x85")] = LINE
_GAPS[code_points("\x0c\u2028\u2029")] = PARAGRAPH


class Pieces(NamedTuple):
    """Per piece of a text."""

    ids: Ints
    starts: Ints
    gaps: Array


class PieceNumbers:
    """Numbers pieces in order of first appearance, without making a string of each."""

    def __init__(self) -> None:
        self.count = 0
        self.characters = 0
        self._store = np.empty(0, np.int32)  # Per distinct piece: its characters, a space, its id.
        self._table = np.empty(0, np.int32)  # A hash table of positions in the store, plus one.

    def split(self, text: str) -> tuple[Pieces, str]:
        """The text's pieces, and those not seen before, each followed by a space."""
        codes = code_points(text + " ")
        most, count, first = len(codes) // 2, self.count, self.characters
        if 1.3 * (count + most) >= len(self._table):
            self._table = np.zeros(2 << (count + most).bit_length(), np.int32)
            known, self.count, self.characters = self._spelt(0), 0, 0
            known.flags.writeable = False  # As `codes` is, or numba would compile a second time.
            self._number(known)
        pieces = self._number(codes)
        return pieces, text_of(self._spelt(first))

    def _spelt(self, first: int) -> Ints:
        stored = self._store[first : self.characters]
        return stored[stored >= 0]

    def _number(self, codes: Ints) -> Pieces:
        most = len(codes) // 2
        self._store = with_room(self._store, self.characters, self.characters + len(codes) + most)
        ids, starts, gaps = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, "u1")
        found, self.count, self.characters = _scan.sized(len(codes))(
            codes, _GAPS, self._table, self._store, self.count, self.characters, ids, starts, gaps
        )
        return Pieces(ids[:found], starts[:found], gaps[:found])


@kernel
def _scan(
    codes: Ints,
    gap_of: Array,
    table: Ints,
    store: Ints,
    known: int,
    size: int,
    ids: Ints,
    starts: Ints,
    gaps: Array,
) -> tuple[int, int, int]:
    """Gives the number of pieces, and the new `known` and `size`. The store holds `~id`."""
    count = start = digest = 0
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
                    table[slot] = size + 1
                    for step in range(length):
                        store[size + step] = codes[start + step]
                    store[size + length], store[size + length + 1] = 32, ~known
                    size, known = size + length + 2, known + 1
                place, step = table[slot] - 1, 0
                while step < length and store[place + step] == codes[start + step]:
                    step += 1
                if step == length and store[place + step] == 32:
                    break
            ids[count], starts[count], gaps[count] = ~store[place + length + 1], start, gap
            count += 1
            gap, digest = NOTHING, 0
        if kind == LINE and gap == LINE and not (code == 10 and codes[position - 1] == 13):
            kind = PARAGRAPH
        gap, start = max(gap, kind), position + 1
    return count, known, size
