"""The string layers of tokens, between flekta's tables and Arrow's dictionary arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from flekta.arrays.ragged import Array, Column, Ints, by_first_use
from flekta.arrays.string_table import StringTable
from flekta.arrays.strings import Strings, side_by_side
from flekta.formats import arrow
from flekta.formats.escapes import unescape
from flekta.formats.layers import attribute_columns, chunk_names, layer_strings, repeated
from flekta.text.analyses import FIELDS, Analyses, Tag, TagTable
from flekta.text.documents import Documents

LAYERS = ("form", *FIELDS, "extras", "chunk")

_TAG_LAYERS = ("upos", "feats", "source", "extras")
_STEM = "\0"  # A stored value has it only as an escape.


def encode_layers(documents: Documents) -> dict[str, Any]:
    """A dictionary array for each of `LAYERS`, with an item per token."""
    forms, chunks = documents.layer("form"), chunk_names(documents)
    used_forms, form_ids = by_first_use(forms.ids, len(forms.values))
    analyses, row_ids = documents.analysed()
    rows, row_ids = by_first_use(row_ids, len(analyses))
    analyses = analyses.take(rows)
    per_row = {name: layer_strings(analyses, name) for name in FIELDS}
    per_row["extras"] = _extras(analyses)
    row_ids = row_ids.astype(np.intp)  # Or numpy would convert them anew for each layer.
    counts = np.bincount(row_ids, minlength=len(rows))
    layers = {"form": _dictionary(forms.values.packed(used_forms), form_ids)}
    for name, strings in per_row.items():
        layers[name] = _dictionary(strings, row_ids, counts)
    layers["chunk"] = _dictionary(Strings.of(chunks.values), chunks.ids)
    return layers


def _dictionary(items: Strings, ids: Array, counts: Array | None = None) -> Any:
    """`items[ids]`. `counts` is `bincount(ids)`.

    The commonest values come first, which makes the indices compress a tenth better. Ties go by
    the order of `items`, so the bytes never depend on what the analyser has seen before.
    """
    counts = np.bincount(ids, minlength=len(items.ids)) if counts is None else counts
    stored = np.flatnonzero(counts)
    # A dictionary with a repeated value would make Parquet spell out every token.
    distinct = arrow.from_spans(items.data, items.starts, items.ends).dictionary_encode()
    values = arrow.to_numbers(distinct.indices).take(items.ids.take(stored))
    used, values = by_first_use(values, len(distinct.dictionary))
    order = np.argsort(-np.bincount(values, counts.take(stored)), kind="stable")
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    indices = np.zeros(len(items.ids), np.int32)
    indices[stored] = ranks.take(values)
    dictionary = distinct.dictionary.take(arrow.from_numbers(used.take(order))).cast(pa.string())
    return pa.DictionaryArray.from_arrays(
        arrow.from_numbers(indices.take(ids)), dictionary, safe=False
    )


def _extras(analyses: Analyses) -> Strings:
    """Each row's `Analysis=ev+Noun|StemTag=Noun`."""
    values = {name: layer_strings(analyses, name) for name in analyses.extras}
    columns, _ = attribute_columns(values, len(analyses))
    return side_by_side(*columns) if columns else repeated("", len(analyses))


def decode_analyses(
    layers: Mapping[str, Column[str]], strings: StringTable
) -> tuple[Analyses, Ints]:
    """The distinct analyses of stored layers, and each token's row. A layer may be missing."""
    names = (*FIELDS, "extras")
    places, row_ids = arrow.distinct_rows([layers[name].ids for name in names if name in layers])
    rows = dict.fromkeys(names, Column([""], np.zeros(len(places), np.int32)))
    for name in rows.keys() & layers.keys():
        rows[name] = Column(layers[name].values, layers[name].ids.take(places))
    if any(rows["extras"].values):
        rows["extras"] = Column.of(map(_without_stem, rows["extras"], rows["stem"]))
    lemma_ids, stem_ids = (
        strings.add(rows[name].values).take(rows[name].ids) for name in ("lemma", "stem")
    )
    columns = [rows[name] for name in _TAG_LAYERS]
    tag_places, tag_numbers = arrow.distinct_rows([column.ids for column in columns])
    fields = (Column(column.values, column.ids.take(tag_places)) for column in columns)
    tags = TagTable()
    tag_ids = tags.add(_tag_of(*row) for row in zip(*fields, strict=True))
    analyses = Analyses.from_ids(strings, tags, lemma_ids, stem_ids, tag_ids.take(tag_numbers))
    return analyses.with_stems(), row_ids


def _without_stem(extras: str, stem: str) -> str:
    """Many words share a tag once `Analysis=ev+Noun` has a mark in place of its stem."""
    name, _, rest = extras.partition("=")
    if stem.isalpha() and rest.startswith(stem):
        return f"{name}={_STEM}{rest[len(stem) :]}"
    return extras


def _tag_of(upos: str, feats: str, source: str, extras: str) -> Tag:
    attributes = (attribute.partition("=") for attribute in extras.split("|"))
    pairs = [(name, value) for name, _, value in attributes if name[:1].isupper()]
    whole = ((name, unescape(value)) for name, value in pairs if not value.startswith(_STEM))
    after_stem = ((name, unescape(value[1:])) for name, value in pairs if value.startswith(_STEM))
    return Tag(upos, feats, source, tuple(whole), tuple(after_stem))
