"""Texts and columns that a Python program holds, as the batches that a reader would give."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from flekta.errors import FlektaError
from flekta.text.batch import Batch, Metadata, batches_of


def numbered_batches(
    texts: Sequence[str],
    columns: Mapping[str, Sequence[Any]],
    labels: Sequence[tuple[str, ...]] | None = None,
) -> Iterator[Batch]:
    """A text's id is its position, from 0."""
    for name, values in {"labels": labels, **columns}.items():
        if values is not None and len(values) != len(texts):
            raise FlektaError(
                f"Got {len(texts)} texts and {len(values)} {name}. Give one for each."
            )
    end = 0
    for batch in batches_of(texts):
        first, end = end, end + len(batch.texts)
        ids = [str(position) for position in range(first, end)]
        cells = {name: values[first:end] for name, values in columns.items()}
        own_labels = None if labels is None else labels[first:end]
        yield replace(batch, metadata=Metadata(ids, own_labels, cells))
