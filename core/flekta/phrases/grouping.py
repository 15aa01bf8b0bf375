"""Which groups a document belongs to, by one of its table's columns."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from functools import partial

from flekta.datasets.cells import cell_labels
from flekta.datasets.dates import coarsened, month_numbers, months_of
from flekta.datasets.labels import LabelCleaner
from flekta.errors import listed
from flekta.text.batch import Batch, column_key
from flekta.text.conventions import FileHabits

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


class Grouping:
    """Reads a column's cells as labels are read. `label` means the labels, under any heading."""

    def __init__(self, column: str, habits: FileHabits, separator: str | None = None) -> None:
        self._column = column
        self._clean = LabelCleaner(separator, habits.missing_values)
        self._coarsened = partial(coarsened, months=month_numbers(habits.months))

    def groups(self, batch: Batch) -> Sequence[Sequence[str]]:
        """A document with an empty cell is in no group, and so counts only among the rest."""
        metadata = batch.metadata
        names_of_labels = "label", column_key(metadata.label_column)
        if metadata.labels is not None and column_key(self._column) in names_of_labels:
            cells = metadata.labels
        else:
            cells = list(map(cell_labels, batch.column(self._column)))
        # With its time of day, each document would be a group of its own until the end.
        return [self._clean(tuple(map(self._coarsened, cell))) for cell in cells]

    def final_names(self, names: Sequence[str]) -> Sequence[str | None]:
        """Once all groups are known: a date becomes its month. `None` is no group."""
        months = months_of(names)
        if months is None:
            self._clean.report_look_alikes()
            return names
        if undated := [name for name, month in zip(names, months, strict=True) if month is None]:
            logging.getLogger("flekta").warning(
                "These are no dates, so their documents are in no month: %s.", listed(undated)
            )
        return months


def group_order(name: str) -> tuple[bool, float, str]:
    """Numbers come first, and 2 before 10."""
    is_number = bool(_NUMBER.fullmatch(name))
    return not is_number, float(name) if is_number else 0, name
