"""The walk through roots and endings that finds every reading of a form.

Edges read letters. An exit reads nothing: it names the root or the inflectional group just read,
and leads to the node where the next group starts. A reading has a cost, which rises with a rare
root, a rare rule or careless typing. Only the cheapest readings of a form are kept.
"""

from __future__ import annotations

from flekta.plugin import Array, Ints, subroutine
from flekta_turkish.morphology.alphabet import APOSTROPHE, LETTER, RESTORED
from flekta_turkish.morphology.forms import (
    CASING,
    HAS_VOWEL,
    HEAD_LENGTH,
    IS_ASCII,
    IS_DRAWN_OUT,
    LENGTH,
    LOWER,
    START,
    TITLE,
    UPPER,
    wide,
)
from flekta_turkish.morphology.lexicon import (
    ABBREVIATION,
    CLITICS,
    END,
    FIRST_LISTED,
    GUESSED_NAME,
    GUESSED_NOUN,
    NAME,
    ROOT_COST,
    ROOT_KIND,
    WORD,
)

# A reading survives if it costs at most SLACK more than the best. So `geliyom` is read as `gel`
# and not guessed, but a root that no corpus has shown does not hide a common one typed carelessly.
UNSEEN, CARELESS, GUESS, SLACK = 1, 2, 4, 1
BARRED = GUESS + SLACK + 1
THE_END, ANYTHING = 1, (1 << 31) - 1  # See `bit_of`.

# The columns of a reading. Its groups fill the rest, and 0 pads them.
COST = 0
IS_RESTORED = 1  # It reads diacritics that were not typed: `cok` as `çok`.
SURPRISAL = 2  # See `readings.surprisal_of`.
SERVES_AS_NAME = 3  # See `readings._add_names`.
ROOT_LENGTH, ROOT, GROUPS = 4, 5, 6
MOST_GROUPS = 9
WIDTH = GROUPS + MOST_GROUPS
MOST_READINGS = 64

# The columns of the stack, which holds the paths that wait to be followed.
_NODE, _POSITION, _COST, _SLIPS, _DEPTH, _LABEL, _ROOT_LENGTH = range(7)
STACK_SHAPE = 512, 7
_HAS_PAID, _HAS_RESTORED = 1, 2  # The bits of _SLIPS. A path pays once for all its slips.
_MOST_PATHS = 2000  # A real word has a few dozen, and an invented one could have millions.


@subroutine
def bit_of(letter: int) -> int:
    """Letters that are far apart share a bit. Bit 0 is left for THE_END."""
    return 2 << letter % 30


@subroutine
def push(
    stack: Array, top: int, node: int, position: int, cost: int, slips: int, depth: int,
    label: int, root_length: int,
) -> int:  # fmt: skip
    """Stack a path that has read `depth` labels, the last being `label`. Gives the new top."""
    if top == len(stack):
        return top
    stack[top, _NODE] = node
    stack[top, _POSITION] = position
    stack[top, _COST] = cost
    stack[top, _SLIPS] = slips
    stack[top, _DEPTH] = depth
    stack[top, _LABEL] = label
    stack[top, _ROOT_LENGTH] = root_length
    return top + 1


@subroutine
def _follow(nodes: Ints, edges: Ints, node: int, letter: int) -> int:
    """The target of a node's edge, or END. No edge lies further in than its letter's number."""
    first, edge = nodes[node, 0], nodes[node + 1, 0] - 1
    if edge >= first + letter:
        edge = first + letter - 1
    while edge >= first and edges[edge] & 255 > letter:
        edge -= 1
    if edge >= first and edges[edge] & 255 == letter:
        return wide(edges[edge] >> 8)
    return END


