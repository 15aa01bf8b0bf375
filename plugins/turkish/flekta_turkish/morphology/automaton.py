"""The engine: one walk through roots and endings finds every reading of a form.

Edges read letters. An exit reads nothing: it names the root or the inflectional group just read,
and leads to the node where the next group starts. A reading has a cost, which rises with a rare
root, a rare rule or careless typing. Only the cheapest readings of a form are kept.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.plugin import Array, Ints, kernel, subroutine
from flekta_turkish.morphology.alphabet import APOSTROPHE

END, LEXICON, CLITICS, GUESSER = 0, 1, 2, 3  # Nodes. CLITICS reads backwards.
WORD, NAME, ABBREVIATION = 0, 1, 2  # Kinds of root.
LOWER, TITLE, UPPER, NO_WORD = 0, 1, 2, 3  # Casings of a form.

# A reading survives if it costs at most SLACK more than the best. So `cok` is read as `çok`, and
# `kır` is never read as `kir`, but an unseen root does not hide a common one typed carelessly.
UNSEEN, CARELESS, GUESS, SLACK = 1, 2, 4, 1
_DEAREST = GUESS + SLACK
THE_END, ANYTHING = 1, (1 << 31) - 1  # See `bit_of`.

# The columns of a reading. The groups fill the rest, and 0 pads them.
COST, ROOT_END, ROOT, GROUPS = 0, 1, 2, 3
MOST_GROUPS = 9
WIDTH = GROUPS + MOST_GROUPS

# The attempts at a form: listed and guessed roots, its head, and all of it (`McDonald's`).
_LISTED, _HEAD, _WHOLE = 0, 1, 2

LONGEST_FORM = 80
_MOST_READINGS = 64
_MOST_PATHS = 2000  # A real word has a few dozen, and an invented one could have millions.
_STACK = 512
_FORMS_AT_ONCE = 8192


class Automaton(NamedTuple):
    nodes: Ints  # Row `n` holds the first edge and the first exit of node `n`.
    edges: Ints  # The target times 256, plus the letter. A node's edges are sorted by letter.
    exits: Ints  # Rows of: root or group, target, cost, and a `bit_of` each letter that may follow.
    kinds: Array  # Per root.


class Forms(NamedTuple):
    letters: Array  # Of all forms, end to end. See `alphabet.encode`.
    offsets: Ints
    casings: Ints
    heads: Ints  # How many characters may be a root just as they are typed: `Zorvat` or `1990`.
    head_nodes: Ints  # Where the endings of such a root start; END if there is none.


class _Space(NamedTuple):
    stack: Array  # Rows of: node, position, cost, careless, depth, last label, end of the root.
    path: Ints  # The reading in hand.
    found: Ints
    counts: Ints  # Per form.


def find_readings(automaton: Automaton, forms: Forms) -> tuple[Ints, Ints]:
    """How many readings each form has, and all readings as rows of `WIDTH` columns."""
    count = len(forms.casings)
    space = _Space(
        np.empty((_STACK, 7), np.int64),
        np.empty(WIDTH, np.int32),
        np.empty((min(count, _FORMS_AT_ONCE) * _MOST_READINGS, WIDTH), np.int32),
        np.empty(count, np.int32),
    )
    parts = [space.found[:0]]
    for first in range(0, count, _FORMS_AT_ONCE):
        last = min(first + _FORMS_AT_ONCE, count)
        size = _walk_forms.sized(600 * (count - first))(automaton, forms, space, first, last)
        parts.append(space.found[:size].copy())
    return space.counts, np.concatenate(parts)


@subroutine
def bit_of(letter: int) -> int:
    """Letters that are far apart share a bit. Bit 0 is left for THE_END."""
    return 2 << letter % 30


@subroutine
def _ahead(letters: Array, position: int, start: int, end: int) -> int:
    """What the next edge could read here. A stray apostrophe or a repeat may be skipped."""
    if position == end:
        return THE_END
    letter = letters[position, 0]
    if letter == APOSTROPHE or (position > start and letter == letters[position - 1, 0]):
        return ANYTHING
    other = letters[position, 1]
    return bit_of(letter) | (bit_of(other) if other else 0)


@subroutine
def _push(
    stack: Array, top: int, node: int, position: int, cost: int, careless: int, depth: int,
    label: int, root_end: int,
) -> int:  # fmt: skip
    if top == _STACK:
        return top
    stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3] = node, position, cost, careless
    stack[top, 4], stack[top, 5], stack[top, 6] = depth, label, root_end
    return top + 1


@subroutine
def _root_cost(kind: int, casing: int) -> int:
    if kind == WORD or casing == UPPER:
        return 0
    if casing == LOWER:
        return CARELESS
    return 0 if kind == NAME else _DEAREST + 1


@subroutine
def _follow(automaton: Automaton, node: int, letter: int) -> int:
    """The target of a node's edge, or END. No edge lies further in than its letter's number."""
    first, edge = automaton.nodes[node, 0], automaton.nodes[node + 1, 0] - 1
    if edge >= first + letter:
        edge = first + letter - 1
    while edge >= first and automaton.edges[edge] & 255 > letter:
        edge -= 1
    found = edge >= first and automaton.edges[edge] & 255 == letter
    return automaton.edges[edge] >> 8 if found else END


@subroutine
def _before_clitic(automaton: Automaton, letters: Array, start: int, end: int) -> int:
    """Where `geldimi` would end if its particle had been typed apart."""
    node, position, found = CLITICS, end, end
    while node != END and position > start + 2:
        position -= 1
        node = _follow(automaton, node, letters[position, 0])
        if automaton.nodes[node + 1, 1] > automaton.nodes[node, 1]:
            found = position
    return found


@subroutine
def _stack_slips(
    automaton: Automaton, forms: Forms, stack: Array, top: int, form: int, node: int,
    position: int, cost: int, depth: int, label: int, root_end: int,
) -> int:  # fmt: skip
    """Stack the ways to read a letter as carelessly typed."""
    letter, other = forms.letters[position, 0], forms.letters[position, 1]
    target = _follow(automaton, node, other) if other else END
    if target != END:
        top = _push(stack, top, target, position + 1, cost, 1, depth, label, root_end)
    target = _follow(automaton, node, APOSTROPHE)
    if target != END and letter != APOSTROPHE:  # `Ankarada`
        top = _push(stack, top, target, position, cost, 1, depth, label, root_end)
    is_stray = letter == APOSTROPHE and target == END and depth > 0
    is_repeat = position > forms.offsets[form] and letter == forms.letters[position - 1, 0] != 0
    if is_stray or (is_repeat and forms.casings[form] != TITLE):  # `ev'de`, `çokkk`
        while position < forms.offsets[form + 1] and forms.letters[position, 0] == letter:
            position += 1
        top = _push(stack, top, node, position, cost, 1, depth, label, root_end)
    return top


@subroutine
def _record(space: _Space, first: int, size: int, depth: int) -> int:
    """Add the path to the form's readings, which are `first:size`, unless it is there already."""
    path, found = space.path, space.found
    for row in range(first, size):
        column = ROOT_END
        while column < ROOT + depth and found[row, column] == path[column]:
            column += 1
        if column == ROOT + depth and (column == WIDTH or found[row, column] == 0):
            if path[COST] < found[row, COST]:
                found[row, COST] = path[COST]
            return size
    if size - first == _MOST_READINGS:
        return size
    for column in range(WIDTH):
        found[size, column] = path[column] if column < ROOT + depth else 0
    return size + 1


