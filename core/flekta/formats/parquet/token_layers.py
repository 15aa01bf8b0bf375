"""The string layers of tokens, between flekta's tables and Arrow's dictionary arrays.

Lemmas and stems would take much of the file if each layer spelt them again. So format 2 leaves a
stem null where it is the lemma, and writes `~` in an extra for the stem that it begins with.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from flekta.arrays.ragged import Array, Column, Ints, by_first_use
from flekta.arrays.string_table import StringTable
from flekta.arrays.strings import Strings
from flekta.formats import arrow
from flekta.formats.escapes import escape, unescape
from flekta.formats.layers import chunk_names, layer_strings, per_tag
from flekta.text.analyses import FIELDS, Analyses, Tag, TagTable
from flekta.text.documents import Documents

LAYERS = ("form", *FIELDS, "extras", "chunk")

_STEM_MARK, _ESCAPED_STEM_MARK = "~", "\\u007E"
_TAG_LAYERS = ("upos", "feats", "source", "extras")


def encode_layers(documents: Documents) -> dict[str, Any]:
    """A dictionary array for each of `LAYERS`, with an item per token."""
    forms, chunks = documents.layer("form"), chunk_names(documents)
    used_forms, form_ids = by_first_use(forms.ids, len(forms.values))
    analyses, row_ids = documents.analysed()
    rows, row_ids = by_first_use(row_ids, len(analyses))
    analyses = analyses.take(rows)
    per_row = {name: layer_strings(analyses, name) for name in FIELDS}
    per_row["extras"] = per_tag(analyses, _extras_of)
    has_own_stem = analyses.stem_ids != analyses.lemma_ids
    row_ids = row_ids.astype(np.intp)  # Or numpy would convert them anew for each layer.
    counts = np.bincount(row_ids, minlength=len(rows))
    layers = {"form": _dictionary(forms.values.packed(used_forms), form_ids)}
    for name, strings in per_row.items():
        is_stored = has_own_stem if name == "stem" else None
        layers[name] = _dictionary(strings, row_ids, counts, is_stored)
    layers["chunk"] = _dictionary(Strings.of(chunks.values), chunks.ids)
    return layers


def _dictionary(
    items: Strings, ids: Array, counts: Array | None = None, is_stored: Array | None = None
) -> Any:
    """`items[ids]`, with null for the items that are not stored. `counts` is `bincount(ids)`.

    The commonest values come first, which makes the indices compress a tenth better. Ties go by
    the order of `items`, so the bytes never depend on what the analyser has seen before.
    """
    counts = np.bincount(ids, minlength=len(items.ids)) if counts is None else counts
    stored = np.flatnonzero(counts if is_stored is None else is_stored)
    # A dictionary with a repeated value would make Parquet spell out every token.
    distinct = arrow.from_spans(items.data, items.starts, items.ends).dictionary_encode()
    values = arrow.to_numbers(distinct.indices).take(items.ids.take(stored))
    used, values = by_first_use(values, len(distinct.dictionary))
    order = np.argsort(-np.bincount(values, counts.take(stored)), kind="stable")
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    indices = np.zeros(len(items.ids), np.int32)
    indices[stored] = ranks.take(values)
    present = None if is_stored is None else is_stored.take(ids)
    dictionary = distinct.dictionary.take(arrow.from_numbers(used.take(order))).cast(pa.string())
    return pa.DictionaryArray.from_arrays(
        arrow.from_numbers(indices.take(ids), present), dictionary, safe=False
    )


def _extras_of(tag: Tag) -> str:
    values = {name: _STEM_MARK + escape(rest) for name, rest in tag.after_stem}
    for name, value in tag.extras:
        if value.startswith(_STEM_MARK):
            values[name] = _ESCAPED_STEM_MARK + escape(value.removeprefix(_STEM_MARK))
        elif value:
            values[name] = escape(value)
    return "|".join(f"{name}={values[name]}" for name in sorted(values))


def decode_analyses(
    layers: Mapping[str, Column[str]], strings: StringTable, version: int
) -> tuple[Analyses, Ints]:
    """The distinct analyses of stored layers, and each token's row. A null stem comes as `""`."""
    places, row_ids = arrow.distinct_rows([column.ids for column in layers.values()])
    tags = TagTable()
    lemma_ids, stem_ids = (
        strings.add(layers[name].values).take(layers[name].ids.take(places))
        for name in ("lemma", "stem")
    )
    columns = [layers[name] for name in _TAG_LAYERS]
    tag_places, tag_numbers = arrow.distinct_rows([column.ids.take(places) for column in columns])
    fields = (Column(column.values, column.ids.take(places[tag_places])) for column in columns)
    tag_ids = tags.add(_tag_of(version, *row) for row in zip(*fields, strict=True))
    analyses = Analyses.from_ids(strings, tags, lemma_ids, stem_ids, tag_ids.take(tag_numbers))
    return analyses.with_stems(), row_ids


def _tag_of(version: int, upos: str, feats: str, source: str, extras: str) -> Tag:
    whole, after_stem = [], []
    for attribute in extras.split("|"):
        name, _, value = attribute.partition("=")
        if not name[:1].isupper():
            continue
        if version > 1 and value.startswith(_STEM_MARK):
            after_stem.append((name, unescape(value.removeprefix(_STEM_MARK))))
        else:
            whole.append((name, unescape(value)))
    return Tag(upos, feats, source, tuple(whole), tuple(after_stem))
