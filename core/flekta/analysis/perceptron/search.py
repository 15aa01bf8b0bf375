"""The kernels: scores without context, a pruned Viterbi search, and the perceptron's update.

A hypothesis is a chain of nodes, one per token. Only the best chain into each candidate survives,
so features two or more tokens back see that chain alone.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from flekta.arrays.ragged import Indices, Ints, bounds_of
from flekta.runtime.kernels import kernel, subroutine

Longs: TypeAlias = NDArray[np.int64]
Templates: TypeAlias = NDArray[np.uint32]  # Unsigned indices need no test of their sign.

_HOPELESS = -(1 << 60)
_ROW, _BEFORE, _TOTAL, _OWN = range(4)  # The columns of options. Nodes have the first three.
_COLUMN, _NEAREST, _FARTHEST = range(3)  # The columns of slots.
_SEED = 4  # The last column of templates.


class Lattice(NamedTuple):
    """Sentences whose tokens each have a run of candidates. All arrays are contiguous int32.

    Attributes
    ----------
    sentence_offsets : Ints
        Sentence `s` is the tokens `sentence_offsets[s]:sentence_offsets[s + 1]`.
    form_ids : Ints
        Per token: its form.
    offsets : Ints
        Form `f` has the candidates `offsets[f]:offsets[f + 1]`, perhaps none.
    forms : Ints
        A row per form, which begins with `Features.form_columns`.
    candidates : Ints
        A row per candidate, with `Features.candidate_columns`.

    Examples
    --------
    >>> import numpy as np
    >>> from flekta.plugin import Lattice
    >>> rows = [0, 2], [0, 1], [0, 1, 3], [[7], [8]], [[1], [1], [2]]
    >>> lattice = Lattice(*(np.array(row, np.int32) for row in rows))
    >>> np.diff(lattice.offsets)[lattice.form_ids].tolist()  # Each token's number of candidates
    [1, 2]
    """

    sentence_offsets: Ints
    form_ids: Ints
    offsets: Ints
    forms: Ints
    candidates: Ints


class Phase(NamedTuple):
    """Templates that are scored together, and the slots that they read."""

    form_slots: Ints  # Rows of: column, nearest offset, farthest offset. The first is slot 1.
    choice_slots: Ints  # The same, for the candidates chosen earlier. Their numbers follow.
    templates: Templates  # Rows of: the candidate's column, three slots, a seed.


class Program(NamedTuple):
    alone: Phase  # Reads the token's own form.
    around: Phase  # Reads other forms.
    history: Phase  # Reads earlier choices.


class Scorer(NamedTuple):
    weights: Indices  # Their number is a power of two.
    values: Longs  # Per slot of the phase in hand. Slot 0 stays 0, and pads short templates.
    contexts: Longs  # Per template of that phase: where its weights start.
    priors: Ints  # Per candidate: its score without context.


class Search(NamedTuple):
    """A search's settings and working space."""

    beam: int
    width: int
    reach: int
    margins: Longs  # Per candidate column; empty unless learning.
    gold: Ints  # Per token; empty unless learning.
    lemmas: Ints  # Per candidate; empty unless only lemmas are wanted.
    may_split: bool  # Whether no feature reads a choice before the previous token's.
    options: Longs  # For the token in hand, rows of: candidate, node before, total, own score.
    nodes: Longs  # Rows of: candidate, node before, total.
    chosen: Ints  # Per token: the result.


@subroutine
def _read_forms(
    forms: Ints, form_ids: Ints, slots: Ints, values: Longs, token: int, first: int, last: int
) -> None:
    """Fill the slots for a token of the sentence `first:last`."""
    for slot in range(len(slots)):
        place = token + slots[slot, _NEAREST]
        farthest = token + slots[slot, _FARTHEST]
        value = 0
        while first <= place < last:
            value = forms[form_ids[place], slots[slot, _COLUMN]]
            if place == farthest or value != 0:
                break
            place += 1 if place > token else -1
        values[1 + slot] = value


