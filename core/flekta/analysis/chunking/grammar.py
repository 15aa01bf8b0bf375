"""Reading a grammar: stages of rules, each a pattern over tests of single words."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from flekta.analysis.chunking.patterns import ACCEPT, PatternAutomaton, automaton_of
from flekta.errors import FlektaError
from flekta.text.tokens import CHUNK_KINDS

CHUNK, STRIP, SPLIT, MERGE = range(4)
BEFORE, BODY, AFTER = range(3)  # The parts of a rule. Splitting and merging have no BEFORE.

_LONGEST_LINE = 5000
_LONGEST_LABEL = 12
_MOST_STATES = 5000
_MOST_AGREEING = 4
_COUNT = r"\{[\d,]+\}"
_PATTERN = rf"((?:[^{{}}]|{_COUNT})*+)"
_RULES = (
    (CHUNK, re.compile(rf"{_PATTERN}\{{(?!\}}){_PATTERN}\}}{_PATTERN}")),
    (STRIP, re.compile(rf"()\}}{_PATTERN}\{{()")),
    (SPLIT, re.compile(rf"(){_PATTERN}\}}\{{{_PATTERN}")),
    (MERGE, re.compile(rf"(){_PATTERN}\{{\}}{_PATTERN}")),
)
_CONDITION = re.compile(r"([\w\[\]]+)(!?=)(.*)")


@dataclass(frozen=True)
class WordCondition:
    name: str  # A feature, or `lemma`.
    values: frozenset[str]  # The empty string stands for a feature's absence.
    wanted: bool

    def holds(self, values: Iterable[str]) -> bool:
        has_one = not self.values.isdisjoint(values)
        return has_one == self.wanted


@dataclass(frozen=True, eq=False)
class WordTest:
    """`<~VERB|AUX; VerbForm=Fin; lemma!=být>`"""

    tag: re.Pattern[str]
    conditions: tuple[WordCondition, ...]
    agrees: bool
    is_gap: bool

    def accepts_tag(self, upos: str, features: Mapping[str, frozenset[str]]) -> bool:
        """Whether a word passes all but the conditions on its lemma."""
        return self.tag.fullmatch(upos) is not None and self.accepts_features(features)

    def accepts_features(self, features: Mapping[str, frozenset[str]]) -> bool:
        conditions = (c for c in self.conditions if c.name != "lemma")
        return all(c.holds(features.get(c.name, ("",))) for c in conditions)

    def accepts_lemma(self, lemma: str) -> bool:
        return all(c.holds((lemma,)) for c in self.conditions if c.name == "lemma")


@dataclass(frozen=True)
class ChunkRule:
    action: int
    automaton: PatternAutomaton
    tests: list[WordTest]  # Per state of the automaton.


@dataclass(frozen=True)
class Stage:
    label: str
    rules: list[ChunkRule] = field(default_factory=list)


@dataclass
class Grammar:
    stages: list[Stage] = field(default_factory=list)
    agreement: tuple[str, ...] = ()
    names: dict[str, str] = field(default_factory=dict)

    @property
    def rules(self) -> list[ChunkRule]:
        return [rule for stage in self.stages for rule in stage.rules]


def parse_grammar(text: str, origin: str = "the grammar") -> Grammar:
    grammar = Grammar()
    for number, line in enumerate(text.splitlines(), 1):
        try:
            _add_line(grammar, line.partition("#")[0].strip())
        except FlektaError as error:
            raise FlektaError(f"{origin}, line {number}: {error}.") from error
    if not any(stage.rules and stage.label in CHUNK_KINDS for stage in grammar.stages):
        raise FlektaError(f"{origin} has no rule for any of {', '.join(CHUNK_KINDS)}.")
    return grammar


def _add_line(grammar: Grammar, line: str) -> None:
    line = _expand(line, grammar.names)
    if match := re.fullmatch(r"%agree\s+(.+)", line):
        grammar.agreement = tuple(match[1].split())
        if len(grammar.agreement) > _MOST_AGREEING:
            raise FlektaError(f"at most {_MOST_AGREEING} features can agree")
    elif match := re.fullmatch(r"%let\s+(\w+)\s*=(.+)", line):
        grammar.names[match[1]] = match[2]
    elif match := re.fullmatch(rf"(\w{{1,{_LONGEST_LABEL}}})\s*:(.*)", line):
        grammar.stages.append(Stage(match[1]))
        _add_rule(grammar, match[2])
    else:
        _add_rule(grammar, line)


def _expand(line: str, names: Mapping[str, str]) -> str:
    def value(match: re.Match[str]) -> str:
        if match[1] not in names:
            raise FlektaError(f"no %let above gives {match[0]}")
        return names[match[1]]

    if len(line) <= _LONGEST_LINE:
        line = re.sub(r"\$(\w+)", value, line)
    if len(line) > _LONGEST_LINE:
        raise FlektaError(f"a line may have {_LONGEST_LINE} characters")
    return line


def _add_rule(grammar: Grammar, line: str) -> None:
    text = "".join(line.split())
    if not text:
        return
    if not grammar.stages:
        raise FlektaError("a rule needs a label before it, as in NG: {<ADJ>*<NOUN>}")
    matches = [(action, match) for action, shape in _RULES if (match := shape.fullmatch(text))]
    if not matches:
        raise FlektaError("a rule is {A}, L{A}R, }A{, L}{R or L{}R")
    action, match = matches[0]
    if action in (SPLIT, MERGE) and any(
        ACCEPT in automaton_of([s]).firsts for s in match.group(2, 3)
    ):
        raise FlektaError("each side of a split or a merge must take at least one word")
    automaton = automaton_of(match.groups())
    rule = ChunkRule(action, automaton, list(map(parse_word_test, automaton.tags)))
    grammar.stages[-1].rules.append(rule)
    if sum(len(rule.tests) + 1 for rule in grammar.rules) > _MOST_STATES:
        raise FlektaError(f"a grammar may have {_MOST_STATES} tags")


@lru_cache(1000)  # So a test that many rules share is made, and later run, once.
def parse_word_test(text: str) -> WordTest:
    """`text` is what stands between the angle brackets, without spaces."""
    tag, *conditions = text.lstrip("~-").split(";")
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as that `[[` may change its meaning.
            pattern = re.compile(tag or ".*")
    except (re.error, RecursionError) as error:
        raise FlektaError(f"<{text}> is not a regular expression: {error}") from error
    return WordTest(pattern, tuple(map(_condition, conditions)), text[0] == "~", text[0] == "-")


def _condition(text: str) -> WordCondition:
    if not (match := _CONDITION.fullmatch(text)):
        raise FlektaError(f"'{text}' is not a condition such as Case=Gen or lemma!=být")
    return WordCondition(match[1], frozenset(match[3].split("|")), match[2] == "=")
