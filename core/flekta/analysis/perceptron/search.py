"""The kernels: scores without context, a pruned Viterbi search, and the perceptron's update.

A hypothesis is a chain of nodes, one per token. Only the best chain into each candidate survives,
so features two or more tokens back see that chain alone.
"""

from __future__ import annotations

from typing import NamedTuple

from flekta.arrays.ragged import Array, Ints
from flekta.runtime.kernels import kernel, subroutine

_HOPELESS = -(1 << 60)
_ROW, _BEFORE, _TOTAL, _OWN = 0, 1, 2, 3  # The columns of nodes, and of options.


class Lattice(NamedTuple):
    """Sentences whose tokens each have a run of candidates. All arrays are contiguous int32."""

    sentence_offsets: Ints
    form_ids: Ints  # Per token.
    offsets: Ints  # Form `f` has the candidates `offsets[f]:offsets[f + 1]`, perhaps none.
    forms: Ints  # Forms x `Features.form_columns`.
    candidates: Ints  # Candidates x `Features.candidate_columns`.


class Phase(NamedTuple):
    """Templates that are scored together, and the slots that they read."""

    form_slots: Array  # Rows of: column, nearest offset, farthest offset. The first is slot 1.
    choice_slots: Array  # The same, for the candidates chosen earlier. Their numbers follow.
    # Rows of: the candidate's column, three slots, a seed. Unsigned indices need no sign test.
    templates: Array


class Program(NamedTuple):
    alone: Phase  # Reads the token's own form.
    around: Phase  # Reads other forms.
    history: Phase  # Reads earlier choices.


class Scorer(NamedTuple):
    weights: Array  # Their number is a power of two.
    values: Array  # Per slot of the phase in hand. Slot 0 stays 0, and pads short templates.
    contexts: Array  # Per template of that phase: where its weights start.
    priors: Ints  # Per candidate: its score without context.


class Search(NamedTuple):
    """A search's settings and working space."""

    beam: int
    width: int
    reach: int
    margins: Array  # Per candidate column; empty unless learning.
    gold: Ints  # Per token; empty unless learning.
    options: Array  # For the token in hand, rows of: candidate, node before, total, own score.
    nodes: Array  # Rows of: candidate, node before, total.
    chosen: Ints  # Per token: the result.


@subroutine
def _read_forms(
    lattice: Lattice, slots: Array, values: Array, token: int, first: int, last: int
) -> None:
    """Fill the slots for a token of the sentence `first:last`."""
    for slot in range(len(slots)):
        place, farthest, value = token + slots[slot, 1], token + slots[slot, 2], 0
        while first <= place < last:
            value = lattice.forms[lattice.form_ids[place], slots[slot, 0]]
            if place == farthest or value != 0:
                break
            place += 1 if place > token else -1
        values[1 + slot] = value


@subroutine
def _read_choices(candidates: Ints, phase: Phase, values: Array, nodes: Array, node: int) -> None:
    """Fill the slots for a token that follows `node`."""
    slots = phase.choice_slots
    for slot in range(len(slots)):
        earlier, back, value = node, -1, 0
        while earlier > 0:
            if back <= slots[slot, 1] and nodes[earlier, _ROW] >= 0:
                value = candidates[nodes[earlier, _ROW], slots[slot, 0]]
            if back == slots[slot, 2] or value != 0:
                break
            earlier, back = nodes[earlier, _BEFORE], back - 1
        values[1 + len(phase.form_slots) + slot] = value


@subroutine
def _hash_contexts(templates: Array, values: Array, contexts: Array) -> None:
    for template in range(len(templates)):
        mixed = (
            templates[template, 4] * 0x2545F4914F6C
            + values[templates[template, 1]] * 0x1B873593
            + values[templates[template, 2]] * 0x165667B1
            + values[templates[template, 3]] * 0x27D4EB2F
        )
        contexts[template] = ((mixed ^ (mixed >> 29)) & 0xFFFFFFFF) * 0x2C1B3C6D >> 24


@subroutine
def _cell(candidates: Ints, templates: Array, scorer: Scorer, template: int, row: int) -> int:
    own = candidates[row, templates[template, 0]]
    cell: int = (scorer.contexts[template] + own) & (len(scorer.weights) - 1) & 0x7FFFFFFF
    return cell


@subroutine
def _score(candidates: Ints, templates: Array, scorer: Scorer, row: int) -> int:
    score = 0
    for template in range(len(templates)):
        score += scorer.weights[_cell(candidates, templates, scorer, template, row)]
    return score


@subroutine
def _add_priors(lattice: Lattice, alone: Phase, scorer: Scorer, token: int) -> None:
    form = lattice.form_ids[token]
    if lattice.offsets[form + 1] - lattice.offsets[form] > 1:
        _read_forms(lattice, alone.form_slots, scorer.values, token, token, token + 1)
        _hash_contexts(alone.templates, scorer.values, scorer.contexts)
        for row in range(lattice.offsets[form], lattice.offsets[form + 1]):
            scorer.priors[row] += _score(lattice.candidates, alone.templates, scorer, row)


@kernel
def add_priors(lattice: Lattice, alone: Phase, scorer: Scorer) -> None:
    """The lattice has each form once. A form's only candidate needs no score."""
    for token in range(len(lattice.form_ids)):
        _add_priors(lattice, alone, scorer, token)


@subroutine
def _narrow(options: Array, count: int, lowest: int) -> int:
    kept = 0
    for option in range(count):
        row, own = options[option, _ROW], options[option, _OWN]
        options[kept, _ROW], options[kept, _OWN] = row, own
        kept += own >= lowest
    return kept


