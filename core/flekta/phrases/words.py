"""A corpus's words as numbers that hold from one batch to the next."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from itertools import count
from typing import NamedTuple

import numpy as np

from flekta.analysis.declarations import Language
from flekta.arrays.ragged import Array, Flags, Ints
from flekta.phrases.word_lists import StopWords
from flekta.runtime.locks import fork_safe_lock
from flekta.text.documents import Documents
from flekta.text.shapes import Shape, shape_of
from flekta.text.spelling import strip_diacritics


class WordClass(IntEnum):
    """What a word can be in a term."""

    NONE = 0
    PUNCTUATION = 1
    COMMA = 2
    HYPHEN = 3
    NUMERAL = 4
    ADPOSITION = 5
    CONJUNCTION = 6
    OTHER_CONTENT = 7  # A verb, or a word without a tag. From here on, each is a term by itself.
    ADJECTIVE = 8
    NOUN = 9
    NAME = 10


_CLASS_OF_UPOS = {
    "NUM": WordClass.NUMERAL,
    "ADP": WordClass.ADPOSITION,
    "CCONJ": WordClass.CONJUNCTION,
    "VERB": WordClass.OTHER_CONTENT,
    "": WordClass.OTHER_CONTENT,
    "X": WordClass.OTHER_CONTENT,
    "ADJ": WordClass.ADJECTIVE,
    "NOUN": WordClass.NOUN,
    "PROPN": WordClass.NAME,
}
_CLASS_OF_MARK = {",": WordClass.COMMA, "-": WordClass.HYPHEN}
_WORD, _LETTER = -1, -2  # In place of a class, where the spelling leaves that to the tag.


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
        self.stop_words = StopWords(language)

    def classes(self, documents: Documents) -> Array:
        """Per token: its `WordClass`."""
        by_shape = per_token(documents, "spelling", _classes_by_shape)
        classes = np.where(by_shape < 0, per_token(documents, "upos", _classes_by_tag), by_shape)
        # Single letters are initials, and the marks of a list.
        is_left_out = (by_shape == _LETTER) | self._are_stopped(documents)
        classes[is_left_out & (classes >= WordClass.OTHER_CONTENT)] = WordClass.NONE
        return classes

    def lemma_hashes(self, documents: Documents, tokens: Array) -> Array:
        """A 64-bit hash of each token's lemma, whatever its capitals."""
        return per_token(documents, "lemma", self._folded_hashes, tokens)

    def bare_lemma_hashes(self, documents: Documents, tokens: Array) -> Array:
        """Whatever its diacritics too. In a phrase, the other words keep `rada` from `řada`."""
        return per_token(documents, "lemma", self._bare_hashes, tokens)

    def stored(self, documents: Documents, tokens: Array, layers: Sequence[str]) -> Ints:
        """Token × layer: numbers that `restored` turns back into strings."""
        columns = [per_token(documents, name, self._strings.numbers, tokens) for name in layers]
        return np.stack(columns, axis=1)

    def restored(self, rows: Ints) -> list[StoredWord]:
        """What rows of `stored` stand for."""
        columns = (map(self._strings.strings.__getitem__, own) for own in rows.T.tolist())
        return list(map(StoredWord, *columns))

    def _folded_hashes(self, lemmas: list[str]) -> Array:
        return _hashes(map(self.fold, lemmas))

    def _bare_hashes(self, lemmas: list[str]) -> Array:
        return _hashes(map(strip_diacritics, map(self.fold, lemmas)))

    def _are_stopped(self, documents: Documents) -> Flags:
        bits = per_token(documents, "lemma", self.stop_words.lemma_bits)
        listed = np.flatnonzero(bits)
        bits[listed] &= per_token(documents, "upos", self.stop_words.upos_bits, listed)
        bits[listed] &= per_token(documents, "feats", self.stop_words.feats_bits, listed)
        return bits.astype(np.bool_)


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


def _hashes(strings: Iterable[str]) -> Array:
    encoded = (string.encode(errors="replace") for string in strings)
    digests = b"".join(hashlib.blake2b(own, digest_size=8).digest() for own in encoded)
    return np.frombuffer(digests, "<u8")


def _classes_by_tag(tags: list[str]) -> Array:
    return np.array([_CLASS_OF_UPOS.get(tag, WordClass.NONE) for tag in tags], np.int8)


def _classes_by_shape(spellings: list[str]) -> Array:
    return np.array(list(map(_class_by_shape, spellings)), np.int8)


def _class_by_shape(spelling: str) -> int:
    shape = shape_of(spelling)
    if shape is Shape.WORD:
        return _WORD if len(spelling) > 1 else _LETTER
    if shape is Shape.NUMBER:
        return WordClass.NUMERAL
    if shape is Shape.PUNCTUATION:
        return _CLASS_OF_MARK.get(spelling, WordClass.PUNCTUATION)
    return WordClass.NONE
