"""Labels as scikit-learn's users give them, and predictions in the same shape."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from flekta.arrays.ragged import Array, Flags, objects
from flekta.categorisation.model import Model
from flekta.errors import FlektaError

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)
_TYPES: dict[str, Callable[[str], Any]] = {"int": int, "float": float, "bool": "True".__eq__}


@dataclass(frozen=True, eq=False)
class Labelling:
    """A model's labels are text, sorted as text. `classes` are the user's own values."""

    classes: Array
    shape: str  # single, lists or indicators

    @staticmethod
    def of(y: Any) -> tuple[Labelling, list[tuple[str, ...]]]:
        """From a label per text, a list of labels per text, or a matrix of zeros and ones."""
        if y is None or isinstance(y, str):
            raise FlektaError("Training needs a label, or a list of labels, for each text.")
        if len(getattr(y, "shape", ())) == 2:
            table = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
            if table.shape[1] > 1:
                return _of_indicators(table)
            y = table[:, 0]
        items = y.to_list() if hasattr(y, "to_list") else list(y)
        lists = any(isinstance(item, _COLLECTIONS) for item in items)
        groups = [item if isinstance(item, _COLLECTIONS) else [item] for item in items]
        labelling = Labelling(_sorted_classes(groups), "lists" if lists else "single")
        texts = dict(zip(labelling.classes, map(str, labelling.classes), strict=True))
        return labelling, [tuple(texts[label] for label in group) for group in groups]

    @staticmethod
    def of_model(model: Model) -> Labelling:
        kind, _, shape = model.label_form.partition(" ")
        classes = np.array(sorted(map(_TYPES.get(kind, str), model.labels)))
        return Labelling(classes, shape or ("lists" if model.multilabel else "single"))

    @property
    def form(self) -> str:
        """What a model file keeps, so that `7` does not come back as `"7"`."""
        kind = type(self.classes.item(0)).__name__
        return f"{kind if kind in _TYPES else 'str'} {self.shape}"

    def columns(self, labels: tuple[str, ...]) -> list[int]:
        """Where each of `classes` stands among a model's labels."""
        places = {label: place for place, label in enumerate(labels)}
        return [places[str(value)] for value in self.classes]

    def decode(self, chosen: Flags) -> Array:
        """From marks in the order of `classes`."""
        if self.shape == "single":
            return np.asarray(self.classes[chosen.argmax(axis=1)])
        if self.shape == "indicators":
            return chosen.astype(np.int64)
        return objects([self.classes[indicators].tolist() for indicators in chosen])


def _of_indicators(table: Array) -> tuple[Labelling, list[tuple[str, ...]]]:
    if not np.isin(table, (0, 1)).all() or not table.any(axis=0).all():
        raise FlektaError(
            "A table of labels must hold only 0 and 1, with a 1 in every column. "
            "You can also give a list of labels for each text."
        )
    labels = [tuple(map(str, np.flatnonzero(row).tolist())) for row in table]
    return Labelling(np.arange(table.shape[1]), "indicators"), labels


def _sorted_classes(groups: Iterable[Iterable[Any]]) -> Array:
    values = {label for group in groups for label in group}
    if any(not isinstance(v, str) and str(v) in ("None", "nan", "<NA>") for v in values):
        raise FlektaError("Some labels are missing. Leave those texts out, or label them.")
    try:
        return np.array(sorted(values))
    except TypeError as error:
        raise FlektaError(f"The labels must be all text or all numbers: {error}.") from error