@subroutine
def _list_options(lattice: Lattice, priors: Ints, search: Search, token: int) -> int:
    """Those of the token's candidates that are within reach without context. Gives their number."""
    low = lattice.offsets[lattice.form_ids[token]]
    count, best = lattice.offsets[lattice.form_ids[token] + 1] - low, _HOPELESS
    for option in range(count):
        own = priors[low + option]
        for column in range(len(search.margins)):
            gold = search.gold[token]
            if gold >= 0 and (
                lattice.candidates[low + option, column] != lattice.candidates[gold, column]
            ):
                own += search.margins[column]
        search.options[option, _ROW], search.options[option, _OWN] = low + option, own
        if own > best:
            best = own
    return _narrow(search.options, count, best - search.reach)


@subroutine
def _keep_best(search: Search, count: int, start: int) -> int:
    """Make nodes of the best options from `start` on, the best first. Gives their end."""
    options, nodes, end = search.options, search.nodes, start
    floor = _HOPELESS + 1
    while end - start < search.beam:
        best = 0
        for option in range(1, count):
            if options[option, _TOTAL] > options[best, _TOTAL]:
                best = option
        if options[best, _TOTAL] < floor:
            break
        for column in range(_OWN):
            nodes[end, column] = options[best, column]
        floor = nodes[start, _TOTAL] - search.width
        options[best, _TOTAL] = _HOPELESS
        end += 1
    return end


@subroutine
def _search(
    lattice: Lattice, program: Program, scorer: Scorer, search: Search, first: int, last: int
) -> None:
    candidates, around, history = lattice.candidates, program.around, program.history
    options, nodes, values = search.options, search.nodes, scorer.values
    nodes[0, _TOTAL] = 0
    start, end = 0, 1  # The nodes of the token before.
    for token in range(first, last):
        count = _list_options(lattice, scorer.priors, search, token)
        if count > 1:
            _read_forms(lattice, around.form_slots, values, token, first, last)
            _hash_contexts(around.templates, values, scorer.contexts)
            best = _HOPELESS
            for option in range(count):
                row = options[option, _ROW]
                options[option, _OWN] += _score(candidates, around.templates, scorer, row)
                if options[option, _OWN] > best:
                    best = options[option, _OWN]
            count = _narrow(options, count, best - search.width)
        if count == 0 or (count == 1 and end - start == 1):
            nodes[end, _ROW] = options[0, _ROW] if count else -1
            nodes[end, _BEFORE], nodes[end, _TOTAL] = start, 0
            start, end = end, end + 1
            continue
        _read_forms(lattice, history.form_slots, values, token, first, last)
        for node in range(start, end):
            _read_choices(candidates, history, values, nodes, node)
            _hash_contexts(history.templates, values, scorer.contexts)
            for option in range(count):
                total = nodes[node, _TOTAL] + options[option, _OWN]
                total += _score(candidates, history.templates, scorer, options[option, _ROW])
                if node == start or total > options[option, _TOTAL]:
                    options[option, _BEFORE], options[option, _TOTAL] = node, total
        start, end = end, _keep_best(search, count, end)
    for token in range(last - 1, first - 1, -1):
        search.chosen[token] = nodes[start, _ROW]
        start = nodes[start, _BEFORE]


@kernel
def decode(lattice: Lattice, program: Program, scorer: Scorer, search: Search) -> None:
    offsets = lattice.sentence_offsets
    for sentence in range(len(offsets) - 1):
        _search(lattice, program, scorer, search, offsets[sentence], offsets[sentence + 1])


class Learning(NamedTuple):
    order: Array  # Of the sentences, over all epochs.
    head_starts: Ints  # Per candidate: a score that is given, not learnt.
    totals: Array  # The mean weights are `weights - totals / len(order)`.


@subroutine
def _reward(
    lattice: Lattice, program: Program, scorer: Scorer, search: Search, totals: Array,
    first: int, last: int, change: int, step: int,
) -> None:  # fmt: skip
    """Add `change` to every weight on the chosen path."""
    for token in range(first, last):
        node, row = token - first, search.chosen[token]
        search.nodes[node + 1, _ROW], search.nodes[node + 1, _BEFORE] = row, node
        for number in range(len(program) if row >= 0 else 0):
            phase = program[number]
            _read_forms(lattice, phase.form_slots, scorer.values, token, first, last)
            _read_choices(lattice.candidates, phase, scorer.values, search.nodes, node)
            _hash_contexts(phase.templates, scorer.values, scorer.contexts)
            for template in range(len(phase.templates)):
                cell = _cell(lattice.candidates, phase.templates, scorer, template, row)
                scorer.weights[cell] += change
                totals[cell] += change * step


@kernel
def learn(
    lattice: Lattice, program: Program, scorer: Scorer, search: Search, learning: Learning
) -> None:
    for step in range(len(learning.order)):
        first = lattice.sentence_offsets[learning.order[step]]
        last = lattice.sentence_offsets[learning.order[step] + 1]
        for token in range(first, last):
            form = lattice.form_ids[token]
            for row in range(lattice.offsets[form], lattice.offsets[form + 1]):
                scorer.priors[row] = learning.head_starts[row]
            _add_priors(lattice, program.alone, scorer, token)
        _search(lattice, program, scorer, search, first, last)
        for change in range(-1, 2, 2):
            _reward(lattice, program, scorer, search, learning.totals, first, last, change, step)
            for token in range(first, last):
                if search.gold[token] >= 0:
                    search.chosen[token] = search.gold[token]