@subroutine
def _read_choices(
    candidates: Ints, slots: Ints, values: Longs, first_slot: int, nodes: Longs, node: int
) -> None:
    """Fill the slots for a token that follows `node`."""
    for slot in range(len(slots)):
        earlier, back, value = node, -1, 0
        while earlier > 0:
            if back <= slots[slot, _NEAREST] and nodes[earlier, _ROW] >= 0:
                value = candidates[nodes[earlier, _ROW], slots[slot, _COLUMN]]
            if back == slots[slot, _FARTHEST] or value != 0:
                break
            earlier = nodes[earlier, _BEFORE]
            back -= 1
        values[first_slot + slot] = value


@subroutine
def _hash_contexts(templates: Templates, values: Longs, contexts: Longs) -> None:
    """Stored models depend on this very hash."""
    for template in range(len(templates)):
        mixed = (
            templates[template, _SEED] * 0x2545F4914F6C
            + values[templates[template, 1]] * 0x1B873593
            + values[templates[template, 2]] * 0x165667B1
            + values[templates[template, 3]] * 0x27D4EB2F
        )
        contexts[template] = ((mixed ^ (mixed >> 29)) & 0xFFFFFFFF) * 0x2C1B3C6D >> 24


@subroutine
def _score(
    candidates: Ints, row: int, templates: Templates, contexts: Longs, weights: Indices
) -> int:
    score = 0
    mask = (len(weights) - 1) & 0x7FFFFFFF  # The compiler then knows that no index is negative.
    for template in range(len(templates)):
        own = candidates[row, templates[template, _COLUMN]]
        score += weights[(contexts[template] + own) & mask]
    return score


@kernel
def find_priors(
    offsets: Ints, forms: Ints, candidates: Ints, head_starts: Ints, scale: int,
    alone: Phase, scorer: Scorer,
) -> None:  # fmt: skip
    for form in range(len(offsets) - 1):
        _find_priors(offsets, forms, candidates, head_starts, scale, alone, scorer, form)


@subroutine
def _find_priors(
    offsets: Ints, forms: Ints, candidates: Ints, head_starts: Ints, scale: int,
    alone: Phase, scorer: Scorer, form: int,
) -> None:  # fmt: skip
    """Score one form's candidates without context. `head_starts` may be empty."""
    weights, values, contexts, priors = scorer
    low, high = offsets[form], offsets[form + 1]
    for row in range(low, high):
        priors[row] = head_starts[row] * scale if len(head_starts) else 0
    if high - low > 1:  # A form's only candidate needs no score.
        for slot in range(len(alone.form_slots)):
            values[1 + slot] = forms[form, alone.form_slots[slot, _COLUMN]]
        _hash_contexts(alone.templates, values, contexts)
        for row in range(low, high):
            priors[row] += _score(candidates, row, alone.templates, contexts, weights)


@subroutine
def _list_options(offsets: Ints, priors: Ints, form: int, options: Longs) -> int:
    """Make an option of each of a form's candidates. Gives their number."""
    low = offsets[form]
    count: int = offsets[form + 1] - low
    for option in range(count):
        options[option, _ROW] = low + option
        options[option, _OWN] = priors[low + option]
    return count


@subroutine
def _add_margins(candidates: Ints, gold: int, margins: Longs, options: Longs, count: int) -> None:
    """Favour wrong options, so that the right one learns to win by a margin."""
    for option in range(count):
        for column in range(len(margins)):
            if candidates[options[option, _ROW], column] != candidates[gold, column]:
                options[option, _OWN] += margins[column]


@subroutine
def _narrow(options: Longs, count: int, distance: int) -> int:
    """Keep the options whose own score is within `distance` of the best. Gives their number."""
    best = _HOPELESS
    for option in range(count):
        if options[option, _OWN] > best:
            best = options[option, _OWN]
    kept = 0
    for option in range(count):
        own = options[option, _OWN]
        options[kept, _ROW] = options[option, _ROW]
        options[kept, _OWN] = own
        kept += own >= best - distance
    return kept


