"""Hashed tables from strings, or their endings, to rows of numbers, as kernels read them.

The top bits of a string's key choose a bucket of a few keys, and the next bits are checked against
each. A key leads to a run of entries, which keys with equal entries share. Every number takes only
the bits that it needs, so the tables are small on disk and are read just as they lie there.
`packing` writes them.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import extended, key_of
from flekta.runtime.kernels import subroutine

# The fields that lead to an entry: per bucket, per key (two) and per run.
FIRST_KEY, CHECK, RUN, FIRST_ENTRY = range(4)
# The fields that an entry may have. One that a table lacks reads as 0.
ENTRY_FIELDS = ("edit", "class", "tag", "pattern", "casing", "source", "count", "cost")
EDIT, CLASS, TAG, PATTERN, CASING, SOURCE, COUNT, COST = range(4, 4 + len(ENTRY_FIELDS))
FIELD_COUNT = COST + 1

# A field's layout: its first bit, the bits from row to row, its mask, its greatest valid value,
# and, for `FIRST_KEY` and `CHECK`, how far to shift a key to get the bucket or the check.
START, STRIDE, MASK, CEILING, KEY_SHIFT = range(5)
LAYOUT_SIZE = KEY_SHIFT + 1

# A cost is a probability in steps of half a bit: 0 is certain, 2 is one half.
MOST_COST = 31
_COST_PER_NAT = 2 / math.log(2)


class Tables(NamedTuple):
    layouts: Array  # int64: tables x FIELD_COUNT x LAYOUT_SIZE.
    bits: Ints


@subroutine
def read(tables: Tables, table: int, field: int, row: int) -> int:
    """One number. Whatever a file holds, the read stays inside it and the number is valid."""
    layouts, bits = tables
    position = layouts[table, field, START] + row * layouts[table, field, STRIDE]
    word = min(position >> 5, len(bits) - 2)
    two_words = (bits[word] & 0xFFFF_FFFF) | (bits[word + 1] << 32)
    number = (two_words >> (position & 31)) & layouts[table, field, MASK]
    valid: int = min(number, layouts[table, field, CEILING])
    return valid


@subroutine
def find_run(tables: Tables, table: int, key: int) -> int:
    """The number of a key's run, or -1."""
    layouts = tables.layouts
    bucket = key >> layouts[table, FIRST_KEY, KEY_SHIFT]
    wanted = (key >> layouts[table, CHECK, KEY_SHIFT]) & layouts[table, CHECK, MASK]
    row = read(tables, table, FIRST_KEY, bucket)
    end = read(tables, table, FIRST_KEY, bucket + 1)
    while row < end:
        check = read(tables, table, CHECK, row)
        if check >= wanted:
            return read(tables, table, RUN, row) if check == wanted else -1
        row += 1
    return -1


@subroutine
def entries_of(tables: Tables, table: int, run: int) -> range:
    if run < 0:
        return range(0)
    return range(read(tables, table, FIRST_ENTRY, run), read(tables, table, FIRST_ENTRY, run + 1))


@subroutine
def find(tables: Tables, table: int, key: int) -> range:
    """The entries of a key."""
    return entries_of(tables, table, find_run(tables, table, key))


@subroutine
def find_ending(
    tables: Tables, table: int, letters: Ints, start: int, end: int, seed: int, shortest: int
) -> tuple[range, int]:
    """The entries of a word's longest known ending, and its depth.

    The depth counts the ever longer endings that were found, from `shortest` letters on.
    """
    cursor = end - shortest
    key = key_of(letters, max(cursor, start), end, seed)
    longest, depth = -1, 0
    while cursor >= start:
        run = find_run(tables, table, key)
        if run < 0:
            break
        longest = run
        depth += 1
        cursor -= 1
        if cursor >= start:
            key = extended(key, letters[cursor])
    return entries_of(tables, table, longest), depth


@subroutine
def magnitude(count: int) -> int:
    """0, 1, 2 to 3, 4 to 7 and so on become 0, 1, 2, 3."""
    bits = 0
    while count >> bits:
        bits += 1
    return bits


@subroutine
def cost_of(probability: float) -> int:
    return min(int(0.5 - _COST_PER_NAT * math.log(probability + 1e-9)), MOST_COST)


@subroutine
def probability_of(cost: int) -> float:
    half_bit = math.sqrt(0.5) if cost & 1 else 1.0
    return half_bit / (1 << (cost >> 1))
