"""A language's table of word vectors: its file, and which row a word has."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import numpy as np

from flekta.arrays.ragged import Array, Indices, Ints
from flekta.categorisation.views.privacy import URL, WORD, Bytes
from flekta.categorisation.views.word_table import as_lines
from flekta.categorisation.views.words import PreparedBatch
from flekta.runtime.archive import Archive, read_archive, write_archive
from flekta.runtime.kernels import kernel
from flekta.text.spelling import strip_diacritics

KIND, _FORMAT = "table of word vectors", 1
_LEVELS = 7  # On each side of zero, so that the file holds two steps in a byte.
_SHORTEST_BEGINNING, _LONGEST_BEGINNING = 4, 16
# In `Flug|reise`, the modifier and the head.
_SHORTEST_MODIFIER, _SHORTEST_HEAD, _LONGEST_HEAD = 3, 4, 20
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
    splits_compounds: bool = False  # For a language that writes them as one word, like German.

    @staticmethod
    def quantise(vectors: Array) -> tuple[Array, Array]:
        """The `steps` and `scales` for vectors of floats."""
        scales = np.abs(vectors).max(axis=1) / _LEVELS + np.finfo(np.float32).tiny
        return np.rint(vectors / scales[:, None]).astype(np.int8), scales.astype(np.float32)

    def save(self, path: Path) -> None:
        manifest = {
            "sources": self.sources,
            "licence": self.licence,
            "splits_compounds": self.splits_compounds,
        }
        words = sorted(self.rows)
        arrays: dict[str, Array] = {
            "words": np.frombuffer("\n".join(words).encode(), np.uint8),
            "rows": np.array([self.rows[word] for word in words], np.int32),
            "steps": _packed(self.steps),
            "scales": self.scales,
            "centre": self.axes.centre,
            "projection": self.axes.projection,
        }
        write_archive(path, KIND, _FORMAT, Archive(manifest, arrays))

    @staticmethod
    def load(path: Path) -> WordVectors:
        archive = read_archive(path, KIND, _FORMAT)
        arrays, manifest = archive.arrays, archive.manifest
        words = arrays["words"].tobytes().decode().split("\n")
        return WordVectors(
            dict(zip(words, arrays["rows"].tolist(), strict=True)),
            _unpacked(arrays["steps"]),
            arrays["scales"],
            Axes(arrays["centre"], arrays["projection"]),
            tuple(manifest["sources"]),
            manifest["licence"],
            manifest.get("splits_compounds", False),
        )


class RowFinder:
    """Gives a token the row of its lemma, or else of the longest known beginning of its form."""

    def __init__(self, rows: Mapping[str, int], fold: Callable[[str], str]) -> None:
        self._rows = rows
        self._fold = fold

    def __call__(self, batch: PreparedBatch) -> Ints:
        """Each token's row, or `NO_ROW`."""
        lemmas = batch.documents.layer("lemma")
        rows: Ints = lemmas.values.derived(self, self._of_lemmas).take(lemmas.ids)
        missing = np.empty(len(rows), np.intp)
        if count := _list_missing.sized(len(rows))(batch.kinds, rows, missing):
            missing = missing[:count]
            forms = batch.documents.layer("spelling")
            rows.put(missing, forms.values.cached(self, forms.ids.take(missing), self._of_forms))
        return rows

    def heads(self, batch: PreparedBatch) -> Ints:
        """For each word whose lemma has no row: that of its longest known end, or `NO_ROW`."""
        lemmas = batch.documents.layer("lemma")
        rows: Ints = lemmas.values.derived(self._of_heads, self._of_heads).take(lemmas.ids)
        rows[batch.kinds != WORD] = NO_ROW
        return rows

    def _of_heads(self, lemmas: list[str]) -> Ints:
        bare = _without_diacritics(self._fold(as_lines(lemmas)))
        rows = (NO_ROW if lemma in self._rows else self._of_head(lemma) for lemma in bare)
        return np.fromiter(rows, np.int32, len(lemmas))

    def _of_head(self, lemma: str) -> int:
        longest = min(len(lemma) - _SHORTEST_MODIFIER, _LONGEST_HEAD)
        ends = (lemma[-size:] for size in range(longest, _SHORTEST_HEAD - 1, -1))
        return next((self._rows[end] for end in ends if end in self._rows), NO_ROW)

    def _of_lemmas(self, lemmas: list[str]) -> Ints:
        find, lines = self._rows.get, self._fold(as_lines(lemmas))
        bare_rows = map(find, _without_diacritics(lines), repeat(NO_ROW))
        return np.fromiter(map(find, lines.split("\n"), bare_rows), np.int32, len(lemmas))

    def _of_forms(self, forms: list[str]) -> Ints:
        bare = _without_diacritics(self._fold(as_lines(forms)))
        return np.fromiter(map(self._of_beginning, bare), np.int32, len(forms))

    def _of_beginning(self, form: str) -> int:
        beginning = form.removeprefix("#")[:_LONGEST_BEGINNING]
        while beginning not in self._rows and len(beginning) > _SHORTEST_BEGINNING:
            beginning = beginning[:-1]
        return self._rows.get(beginning, NO_ROW)


@kernel
def _list_missing(kinds: Bytes, rows: Ints, missing: Indices) -> int:
    """Takes the rows of hidden tokens away, lists the words that have none, and counts them."""
    count = 0
    for token in range(len(rows)):
        if kinds[token] >= URL:
            rows[token] = NO_ROW
        elif kinds[token] == WORD and rows[token] == NO_ROW:
            missing[count] = token
            count += 1
    return count


def _without_diacritics(lines: str) -> list[str]:
    return strip_diacritics(lines).split("\n")


def _packed(steps: Array) -> Array:
    """A row's first half goes into the high four bits of its bytes, and its second into the low."""
    first, second = np.hsplit(steps, 2)
    packed: Array = (first << 4) | (second & 0x0F)
    return packed


def _unpacked(packed: Array) -> Array:
    steps = np.hstack([packed, packed * 16])
    steps >>= 4  # An arithmetic shift, which restores the sign.
    return steps
