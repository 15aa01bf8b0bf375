"""The kernels: a pruned Viterbi search, and the perceptron's update.

A hypothesis is a chain of nodes, one per token. Only the best chain into each candidate survives,
so features two or more tokens back see that chain alone.
"""

from __future__ import annotations

from typing import NamedTuple

from flekta.kernels import kernel, subroutine
from flekta.text.columns import Array, Ints

# The phases of scoring, by what a template reads: its own form, other forms, or earlier choices.
ALONE, AROUND, HISTORY = 0, 1, 2
UNSCORED = -(1 << 30)
_HOPELESS = -(1 << 60)


class Lattice(NamedTuple):
    """Sentences whose tokens each have a run of candidates. All arrays are contiguous int32."""

    sentence_offsets: Ints
    form_ids: Ints  # Per token.
    offsets: Ints  # Form `f` has the candidates `offsets[f]:offsets[f + 1]`, perhaps none.
    forms: Ints  # Forms x `Features.form_columns`.
    candidates: Ints  # Candidates x `Features.candidate_columns`.


class Program(NamedTuple):
    slots: Array  # Rows of: reads a choice, column, nearest offset, farthest offset.
    templates: Array  # Rows of: the candidate's column, three slots.
    phases: Array  # Row `p` is the first slot and the first template of phase `p`.


class Search(NamedTuple):
    """A search's settings and working space."""

    weights: Array  # Their number is a power of two.
    beam: int
    width: int
    margins: Array  # Per candidate column; empty unless learning.
    gold: Ints  # Per token; empty unless learning.
    head_starts: Ints  # Per candidate: a score that is given, not learnt.
    priors: Ints  # Per candidate: its score without context, or UNSCORED.
    values: Array  # Per slot.
    contexts: Array  # Per template: where its weights start for the token in hand.
    options: Array  # Per candidate of the token in hand: own score, best total, best node before.
    nodes: Array  # Rows of: candidate, node before, total score.
    chosen: Ints  # Per token: the result.


@subroutine
def _read_contexts(
    lattice: Lattice, program: Program, search: Search, phase: int, token: int, node: int,
    first: int, last: int,
) -> None:  # fmt: skip
    """Hash a phase's contexts for a token that follows `node`, in the sentence `first:last`."""
    slots, templates, values = program.slots, program.templates, search.values
    for slot in range(program.phases[phase, 0], program.phases[phase + 1, 0]):
        column, offset, farthest = slots[slot, 1], slots[slot, 2], slots[slot, 3]
        value = 0
        if slots[slot, 0]:
            earlier, back = node, -1
            while value == 0 and earlier >= 0 and back >= farthest:
                if back <= offset and search.nodes[earlier, 0] >= 0:
                    value = lattice.candidates[search.nodes[earlier, 0], column]
                earlier, back = search.nodes[earlier, 1], back - 1
        else:
            while first <= token + offset < last:
                value = lattice.forms[lattice.form_ids[token + offset], column]
                if value != 0 or offset == farthest:
                    break
                offset += 1 if offset > 0 else -1
        values[slot] = value
    for template in range(program.phases[phase, 1], program.phases[phase + 1, 1]):
        mixed = (
            (template + 1) * 0x2545F4914F6C
            + values[templates[template, 1]] * 0x1B873593
            + values[templates[template, 2]] * 0x165667B1
            + values[templates[template, 3]] * 0x27D4EB2F
        )
        search.contexts[template] = ((mixed ^ (mixed >> 29)) & 0xFFFFFFFF) * 0x2C1B3C6D >> 24


@subroutine
def _cell(lattice: Lattice, program: Program, search: Search, template: int, row: int) -> int:
    own = lattice.candidates[row, program.templates[template, 0]]
    cell: int = (search.contexts[template] + own) & (len(search.weights) - 1)
    return cell


@subroutine
def _score(lattice: Lattice, program: Program, search: Search, phase: int, row: int) -> int:
    score = 0
    for template in range(program.phases[phase, 1], program.phases[phase + 1, 1]):
        score += search.weights[_cell(lattice, program, search, template, row)]
    return score


