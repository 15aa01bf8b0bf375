"""Dates as people write them: their order in time, and their months."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np

from flekta.arrays.ragged import Array
from flekta.errors import FlektaError, listed

_DAYS = (
    "%d.%m.%Y",
    "%d.%m.%y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y-%m",
)
_TIMES = ("", " %H:%M", " %H:%M:%S")


def time_order(values: Sequence[object], ids: Sequence[str]) -> Array:
    """A number per document that grows with time. Plain numbers, such as years, serve too."""
    written = list(map(_without_spaces, values))
    if undated := [name for name, own in zip(ids, written, strict=True) if own in ("", "None")]:
        raise FlektaError(f"These documents have no date: {listed(undated)}. Give each one.")
    distinct = list(dict.fromkeys(written))
    readings = [_read_all(distinct, form) for form in ("number", "iso", *_DAYS)]
    whole = [reading for reading in readings if len(reading) == len(distinct)]
    if not whole:
        value = distinct[max(map(len, readings))]
        place = written.index(value)
        raise FlektaError(
            f"Cannot read the date {values[place]!r} of document {ids[place]}. "
            "Write all dates in one way, such as 2024-03-15 or 15. 3. 2024."
        )
    orders = [np.unique(reading, return_inverse=True)[1] for reading in whole]
    if any((order != orders[0]).any() for order in orders):
        raise _ambiguous(distinct[0])
    ranks = dict(zip(distinct, orders[0], strict=True))
    return np.array([ranks[value] for value in written])


def months_of(values: Sequence[str]) -> list[str] | None:
    """`2024-03` for each value, or `None` unless all of them are dates."""
    written = list(map(_without_spaces, values))
    if all(value.isdigit() for value in written):
        return None
    readings = (_read_all(written, form) for form in ("iso", *_DAYS))
    months = {
        tuple(f"{moment:%Y-%m}" for moment in reading)
        for reading in readings
        if len(reading) == len(written)
    }
    if len(months) > 1:
        raise _ambiguous(written[0])
    return list(months.pop()) if months else None


def _without_spaces(value: object) -> str:
    """`15. 3. 2024` becomes `15.3.2024`."""
    return re.sub(r"(?<=\d\.) +(?=\d)", "", str(value).strip())


def _ambiguous(example: str) -> FlektaError:
    return FlektaError(
        f"In dates such as {example!r}, the day may come first or the month. "
        "Write them as 2024-03-15."
    )


def _read_all(values: Sequence[str], form: str) -> list[Any]:
    """As far as the first value that is not in this form."""
    times = []
    with suppress(ValueError):
        for value in values:
            times.append(_read(value, form))
    return times


def _read(value: str, form: str) -> int | datetime:
    if form == "number":
        return int(value.removesuffix(".0"))
    if form == "iso":
        moment = datetime.fromisoformat(value)
    else:
        moment = datetime.strptime(value, form + _TIMES[min(value.count(":"), 2)])
    return moment.replace(tzinfo=moment.tzinfo or UTC)
