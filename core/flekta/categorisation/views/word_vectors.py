"""A language's table of word vectors: its file, and which row a word has."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from flekta.arrays.ragged import Array, Ints, compact
from flekta.categorisation.features.keys import Index, keys_of
from flekta.categorisation.views.words import PreparedBatch, Words
from flekta.runtime.storage import Archive, read_archive, write_archive

_KIND, _FORMAT = "table of word vectors", 1
_LEVELS = 7  # On each side of zero, so that the file holds two steps in a byte.
_PREFIX_SIZES = np.arange(16, 3, -1)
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
        arrays: dict[str, Array] = {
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

    def __init__(self, rows: Mapping[str, int]) -> None:
        keys = keys_of(list(rows))
        order = keys.argsort()
        self._index = Index(keys[order])
        found = np.fromiter(rows.values(), np.int32, len(rows))[order]
        self._rows = np.append(found, np.int32(NO_ROW))  # Where -1, for a missing key, points.

    def __call__(self, passage: PreparedBatch) -> Ints:
        """Each token's row, or `NO_ROW`."""
        lemmas, forms = passage.layer("lemma"), passage.layer("form", bare=True)
        exact, bare = self._of(lemmas.keys), self._of(passage.layer("lemma", bare=True).keys)
        rows: Ints = np.where(exact == NO_ROW, bare, exact)[lemmas.ids]
        missing = (rows == NO_ROW).nonzero()[0]
        strings, places = compact(forms.ids[missing], len(forms.keys))
        rows[missing] = self._of_beginnings(forms, strings)[places]
        return rows

    def _of(self, keys: Array) -> Ints:
        return self._rows[self._index.find(keys)]

    def _of_beginnings(self, forms: Words, strings: Array) -> Array:
        starts = forms.starts[strings, None]
        starts += forms.codes[starts] == ord("#")
        ends = np.minimum(starts + _PREFIX_SIZES, forms.ends[strings, None])
        rows = self._of(forms.substrings.keys(starts, ends).ravel()).reshape(ends.shape)
        return np.asarray(rows[np.arange(len(rows)), (rows != NO_ROW).argmax(axis=1)])


def _packed(steps: Array) -> Array:
    first, second = np.hsplit(steps, 2)
    packed: Array = first << 4 | second & 15
    return packed


def _unpacked(packed: Array) -> Array:
    steps = np.hstack([packed, packed * 16])
    steps >>= 4
    return steps
