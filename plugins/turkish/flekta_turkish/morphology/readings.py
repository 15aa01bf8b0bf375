"""Step 2: the readings of each form, as a root and a sequence of inflectional groups."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.plugin import Array, Ints, kernel, subroutine
from flekta_turkish.morphology.automaton import (
    COST,
    GROUPS,
    GUESS,
    IS_RESTORED,
    MOST_READINGS,
    ROOT,
    ROOT_LENGTH,
    SERVES_AS_NAME,
    STACK_SHAPE,
    SURPRISAL,
    UNSEEN,
    WIDTH,
    drop_above,
    push,
    walk,
)
from flekta_turkish.morphology.forms import (
    CASING,
    CODE_HEAD,
    HEAD_LENGTH,
    HEAD_STATE,
    IS_DRAWN_OUT,
    LENGTH,
    NO_HEAD,
    NO_WORD,
    START,
    TITLE,
    Forms,
    wide,
)
from flekta_turkish.morphology.lexicon import (
    COMMON_CLASS,
    FIRST_LISTED,
    GROUP_BITS_INNER,
    GROUP_BITS_LAST,
    GROUP_CLASS,
    GUESSER,
    HEAD_NODES,
    LISTED,
    ROOT_KIND,
    ROOT_USAGE,
    WORD,
    RootLexicon,
)

# The attempts at a form: listed and guessed roots, its head, and all of it (`McDonald's`).
_ROOTS, _HEAD, _WHOLE = range(3)
_LONGEST_WORD = 80
_LONGEST_CODE = 4  # A short run of letters that is no word is a unit or chat: `ml`, `slm`.

BITS_PER_COST = 2
NO_SURPRISAL = 1 << 20
# A reading with restored diacritics must be about as likely as the word that was typed. So `tas`
# may be `taş`, but `oldu` is never `öldü`. It must not lie far behind the other such ones either.
_BITS_BEHIND_TYPED, _BITS_BEHIND_RESTORED = 3, 10

_ROOM_PER_FORM = 2 * MOST_READINGS  # `_add_names` may double them.
_USUAL_READINGS = 5
_STEPS_PER_FORM = 600


class FoundReadings(NamedTuple):
    offsets: Ints  # Form `f` has the rows `offsets[f]:offsets[f + 1]`.
    rows: Ints  # `automaton` names their columns.


def find_readings(lexicon: RootLexicon, forms: Forms) -> FoundReadings:
    count = len(forms.table)
    offsets = np.zeros(count + 1, np.int32)
    rows = np.empty((_USUAL_READINGS * count + _ROOM_PER_FORM, WIDTH), np.int32)
    stack, path = np.empty(STACK_SHAPE, np.int64), np.zeros(WIDTH, np.int32)
    done = 0
    while True:
        done = _read_forms.sized(_STEPS_PER_FORM * (count - done))(
            *lexicon.automaton, lexicon.roots, lexicon.groups, forms.table, forms.letters,
            stack, path, rows, offsets, done,
        )  # fmt: skip
        if done == count:
            return FoundReadings(offsets, rows[: offsets.item(count)])
        rows = np.concatenate([rows, np.empty_like(rows)])


@kernel
def _read_forms(
    nodes: Ints, edges: Ints, exits: Ints, roots: Array, groups: Ints, forms: Ints, letters: Array,
    stack: Array, path: Ints, found: Ints, offsets: Ints, first_form: int,
) -> int:  # fmt: skip
    """Read forms for as long as `found` has room. Gives the first that has not been read."""
    for form in range(first_form, len(forms)):
        first = size = wide(offsets[form])
        if first + _ROOM_PER_FORM > len(found):
            return form
        for attempt in range(_WHOLE + 1):
            top = _start(roots, forms, form, attempt, stack, found, first, size)
            if top > 0:
                size = walk(
                    nodes, edges, exits, roots, forms, letters, form, stack, top, path, found,
                    first, size,
                )  # fmt: skip
        for row in range(first, size):
            found[row, SURPRISAL] = surprisal_of(roots, groups, found, row)
        size = _drop_unlikely(found, first, size)
        if forms[form, CASING] == TITLE:
            size = _add_names(roots, groups, found, first, size)
        offsets[form + 1] = size
    return len(forms)


@subroutine
def _start(
    roots: Array, forms: Ints, form: int, attempt: int, stack: Array, found: Ints, first: int,
    size: int,
) -> int:  # fmt: skip
    """Stack the paths of one attempt, if the readings `first:size` leave any need for it."""
    start, length = wide(forms[form, START]), forms[form, LENGTH]
    state = wide(forms[form, HEAD_STATE])
    top, node, position, cost = 0, LISTED, start, 0
    if attempt == _ROOTS:
        if forms[form, CASING] == NO_WORD or length > _LONGEST_WORD:
            return 0
        top = push(stack, top, GUESSER, start, GUESS, 0, 0, 0, 0)
    elif attempt == _HEAD:
        if state == NO_HEAD or _is_head_explained(roots, forms, form, found, first, size):
            return 0
        node, position = HEAD_NODES + state, start + forms[form, HEAD_LENGTH]
    else:
        if state == NO_HEAD and length <= _LONGEST_CODE:
            state = CODE_HEAD
        if state == NO_HEAD or size > first:
            return 0
        node, position, cost = HEAD_NODES + state, start + length, GUESS
    return push(stack, top, node, position, cost, 0, 0, 0, 0)


@subroutine
def _is_head_explained(
    roots: Array, forms: Ints, form: int, found: Ints, first: int, size: int
) -> bool:
    """Whether the head is a listed name as it stands, or a listed word that is drawn out."""
    for row in range(first, size):
        root = found[row, ROOT]
        if root < FIRST_LISTED:
            continue
        if forms[form, IS_DRAWN_OUT] and forms[form, CASING] == TITLE:
            return True
        is_as_typed = found[row, COST] <= UNSEEN and not found[row, IS_RESTORED]
        is_head = found[row, ROOT_LENGTH] == forms[form, HEAD_LENGTH]
        if roots[root, ROOT_KIND] != WORD and is_head and is_as_typed:
            return True
    return False


@subroutine
def surprisal_of(roots: Array, groups: Ints, found: Ints, row: int) -> int:
    """How unlikely a reading is in running text, in bits, if its root and groups are independent.

    `ile` could be the dative of `il`, but `il` is far too rare to explain so common a word.
    """
    bits = BITS_PER_COST * found[row, COST] - roots[found[row, ROOT], ROOT_USAGE]
    column = GROUPS
    while column + 1 < WIDTH and found[row, column + 1] != 0:
        bits += groups[found[row, column], GROUP_BITS_INNER]
        column += 1
    return wide(bits + groups[found[row, column], GROUP_BITS_LAST])


@subroutine
def likeliest(found: Ints, first: int, size: int, is_restored: int) -> int:
    """The least surprisal among the restored readings, or among those as typed."""
    least = NO_SURPRISAL
    for row in range(first, size):
        if found[row, IS_RESTORED] == is_restored and found[row, SURPRISAL] < least:
            least = found[row, SURPRISAL]
    return least


@subroutine
def _drop_unlikely(found: Ints, first: int, size: int) -> int:
    limit = likeliest(found, first, size, 1) + _BITS_BEHIND_RESTORED
    limit_by_typed = likeliest(found, first, size, 0) + _BITS_BEHIND_TYPED
    if limit_by_typed < limit:
        limit = limit_by_typed
    for row in range(first, size):
        if found[row, IS_RESTORED] and found[row, SURPRISAL] > limit:
            found[row, SURPRISAL] = NO_SURPRISAL
    return drop_above(found, first, size, SURPRISAL, NO_SURPRISAL - 1)


@subroutine
def _add_names(roots: Array, groups: Ints, found: Ints, first: int, size: int) -> int:
    """Any capitalised noun or adjective may be a name or a part of one: `Ege Üniversitesi`.

    Such a reading is repeated with SERVES_AS_NAME, which gives it a capital and the tag PROPN.
    """
    end = size
    for row in range(first, size):
        last = GROUPS
        while last + 1 < WIDTH and found[row, last + 1] != 0:
            last += 1
        root = found[row, ROOT]
        is_listed_word = root >= FIRST_LISTED and roots[root, ROOT_KIND] == WORD
        is_common = groups[found[row, last], GROUP_CLASS] == COMMON_CLASS
        if is_listed_word and is_common and found[row, COST] <= UNSEEN:
            for column in range(WIDTH):
                found[end, column] = found[row, column]
            found[end, SERVES_AS_NAME] = 1
            end += 1
    return end
