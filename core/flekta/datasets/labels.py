"""Labels as people type them."""

from __future__ import annotations

import ast
import logging
import re
import unicodedata
from collections.abc import Collection, Iterable

from flekta.errors import FlektaError, listed
from flekta.text.spelling import INVISIBLE, lower, normalise, strip_diacritics

_JOINERS = ",;|"
_AROUND = re.compile(rf"^[\s{INVISIBLE}]+|(?<![\s{INVISIBLE}])[\s{INVISIBLE}]+$")
_REMEMBERED = 100_000
# What a formula leaves when it fails. Each language has its own words for `#REF!` and `#NAME?`.
_FORMULA_ERROR = re.compile(r"#N/A|#[^\W\d_][\w/]*[!?]")
# pandas writes a column of whole numbers so, once a cell of it is empty.
_WHOLE_NUMBER = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0")


class LabelCleaner:
    """Makes one label of `sport` and ` sport`, and two of `['sport', 'kultura']`."""

    def __init__(self, separator: str | None, missing_values: Collection[str]) -> None:
        self._separator, self._missing = separator, missing_values
        self._cleaned: dict[tuple[str, ...], tuple[str, ...]] = {}

    def __call__(self, typed: tuple[str, ...]) -> tuple[str, ...]:
        if (labels := self._cleaned.get(typed)) is None:
            parts = (_clean(part) for label in typed for part in self._parts(label))
            labels = tuple(dict.fromkeys(filter(self._is_label, parts)))
            if len(self._cleaned) < _REMEMBERED:
                self._cleaned[typed] = labels
        return labels

    def _is_label(self, text: str) -> bool:
        is_error = text.isupper() and bool(_FORMULA_ERROR.fullmatch(text))
        return bool(text) and not is_error and text not in self._missing

    def _parts(self, label: str) -> Iterable[str]:
        if self._separator == "none":
            return [label]
        if (items := _as_list(label.strip())) is not None:
            return items
        return label.split(self._separator) if self._separator else [label]

    def check_not_joined(self) -> None:
        """`sport,ekonomika` among rows with each alone is two; `Baar, Jindřich Šimon` is one."""
        if self._separator:
            return
        labels = self._labels()
        for joiner in _JOINERS:
            parts = {x: set(map(_clean, x.split(joiner))) for x in sorted(labels) if joiner in x}
            partly = [label for label in parts if parts[label] & labels]
            if len(partly) > 2 or any(parts[label] - {""} <= labels for label in partly):
                raise FlektaError(
                    f"The label {partly[0]!r} looks like several labels joined by {joiner!r}. "
                    f"Pass --label-separator '{joiner}' to split such labels, "
                    "or --label-separator none to keep them whole."
                )

    def report_look_alikes(self) -> None:
        """`Sport` and `sport.` are likely slips for `sport`, but only their owner knows."""
        groups: dict[str, list[str]] = {}
        for label in sorted(self._labels()):
            groups.setdefault(_outline(label), []).append(label)
        if alike := [listed(group) for group in groups.values() if len(group) > 1]:
            logging.getLogger("flekta").warning(
                "These labels look alike, and are kept apart: %s. If they are one, spell them so.",
                "; ".join(alike[:5]),
            )

    def _labels(self) -> set[str]:
        return {label for row in self._cleaned.values() for label in row}


def _clean(label: str) -> str:
    whole = label.encode(errors="replace").decode().replace("\u00a0", " ")
    cleaned = unicodedata.normalize("NFC", _AROUND.sub("", whole))
    number = _WHOLE_NUMBER.fullmatch(cleaned)
    return number[1] if number else cleaned


def _outline(label: str) -> str:
    """The same for `Věda a technika.` and `veda_a_technika`, but not for `-1` and `1`."""
    bare = strip_diacritics(lower(normalise(label))).rstrip(".") or label
    return re.sub(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])", "", bare)


def _as_list(label: str) -> list[str] | None:
    """pandas writes a list into a CSV cell as Python prints it, and an array without commas."""
    if not (label.startswith("[") and label.endswith("]") and len(label) < 10_000):
        return None
    try:
        value = ast.literal_eval(re.sub(r"(?<=[^\s,\[]')\s+(?=')", ",", label))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return [str(item) for item in value] if isinstance(value, list) else None
