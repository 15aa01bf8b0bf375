"""Converting the arrays of a format-1 pack, which holds each table as plain sorted columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from flekta.analysis.trainable.lexicon import lexicon
from flekta.analysis.trainable.lexicon.alphabet import MOST_ACCENTS, MOST_LETTERS, alphabet_of
from flekta.analysis.trainable.lexicon.edits import PREFIX_COUNT, Affixes, edit_of
from flekta.analysis.trainable.lexicon.packing import NO_TABLE, KeyedRows, concatenate, pack_table
from flekta.analysis.trainable.lexicon.tables import MOST_COST
from flekta.analysis.trainable.lexicon.tagset import CLASS_WIDTH, traits_of
from flekta.arrays.ragged import Array
from flekta.arrays.spans import KEY_BITS

# Each table's name in the file, and the field that each of its columns holds.
_ENTRY = {"lexeme_class": "class", "source": "source", "count": "count"}
_TABLES = {
    lexicon.FORMS: ("forms", {"edit": "edit", **_ENTRY}),
    lexicon.LEMMAS: ("lemmas", {"casing": "casing", **_ENTRY}),
    lexicon.STEMS: ("stems", {"edit": "edit"}),
    lexicon.SEEN_TAGS: ("seen_tags", {"tag": "tag", "count": "count"}),
    lexicon.SPELLINGS: ("spellings", {"pattern": "pattern"}),
    lexicon.LEMMA_ENDINGS: ("finals", {"count": "count"}),
    lexicon.EDIT_GUESSER: ("edits", {"outcome": "edit", "cost": "cost"}),
    lexicon.CLASS_GUESSER: ("classes", {"outcome": "class", "cost": "cost"}),
    lexicon.TAG_GUESSER: ("tags", {"outcome": "tag", "cost": "cost"}),
    lexicon.STEM_GUESSER: ("bases", {"outcome": "edit", "cost": "cost"}),
}


def converted(
    manifest: Mapping[str, Any], arrays: Mapping[str, Array], tags: Sequence[tuple[str, str]]
) -> dict[str, Array]:
    """The arrays of format 2, with whole keys, so that nothing is lost."""
    if len(manifest["prefixes"]) > PREFIX_COUNT:
        raise ValueError("there are too many prefixes")
    affixes = Affixes.of(manifest["prefixes"], manifest["endings"])
    classes = _within(arrays["classes"].reshape(-1, CLASS_WIDTH), 1 << 16).astype(np.int32)
    patterns = _within(arrays["patterns"].ravel(), 1 << 62).astype(np.int64)
    variants = _within(arrays["variants"].reshape(MOST_LETTERS, 1 + MOST_ACCENTS), MOST_LETTERS)
    limits = {
        "edit": edit_of(len(manifest["endings"]), 0, 0, 0),
        "class": len(classes),
        "tag": len(tags),
        "pattern": len(patterns),
        "casing": 3,
        "source": lexicon.SOURCE_COUNT,
        "count": 1 << 16,
        "cost": MOST_COST + 1,
    }
    tables = [NO_TABLE] * lexicon.TABLE_COUNT
    for number, (name, fields) in _TABLES.items():
        tables[number] = _table(arrays, name, fields, limits)
    packed = concatenate([pack_table(table) for table in tables])
    return {
        "layouts": packed.layouts,
        "bits": packed.bits,
        "affix_letters": affixes.letters,
        "affix_offsets": affixes.offsets,
        "alphabet": alphabet_of(variants[:, 1:]),
        "patterns": np.append(patterns, 0),  # A language without diacritics had none.
        "classes": classes,
        "traits": traits_of(tags),
        "ranker": arrays["ranker"],
        "disambiguator": arrays["disambiguator"],
    }


def _table(
    arrays: Mapping[str, Array], name: str, fields: Mapping[str, str], limits: Mapping[str, int]
) -> KeyedRows:
    """Keys are stored as the steps from each to the next."""
    steps = _within(arrays[f"{name}.steps"].ravel(), 1 << KEY_BITS)
    keys = _within(steps.cumsum(dtype=np.int64), 1 << KEY_BITS)
    columns = {
        field: _within(arrays[f"{name}.{column}"], limits[field])
        for column, field in fields.items()
    }
    if any(column.shape != keys.shape for column in columns.values()):
        raise ValueError(f"the columns of {name} differ in length")
    return KeyedRows(keys, columns)


def _within(numbers: Array, limit: int) -> Array:
    if numbers.dtype.kind not in "iu":
        raise ValueError("whole numbers were expected")
    if numbers.size and not 0 <= numbers.min() <= numbers.max() < limit:
        raise ValueError("a number is out of range")
    return numbers
