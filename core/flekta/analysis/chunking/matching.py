"""Running a stage's rules over units: words, or the groups that earlier stages made."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.analysis.chunking.grammar import AFTER, BODY, CHUNK, MERGE, STRIP, Grammar
from flekta.analysis.chunking.patterns import ACCEPT
from flekta.arrays.ragged import Array, Flags, Ints, bounds_of, lengths, offsets_of
from flekta.runtime.kernels import kernel, subroutine
from flekta.text.documents import Chunks
from flekta.text.tokens import CHUNK_KINDS

LONGEST_MATCH = 200  # In units. It keeps time linear in a sentence's length.
AGREEMENT_BITS = 60
_FREE = -1

# The columns of a sentence's units: a unit's symbol; its group in this stage, or _FREE; and after
# the stage, the unit that it has become part of.
_SYMBOL, _GROUP, _NUMBER = range(3)
# The columns of the path being tried, whose row 0 is the entry and whose row `d` takes the `d`th
# unit: the state; the next of its followers to try; and the traits that still agree.
_STATE, _CHOICE, _TRAITS = range(3)


class RuleTables(NamedTuple):
    """All rules' automata. Each rule has an entry state, and after it its own states."""

    entries: Ints  # Per rule.
    actions: Ints  # Per rule.
    follow_offsets: Ints  # Per state.
    follows: Ints
    parts: Ints  # Per state, as are the next two.
    agrees: Flags
    is_gap: Flags
    stages: Ints  # Stage `s` has rules `stages[s]:stages[s + 1]`. Its groups are symbol `s`.
    kinds: Ints  # Per stage: an index into CHUNK_KINDS, or -1 if its groups are no chunks.


class Symbols(NamedTuple):
    """The kinds of unit."""

    passes: Flags  # (symbol, state). An entry state is passed by whatever can begin its rule.
    traits: Array  # Per symbol: a field of bits per agreeing feature, a bit per value it allows.
    field_width: int


class TokenSymbols(NamedTuple):
    """A batch's tokens. A token's symbol is the sum of its two numbers."""

    tag_symbols: Ints
    lemma_classes: Ints
    sentence_offsets: Ints


def program_of(grammar: Grammar) -> RuleTables:
    rules = grammar.rules
    labels = [stage.label for stage in grammar.stages]
    kinds = [CHUNK_KINDS.index(label) if label in CHUNK_KINDS else -1 for label in labels]
    follows: list[list[int]] = []
    entries, parts, agrees, is_gap = [], [], [], []
    for rule in rules:
        entry = len(follows)
        entries.append(entry)
        for states in (rule.automaton.firsts, *rule.automaton.follows):
            follows.append([s if s == ACCEPT else entry + 1 + s for s in states])
        parts += [BODY, *rule.automaton.parts]
        agrees += [False, *(test.agrees for test in rule.tests)]
        is_gap += [False, *(test.is_gap for test in rule.tests)]
    return RuleTables(
        np.array(entries, np.int32),
        np.array([rule.action for rule in rules], np.int32),
        offsets_of(lengths(follows)),
        np.array([state for states in follows for state in states], np.int32),
        np.array(parts, np.int32),
        np.array(agrees),
        np.array(is_gap),
        offsets_of(lengths([stage.rules for stage in grammar.stages])),
        np.array(kinds, np.int32),
    )


def find_chunks(program: RuleTables, symbols: Symbols, words: TokenSymbols) -> Chunks:
    size = len(words.tag_symbols)
    depths = min(size, LONGEST_MATCH) + 1
    units = np.empty((size, 3), np.int32)  # Only one sentence's rows get written.
    path = np.empty((depths, 3), np.int64)
    tried = np.zeros((depths, len(program.parts)), np.int64)
    ids, kinds = np.empty(size, np.int32), np.empty(size, np.int8)
    find = _find_chunks.sized(4 * size * len(program.entries))
    count = find(program, symbols, words, units, path, tried, ids, kinds)
    return Chunks(ids, kinds[:count])


