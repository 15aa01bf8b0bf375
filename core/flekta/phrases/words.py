"""A corpus's words as numbers that hold from one batch to the next."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from enum import IntEnum
from itertools import count
from typing import NamedTuple

import numpy as np

from flekta.analysis.declarations import Language
from flekta.arrays.ragged import Array, Flags, Ints
from flekta.runtime.locks import fork_safe_lock
from flekta.text.decoding import read_text
from flekta.text.documents import Documents
from flekta.text.shapes import Shape, shape_of

# `nejvyšší soud` is no form of `vysoký soud`, nor `nezávislý` of `závislý`.
_MEANINGFUL_FEATURES = ("Degree=Cmp", "Degree=Sup", "Polarity=Neg")


class WordClass(IntEnum):
    """What a word can be in a term."""

    NONE = 0
    NUMERAL = 1
    ADPOSITION = 2
    HYPHEN = 3
    OTHER_CONTENT = 4  # A verb, or a word without a tag. From here on, each is a term by itself.
    ADJECTIVE = 5
    NOUN = 6
    NAME = 7


_CLASS_OF_UPOS = {
    "NUM": WordClass.NUMERAL,
    "ADP": WordClass.ADPOSITION,
    "VERB": WordClass.OTHER_CONTENT,
    "": WordClass.OTHER_CONTENT,
    "X": WordClass.OTHER_CONTENT,
    "ADJ": WordClass.ADJECTIVE,
    "NOUN": WordClass.NOUN,
    "PROPN": WordClass.NAME,
}


class StoredWord(NamedTuple):
    """The fields are layers of the analysis. A term of one lemma stores only the first."""

    lemma: str
    spelling: str = ""
    upos: str = ""
    feats: str = ""


class _Numbering:
    def __init__(self) -> None:
        self.strings: list[str] = []
        self._numbers: dict[str, int] = {}
        self._lock = fork_safe_lock()

    def numbers(self, strings: list[str]) -> Ints:
        with self._lock:
            new = [string for string in dict.fromkeys(strings) if string not in self._numbers]
            self._numbers.update(zip(new, count(len(self.strings))))
            self.strings += new
            return np.fromiter(map(self._numbers.__getitem__, strings), np.int32, len(strings))


class CorpusWords:
    """Describes tokens, once for each distinct string. Safe to share among threads."""

    def __init__(self, language: Language) -> None:
        self.fold = language.orthography.fold
        self._strings = _Numbering()
        lines = read_text(language.stop_words).splitlines() if language.stop_words else []
        self._stop_words = {word for line in lines for word in line.partition("#")[0].split()}

    def classes(self, documents: Documents) -> Array:
        """Per token: its `WordClass`."""
        by_tag = per_token(documents, "upos", _classes_by_tag)
        by_shape = per_token(documents, "spelling", _classes_by_shape)
        classes = np.where(by_shape == WordClass.OTHER_CONTENT, by_tag, by_shape)
        is_stopped = per_token(documents, "lemma", self._are_stop_words)
        is_stopped |= per_token(documents, "spelling", _are_single_letters)
        classes[is_stopped & (classes >= WordClass.OTHER_CONTENT)] = WordClass.NONE
        return classes

    def lemma_hashes(self, documents: Documents, tokens: Array) -> Array:
        """A 64-bit hash of each token's lemma, whatever its capitals."""
        return per_token(documents, "lemma", self._folded_hashes, tokens)

    def stored(self, documents: Documents, tokens: Array, layers: Sequence[str]) -> Ints:
        """Token × layer: numbers that `word` turns back into strings."""
        columns = [per_token(documents, name, self._strings.numbers, tokens) for name in layers]
        return np.stack(columns, axis=1)

    def word(self, row: list[int]) -> StoredWord:
        """What a row of `stored` stands for."""
        return StoredWord(*map(self._strings.strings.__getitem__, row))

    def _folded_hashes(self, lemmas: list[str]) -> Array:
        encoded = (self.fold(lemma).encode(errors="replace") for lemma in lemmas)
        digests = b"".join(hashlib.blake2b(own, digest_size=8).digest() for own in encoded)
        return np.frombuffer(digests, "<u8")

    def _are_stop_words(self, lemmas: list[str]) -> Flags:
        return np.array([self.fold(lemma) in self._stop_words for lemma in lemmas], np.bool_)


def per_token(
    documents: Documents,
    layer: str,
    describe: Callable[[list[str]], Array],
    tokens: Array | None = None,
) -> Array:
    """What `describe` says of each token's string. The answers are cached."""
    column = documents.layer(layer)
    ids = column.ids if tokens is None else column.ids[tokens]
    return column.values.cached(describe, ids, describe)


def meanings(feats: list[str]) -> Ints:
    """A bit for each feature that makes another word of an adjective."""
    bits = [
        sum(1 << place for place, feature in enumerate(_MEANINGFUL_FEATURES) if feature in own)
        for own in feats
    ]
    return np.array(bits, np.int32)


def are_genitive(feats: list[str]) -> Flags:
    return np.array(["Case=Gen" in own for own in feats], np.bool_)


def _are_single_letters(spellings: list[str]) -> Flags:
    """Initials, and the marks of a list."""
    return np.array([len(spelling) == 1 for spelling in spellings], np.bool_)


def _classes_by_tag(tags: list[str]) -> Array:
    return np.array([_CLASS_OF_UPOS.get(tag, WordClass.NONE) for tag in tags], np.int8)


def _classes_by_shape(spellings: list[str]) -> Array:
    """`OTHER_CONTENT` for a word, whose tag then decides."""
    return np.array([_class_by_shape(spelling) for spelling in spellings], np.int8)


def _class_by_shape(spelling: str) -> WordClass:
    shape = shape_of(spelling)
    if shape is Shape.WORD:
        return WordClass.OTHER_CONTENT
    if shape is Shape.NUMBER:
        return WordClass.NUMERAL
    return WordClass.HYPHEN if spelling == "-" else WordClass.NONE
