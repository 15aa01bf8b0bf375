"""A language's table of word vectors: its file, and which row a word has."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from flekta.storage import Archive, read_archive, write_archive
from flekta.text.columns import Array, Ints
from flekta.text.conventions import Orthography
from flekta.text.documents import Documents
from flekta.text.spelling import strip_diacritics

_KIND, _FORMAT = "table of word vectors", 1
_LEVELS = 7  # On each side of zero, so that the file holds two steps in a byte.
_SHORTEST_PREFIX, _LONGEST_PREFIX = 4, 24
_REMEMBERED = 1 << 18
NO_ROW = -1


@dataclass(frozen=True, eq=False)
class Axes:
    """The space of a table: a word lies near `(the teacher's reading - centre) @ projection`."""

    centre: Array
    projection: Array

    @property
    def checksum(self) -> str:
        """Tables that agree in it can stand in for each other, whatever words they hold."""
        return hashlib.sha256(self.centre.tobytes() + self.projection.tobytes()).hexdigest()[:16]


@dataclass(frozen=True, eq=False)
class WordVectors:
    """Row `i` stands for `steps[i] * scales[i]`, whose length is the weight of its word."""

    rows: Mapping[str, int]  # By case-folded word. Several words may share a row.
    steps: Array  # Row × dimension, int8.
    scales: Array  # Per row.
    axes: Axes
    sources: tuple[str, ...] = ()
    licence: str = ""

    @staticmethod
    def quantise(vectors: Array) -> tuple[Array, Array]:
        """The `steps` and `scales` for vectors of floats."""
        scales = np.abs(vectors).max(axis=1) / _LEVELS + np.finfo(np.float32).tiny
        return np.rint(vectors / scales[:, None]).astype(np.int8), scales.astype(np.float32)

    def save(self, path: Path) -> None:
        manifest = {"sources": self.sources, "licence": self.licence}
        words = sorted(self.rows)
        arrays = {
            "words": np.frombuffer("\n".join(words).encode(), np.uint8),
            "rows": np.array([self.rows[word] for word in words], np.int32),
            "steps": _packed(self.steps),
            "scales": self.scales,
            "centre": self.axes.centre,
            "projection": self.axes.projection,
        }
        write_archive(path, _KIND, _FORMAT, Archive(manifest, arrays))

    @staticmethod
    def load(path: Path) -> WordVectors:
        archive = read_archive(path, _KIND, _FORMAT)
        arrays, manifest = archive.arrays, archive.manifest
        words = arrays["words"].tobytes().decode().split("\n")
        return WordVectors(
            dict(zip(words, arrays["rows"].tolist(), strict=True)),
            _unpacked(arrays["steps"]),
            arrays["scales"],
            Axes(arrays["centre"], arrays["projection"]),
            tuple(manifest["sources"]),
            manifest["licence"],
        )


class Finder:
    """Gives a token the row of its lemma, or else of the longest known beginning of its form."""

    def __init__(self, rows: Mapping[str, int], orthography: Orthography) -> None:
        self._rows = rows
        self._orthography = orthography
        self._by_lemma = lru_cache(_REMEMBERED)(self._whole)
        self._by_form = lru_cache(_REMEMBERED)(self._beginning)

    def __call__(self, documents: Documents) -> Ints:
        """Each token's row, or `NO_ROW`."""
        lemmas = documents.layer("lemma")
        by_lemma = _each(self._by_lemma, lemmas.values)[lemmas.ids]
        by_form = _each(self._by_form, documents.spellings)[documents.forms.ids]
        return np.where(by_lemma == NO_ROW, by_form, by_lemma)

    def _whole(self, word: str) -> int:
        folded = self._orthography.fold(word)
        row = self._rows.get(folded)
        return self._rows.get(strip_diacritics(folded), NO_ROW) if row is None else row

    def _beginning(self, spelling: str) -> int:
        word = self._orthography.without_ending(spelling).removeprefix("#")[:_LONGEST_PREFIX]
        if (row := self._whole(word)) != NO_ROW:
            return row
        bare = strip_diacritics(self._orthography.fold(word))
        for size in range(len(bare) - 1, _SHORTEST_PREFIX - 1, -1):
            if bare[:size] in self._rows:
                return self._rows[bare[:size]]
        return NO_ROW


def _packed(steps: Array) -> Array:
    first, second = np.hsplit(steps, 2)
    packed: Array = first << 4 | second & 15
    return packed


def _unpacked(packed: Array) -> Array:
    steps = np.hstack([packed, packed * 16])
    steps >>= 4
    return steps


def _each(find: Callable[[str], int], words: Sequence[str]) -> Ints:
    return np.fromiter(map(find, words), np.int32, len(words))