@kernel
def _find_chunks(
    program: RuleTables, symbols: Symbols, words: TokenSymbols,
    units: Ints, path: Array, tried: Array, ids: Ints, kinds: Array,
) -> int:  # fmt: skip
    """Gives the number of chunks. `tried` has the last attempt to reach each depth and state."""
    tag_symbols, lemma_classes, sentence_offsets = words
    chunk_count = attempt = 0
    for sentence in range(len(sentence_offsets) - 1):
        first, last = bounds_of(sentence_offsets, sentence)
        count = last - first
        for unit in range(count):
            units[unit, _SYMBOL] = tag_symbols[first + unit] + lemma_classes[first + unit]
            units[unit, _GROUP] = _FREE
            ids[first + unit] = unit  # Until the last stage is over, `ids` has each token's unit.
        for stage in range(len(program.kinds)):
            has_matched = False
            for rule in range(program.stages[stage], program.stages[stage + 1]):
                entry, action = program.entries[rule], program.actions[rule]
                start = 0
                while start < count:
                    taken = 0
                    is_free = units[start, _GROUP] == _FREE
                    if symbols.passes[units[start, _SYMBOL], entry] and is_free == (
                        action == CHUNK
                    ):
                        attempt += 1
                        taken = _match(
                            program, symbols, units, path, tried, rule, start, count, attempt
                        )
                    if taken:
                        start += _act(program, units, path, action, start, taken, count)
                        has_matched = True
                    else:
                        start += 1
            if has_matched:
                count = _merge_groups(units, count, stage)
                for token in range(first, last):
                    ids[token] = units[ids[token], _NUMBER]

        for unit in range(count):
            symbol = units[unit, _SYMBOL]
            units[unit, _NUMBER] = -1
            if symbol < len(program.kinds) and program.kinds[symbol] >= 0:
                units[unit, _NUMBER] = chunk_count
                kinds[chunk_count] = program.kinds[symbol]
                chunk_count += 1
        for token in range(first, last):
            ids[token] = units[ids[token], _NUMBER]
    return chunk_count


@subroutine
def _merge_groups(units: Ints, count: int, stage: int) -> int:
    """A group is named by its first unit, and takes that one's place. Gives the new count."""
    kept = 0
    for unit in range(count):
        group = units[unit, _GROUP]
        is_later_member = group != _FREE and group != unit and units[group, _GROUP] == group
        if is_later_member:
            units[unit, _NUMBER] = units[group, _NUMBER]
        else:
            units[kept, _SYMBOL] = units[unit, _SYMBOL] if group == _FREE else stage
            units[unit, _NUMBER] = kept
            kept += 1
    for unit in range(kept):
        units[unit, _GROUP] = _FREE
    return kept


@subroutine
def _match(
    program: RuleTables, symbols: Symbols, units: Ints, path: Array, tried: Array,
    rule: int, start: int, count: int, attempt: int,
) -> int:  # fmt: skip
    """How many units the preferred match from `start` takes, or 0. It leaves its path behind."""
    depth = 0
    path[0, _STATE] = program.entries[rule]
    path[0, _CHOICE] = program.follow_offsets[program.entries[rule]]
    path[0, _TRAITS] = (1 << AGREEMENT_BITS) - 1
    while depth >= 0:
        previous, choice = path[depth, _STATE], path[depth, _CHOICE]
        if choice == program.follow_offsets[previous + 1]:
            depth -= 1
            continue
        path[depth, _CHOICE] = choice + 1
        state, unit = program.follows[choice], start + depth
        if state == ACCEPT:
            if depth:
                return depth
            continue
        if unit == count or depth == LONGEST_MATCH:
            continue
        if not symbols.passes[units[unit, _SYMBOL], state]:
            continue
        if depth:
            # A match stays within one group, but for the seam between the two sides of a merge.
            changes_side = program.parts[state] != program.parts[previous]
            is_seam = changes_side and program.actions[rule] == MERGE
            is_apart = units[unit, _GROUP] != units[unit - 1, _GROUP]
            if is_apart != is_seam or (is_seam and units[unit, _GROUP] == _FREE):
                continue
        traits = path[depth, _TRAITS]
        if program.agrees[state]:
            traits &= symbols.traits[units[unit, _SYMBOL]]
            if not _agreeable(traits, symbols.field_width):
                continue
        if tried[depth, state] != attempt:
            tried[depth, state] = attempt
            depth += 1
            path[depth, _STATE] = state
            path[depth, _CHOICE] = program.follow_offsets[state]
            path[depth, _TRAITS] = traits
    return 0


@subroutine
def _agreeable(traits: int, width: int) -> bool:
    """Whether each feature still has a value that all the words allow."""
    shift = 0
    while shift < AGREEMENT_BITS and (traits >> shift) & ((1 << width) - 1):
        shift += width
    return shift >= AGREEMENT_BITS


@subroutine
def _act(
    program: RuleTables, units: Ints, path: Array, action: int, start: int, taken: int, count: int
) -> int:
    """Carry out a match, and give the number of units to move on by."""
    name, end = _FREE, start
    for depth in range(1, taken + 1):
        state, unit = path[depth, _STATE], start + depth - 1
        if program.parts[state] != AFTER:
            end = unit + 1
        if program.parts[state] == BODY and not program.is_gap[state]:
            if action == CHUNK:
                name = unit if name == _FREE else name
                units[unit, _GROUP] = name
            elif action == STRIP:
                name = units[unit, _GROUP]
                units[unit, _GROUP] = _FREE
    if action == CHUNK:
        return taken
    # What follows of the old group joins the group before it, or else becomes a group of its own.
    if action != STRIP:
        name = units[end, _GROUP]
    renamed = units[end - 1, _GROUP] if action == MERGE else end
    unit = end
    while unit < count and units[unit, _GROUP] == name:
        units[unit, _GROUP] = renamed
        unit += 1
    return end - start
