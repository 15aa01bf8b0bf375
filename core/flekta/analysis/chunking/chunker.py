"""Chunking analysed documents: each kind of word becomes a symbol that the rules run over."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from itertools import count, repeat

import numpy as np

from flekta.analysis.chunking.grammar import Grammar
from flekta.analysis.chunking.matching import AGREEMENT_BITS, Symbols, group_units, program_of
from flekta.analysis.chunking.patterns import ACCEPT
from flekta.arrays.ragged import Column, lengths, offsets_of
from flekta.text.analyses import Analyses
from flekta.text.documents import Chunks, Documents
from flekta.text.tokens import CHUNK_KINDS


class Chunker:
    def __init__(self, grammar: Grammar) -> None:
        rules = grammar.rules
        self._rules = rules
        self._program = program_of(rules)
        self._stages = offsets_of(lengths([stage.rules for stage in grammar.stages]))
        self._labels = [(stage.label, "", "") for stage in grammar.stages]
        self._tests = {test for rule in rules for test in rule.tests}
        conditions = [condition for test in self._tests for condition in test.conditions]
        self._lemmas = {v: v for c in conditions if c.name == "lemma" for v in c.values}
        self._agreement = grammar.agreement
        self._field_width = AGREEMENT_BITS // max(len(grammar.agreement), 1)
        self._bits: list[dict[str, int]] = [defaultdict(count().__next__) for _ in self._agreement]
        self._features = {*self._agreement, *(condition.name for condition in conditions)}
        self._describe = lru_cache(20_000)(self._description)
        self._describe_relevant = lru_cache(20_000)(self._relevant_description)

    def chunk(self, tokens: Documents) -> Chunks:
        analyses, analysis_ids = tokens.analysed()
        words = self._words(analyses)
        passes, traits = zip(*map(self._describe, (*self._labels, *words.values)), strict=True)
        symbols = Symbols(
            np.frombuffer(b"".join(passes), np.bool_).reshape(len(passes), -1),
            np.array(traits, np.int64),
            self._field_width,
        )
        begins = np.zeros(len(analysis_ids), np.bool_)
        begins[tokens.sentence_offsets[:-1]] = True
        token_symbols = (words.ids + len(self._labels)).take(analysis_ids)
        owners, units = group_units(self._program, self._stages, symbols, token_symbols, begins)

        kinds = np.full(len(passes), -1, np.int8)
        for stage, (label, _, _) in enumerate(self._labels):
            kinds[stage] = CHUNK_KINDS.index(label) if label in CHUNK_KINDS else -1
        kinds = kinds.take(units)
        is_chunk = kinds >= 0
        return Chunks((offsets_of(is_chunk)[1:] * is_chunk - 1).take(owners), kinds[is_chunk])

    def _words(self, analyses: Analyses) -> Column[tuple[str, str, str]]:
        """Each analysis's tag, features and lemma. The plugin's own strings count as features."""
        names = [name for name in analyses.extras if name in self._features]
        lemmas = map(self._lemmas.get, analyses["lemma"].tolist(), repeat(""))
        columns = (analyses[name].tolist() for name in ("upos", "feats", *names))

        def word(row: tuple[str, ...]) -> tuple[str, str, str]:
            lemma, tag, feats, *values = row
            extras = (f"|{n}={value}" for n, value in zip(names, values, strict=True) if value)
            return tag, feats + "".join(extras), lemma

        return Column.of(zip(lemmas, *columns, strict=True)).map(word)

    def _description(self, word: tuple[str, str, str]) -> tuple[bytes, int]:
        """A symbol's row of `Symbols.passes`, and its traits."""
        tag, feats, lemma = word
        pairs = (pair for pair in feats.split("|") if pair.partition("=")[0] in self._features)
        return self._describe_relevant(tag, tuple(pairs), lemma)

    def _relevant_description(
        self, tag: str, feats: tuple[str, ...], lemma: str
    ) -> tuple[bytes, int]:
        pairs = (pair.partition("=") for pair in feats)
        traits = {name: frozenset(values.split(",")) for name, _, values in pairs}
        traits["lemma"] = frozenset([lemma])
        passed = {test for test in self._tests if test.passes(tag, traits)}
        row: list[bool] = []
        for rule in self._rules:
            states = [test in passed for test in rule.tests]
            row += [any(states[s] for s in rule.automaton.firsts if s != ACCEPT), *states]
        return bytes(row), self._agreement_bits(traits)

    def _agreement_bits(self, traits: dict[str, frozenset[str]]) -> int:
        """A word without a feature agrees with any value of it."""
        width, result = self._field_width, (1 << AGREEMENT_BITS) - 1
        for field, (name, bits) in enumerate(zip(self._agreement, self._bits, strict=True)):
            if name in traits:
                allowed = sum({1 << bits[value] % width for value in traits[name]})
                result ^= (((1 << width) - 1) ^ allowed) << field * width
        return result
