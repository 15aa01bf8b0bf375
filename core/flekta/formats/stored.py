"""Turning the layers that a file stores back into analyses and chunks."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pyarrow.compute as pc

from flekta.arrays.ragged import Column, Ints, objects, owners
from flekta.formats import arrow
from flekta.formats.escapes import unescape
from flekta.text.analyses import Analyses
from flekta.text.documents import Chunks
from flekta.text.tokens import CHUNK_KINDS


def parse_attributes(array: Any, names: Collection[str]) -> tuple[dict[str, Column[str]], bool]:
    """Of strings `Name=value|...`: a column per name, and whether there were other names.

    A column's value 0 is the empty string.
    """
    split = pc.split_pattern(array, "|")
    items, rows = split.flatten().dictionary_encode(), owners(arrow.to_numbers(split.offsets))
    pairs = pc.split_pattern(items.dictionary, "=", max_splits=1)
    halves, bounds = pairs.flatten(), arrow.to_numbers(pairs.offsets)
    keys = arrow.interned(halves.take(arrow.from_numbers(bounds[:-1])))
    values = objects(halves.take(arrow.from_numbers(bounds[1:] - 1)).to_pylist())
    escaped = arrow.to_numbers(pc.indices_nonzero(pc.match_substring(items.dictionary, "\\")))
    values[escaped] = objects([unescape(value) for value in values[escaped]])
    item_ids = arrow.to_numbers(items.indices)
    columns, key_ids = {}, keys.ids[item_ids]
    for name in names:
        key = keys.values.index(name) if name in keys.values else -1
        is_named, places = keys.ids == key, np.flatnonzero(key_ids == key)
        ids = np.zeros(len(array), np.int32)
        ids[rows[places]] = is_named.cumsum()[item_ids[places]]
        columns[name] = Column(["", *values[is_named].tolist()], ids)
    return columns, not set(keys.values) <= {*names, "_", ""}


def analyses_of(columns: Mapping[str, Column[str]]) -> tuple[Analyses, Ints]:
    """Columns of one length as a table of their distinct rows, and each item's row."""
    places, ids = arrow.distinct_rows([column.ids for column in columns.values()])
    table = {name: objects(column.values)[column.ids[places]] for name, column in columns.items()}
    return Analyses(table).with_stems(), ids


def chunks_of(names: Column[str], sentence_offsets: Ints) -> Chunks:
    """From each token's `NG:3`. Any other name is no chunk."""
    prefixes = [name.partition(":")[0] for name in names.values]
    numbers = [CHUNK_KINDS.index(kind) if kind in CHUNK_KINDS else -1 for kind in prefixes]
    kinds = np.array(numbers, np.int8)[names.ids]
    members = np.flatnonzero(kinds >= 0)
    places, groups = arrow.distinct_rows([owners(sentence_offsets)[members], names.ids[members]])
    ids = np.full(len(names), -1, np.int32)
    ids[members] = groups
    return Chunks(ids, kinds[members[places]])