@subroutine
def _drop_dear(found: Ints, first: int, size: int, bound: int) -> int:
    kept = first
    for row in range(first, size):
        if found[row, COST] <= bound:
            for column in range(WIDTH if kept < row else 0):
                found[kept, column] = found[row, column]
            kept += 1
    return kept


@subroutine
def _walk(
    automaton: Automaton, forms: Forms, space: _Space, form: int, top: int, first: int, size: int
) -> int:
    """Follow every path from the stack. Gives the new end of the form's readings."""
    nodes, exits, stack = automaton.nodes, automaton.exits, space.stack
    start, end = forms.offsets[form], forms.offsets[form + 1]
    bound, earlier = _DEAREST, size
    loose_end = _before_clitic(automaton, forms.letters, start, end)
    loose_end = end if forms.casings[form] == TITLE else loose_end
    for _ in range(_MOST_PATHS):
        if not top:
            break
        top -= 1
        node, position, cost, careless = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
        depth, label, root_end = stack[top, 4], stack[top, 5], stack[top, 6]
        space.path[ROOT + depth - 1] = label
        slip = cost if careless else cost + CARELESS
        while node != END and cost <= bound:
            ahead = _ahead(forms.letters, position, start, end) | (position == loose_end)
            for way in range(nodes[node, 1], nodes[node + 1, 1]):
                if not exits[way, 3] & ahead:
                    continue
                named, target, total = exits[way, 0], exits[way, 1], cost + exits[way, 2]
                slipped = careless
                if depth == 0:
                    total += _root_cost(automaton.kinds[named], forms.casings[form])
                    root_end = position - start
                    slipped |= total >= CARELESS  # `istanbulda` pays once for both of its slips.
                if target == END and position != end:
                    total += CARELESS if position == loose_end else _DEAREST + 1
                if total > bound or depth > MOST_GROUPS:
                    continue
                if target != END:
                    top = _push(
                        stack, top, target, position, total, slipped, depth + 1, named, root_end
                    )
                else:
                    space.path[COST], space.path[ROOT_END] = total, root_end
                    space.path[ROOT + depth] = named
                    if total + SLACK < bound:
                        bound = total + SLACK
                        size = _drop_dear(space.found, earlier, size, bound)
                    size = _record(space, first, size, depth + 1)
            if position == end:
                break
            if slip <= bound:
                top = _stack_slips(
                    automaton, forms, stack, top, form, node, position, slip, depth, label, root_end
                )
            node, position = _follow(automaton, node, forms.letters[position, 0]), position + 1
    return size


