"""The tokens of one row group, out of Arrow's lists. Threads do this, mostly without the GIL."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from flekta.arrays.ragged import Column, Flags, Ints, offsets_of, select_runs
from flekta.formats import arrow
from flekta.formats.parquet.token_layers import LAYERS


class StoredTokens(NamedTuple):
    """The arrays are those of `Documents`."""

    texts: list[str]
    layers: dict[str, Column[str]]
    starts: Ints
    sentence_offsets: Ints
    document_offsets: Ints


def count_values(file: Any, group: int, columns: list[str]) -> int:
    """How many items the lists in some columns of a row group have."""
    prefixes = tuple(f"{name}." for name in columns)
    leaves = map(file.schema.column, range(file.metadata.num_columns))
    lists = {n: leaf.path for n, leaf in enumerate(leaves) if leaf.max_repetition_level}
    lists = {n: path for n, path in lists.items() if path.startswith(prefixes)}
    # On damaged metadata, reading raises an error, but `column` would abort the process.
    next(file.iter_batches(1, [group], list(lists.values()), use_threads=False), None)
    return sum(file.metadata.row_group(group).column(number).num_values for number in lists)


def stored_tokens(table: Any, pattern: str | None) -> StoredTokens:
    """With a `pattern`, only the sentences in which it finds some form or lemma."""
    sizes, document_offsets = _flat(table, "sentence_lengths")
    sentence_offsets = offsets_of(arrow.to_numbers(sizes))
    if (np.diff(sentence_offsets) < 1).any():
        raise ValueError("it has an empty sentence")
    token_offsets = sentence_offsets[document_offsets]
    arrays = {}
    for name in {"start", *LAYERS}.intersection(table.column_names):
        arrays[name], offsets = _flat(table, name)
        if not np.array_equal(offsets, token_offsets):
            raise ValueError("its layers differ in length")
    texts = table["text"].to_pylist()

    if pattern is not None:
        _check_last_tokens(texts, arrays, token_offsets)
        is_found = _found(arrays["form"], pattern) | _found(arrays["lemma"], pattern)
        is_kept = np.logical_or.reduceat(is_found, sentence_offsets[:-1])
        document_offsets = offsets_of(is_kept)[document_offsets]
        sentence_offsets, tokens = select_runs(sentence_offsets, np.flatnonzero(is_kept))
        arrays = {name: array.take(arrow.from_numbers(tokens)) for name, array in arrays.items()}
    starts = arrow.to_numbers(arrays.pop("start"))
    layers = {name: arrow.interned(array) for name, array in arrays.items()}
    return StoredTokens(texts, layers, starts, sentence_offsets, document_offsets)


def _flat(table: Any, name: str) -> tuple[Any, Ints]:
    lists = table[name].combine_chunks()
    return lists.flatten(), offsets_of(arrow.to_numbers(lists.value_lengths()))


def _found(strings: Any, pattern: str) -> Flags:
    encoded = strings.dictionary_encode()
    per_value = arrow.to_numbers(pc.match_substring_regex(encoded.dictionary, pattern))
    return per_value.astype(np.bool_).take(arrow.to_numbers(encoded.indices))


def _check_last_tokens(texts: list[str], arrays: dict[str, Any], token_offsets: Ints) -> None:
    """An edit of a text may lie in a sentence that is left out, but it moves the last token."""
    documents = np.flatnonzero(np.diff(token_offsets))
    lasts = arrow.from_numbers(token_offsets[1:][documents] - 1)
    forms, starts = arrow.interned(arrays["form"].take(lasts)), arrays["start"].take(lasts)
    filled = map(texts.__getitem__, documents.tolist())
    if not all(map(str.startswith, filled, forms, arrow.to_numbers(starts).tolist())):
        raise ValueError("its tokens are not those of its texts")
