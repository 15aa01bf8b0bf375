"""A short list in which a stage gathers what several tables say about the same few things.

It is an int64 array with a row per thing, such as an edit, in the order of their keys.
"""

from __future__ import annotations

import numpy as np

from flekta.analysis.trainable.lexicon.lexicon import SOURCE_COUNT
from flekta.analysis.trainable.lexicon.tables import MOST_COST
from flekta.arrays.ragged import Array
from flekta.runtime.kernels import subroutine

# A row has its key, the guesser's cost and depth, and one more number. Then, for each source, it
# has the magnitude of the count with this form, and with this lemma.
KEY, GUESS_COST, GUESS_DEPTH, NOTE, WITH_FORM = range(5)
WITH_LEMMA = WITH_FORM + SOURCE_COUNT
_WIDTH = WITH_LEMMA + SOURCE_COUNT

# No word of a real pack has so many edits, classes or tags. The last row takes those that do not
# fit, and is never read but for its key, which is the number of rows in use.
_CAPACITY = 255


def new_tally() -> Array:
    return np.empty((_CAPACITY + 1, _WIDTH), np.int64)


@subroutine
def clear(tally: Array) -> None:
    tally[_CAPACITY, KEY] = 0


@subroutine
def size_of(tally: Array) -> int:
    size: int = tally[_CAPACITY, KEY]
    return size


@subroutine
def place_of(tally: Array, key: int) -> int:
    """The row that has the key, or else the row that it would take."""
    row = size_of(tally)
    while row > 0 and tally[row - 1, KEY] >= key:
        row -= 1
    return row


@subroutine
def has_key(tally: Array, key: int) -> bool:
    row = place_of(tally, key)
    return bool(row < size_of(tally) and tally[row, KEY] == key)


@subroutine
def row_of(tally: Array, key: int) -> int:
    """The row with this key. A new one has the greatest cost, and zeros."""
    size, row = size_of(tally), place_of(tally, key)
    if row < size and tally[row, KEY] == key:
        return row
    if size == _CAPACITY:
        return _CAPACITY
    for later in range(size, row, -1):
        for column in range(_WIDTH):
            tally[later, column] = tally[later - 1, column]
    for column in range(_WIDTH):
        tally[row, column] = 0
    tally[row, KEY] = key
    tally[row, GUESS_COST] = MOST_COST
    tally[_CAPACITY, KEY] = size + 1
    return row


@subroutine
def raise_to(tally: Array, row: int, column: int, value: int) -> None:
    tally[row, column] = max(tally[row, column], value)