@subroutine
def _start(automaton: Automaton, forms: Forms, space: _Space, form: int, attempt: int, first: int,
           size: int) -> int:  # fmt: skip
    """Stack the start of one attempt at a form that has the readings `first:size` so far."""
    start, end = forms.offsets[form], forms.offsets[form + 1]
    node, head = forms.head_nodes[form], forms.heads[form]
    if attempt == _LISTED:
        if forms.casings[form] == NO_WORD or end - start > LONGEST_FORM:
            return 0
        top = _push(space.stack, 0, GUESSER, start, GUESS, 0, 0, 0, 0)
        return _push(space.stack, top, LEXICON, start, 0, 0, 0, 0, 0)
    for row in range(first, size):
        is_name = automaton.kinds[space.found[row, ROOT]] != WORD
        is_head = space.found[row, ROOT_END] == head and space.found[row, COST] <= UNSEEN
        if attempt == _WHOLE or (is_name and is_head):
            return 0
    position, cost = (end, GUESS) if attempt == _WHOLE else (start + head, 0)
    return _push(space.stack, 0, node, position, cost, 0, 0, 0, 0) if node != END else 0


@kernel
def _walk_forms(automaton: Automaton, forms: Forms, space: _Space, first: int, last: int) -> int:
    size = 0
    for form in range(first, last):
        before = size
        for attempt in range(_WHOLE + 1):
            top = _start(automaton, forms, space, form, attempt, before, size)
            if top:
                size = _walk(automaton, forms, space, form, top, before, size)
        space.counts[form] = size - before
    return size
