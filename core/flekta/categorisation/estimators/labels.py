"""Labels as scikit-learn's users give them, and predictions in the same shape."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Flags, Indices, objects
from flekta.categorisation.model import Model
from flekta.errors import FlektaError

_SINGLE, _LISTS, _INDICATORS = "single", "lists", "indicators"
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)
# How a model's labels, which are text, turn back into values of each type.
_PARSERS: dict[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "bool": lambda text: text == "True",
}


class GivenLabels(NamedTuple):
    """A user's `y`, with the values as they came."""

    rows: list[tuple[Any, ...] | None]  # Each text's labels, or None if it is not labelled.
    shape: str
    declared: Sequence[Any] = ()  # Labels that exist even if no text has them: a matrix's columns.

    @staticmethod
    def of(y: Any) -> GivenLabels:
        """From a label per text, a list of labels per text, or a matrix of zeros and ones."""
        if y is None or isinstance(y, str):
            raise FlektaError("Training needs a label, or a list of labels, for each text.")
        if len(getattr(y, "shape", ())) == 2:
            table = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
            if table.shape[1] > 1:
                return _of_indicators(table)
            y = table[:, 0]
        items = y.to_list() if hasattr(y, "to_list") else list(y)
        has_lists = any(isinstance(item, _COLLECTIONS) for item in items)
        return GivenLabels(list(map(_labels_in, items)), _LISTS if has_lists else _SINGLE)


@dataclass(frozen=True, eq=False)
class Labelling:
    """A model's labels are text, sorted as text. `classes` are the user's own values."""

    classes: Array
    shape: str

    @staticmethod
    def of(y: Any) -> tuple[Labelling, list[tuple[str, ...]]]:
        """Also each text's labels as text. None may be missing."""
        given = GivenLabels.of(y)
        rows = [row for row in given.rows if row is not None]
        if len(rows) < len(given.rows):
            raise FlektaError("Some labels are missing. Leave those texts out, or label them.")
        labelling = Labelling.of_rows(rows, given.shape, given.declared)
        return labelling, labelling.encode(rows)

    @staticmethod
    def of_rows(rows: Iterable[Iterable[Any]], shape: str, declared: Iterable[Any]) -> Labelling:
        values = {label for row in rows for label in row}.union(declared)
        if any(map(_is_missing, values)):
            raise FlektaError("A list of labels has a missing value. Take it out of the list.")
        try:
            return Labelling(np.array(sorted(values)), shape)
        except TypeError as error:
            raise FlektaError(f"The labels must be all text or all numbers: {error}.") from error

    @staticmethod
    def of_model(model: Model) -> Labelling:
        kind, _, shape = model.label_form.partition(" ")
        classes = np.array(sorted(map(_PARSERS.get(kind, str), model.labels)))
        return Labelling(classes, shape or (_LISTS if model.multilabel else _SINGLE))

    @property
    def form(self) -> str:
        """What a model file keeps, so that `7` does not come back as `"7"`."""
        kind = type(self.classes.item(0)).__name__
        return f"{kind if kind in _PARSERS else 'str'} {self.shape}"

    @property
    def names(self) -> list[str]:
        """`classes` as text."""
        return list(map(str, self.classes))

    def columns(self, labels: tuple[str, ...]) -> Indices:
        """Where each of `classes` stands among a model's labels."""
        places = {label: place for place, label in enumerate(labels)}
        return np.array([places[name] for name in self.names])

    def encode(self, rows: Iterable[Iterable[Any]]) -> list[tuple[str, ...]]:
        """Each text's labels as text. Equal values, such as 1 and 1.0, get one name."""
        names = dict(zip(self.classes, self.names, strict=True))
        return [tuple(names.get(label, str(label)) for label in row) for row in rows]

    def decode(self, chosen: Flags) -> Array:
        """From indicators in the order of `classes`."""
        if self.shape == _SINGLE:
            return np.asarray(self.classes[chosen.argmax(axis=1)])
        if self.shape == _INDICATORS:
            return chosen.astype(np.int64)
        return objects([self.classes[indicators].tolist() for indicators in chosen])


def _of_indicators(table: Array) -> GivenLabels:
    if not np.isin(table, (0, 1)).all():
        raise FlektaError(
            "A table of labels must hold only 0 and 1. "
            "You can also give a list of labels for each text."
        )
    rows: list[tuple[Any, ...] | None] = [tuple(np.flatnonzero(row).tolist()) for row in table]
    return GivenLabels(rows, _INDICATORS, range(table.shape[1]))


def _labels_in(item: Any) -> tuple[Any, ...] | None:
    if isinstance(item, _COLLECTIONS):
        return tuple(item)
    return None if _is_missing(item) else (item,)


def _is_missing(value: object) -> bool:
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>")
