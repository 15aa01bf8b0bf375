"""Which groups a document belongs to, by one of its table's columns."""

from __future__ import annotations

from collections.abc import Sequence

from flekta.datasets.cells import cell_text
from flekta.text.batch import Batch, column_key


def groups_by_column(name: str, batch: Batch) -> Sequence[Sequence[str]]:
    """A document with an empty cell is in no group, and so counts only among the rest.

    `label` means the labels, whatever their column is called, and a document may have several.
    """
    labels = batch.metadata.labels
    if labels is not None and column_key(name) in (
        "label",
        column_key(batch.metadata.label_column),
    ):
        return labels
    cells = (cell_text(cell).strip() for cell in batch.column(name))
    return [[cell] if cell else [] for cell in cells]
