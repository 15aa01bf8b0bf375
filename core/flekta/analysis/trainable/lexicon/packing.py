"""Tables as columns of numbers, and their packing into the bits that `tables` reads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon import tables
from flekta.analysis.trainable.lexicon.tables import Tables
from flekta.arrays.ragged import Array, select_runs
from flekta.arrays.spans import KEY_BITS, seed_of

_WORD_BITS = 32
_WORD_MASK = (1 << _WORD_BITS) - 1
# A bucket has up to so many keys on average. Fewer would be quicker, and take more room.
_BUCKET_LOAD = 6


@dataclass(frozen=True, eq=False)
class KeyedRows:
    """Entries sorted by key. A key may have several, and the strings themselves are not kept."""

    keys: Array  # int64
    columns: Mapping[str, Array]  # Those named in `tables.ENTRY_FIELDS` are packed.

    @staticmethod
    def of(keys: Array, columns: Mapping[str, Array]) -> KeyedRows:
        """Entries of one key stay in the order given."""
        return KeyedRows(keys, columns).where(keys.argsort(kind="stable"))

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def where(self, kept: Array) -> KeyedRows:
        return KeyedRows(self.keys[kept], {name: self[name][kept] for name in self.columns})

    def joined(self, other: KeyedRows) -> KeyedRows:
        columns = {name: np.concatenate([self[name], other[name]]) for name in self.columns}
        return KeyedRows.of(np.concatenate([self.keys, other.keys]), columns)


NO_TABLE = KeyedRows(np.zeros(0, np.int64), {})


def run_starts(keys: Array) -> Array:
    """Whether each key differs from the one before it."""
    first = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=first[1:])
    return first


def pack_table(table: KeyedRows, check_bits: int | None = None) -> Tables:
    """Pack one table: quickly and with whole keys or, given `check_bits`, tightly.

    A string that the table lacks is then found all the same about `5 / 2**check_bits` of the time.
    """
    offsets = np.append(run_starts(table.keys).nonzero()[0], len(table.keys))
    keys = table.keys[offsets[:-1]]
    entries = {
        field: table[name]
        for field, name in enumerate(tables.ENTRY_FIELDS, tables.EDIT)
        if name in table.columns
    }
    runs = np.arange(len(keys))
    if check_bits and len(keys):
        distinct, runs = _equal_runs(offsets, list(entries.values()))
        offsets, kept = select_runs(offsets, distinct)
        entries = {field: column[kept] for field, column in entries.items()}

    bucket_bits = max((len(keys) // _BUCKET_LOAD).bit_length(), KEY_BITS - _WORD_BITS)
    bucket_shift = KEY_BITS - bucket_bits
    check_bits = min(check_bits or bucket_shift, bucket_shift)
    check_shift = bucket_shift - check_bits
    first_keys = (keys >> bucket_shift).searchsorted(np.arange((1 << bucket_bits) + 1))
    checks = (keys >> check_shift) & ((1 << check_bits) - 1)

    parts = [
        _pack_rows({tables.FIRST_KEY: first_keys}),
        _pack_rows({tables.CHECK: checks, tables.RUN: runs}, least_first_width=check_bits),
        _pack_rows({tables.FIRST_ENTRY: offsets}),
        _pack_rows(entries),
    ]
    joined = concatenate(parts)
    present = joined.layouts[:, :, tables.MASK, np.newaxis] > 0
    layout = (joined.layouts * present).sum(axis=0, keepdims=True)
    layout[0, tables.FIRST_KEY, tables.KEY_SHIFT] = bucket_shift
    layout[0, tables.CHECK, tables.KEY_SHIFT] = check_shift
    return Tables(layout, joined.bits)


def concatenate(parts: Sequence[Tables]) -> Tables:
    """The tables of all parts, numbered in turn."""
    layouts, start = [], 0
    for part in parts:
        moved = part.layouts.copy()
        moved[:, :, tables.START] += start
        layouts.append(moved)
        start += _WORD_BITS * len(part.bits)
    return Tables(np.concatenate(layouts), np.concatenate([part.bits for part in parts]))


def _equal_runs(offsets: Array, columns: Sequence[Array]) -> tuple[Array, Array]:
    """One run of each content, and for every run the number of its content."""
    digests = np.zeros(offsets[-1], np.int64)
    for column in columns:
        digests = (digests << 23) ^ seed_of(digests + column)
    places = np.arange(offsets[-1]) - offsets[:-1].repeat(np.diff(offsets))
    totals = np.add.reduceat(digests * (2 * seed_of(places) + 1), offsets[:-1])
    _, distinct, contents = np.unique(totals, return_index=True, return_inverse=True)
    return distinct, contents


def _pack_rows(columns: Mapping[int, Array], least_first_width: int = 0) -> Tables:
    """Columns of equal length, by field, with the numbers of a row side by side."""
    widths = [int(column.max(initial=0)).bit_length() for column in columns.values()]
    if least_first_width:
        widths[0] = least_first_width
    stride = sum(widths)
    row_count = max(map(len, columns.values()), default=0)
    layouts = np.zeros((1, tables.FIELD_COUNT, tables.LAYOUT_SIZE), np.int64)
    words = np.zeros(row_count * stride // _WORD_BITS + 2)
    start = 0
    for (field, column), width in zip(columns.items(), widths, strict=True):
        layouts[0, field] = start, stride, (1 << width) - 1, column.max(initial=0), 0
        positions = np.arange(row_count) * stride + start
        shifted = column.astype(np.int64) << (positions & (_WORD_BITS - 1))
        # No two numbers share a bit, so adding them up sets the bits.
        homes = positions // _WORD_BITS
        words += np.bincount(homes, shifted & _WORD_MASK, len(words))
        words += np.bincount(homes + 1, shifted >> _WORD_BITS, len(words))
        start += width
    return Tables(layouts, words.astype(np.uint32).view(np.int32))