@subroutine
def _letters_ahead(letters: Array, position: int, start: int, end: int) -> int:
    """The bits of what an edge could read next. A stray apostrophe or a repeat may be skipped."""
    if position == end:
        return THE_END
    letter, restored = letters[position, LETTER], letters[position, RESTORED]
    if letter == APOSTROPHE or (position > start and letter == letters[position - 1, LETTER]):
        return ANYTHING
    return bit_of(letter) | bit_of(restored if restored else letter)


@subroutine
def _before_clitic(nodes: Ints, edges: Ints, letters: Array, start: int, end: int) -> int:
    """Where `geldimi` would end if its particle had been typed apart."""
    node, position, found = CLITICS, end, end
    while node != END and position > start + 2:
        position -= 1
        node = _follow(nodes, edges, node, letters[position, LETTER])
        if nodes[node + 1, 1] > nodes[node, 1]:
            found = position
    return found


@subroutine
def _root_cost(roots: Array, root: int, forms: Ints, form: int, root_length: int) -> int:
    """What it costs to read the start of a form as this root, given how it is typed."""
    casing, kind = forms[form, CASING], roots[root, ROOT_KIND]
    is_whole_head = root_length >= forms[form, HEAD_LENGTH]
    if root == GUESSED_NAME:
        return 0 if casing == TITLE else BARRED
    if root == GUESSED_NOUN and casing == TITLE and is_whole_head:
        return BARRED  # Nothing says that `Mbappe` is a common noun.
    if root < FIRST_LISTED:
        return 0
    if not forms[form, HAS_VOWEL] and not is_whole_head:
        return BARRED  # `mm` is not `m` with a possessor.
    cost: int = roots[root, ROOT_COST]
    if kind == NAME and casing == TITLE and forms[form, IS_DRAWN_OUT]:
        return cost + GUESS  # `Şahaneee` is praise sooner than a name.
    if kind == WORD or casing == UPPER or (kind == NAME and casing == TITLE):
        return cost
    if casing == LOWER and (kind == NAME or kind == ABBREVIATION):  # noqa: SIM109
        return cost + CARELESS
    return BARRED


@subroutine
def _after_stray(forms: Ints, form: int, letters: Array, position: int, depth: int) -> int:
    """Where reading goes on if the letter here is one too many, else `position` itself."""
    start, letter = forms[form, START], letters[position, LETTER]
    end = start + forms[form, LENGTH]
    is_repeat = position > start and letter != 0 and letter == letters[position - 1, LETTER]
    is_stray_apostrophe = letter == APOSTROPHE and depth > 0  # `ev'de`
    if not is_stray_apostrophe and not (is_repeat and forms[form, HAS_VOWEL]):
        return position
    after = position + 1
    while after < end and letters[after, LETTER] == letter:
        after += 1
    # `Güzeeel` and `Tamamm` are drawn out, but `Haaland` is spelt so.
    may_be_name = forms[form, CASING] == TITLE and not forms[form, IS_DRAWN_OUT]
    return position if is_repeat and may_be_name and after < end else after


@subroutine
def _record(found: Ints, path: Ints, first: int, size: int, depth: int) -> int:
    """Add the path to the readings `first:size`, unless it is there already. Gives their end."""
    for column in range(ROOT + depth + 1, WIDTH):
        path[column] = 0
    row = first
    while row < size:
        column = ROOT_LENGTH
        while column < WIDTH and found[row, column] == path[column]:
            column += 1
        if column == WIDTH:
            break
        row += 1
    if row == size:
        if size - first == MOST_READINGS:
            return size
        size += 1
    elif found[row, COST] <= path[COST]:
        return size
    for column in range(WIDTH):
        found[row, column] = path[column]
    return size


@subroutine
def drop_above(found: Ints, first: int, size: int, column: int, limit: int) -> int:
    """Drop those of the readings `first:size` that exceed the limit. Gives their new end."""
    kept = first
    for row in range(first, size):
        if found[row, column] <= limit:
            if kept < row:
                for other in range(WIDTH):
                    found[kept, other] = found[row, other]
            kept += 1
    return kept


