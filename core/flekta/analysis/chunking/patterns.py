"""Tag patterns such as `<DET>?<~ADJ>*<~NOUN>`, as automata that keep a regex's priorities."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from flekta.errors import FlektaError

ACCEPT = -1
_MOST_NODES = 2000
_DEEPEST = 20

_LEXEME = re.compile(r"<[^<>{}]+>|\(\?:|[()|]|(?:[*+?]|\{\d{1,3}\}|\{\d{0,3},\d{0,3}\})\??|.")
_BOUNDS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


@dataclass(frozen=True)
class _Repeat:
    body: _Pattern
    least: int
    most: int | None
    greedy: bool


# A tag in angle brackets, a repetition, or alternatives that are each a sequence.
_Pattern = str | _Repeat | list[list["_Pattern"]]


@dataclass(eq=False)
class _Node:
    """Takes one unit if it is a state; otherwise it only branches, in order of preference."""

    state: int | None
    successors: list[_Node] = field(default_factory=list)


@dataclass(frozen=True)
class PatternAutomaton:
    """Each state takes one unit. Lists of states are in order of preference."""

    tags: list[str]  # Per state: what stood in its angle brackets.
    parts: list[int]  # Per state: which of the patterns it comes from.
    follows: list[list[int]]  # Per state: what may come next, perhaps ACCEPT.
    firsts: list[int]


def automaton_of(patterns: Sequence[str]) -> PatternAutomaton:
    """An automaton for the patterns, one after another."""
    builder = _Builder()
    entry = _Node(ACCEPT)
    for part, pattern in reversed(list(enumerate(patterns))):
        lexemes = _LEXEME.findall(pattern)[::-1]
        parsed = _alternatives(lexemes, 0)
        if lexemes:
            raise FlektaError("a ')' has no '('")
        entry = builder.build(parsed, entry, part)
    follows = [list(_reachable(node.successors)) for node in builder.states]
    return PatternAutomaton(builder.tags, builder.parts, follows, list(_reachable([entry])))


def _alternatives(lexemes: list[str], depth: int) -> _Pattern:
    """Consumes `lexemes`, which are stacked with the next one last, up to a closing bracket."""
    if depth > _DEEPEST:
        raise FlektaError("brackets are nested too deeply")
    alternatives: list[list[_Pattern]] = [[]]
    while lexemes and lexemes[-1] != ")":
        lexeme, sequence = lexemes.pop(), alternatives[-1]
        if lexeme == "|":
            alternatives.append([])
        elif lexeme[0] == "(":
            sequence.append(_alternatives(lexemes, depth + 1))
            if not lexemes:
                raise FlektaError("a '(' has no ')'")
            lexemes.pop()
        elif lexeme[0] == "<" and len(lexeme) > 2:
            sequence.append(lexeme[1:-1])
        elif lexeme[0] in "*+?{" and lexeme != "{" and sequence:
            sequence[-1] = _repeated(sequence[-1], lexeme)
        else:
            raise FlektaError(f"'{lexeme}' is out of place; a tag is written as <NOUN>")
    return alternatives


def _repeated(body: _Pattern, lexeme: str) -> _Repeat:
    if isinstance(body, _Repeat):
        raise FlektaError(f"'{lexeme}' repeats a repetition; put that one in brackets")
    greedy = lexeme == "?" or not lexeme.endswith("?")
    if lexeme[0] in _BOUNDS:
        return _Repeat(body, *_BOUNDS[lexeme[0]], greedy)
    bounds = lexeme.strip("{}?").split(",")
    least, most = int(bounds[0] or 0), int(bounds[-1]) if bounds[-1] else None
    if most is not None and most < least:
        raise FlektaError(f"'{lexeme}' has its larger number first")
    return _Repeat(body, least, most, greedy)


class _Builder:
    def __init__(self) -> None:
        self.states: list[_Node] = []
        self.tags: list[str] = []
        self.parts: list[int] = []
        self._nodes = 0

    def build(self, pattern: _Pattern, after: _Node, part: int) -> _Node:
        """The entry to `pattern` followed by `after`."""
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise FlektaError("the rule is too long once its repetitions are written out")
        if isinstance(pattern, str):
            self.states.append(_Node(len(self.states), [after]))
            self.tags.append(pattern)
            self.parts.append(part)
            return self.states[-1]
        if isinstance(pattern, _Repeat):
            return self._repeat(pattern, after, part)
        return _Node(None, [self._sequence(sequence, after, part) for sequence in pattern])

    def _sequence(self, patterns: Sequence[_Pattern], after: _Node, part: int) -> _Node:
        for pattern in reversed(patterns):
            after = self.build(pattern, after, part)
        return after

    def _repeat(self, repeat: _Repeat, after: _Node, part: int) -> _Node:
        entry = after
        for _ in range(1 if repeat.most is None else repeat.most - repeat.least):
            choice = _Node(None)
            again = self.build(repeat.body, choice if repeat.most is None else entry, part)
            choice.successors = [again, after] if repeat.greedy else [after, again]
            entry = choice
        return self._sequence([repeat.body] * repeat.least, entry, part)


def _reachable(nodes: list[_Node]) -> Iterator[int]:
    stack, seen = nodes[::-1], set()
    while stack:
        node = stack.pop()
        if node in seen:
            continue
        seen.add(node)
        if node.state is None:
            stack += node.successors[::-1]
        else:
            yield node.state
