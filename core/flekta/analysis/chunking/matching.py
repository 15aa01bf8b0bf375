"""Running a stage's rules over units: words, or the groups that earlier stages made."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.analysis.chunking.grammar import AFTER, BODY, CHUNK, MERGE, STRIP, Rule
from flekta.analysis.chunking.patterns import ACCEPT
from flekta.arrays.ragged import Array, Flags, Ints, lengths, offsets_of
from flekta.runtime.kernels import kernel, subroutine

LONGEST_MATCH = 200  # In units. It keeps time linear in a sentence's length.
AGREEMENT_BITS = 60
_FREE = -1


class Program(NamedTuple):
    """All rules' automata. Each rule has an entry state, and after it its own states."""

    entries: Ints  # Per rule.
    actions: Ints  # Per rule.
    follow_offsets: Ints  # Per state.
    follows: Ints
    parts: Ints  # Per state, as are the next two.
    agrees: Flags
    is_gap: Flags


class Symbols(NamedTuple):
    """The kinds of unit."""

    passes: Flags  # (symbol, state). An entry state is passed by whatever can begin its rule.
    traits: Array  # Per symbol: a field of bits per agreeing feature, a bit per value it allows.
    field_width: int


class Units(NamedTuple):
    symbols: Ints
    begins: Flags  # Whether the unit is its sentence's first.
    groups: Ints  # Its group in this stage, or _FREE.
    numbers: Ints  # After the stage: the unit that it has become part of.


class _Search(NamedTuple):
    """The path being tried, by depth. Depth 0 is the entry; depth `d` takes the `d`th unit."""

    states: Ints
    choices: Ints
    traits: Array
    tried: Array  # (depth, state): the last start from which it was tried.


def program_of(rules: list[Rule]) -> Program:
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
    return Program(
        np.array(entries, np.int32),
        np.array([rule.action for rule in rules], np.int32),
        offsets_of(lengths(follows)),
        np.array([state for states in follows for state in states], np.int32),
        np.array(parts, np.int32),
        np.array(agrees),
        np.array(is_gap),
    )


def group_units(
    program: Program, stages: Ints, symbols: Symbols, tokens: Ints, begins: Flags
) -> tuple[Ints, Ints]:
    """Each token's unit after all stages, and each unit's symbol.

    Stage `s` has rules `stages[s]:stages[s + 1]`, and its groups have the symbol `s`.
    """
    size = len(tokens)
    depths = min(size, LONGEST_MATCH) + 1
    units = Units(tokens.copy(), begins.copy(), np.empty(size, np.int32), np.empty(size, np.int32))
    search = _Search(
        np.empty(depths, np.int32),
        np.empty(depths, np.int32),
        np.empty(depths, np.int64),
        np.zeros((depths, len(program.parts)), np.int64),
    )
    owners = np.arange(size, dtype=np.int32)
    run = _run_stages.sized(4 * size * len(program.entries))
    count = run(program, stages, symbols, units, search, owners)
    return owners, units.symbols[:count]


@kernel
def _run_stages(
    program: Program,
    stages: Ints,
    symbols: Symbols,
    units: Units,
    search: _Search,
    owners: Ints,
) -> int:
    count, attempt = len(owners), 0
    for stage in range(len(stages) - 1):
        for unit in range(count):
            units.groups[unit] = _FREE
        for rule in range(stages[stage], stages[stage + 1]):
            entry, action, start = program.entries[rule], program.actions[rule], 0
            while start < count:
                taken = 0
                if symbols.passes[units.symbols[start], entry]:
                    attempt += 1
                    taken = _match(program, symbols, units, search, rule, start, count, attempt)
                start += _act(program, units, search, action, start, taken, count) if taken else 1
        # A group is named by its first unit, and takes that one's place.
        kept = 0
        for unit in range(count):
            group = units.groups[unit]
            if group in (_FREE, unit) or units.groups[group] != group:
                units.symbols[kept] = units.symbols[unit] if group == _FREE else stage
                units.begins[kept] = units.begins[unit]
                units.numbers[unit] = kept
                kept += 1
            else:
                units.numbers[unit] = units.numbers[group]
        for token in range(len(owners)):
            owners[token] = units.numbers[owners[token]]
        count = kept
    return count


@subroutine
def _match(
    program: Program,
    symbols: Symbols,
    units: Units,
    search: _Search,
    rule: int,
    start: int,
    count: int,
    attempt: int,
) -> int:
    """How many units the preferred match from `start` takes, or 0. It leaves its path behind."""
    action = program.actions[rule]
    if (units.groups[start] == _FREE) != (action == CHUNK):
        return 0
    depth = 0
    search.states[0] = program.entries[rule]
    search.choices[0] = program.follow_offsets[search.states[0]]
    search.traits[0] = (1 << AGREEMENT_BITS) - 1
    while depth >= 0:
        previous, choice = search.states[depth], search.choices[depth]
        if choice == program.follow_offsets[previous + 1]:
            depth -= 1
            continue
        search.choices[depth] = choice + 1
        state, unit = program.follows[choice], start + depth
        if state == ACCEPT:
            if depth:
                return depth
            continue
        if (
            unit == count
            or depth == LONGEST_MATCH
            or not symbols.passes[units.symbols[unit], state]
        ):
            continue
        if depth:
            seam = action == MERGE and program.parts[state] != program.parts[previous]
            apart = units.groups[unit] != units.groups[unit - 1]
            if units.begins[unit] or apart != seam or (seam and units.groups[unit] == _FREE):
                continue
        traits = search.traits[depth]
        if program.agrees[state]:
            traits &= symbols.traits[units.symbols[unit]]
            if not _agreeable(traits, symbols.field_width):
                continue
        if search.tried[depth, state] != attempt:
            search.tried[depth, state] = attempt
            depth += 1
            search.states[depth], search.traits[depth] = state, traits
            search.choices[depth] = program.follow_offsets[state]
    return 0


@subroutine
def _agreeable(traits: int, width: int) -> bool:
    shift = 0
    while shift < AGREEMENT_BITS and (traits >> shift) & ((1 << width) - 1):
        shift += width
    return shift >= AGREEMENT_BITS


@subroutine
def _act(
    program: Program, units: Units, search: _Search, action: int, start: int, taken: int, count: int
) -> int:
    """Carry out a match, and give the number of units to move on by."""
    name, end = _FREE, start
    for depth in range(1, taken + 1):
        state, unit = search.states[depth], start + depth - 1
        if program.parts[state] != AFTER:
            end = unit + 1
        if program.parts[state] == BODY and not program.is_gap[state]:
            if action == CHUNK:
                name = unit if name == _FREE else name
                units.groups[unit] = name
            elif action == STRIP:
                name = units.groups[unit]
                units.groups[unit] = _FREE
    if action == CHUNK:
        return taken
    if action != STRIP:
        name = units.groups[end]
    renamed = units.groups[end - 1] if action == MERGE else end
    for unit in range(end, count):
        if units.begins[unit] or units.groups[unit] != name:
            break
        units.groups[unit] = renamed
    return end - start