@subroutine
def _score_options(
    lattice: Lattice, program: Program, search: Search, token: int, first: int, last: int
) -> int:
    """Score a token's candidates without history. Gives the lowest score worth pursuing."""
    form = lattice.form_ids[token]
    low, high = lattice.offsets[form], lattice.offsets[form + 1]
    learning = len(search.gold) > 0
    for phase in range(ALONE if learning or search.priors[low] == UNSCORED else AROUND, HISTORY):
        _read_contexts(lattice, program, search, phase, token, -1, first, last)
        for row in range(low, high):
            score = _score(lattice, program, search, phase, row)
            if phase == ALONE:
                search.priors[row] = search.head_starts[row] + score
            else:
                search.options[row - low, 0] = search.priors[row] + score
    best = _HOPELESS
    for row in range(low, high):
        if learning and search.gold[token] >= 0:
            for column in range(len(search.margins)):
                if (
                    lattice.candidates[row, column]
                    != lattice.candidates[search.gold[token], column]
                ):
                    search.options[row - low, 0] += search.margins[column]
        if search.options[row - low, 0] > best:
            best = search.options[row - low, 0]
    return best - search.width


@subroutine
def _keep_best(search: Search, low: int, count: int, start: int) -> int:
    """Make nodes of the best options from `start` on, the best first. Gives their end."""
    options, nodes, end = search.options, search.nodes, start
    floor = _HOPELESS + 1
    while end - start < search.beam:
        best = 0
        for option in range(1, count):
            if options[option, 1] > options[best, 1]:
                best = option
        if options[best, 1] < floor:
            break
        nodes[end, 0], nodes[end, 1], nodes[end, 2] = low + best, options[best, 2], options[best, 1]
        floor = nodes[start, 2] - search.width
        options[best, 1] = _HOPELESS
        end += 1
    return end


@subroutine
def _search(lattice: Lattice, program: Program, search: Search, first: int, last: int) -> None:
    options, nodes = search.options, search.nodes
    nodes[0, 0], nodes[0, 1], nodes[0, 2] = -1, -1, 0
    start, end = 0, 1  # The nodes of the token before.
    for token in range(first, last):
        low = lattice.offsets[lattice.form_ids[token]]
        count = lattice.offsets[lattice.form_ids[token] + 1] - low
        if count == 0 or (count == 1 and end - start == 1):
            nodes[end, 0], nodes[end, 1], nodes[end, 2] = low if count else -1, start, 0
            start, end = end, end + 1
            continue
        options[0, 0] = floor = 0
        if count > 1:
            floor = _score_options(lattice, program, search, token, first, last)
        for option in range(count):
            options[option, 1] = _HOPELESS
        for node in range(start, end):
            _read_contexts(lattice, program, search, HISTORY, token, node, first, last)
            for option in range(count):
                if options[option, 0] >= floor:
                    total = nodes[node, 2] + options[option, 0]
                    total += _score(lattice, program, search, HISTORY, low + option)
                    if total > options[option, 1]:
                        options[option, 1], options[option, 2] = total, node
        start, end = end, _keep_best(search, low, count, end)
    for token in range(last - 1, first - 1, -1):
        search.chosen[token] = nodes[start, 0]
        start = nodes[start, 1]


@kernel
def decode(lattice: Lattice, program: Program, search: Search) -> None:
    offsets = lattice.sentence_offsets
    for sentence in range(len(offsets) - 1):
        _search(lattice, program, search, offsets[sentence], offsets[sentence + 1])


@subroutine
def _reward(
    lattice: Lattice, program: Program, search: Search, first: int, last: int, change: int,
    totals: Array, step: int,
) -> None:  # fmt: skip
    """Add `change` to every weight on the chosen path."""
    nodes = search.nodes
    for token in range(first, last):
        node, row = token - first, search.chosen[token]
        nodes[node + 1, 0], nodes[node + 1, 1] = row, node
        for phase in range(HISTORY + 1 if row >= 0 else 0):
            _read_contexts(lattice, program, search, phase, token, node, first, last)
            for template in range(program.phases[phase, 1], program.phases[phase + 1, 1]):
                cell = _cell(lattice, program, search, template, row)
                search.weights[cell] += change
                totals[cell] += change * step


@kernel
def learn(lattice: Lattice, program: Program, search: Search, order: Array, totals: Array) -> None:
    """Learn from the sentences in `order`. The mean weights are `weights - totals / len(order)`."""
    for step in range(len(order)):
        first = lattice.sentence_offsets[order[step]]
        last = lattice.sentence_offsets[order[step] + 1]
        _search(lattice, program, search, first, last)
        for change in range(-1, 2, 2):
            _reward(lattice, program, search, first, last, change, totals, step)
            for token in range(first, last):
                if search.gold[token] >= 0:
                    search.chosen[token] = search.gold[token]
