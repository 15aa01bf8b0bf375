"""Step 5: a number for each reading's tags. The strings are made only when somebody asks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import overload

import numpy as np

from flekta.plugin import Ints, Tag, kernel, subroutine
from flekta_turkish.morphology.automaton import GROUPS, MOST_GROUPS, ROOT
from flekta_turkish.morphology.forms import CODE_HEAD, mixed, wide
from flekta_turkish.morphology.lexicon import FIRST_LISTED, GUESSED_NOUN
from flekta_turkish.morphology.tagging import UPOS_CHOICES, tagging_of

_UPOS, _IS_GUESS, _GROUPS = range(3)  # The columns of a key.
_KEY_WIDTH = _GROUPS + MOST_GROUPS
_USUAL_CAPACITY = 1 << 18  # Several times what a large corpus has. Unused room takes no memory.
_STEPS_PER_READING = 40


class TagNumbering(Sequence[Tag]):
    """The distinct sequences of groups that readings have had so far."""

    def __init__(self, group_tags: Sequence[str], least_capacity: int = 0) -> None:
        capacity = max(_USUAL_CAPACITY, least_capacity)
        self._group_tags = group_tags
        self._keys = np.zeros((capacity + 1, _KEY_WIDTH), np.int32)
        self._slots = np.zeros(1 << capacity.bit_length(), np.int32)  # A tag's number plus one.
        self._size = 0

    def has_room_for(self, count: int) -> bool:
        return self._size + count < len(self._keys)

    def numbers_of(self, readings: Ints, upos: Ints) -> Ints:
        """There must be room for each reading to be new."""
        numbers = np.empty(len(readings), np.int32)
        self._size = _look_up.sized(_STEPS_PER_READING * len(readings))(
            self._keys, self._slots, self._size, readings, upos, numbers
        )
        return numbers

    def __len__(self) -> int:
        return self._size

    @overload
    def __getitem__(self, index: int) -> Tag: ...
    @overload
    def __getitem__(self, index: slice) -> list[Tag]: ...
    def __getitem__(self, index: int | slice) -> Tag | list[Tag]:
        if isinstance(index, slice):
            return [self[number] for number in range(self._size)[index]]
        upos, is_guess, *groups = self._keys[range(self._size)[index]].tolist()
        tags = "".join([self._group_tags[group] for group in groups])
        tagging = tagging_of(tags)
        return Tag(
            UPOS_CHOICES[upos] or tagging.upos,
            tagging.feats,
            "guesser" if is_guess else "lexicon",
            tagging.extras,
            after_stem=(("Analysis", tags),),
        )


@kernel
def _look_up(keys: Ints, slots: Ints, size: int, readings: Ints, upos: Ints, numbers: Ints) -> int:
    """A hash table with open addressing. Gives its new size."""
    for row in range(len(readings)):
        # The key is written to the first free row, and stays there if it is new.
        root = readings[row, ROOT]
        keys[size, _UPOS] = upos[row]
        keys[size, _IS_GUESS] = 1 if root <= CODE_HEAD or GUESSED_NOUN <= root < FIRST_LISTED else 0
        key_hash = wide(upos[row])
        for depth in range(MOST_GROUPS):
            group = wide(readings[row, GROUPS + depth])
            keys[size, _GROUPS + depth] = group
            if group != 0:
                key_hash = mixed(key_hash, group)
        slot = key_hash & (len(slots) - 1)
        while slots[slot] != 0 and not _are_equal(keys, slots[slot] - 1, size):
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] == 0:
            size += 1
            slots[slot] = size
        numbers[row] = slots[slot] - 1
    return size


@subroutine
def _are_equal(keys: Ints, first: int, second: int) -> bool:
    column = 0
    while column < _KEY_WIDTH and keys[first, column] == keys[second, column]:
        column += 1
    return column == _KEY_WIDTH
