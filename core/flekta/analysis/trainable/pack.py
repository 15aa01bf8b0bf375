"""The language pack: everything that the trained analyser knows, and its file.

Format 2 holds the arrays that the kernels read, uncompressed, so that it can be mapped into memory.
`format_1` converts the packs of release 0.1.0 as they are read.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from flekta.analysis.perceptron import Features, Perceptron
from flekta.analysis.trainable.candidates.ranker import Ranker
from flekta.analysis.trainable.context import CANDIDATE_COLUMNS, FORM_COLUMNS
from flekta.analysis.trainable.lexicon import tables
from flekta.analysis.trainable.lexicon.alphabet import ALPHABET_WIDTH
from flekta.analysis.trainable.lexicon.edits import PREFIX_COUNT, Affixes
from flekta.analysis.trainable.lexicon.lexicon import TABLE_COUNT, PackLexicon, bounded
from flekta.analysis.trainable.lexicon.tables import Tables
from flekta.analysis.trainable.lexicon.tagset import CLASS_WIDTH, TRAITS
from flekta.arrays.ragged import Array
from flekta.arrays.spans import KEY_BITS
from flekta.errors import FlektaError
from flekta.runtime.archive import Archive, read_archive, write_archive

KIND, FORMAT = "flekta language pack", 2
USUAL_REACH = 800  # Also that of a pack that names none.

_CODE_POINTS = 0x110000
_MOST_NUMBERS = 1 << 20  # Of tags, classes or traits.
_MOST_ROW_BITS = 256


@dataclass(frozen=True, eq=False)
class Pack:
    """A trained analyser, as `train_pack` gives it."""

    language: str
    lexicon: PackLexicon
    tags: Sequence[tuple[str, str]]  # UPOS and features.
    marks: frozenset[str]  # The outlines of the numbers and marks that the lexicon has.
    ranker_templates: tuple[str, ...]
    ranker: Ranker
    disambiguator: Perceptron
    reach: int  # A reading whose prior is so far behind is dropped before context is read.
    credits: tuple[str, ...] = ()  # The sources of the data, and their licences.

    def save(self, path: Path) -> None:
        """Write the pack to a file. The same pack always gives the same bytes."""
        manifest = {
            "language": self.language,
            "credits": self.credits,
            "marks": sorted(self.marks),
            "tags": self.tags,
            "reach": self.reach,
            "ranker": self.ranker_templates,
            "disambiguator": self.disambiguator.features.templates,
        }
        arrays = {
            "layouts": self.lexicon.tables.layouts,
            "bits": self.lexicon.tables.bits,
            "affix_letters": self.lexicon.affixes.letters,
            "affix_offsets": self.lexicon.affixes.offsets,
            "alphabet": self.lexicon.alphabet,
            "patterns": self.lexicon.patterns,
            "classes": self.lexicon.classes,
            "traits": self.lexicon.traits,
            "ranker": self.ranker.weights.astype(np.float16),  # Three digits are plenty.
            "disambiguator": self.disambiguator.weights,
        }
        write_archive(path, KIND, FORMAT, Archive(manifest, arrays), mapped=True)

    @staticmethod
    def load(path: Path, mapped: bool = False) -> Pack:
        """Read a pack of any format. Only a file that nobody will overwrite may be `mapped`."""
        archive = read_archive(path, KIND, FORMAT, mapped=mapped)
        try:
            return _pack(archive.manifest, archive.arrays)
        except (
            KeyError,
            TypeError,
            ValueError,
            IndexError,
            AttributeError,
            OverflowError,
            FlektaError,
        ) as error:
            raise FlektaError(
                f"The language pack {path} is damaged ({error}). Fetch it or train it again."
            ) from error


def _pack(manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> Pack:
    tags = [(upos, feats) for upos, feats in map(_strings, manifest["tags"])]
    if manifest["format"] == 1:
        from flekta.analysis.trainable.format_1 import converted

        arrays = converted(manifest, arrays, tags)
    features = Features(FORM_COLUMNS, CANDIDATE_COLUMNS, _strings(manifest["disambiguator"]))
    _ = features.program  # Refuses a template that names no column.
    templates = _strings(manifest["ranker"])
    return Pack(
        str(manifest["language"]),
        _lexicon(arrays, len(tags), any("by_head" in text for text in templates)),
        tags,
        frozenset(_strings(manifest["marks"])),
        templates,
        Ranker.of(templates, arrays["ranker"].astype(np.float32, casting="safe", copy=False)),
        Perceptron(features, arrays["disambiguator"]),
        min(max(int(manifest.get("reach", USUAL_REACH)), 0), _MOST_NUMBERS),
        _strings(manifest["credits"]),
    )


def _lexicon(arrays: Mapping[str, Array], tag_count: int, reads_parts: bool) -> PackLexicon:
    """Kernels check no index, so every array must have its type, its shape and its range."""

    def checked(name: str, dtype: type, row_shape: tuple[int, ...], limit: int | None) -> Array:
        array = arrays[name]
        if array.dtype != dtype or array.ndim == 0 or array.shape[1:] != row_shape:
            raise ValueError(f"{name} has the wrong shape")
        if limit and array.size and not 0 <= array.min() <= array.max() < limit:
            raise ValueError(f"a number of {name} is out of range")
        return np.ascontiguousarray(array)

    layouts = checked("layouts", np.int64, (tables.FIELD_COUNT, tables.LAYOUT_SIZE), 1 << 40)
    bits = checked("bits", np.int32, (), None)
    letters = checked("affix_letters", np.int32, (), _CODE_POINTS)
    offsets = checked("affix_offsets", np.int64, (), len(letters) + 1)
    lexicon = PackLexicon(
        Tables(layouts, bits),
        Affixes(letters, offsets),
        checked("alphabet", np.int32, (ALPHABET_WIDTH,), _CODE_POINTS),
        checked("patterns", np.int64, (), 1 << 62),
        checked("classes", np.int32, (CLASS_WIDTH,), _MOST_NUMBERS),
        checked("traits", np.int32, (len(TRAITS),), _MOST_NUMBERS),
        reads_parts,
    )
    _check_layouts(layouts, 32 * len(bits))
    if len(offsets) < PREFIX_COUNT + 2 or (np.diff(offsets) < 0).any():
        raise ValueError("the affixes are out of order")
    if min(len(lexicon.patterns), len(lexicon.classes), tag_count, len(bits) - 1) < 1:
        raise ValueError("a table is empty")
    if len(lexicon.traits) != tag_count:
        raise ValueError("the tags differ in number")
    return bounded(lexicon)


def _check_layouts(layouts: Array, bit_count: int) -> None:
    is_valid = (
        len(layouts) == TABLE_COUNT
        and layouts[:, :, tables.STRIDE].max() <= _MOST_ROW_BITS
        and layouts[:, :, tables.MASK].max() < 1 << 32
        and layouts[:, :, tables.KEY_SHIFT].max() <= KEY_BITS
        and layouts[:, [tables.FIRST_KEY, tables.FIRST_ENTRY], tables.CEILING].max() <= bit_count
    )
    if not is_valid:
        raise ValueError("a table has no valid layout")


def _strings(values: Any) -> tuple[str, ...]:
    if not all(isinstance(value, str) for value in values):
        raise TypeError("text was expected")
    return tuple(values)
