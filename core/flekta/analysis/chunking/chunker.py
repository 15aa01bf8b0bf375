"""Chunking analysed documents: each kind of word becomes a symbol that the rules run over.

Tags that the grammar cannot tell apart form a class, and so do such lemmas. A class of tags has a
run of symbols, one for each class of lemmas.
"""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np

from flekta.analysis.chunking.grammar import Grammar, WordTest
from flekta.analysis.chunking.matching import (
    AGREEMENT_BITS,
    Symbols,
    TokenSymbols,
    find_chunks,
    program_of,
)
from flekta.analysis.chunking.patterns import ACCEPT
from flekta.arrays.cache import Buffer
from flekta.arrays.ragged import Column, Flags, Ints
from flekta.arrays.string_table import StringTable
from flekta.runtime.locks import fork_safe_lock
from flekta.text.analyses import Analyses, Tag
from flekta.text.documents import Chunks, Documents, updated

_ANY_LEMMA = ""  # Stands for all the lemmas that the grammar does not name. They are class 0.


class Chunker:
    """Safe to share among threads."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._program = program_of(grammar)
        self._tests = list(dict.fromkeys(test for rule in grammar.rules for test in rule.tests))
        conditions = [condition for test in self._tests for condition in test.conditions]
        self._features = {*grammar.agreement, *(condition.name for condition in conditions)}
        self._states = _tests_by_state(grammar, self._tests)

        named = {lemma for c in conditions if c.name == "lemma" for lemma in c.values}
        self._lemmas = [_ANY_LEMMA, *sorted(named - {_ANY_LEMMA})]
        self._lemma_classes = Column.of(
            tuple(test.accepts_lemma(lemma) for test in self._tests) for lemma in self._lemmas
        )
        self._tests_by_lemma_class = np.array(self._lemma_classes.values, np.bool_)
        self._classes_by_table: WeakKeyDictionary[StringTable, Ints] = WeakKeyDictionary()

        self._field_width = AGREEMENT_BITS // max(len(grammar.agreement), 1)
        self._bits: list[dict[str, int]] = [
            defaultdict(count().__next__) for _ in grammar.agreement
        ]
        self._passes = Buffer((len(self._program.parts),), np.bool_)
        self._traits = Buffer(dtype=np.int64)
        self._symbol_count = 0
        self._first_symbols: dict[tuple[bytes, int], int] = {}  # By class of tags.
        self._first_symbol = lru_cache(20_000)(self._find_first_symbol)
        self._reads_stems = False
        self._lock = fork_safe_lock()
        for stage in grammar.stages:
            passed = self._tests_passed(stage.label, {}) & self._tests_by_lemma_class[:1]
            self._add_symbols(passed, self._agreement_bits({}))

    def chunk(self, tokens: Documents) -> Chunks:
        analyses, rows = tokens.analysed()
        tag_symbols = analyses.tags.cached(self, analyses.tag_ids.take(rows), self._of_tags)
        if self._reads_stems and tag_symbols.min(initial=0) < 0:
            analyses, rows = tokens.compacted().analysed()
            spelt_out = Analyses(analyses.columns)
            return self.chunk(updated(tokens, analyses=spelt_out, analysis_ids=rows))
        lemma_ids = analyses.lemma_ids.take(rows)
        lemma_classes = self._of_lemmas(analyses.strings).take(lemma_ids, mode="clip")
        symbols = Symbols(self._passes.array, self._traits.array, self._field_width)
        words = TokenSymbols(tag_symbols, lemma_classes, tokens.sentence_offsets)
        return find_chunks(self._program, symbols, words)

    def _of_lemmas(self, strings: StringTable) -> Ints:
        """The class of each string, up to the last that the grammar names and one more."""
        classes = self._classes_by_table.get(strings)
        if classes is None:
            ids = strings.add(self._lemmas)
            classes = np.zeros(ids.max() + 2, np.int32)
            classes[ids] = self._lemma_classes.ids
            self._classes_by_table[strings] = classes
        return classes

    def _of_tags(self, tags: list[Tag]) -> Ints:
        """Each tag's first symbol, or -1 if the grammar reads an extra that holds the stem."""
        symbols = []
        with self._lock:
            for tag in tags:
                pairs = [pair.partition("=")[::2] for pair in tag.feats.split("|")]
                pairs += [extra for extra in tag.extras if extra[1]]
                relevant = tuple(pair for pair in pairs if pair[0] in self._features)
                reads_stem = any(name in self._features for name, _ in tag.after_stem)
                self._reads_stems |= reads_stem
                symbols.append(-1 if reads_stem else self._first_symbol(tag.upos, relevant))
        return np.array(symbols, np.int32)

    def _find_first_symbol(self, upos: str, pairs: tuple[tuple[str, str], ...]) -> int:
        features = {name: frozenset(values.split(",")) for name, values in pairs}
        passed, traits = self._tests_passed(upos, features), self._agreement_bits(features)
        tag_class = passed.tobytes(), traits
        if tag_class not in self._first_symbols:
            first = self._add_symbols(passed & self._tests_by_lemma_class, traits)
            self._first_symbols[tag_class] = first
        return self._first_symbols[tag_class]

    def _tests_passed(self, upos: str, features: dict[str, frozenset[str]]) -> Flags:
        return np.array([test.accepts_tag(upos, features) for test in self._tests], np.bool_)

    def _add_symbols(self, passed: Flags, traits: int) -> int:
        """A symbol for each row of results of the tests. Gives the first."""
        first = self._symbol_count
        self._passes.write(first, passed @ self._states)
        self._traits.write(first, [traits] * len(passed))
        self._symbol_count += len(passed)
        return first

    def _agreement_bits(self, features: dict[str, frozenset[str]]) -> int:
        """A field of bits per feature. A word without the feature agrees with any value of it."""
        width = self._field_width
        whole_field = (1 << width) - 1
        traits = (1 << AGREEMENT_BITS) - 1
        for field, name in enumerate(self._grammar.agreement):
            if name in features:
                allowed = sum({1 << self._bits[field][value] % width for value in features[name]})
                forbidden = whole_field ^ allowed
                traits ^= forbidden << field * width
        return traits


def _tests_by_state(grammar: Grammar, tests: list[WordTest]) -> Flags:
    """(test, state): whether a word that passes the test passes the state.

    A rule's entry state is passed by any word that may begin the rule.
    """
    numbers = {test: number for number, test in enumerate(tests)}
    states: list[list[WordTest]] = []
    for rule in grammar.rules:
        states.append([rule.tests[state] for state in rule.automaton.firsts if state != ACCEPT])
        states += [[test] for test in rule.tests]
    table = np.zeros((len(tests), len(states)), np.bool_)
    for state, own in enumerate(states):
        table[[numbers[test] for test in own], state] = True
    return table