@subroutine
def _keep_best(options: Longs, count: int, nodes: Longs, start: int, beam: int, width: int) -> int:
    """Make nodes of the best options from `start` on, the best first. Gives their end."""
    end = start
    floor = _HOPELESS + 1
    while end - start < beam:
        best = 0
        for option in range(1, count):
            if options[option, _TOTAL] > options[best, _TOTAL]:
                best = option
        if options[best, _TOTAL] < floor:
            break
        for column in range(_OWN):
            nodes[end, column] = options[best, column]
        floor = nodes[start, _TOTAL] - width
        options[best, _TOTAL] = _HOPELESS
        end += 1
    return end


@subroutine
def _weigh(
    lattice: Lattice, around: Phase, scorer: Scorer, search: Search,
    token: int, first: int, last: int,
) -> int:  # fmt: skip
    """List the options that a token has among its neighbours' forms. Gives their number."""
    _, form_ids, offsets, forms, candidates = lattice
    weights, values, contexts, priors = scorer
    options = search.options
    count = _list_options(offsets, priors, form_ids[token], options)
    if count <= 1:
        return count
    if len(search.gold) and search.gold[token] >= 0:
        _add_margins(candidates, search.gold[token], search.margins, options, count)
    count = _narrow(options, count, search.reach)
    if count == 1:
        return count
    _read_forms(forms, form_ids, around.form_slots, values, token, first, last)
    _hash_contexts(around.templates, values, contexts)
    for option in range(count):
        row = options[option, _ROW]
        options[option, _OWN] += _score(candidates, row, around.templates, contexts, weights)
    return _narrow(options, count, search.width)


@subroutine
def _advance(
    lattice: Lattice, history: Phase, scorer: Scorer, search: Search,
    token: int, first: int, last: int, count: int, start: int, end: int,
) -> int:  # fmt: skip
    """Continue the nodes `start:end` with a token's options. Gives the end of the new nodes."""
    _, form_ids, _, forms, candidates = lattice
    weights, values, contexts, _ = scorer
    options, nodes = search.options, search.nodes
    if count == 0 or (count == 1 and end - start == 1):
        nodes[end, _ROW] = options[0, _ROW] if count else -1
        nodes[end, _BEFORE] = start
        nodes[end, _TOTAL] = 0
        return end + 1
    _read_forms(forms, form_ids, history.form_slots, values, token, first, last)
    first_slot = 1 + len(history.form_slots)
    for node in range(start, end):
        _read_choices(candidates, history.choice_slots, values, first_slot, nodes, node)
        _hash_contexts(history.templates, values, contexts)
        for option in range(count):
            total = nodes[node, _TOTAL] + options[option, _OWN]
            total += _score(candidates, options[option, _ROW], history.templates, contexts, weights)
            if node == start or total > options[option, _TOTAL]:
                options[option, _BEFORE] = node
                options[option, _TOTAL] = total
    return _keep_best(options, count, nodes, end, search.beam, search.width)


