"""Between our columns and Arrow's, by buffer: `pyarrow.array` would import pandas."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from flekta.arrays.ragged import Array, Column, compact, lengths, offsets_of
from flekta.arrays.strings import Strings

_NUMPY_TYPES = {
    pa.bool_(): "int8",
    pa.int64(): "int64",
    pa.float64(): "float64",
    pa.date32(): "datetime64[s]",
    pa.timestamp("us"): "datetime64[us]",
}


def from_numbers(numbers: Array) -> Any:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def to_numbers(array: Any) -> Array:
    if array.null_count:
        raise ValueError("values are missing")
    if not len(array):
        return np.zeros(0, np.int32)
    numbers = array.cast(pa.int32())
    return np.frombuffer(numbers.buffers()[1], np.int32, len(numbers), numbers.offset * 4).copy()


def from_spans(data: Array, starts: Array, ends: Array) -> Any:
    """A string array of spans of UTF-8 that follow one another without overlap."""
    offsets = np.zeros(2 * len(starts) + 1, np.int64)
    offsets[1::2], offsets[2::2] = starts, ends
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    spans_and_gaps = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)
    return spans_and_gaps.take(from_numbers(np.arange(1, len(offsets) - 1, 2)))


def from_texts(texts: Sequence[str]) -> Any:
    strings = Strings.of(texts)
    return from_spans(strings.data, strings.starts, strings.ends)


def from_lists(offsets: Array, items: Any, nullable: bool = False) -> Any:
    kind = pa.list_(pa.field("element", items.type, nullable))
    return pa.ListArray.from_arrays(from_numbers(offsets.astype(np.int32)), items, kind)


def from_values(values: Sequence[Any], kind: Any) -> Any:
    """Python values that are all of this Arrow type, or `None`."""
    if pa.types.is_list(kind):
        rows = [value or () for value in values]
        items = from_values(list(chain.from_iterable(rows)), kind.value_type)
        array = from_lists(offsets_of(lengths(rows)), items, nullable=True)
    elif kind == pa.string():
        array = from_texts([value or "" for value in values]).cast(kind)
    else:
        numbers = np.array([value or 0 for value in values], _NUMPY_TYPES[kind])
        array = from_numbers(numbers).cast(kind)
    present = np.packbits([value is not None for value in values], bitorder="little")
    buffers = [pa.py_buffer(present), *array.buffers()[1 : kind.num_buffers]]
    children = [array.values] if pa.types.is_list(kind) else None
    return pa.Array.from_buffers(kind, len(values), buffers, children=children)


def interned(array: Any) -> Column[str]:
    """Strings, plain or in a dictionary. A null becomes the empty string."""
    encoded = array.dictionary_encode()
    dictionary, ids = encoded.dictionary.cast(pa.large_string()), encoded.indices
    if len(ids) < len(dictionary) and not ids.null_count:  # A few items taken from a long array.
        used, numbers = compact(to_numbers(ids), len(dictionary))
        return Column(dictionary.take(from_numbers(used)).to_pylist(), numbers)
    values = dictionary.to_pylist()
    if ids.null_count:
        ids = ids.cast(pa.int32()).fill_null(from_numbers(np.array([len(values)], np.int32))[0])
        values.append("")
    return Column(values, to_numbers(ids))


def distinct_rows(columns: Sequence[Array]) -> tuple[Array, Array]:
    """Of a table of integers: a place where each distinct row stands, and each row's number."""
    table = np.stack(columns, axis=1, dtype=np.int32)
    buffers = [None, pa.py_buffer(table.ravel())]
    rows = pa.Array.from_buffers(pa.binary(table.itemsize * len(columns)), len(table), buffers)
    numbers = to_numbers(rows.dictionary_encode().indices)
    places = np.empty(numbers.max(initial=-1) + 1, np.int64)
    places[numbers] = np.arange(len(numbers))
    return places, numbers
