"""Joining small batches into ones of a useful size, and leaving documents out of one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from flekta.text.batch import BATCH_CHARACTERS, Batch, Metadata

# What a document costs beyond its text, so that a million empty ones are not one batch.
_CHARACTERS_PER_DOCUMENT = 30


def joined(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Batches with stored analyses pass as they are. The end of a burst is passed on at once."""
    waiting: list[Batch] = []
    size = 0
    for batch in batches:
        if waiting and (batch.stored is not None or batch.ends_burst or size >= BATCH_CHARACTERS):
            yield replace(_join(waiting), ends_burst=batch.ends_burst)
            waiting, size = [], 0
        if batch.stored is not None:
            yield batch
        elif batch.texts:
            waiting.append(batch)
            size += sum(map(len, batch.texts)) + _CHARACTERS_PER_DOCUMENT * len(batch.texts)
    if waiting:
        yield _join(waiting)


def _join(batches: Sequence[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    parts = [batch.metadata for batch in batches]
    sizes = [len(batch.texts) for batch in batches]
    labels = [part.labels or [()] * size for part, size in zip(parts, sizes, strict=True)]
    errors = [part.errors or [""] * size for part, size in zip(parts, sizes, strict=True)]
    has_table = any(part.table for part in parts)
    metadata = Metadata(
        ids=list(chain.from_iterable(part.ids or () for part in parts)),
        labels=list(chain(*labels)) if any(part.labels for part in parts) else None,
        columns=stacked([part.columns for part in parts], sizes),
        table=stacked([batch.as_table() for batch in batches], sizes) if has_table else {},
        text_columns=next((part.text_columns for part in parts if part.text_columns), ()),
        label_column=next((part.label_column for part in parts if part.label_column), ""),
        unlabelled=list(chain.from_iterable(part.unlabelled or () for part in parts)) or None,
        errors=list(chain(*errors)) if any(part.errors for part in parts) else None,
    )
    return Batch(list(chain.from_iterable(batch.texts for batch in batches)), metadata)


def stacked(
    tables: Sequence[Mapping[str, Sequence[Any]]], sizes: Sequence[int]
) -> dict[str, list[Any]]:
    """One table under another. A column is empty in the tables that lack it."""
    pairs = list(zip(tables, sizes, strict=True))
    return {
        name: list(chain.from_iterable(table.get(name) or [None] * size for table, size in pairs))
        for name in dict.fromkeys(chain.from_iterable(tables))
    }


def with_metadata(batch: Batch, **changes: Any) -> Batch:
    metadata = replace(batch.metadata, **changes)
    stored = None if batch.stored is None else replace(batch.stored, metadata=metadata)
    return Batch(batch.texts, metadata, stored)


def selected(batch: Batch, rows: Sequence[int]) -> Batch:
    """Only these documents. `rows` must ascend."""
    if len(rows) == len(batch.texts):
        return batch

    def take(values: Sequence[Any]) -> list[Any]:
        return [values[row] for row in rows]

    old = batch.metadata
    metadata = replace(
        old,
        ids=old.ids and take(old.ids),
        labels=old.labels and take(old.labels),
        errors=old.errors and take(old.errors),
        unlabelled=old.unlabelled and take(old.unlabelled),
        columns={name: take(values) for name, values in old.columns.items()},
        table={name: take(values) for name, values in old.table.items()},
    )
    if batch.stored is None:
        return Batch(take(batch.texts), metadata)
    from flekta.text.selection import select_documents

    stored = replace(select_documents(batch.stored, rows), metadata=metadata)
    return Batch(take(batch.texts), metadata, stored)