@subroutine
def _search(
    lattice: Lattice, around: Phase, history: Phase, scorer: Scorer, search: Search,
    first: int, last: int,
) -> None:  # fmt: skip
    """Choose for the tokens of the sentence `first:last`.

    For lemmas alone, any option will do where the options agree on the lemma. Any other token is
    searched with its neighbours, out to the nearest tokens that have one option.
    """
    lemmas, options, nodes, chosen = search.lemmas, search.options, search.nodes, search.chosen
    splits = search.may_split and len(lemmas) > 0
    begin = token = first  # `begin` is the last token at which a search may begin.
    while token < last:
        if len(lemmas):
            count = _list_options(lattice.offsets, scorer.priors, lattice.form_ids[token], options)
            if not _agree(options, count, lemmas):
                count = _weigh(lattice, around, scorer, search, token, first, last)
            if _agree(options, count, lemmas):
                chosen[token] = options[0, _ROW] if count else -1
                if splits and count <= 1:
                    begin = token
                token += 1
                continue

        wanted, token = token, begin
        nodes[0, _TOTAL] = 0
        start, end = 0, 1  # The nodes of the token before.
        while token < last:
            count = _weigh(lattice, around, scorer, search, token, first, last)
            new = _advance(lattice, history, scorer, search, token, first, last, count, start, end)
            start, end = end, new
            token += 1
            if splits and token > wanted and count <= 1:
                break
        for earlier in range(token - 1, begin - 1, -1):
            chosen[earlier] = nodes[start, _ROW]
            start = nodes[start, _BEFORE]
        begin = token - 1


@kernel
def decode(lattice: Lattice, around: Phase, history: Phase, scorer: Scorer, search: Search) -> int:
    """Choose for every token. Gives 0, or the rows that `search.options` would need."""
    sentence_offsets, form_ids, offsets, _, _ = lattice
    for token in range(len(form_ids)):
        count = offsets[form_ids[token] + 1] - offsets[form_ids[token]]
        if count > len(search.options):
            return int(count)
    for sentence in range(len(sentence_offsets) - 1):
        first, last = bounds_of(sentence_offsets, sentence)
        _search(lattice, around, history, scorer, search, first, last)
    return 0


@subroutine
def _agree(options: Longs, count: int, lemmas: Ints) -> bool:
    option = 1
    while option < count and lemmas[options[option, _ROW]] == lemmas[options[0, _ROW]]:
        option += 1
    return option >= count


class Learning(NamedTuple):
    order: Longs  # Of the sentences, over all epochs.
    head_starts: Ints  # Per candidate: a score that is given, not learnt.
    totals: Longs  # The mean weights are `weights - totals / len(order)`.


@kernel
def learn(
    lattice: Lattice, program: Program, scorer: Scorer, search: Search, learning: Learning
) -> None:
    sentence_offsets, form_ids, offsets, forms, candidates = lattice
    order, head_starts, totals = learning
    for step in range(len(order)):
        first, last = bounds_of(sentence_offsets, order[step])
        for token in range(first, last):
            form = form_ids[token]
            _find_priors(offsets, forms, candidates, head_starts, 1, program.alone, scorer, form)
        _search(lattice, program.around, program.history, scorer, search, first, last)
        # First the path that was found loses, then the right one gains.
        for change in range(-1, 2, 2):
            _reward(lattice, program, scorer, search, totals, first, last, change, step)
            for token in range(first, last):
                if search.gold[token] >= 0:
                    search.chosen[token] = search.gold[token]


@subroutine
def _reward(
    lattice: Lattice, program: Program, scorer: Scorer, search: Search, totals: Longs,
    first: int, last: int, change: int, step: int,
) -> None:  # fmt: skip
    """Add `change` to every weight on the chosen path."""
    _, form_ids, _, forms, candidates = lattice
    weights, values, contexts, _ = scorer
    nodes = search.nodes
    for token in range(first, last):
        node, row = token - first, search.chosen[token]
        nodes[node + 1, _ROW] = row
        nodes[node + 1, _BEFORE] = node
        if row < 0:
            continue
        for phase in range(len(program)):
            form_slots, choice_slots, templates = program[phase]
            _read_forms(forms, form_ids, form_slots, values, token, first, last)
            _read_choices(candidates, choice_slots, values, 1 + len(form_slots), nodes, node)
            _hash_contexts(templates, values, contexts)
            for template in range(len(templates)):
                own = candidates[row, templates[template, _COLUMN]]
                cell = (contexts[template] + own) & (len(weights) - 1)
                weights[cell] += change
                totals[cell] += change * step