@subroutine
def walk(
    nodes: Ints, edges: Ints, exits: Ints, roots: Array, forms: Ints, letters: Array, form: int,
    stack: Array, top: int, path: Ints, found: Ints, first: int, size: int,
) -> int:  # fmt: skip
    """Follow every path on the stack, adding to the form's readings `first:size`."""
    start = wide(forms[form, START])
    end = start + forms[form, LENGTH]
    clitic_start = end
    if forms[form, CASING] != TITLE:
        clitic_start = _before_clitic(nodes, edges, letters, start, end)
    bound, earlier_size = BARRED - 1, size

    for _ in range(_MOST_PATHS):
        if top == 0:
            break
        top -= 1
        node, position, cost = stack[top, _NODE], stack[top, _POSITION], stack[top, _COST]
        slips, depth, label = stack[top, _SLIPS], stack[top, _DEPTH], stack[top, _LABEL]
        root_length = stack[top, _ROOT_LENGTH]
        if depth > 0:
            path[ROOT + depth - 1] = label
        slip_cost = cost if slips & _HAS_PAID else cost + CARELESS
        is_guessing_root = depth == 0 and cost >= GUESS

        while node != END and cost <= bound:
            # Take each exit that the next letter allows.
            ahead = _letters_ahead(letters, position, start, end)
            if position == clitic_start:
                ahead |= THE_END
            for way in range(nodes[node, 1], nodes[node + 1, 1]):
                if not exits[way, 3] & ahead:
                    continue
                named, target, total = exits[way, 0], exits[way, 1], cost + exits[way, 2]
                onward_slips = slips
                if depth == 0:
                    root_length = position - start
                    total += _root_cost(roots, named, forms, form, root_length)
                    if total >= CARELESS:  # `istanbulda` lacks a capital and an apostrophe.
                        onward_slips |= _HAS_PAID
                if target == END and position != end:
                    total += CARELESS if position == clitic_start else BARRED
                if total > bound or depth > MOST_GROUPS:
                    continue
                if target != END:
                    top = push(
                        stack, top, target, position, total, onward_slips, depth + 1, named,
                        root_length,
                    )  # fmt: skip
                    continue
                if slips & _HAS_RESTORED and total < UNSEEN:
                    total = UNSEEN
                if total + SLACK < bound:
                    bound = total + SLACK
                    size = drop_above(found, earlier_size, size, COST, bound)
                path[COST] = total
                path[IS_RESTORED] = 1 if slips & _HAS_RESTORED else 0
                path[ROOT_LENGTH] = root_length
                path[ROOT + depth] = named
                size = _record(found, path, first, size, depth)
            if position == end:
                break

            # Stack the ways to read the letter as carelessly typed, and read it as it stands.
            letter, restored = letters[position, LETTER], letters[position, RESTORED]
            if restored and not is_guessing_root:
                target = _follow(nodes, edges, node, restored)
                # It is no slip to type a whole word on a keyboard that lacks Turkish letters.
                is_free = forms[form, IS_ASCII]
                total = cost if is_free else slip_cost
                onward_slips = slips | _HAS_RESTORED | (0 if is_free else _HAS_PAID)
                if target != END and total <= bound:
                    top = push(
                        stack, top, target, position + 1, total, onward_slips, depth, label,
                        root_length,
                    )  # fmt: skip
            if slip_cost <= bound:
                paid = slips | _HAS_PAID
                target = _follow(nodes, edges, node, APOSTROPHE)
                if target != END and letter != APOSTROPHE:  # `Ankarada`
                    top = push(
                        stack, top, target, position, slip_cost, paid, depth, label, root_length
                    )
                after = _after_stray(forms, form, letters, position, depth)
                if after > position and (target == END or letter != APOSTROPHE):
                    top = push(stack, top, node, after, slip_cost, paid, depth, label, root_length)
            node = _follow(nodes, edges, node, letter)
            position += 1
    return size
