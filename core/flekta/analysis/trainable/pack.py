"""The language pack: everything that the trained analyser knows, and its file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from flekta.analysis.perceptron import Features, Perceptron
from flekta.analysis.trainable.candidates.accents import Accents
from flekta.analysis.trainable.candidates.ranker import Ranker
from flekta.analysis.trainable.context import CANDIDATE_COLUMNS, FORM_COLUMNS
from flekta.analysis.trainable.lexicon.edits import (
    EDIT_MASK,
    Affixes,
    casing_of,
    ending_of,
    prefix_of,
)
from flekta.analysis.trainable.lexicon.lexicon import EVIDENCE, Lexicon
from flekta.analysis.trainable.lexicon.tables import Table
from flekta.analysis.trainable.lexicon.tagset import Tagset
from flekta.analysis.trainable.training.endings import MOST_COST
from flekta.arrays.ragged import Array
from flekta.arrays.spans import KEY_BITS
from flekta.errors import FlektaError
from flekta.runtime.storage import Archive, read_archive, write_archive

KIND, FORMAT = "flekta language pack", 1

# Each table's columns, and what they hold.
_TABLES = {
    "forms": {"edit": "edit", "lexeme_class": "class", "source": "source", "count": "count"},
    "lemmas": {"lexeme_class": "class", "casing": "count", "source": "source", "count": "count"},
    "stems": {"edit": "edit"},
    "finals": {"count": "count"},
    "seen_tags": {"tag": "tag", "count": "count"},
    "edits": {"outcome": "edit", "cost": "cost"},
    "classes": {"outcome": "class", "cost": "cost"},
    "tags": {"outcome": "tag", "cost": "cost"},
    "bases": {"outcome": "edit", "cost": "cost"},
}


@dataclass(frozen=True, eq=False)
class Pack:
    language: str
    lexicon: Lexicon
    marks: frozenset[str]  # The outlines of the numbers and marks that the lexicon has.
    accents: Accents
    ranker: Ranker
    disambiguator: Perceptron
    credits: tuple[str, ...] = ()  # The sources of the data, and their licences.

    def save(self, path: Path) -> None:
        lexicon = self.lexicon
        manifest = {
            "language": self.language,
            "credits": self.credits,
            "marks": sorted(self.marks),
            "prefixes": lexicon.affixes.prefixes,
            "endings": lexicon.affixes.endings,
            "tags": lexicon.tagset.tags,
            "ranker": self.ranker.templates,
            "disambiguator": self.disambiguator.features.templates,
        }
        arrays = {
            "classes": lexicon.tagset.classes,
            "variants": self.accents.variants,
            "patterns": self.accents.patterns,
            "ranker": self.ranker.weights,
            "disambiguator": self.disambiguator.weights,
            **_table_arrays("spellings", self.accents.spellings),
        }
        for name in _TABLES:
            arrays |= _table_arrays(name, getattr(lexicon, name))
        write_archive(path, KIND, FORMAT, Archive(manifest, arrays))

    @staticmethod
    def load(path: Path) -> Pack:
        archive = read_archive(path, KIND, FORMAT)
        try:
            return _pack(archive.manifest, archive.arrays)
        except (KeyError, TypeError, ValueError, IndexError, AttributeError, FlektaError) as error:
            raise FlektaError(
                f"The language pack {path} is damaged ({error}). Fetch it or train it again."
            ) from error


def _table_arrays(name: str, table: Table) -> dict[str, Array]:
    """Keys are stored as steps, and every array in the narrowest type that holds it."""
    columns = {"steps": np.diff(table.keys, prepend=0), **table.columns}
    return {
        f"{name}.{column}": values.astype(np.min_scalar_type(values.max(initial=0)))
        for column, values in columns.items()
    }


def _pack(manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> Pack:
    affixes = Affixes(_strings(manifest["prefixes"]), _strings(manifest["endings"]))
    tags = [_strings([upos, feats]) for upos, feats in manifest["tags"]]
    tagset = Tagset(tags, _within(arrays["classes"].reshape(-1, 3), 1 << 16).astype(np.int32))
    limits = {
        "edit": EDIT_MASK + 1,
        "class": len(tagset.classes),
        "tag": len(tags),
        "source": EVIDENCE + 1,
        "cost": MOST_COST + 1,
        "count": 1 << 16,
    }
    tables = {}
    for name, columns in _TABLES.items():
        tables[name] = _table(arrays, name, {key: limits[kind] for key, kind in columns.items()})
        for edits in (tables[name][key] for key, kind in columns.items() if kind == "edit"):
            _within(ending_of(edits.astype(np.int32)), len(affixes.endings))
            _within(prefix_of(edits), len(affixes.prefixes))
            _within(casing_of(edits), 3)
    patterns = _within(arrays["patterns"].ravel(), 1 << 62).astype(np.int64)
    variants = _within(arrays["variants"].reshape(0x2000, 4), 0x2000).astype(np.int32)
    spellings = _table(arrays, "spellings", {"pattern": len(patterns)})
    features = Features(FORM_COLUMNS, CANDIDATE_COLUMNS, _strings(manifest["disambiguator"]))
    _ = features.program  # Refuses a template that names no column.
    return Pack(
        str(manifest["language"]),
        Lexicon(affixes, tagset, **tables),
        frozenset(_strings(manifest["marks"])),
        Accents(variants, patterns, spellings),
        Ranker(_strings(manifest["ranker"]), arrays["ranker"]),
        Perceptron(features, arrays["disambiguator"]),
        _strings(manifest["credits"]),
    )


def _table(arrays: Mapping[str, Array], name: str, limits: Mapping[str, int]) -> Table:
    """Kernels check no index, so keys must be in order and in range."""
    if any(arrays[f"{name}.{key}"].itemsize > 4 for key in limits):
        raise ValueError(f"a column of {name} is too wide")
    steps = _within(arrays[f"{name}.steps"].ravel(), 1 << KEY_BITS)
    keys = _within(steps.cumsum(dtype=np.int64), 1 << KEY_BITS)
    columns = {key: _within(arrays[f"{name}.{key}"], limit) for key, limit in limits.items()}
    if any(column.shape != keys.shape for column in columns.values()):
        raise ValueError(f"the columns of {name} differ in length")
    return Table(keys, columns)


def _within(numbers: Array, limit: int) -> Array:
    if numbers.dtype.kind not in "iu" or (
        numbers.size and not 0 <= numbers.min() <= numbers.max() < limit
    ):
        raise ValueError("a number is out of range")
    return numbers


def _strings(values: Any) -> tuple[str, ...]:
    if not all(isinstance(value, str) for value in values):
        raise TypeError("text was expected")
    return tuple(values)
