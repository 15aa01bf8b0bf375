"""Between our columns and Arrow's, by buffer: `pyarrow.array` would import pandas."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from flekta.text.columns import Array, Column
from flekta.text.strings import Strings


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
    return from_strings(Strings.of(texts))


def from_objects(texts: Array) -> tuple[Any, Array]:
    """Each string object of an object array once, and which of them each item is.

    A tag is one object in thousands of rows, and its address is quicker to hash than its text.
    """
    addresses = np.frombuffer(texts.tobytes(), np.int32).reshape(len(texts), texts.itemsize // 4)
    places, ids = distinct_rows(list(addresses.T))
    return from_texts(texts[places].tolist()), ids


def from_strings(strings: Strings) -> Any:
    return from_spans(strings.data, strings.starts[strings.ids], strings.ends[strings.ids])


def interned(array: Any) -> Column[str]:
    encoded = array.dictionary_encode()
    return Column(encoded.dictionary.to_pylist(), to_numbers(encoded.indices))


def distinct_rows(columns: Sequence[Array]) -> tuple[Array, Array]:
    """Of a table of integers: a place where each distinct row stands, and each row's number."""
    table = np.stack(columns, axis=1, dtype=np.int32)
    buffers = [None, pa.py_buffer(table.ravel())]
    encoded = pa.Array.from_buffers(pa.binary(4 * len(columns)), len(table), buffers)
    ids = to_numbers(encoded.dictionary_encode().indices)
    places = np.empty(ids.max(initial=-1) + 1, np.int64)
    places[ids] = np.arange(len(ids))
    return places, ids
