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
    """Batches with stored analyses pass as they are."""
    waiting: list[Batch] = []
    size = 0
    for batch in batches:
        if waiting and (batch.stored is not None or size >= BATCH_CHARACTERS):
            yield _join(waiting)
            waiting, size = [], 0
        if batch.stored is not None:
            yield batch
        elif batch.texts:
            waiting.append(batch)
            size += sum(map(len, batch.texts)) + _CHARACTERS_PER_DOCUMENT * len(batch.texts)
    if waiting:
        yield _join(waiting)


def _join(batches: Sequence[Batch]) -> Batch:
    parts, sizes = [batch.metadata for batch in batches], [len(batch.texts) for batch in batches]
    labels = [part.labels or [()] * size for part, size in zip(parts, sizes, strict=True)]
    metadata = Metadata(
        ids=list(chain.from_iterable(part.ids or () for part in parts)),
        labels=list(chain(*labels)) if any(part.labels for part in parts) else None,
        columns=_stack([part.columns for part in parts], sizes),
        table=_stack([b.as_table() for b in batches], sizes) if any(p.table for p in parts) else {},
        text_columns=next((part.text_columns for part in parts if part.text_columns), ()),
    )
    return Batch(list(chain.from_iterable(batch.texts for batch in batches)), metadata)


def _stack(tables: list[Mapping[str, Sequence[Any]]], sizes: list[int]) -> dict[str, list[Any]]:
    pairs = list(zip(tables, sizes, strict=True))
    return {
        name: list(chain.from_iterable(table.get(name) or [None] * size for table, size in pairs))
        for name in dict.fromkeys(chain.from_iterable(tables))
    }


def selected(batch: Batch, rows: Sequence[int]) -> Batch:
    def take(values: Sequence[Any]) -> list[Any]:
        return [values[row] for row in rows]

    old = batch.metadata
    metadata = replace(
        old,
        ids=old.ids and take(old.ids),
        labels=old.labels and take(old.labels),
        columns={name: take(values) for name, values in old.columns.items()},
        table={name: take(values) for name, values in old.table.items()},
    )
    if batch.stored is None:
        return Batch(take(batch.texts), metadata)
    from flekta.text.selection import select_documents

    return Batch(take(batch.texts), metadata, select_documents(batch.stored, rows))
