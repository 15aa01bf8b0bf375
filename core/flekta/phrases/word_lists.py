"""A language's lists for terms. A line may begin with a test of a word, as in a chunk grammar."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from flekta.analysis.chunking.grammar import WordTest, parse_word_test
from flekta.analysis.declarations import Language
from flekta.arrays.ragged import Array
from flekta.errors import FlektaError
from flekta.phrases.features import features_of
from flekta.text.decoding import read_text

_LINE = re.compile(r"\s*(?:<([^<>]*)>)?(.*)")
_ANY_WORD = ".*"
_MOST_TESTS = 32


def tested_lines(path: Path | None) -> Iterator[tuple[str, WordTest, list[str]]]:
    """Each line's place for a message, its test and its other fields."""
    for number, line in enumerate(read_text(path).splitlines() if path else [], 1):
        parts = _LINE.match(line.partition("#")[0])
        assert parts is not None
        place, fields = f"{path}, line {number}", parts[2].split()
        try:
            test = parse_word_test("".join((parts[1] or "").split()) or _ANY_WORD)
        except FlektaError as error:
            raise FlektaError(f"{place}: {error}.") from error
        if fields:
            yield place, test, fields


class StopWords:
    """`<VERB> stát` stops the verb and spares the noun.

    Each distinct test has a bit. A word is stopped if its lemma, its part of speech and its
    features all have some one bit. A word without tags passes every test.
    """

    def __init__(self, language: Language) -> None:
        self._fold = language.orthography.fold
        self._tests: list[WordTest] = []
        self._bits_by_lemma: dict[str, int] = defaultdict(int)
        for place, test, lemmas in tested_lines(language.stop_words):
            if test not in self._tests:
                self._tests.append(test)
            if len(self._tests) > _MOST_TESTS:
                raise FlektaError(f"{place}: a list may have {_MOST_TESTS} different tests.")
            for lemma in lemmas:
                self._bits_by_lemma[self._fold(lemma)] |= 1 << self._tests.index(test)
        self._upos_bits = cache(self._find_upos_bits)
        self._feats_bits = cache(self._find_feats_bits)

    def __len__(self) -> int:
        return len(self._bits_by_lemma)

    def lemma_bits(self, lemmas: list[str]) -> Array:
        return np.array([self._bits_by_lemma.get(self._fold(own), 0) for own in lemmas], np.uint32)

    def upos_bits(self, tags: list[str]) -> Array:
        return np.array(list(map(self._upos_bits, tags)), np.uint32)

    def feats_bits(self, feats: list[str]) -> Array:
        return np.array(list(map(self._feats_bits, feats)), np.uint32)

    def _find_upos_bits(self, upos: str) -> int:
        return self._bits(lambda test: not upos or test.tag.fullmatch(upos) is not None)

    def _find_feats_bits(self, feats: str) -> int:
        return self._bits(lambda test: test.accepts_features(features_of(feats)))

    def _bits(self, passes: Callable[[WordTest], bool]) -> int:
        return sum(1 << place for place, test in enumerate(self._tests) if passes(test))
