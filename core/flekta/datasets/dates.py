"""Dates as people write them: their order in time, and their months."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import numpy as np

from flekta.arrays.ragged import Array
from flekta.errors import FlektaError, listed
from flekta.text.batch import column_key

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
_EITHER_ORDER = ("%d/%m/%Y", "%m/%d/%Y")
_DAY_OR_MONTH = re.compile(r"\d{1,4}(?:[-./]\d{1,4}){1,2}")
_DAY_AND_TIME = re.compile(r"\s*(\d{1,4}(?:[-./] ?\d{1,4}){2})[ T,]+\d\d?[:.]\d\d.{0,25}")
# `15. března 2024`, `March 15, 2024`, `2024. március 15.`, `Fri, 15 Mar 2024 09:30 +0100`
_WITH_NAMED_MONTH = re.compile(
    r"\s*(?:\w+, )?(?:(?P<first>\d{4})\.? |\d\d?\.?[ -]?)?(?P<name>[^\W\d]+)\.?[ -]"
    r"(?:\d\d?[,.]? ?)??(?P<last>\d{4})?(?:,? \d\d?:\d\d.{0,25})?\s*"
)
_ENGLISH_MONTHS = (
    *("january jan", "february feb", "march mar", "april apr", "may", "june jun", "july jul"),
    *("august aug", "september sep sept", "october oct", "november nov", "december dec"),
)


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


def month_numbers(own_names: Sequence[str]) -> dict[str, int]:
    """By each of a month's names, in English and in a language's own `FileHabits.months`."""
    months = [*enumerate(_ENGLISH_MONTHS, 1), *enumerate(own_names, 1)]
    return {column_key(name): number for number, names in months for name in names.split()}


def coarsened(value: str, months: Mapping[str, int]) -> str:
    """A date without its time, or `2024-03` for one that names its month. All else stays."""
    if timed := _DAY_AND_TIME.fullmatch(value):
        return timed[1]
    if named := _WITH_NAMED_MONTH.fullmatch(value):
        year, month = named["first"] or named["last"], months.get(column_key(named["name"]))
        if year and month:
            return f"{year}-{month:02}"
    return value


def months_of(values: Sequence[str]) -> list[str | None] | None:
    """`2024-03` for each day, however it is written. `None` unless most of the values are days."""
    written = [_without_spaces(value).rstrip(".") for value in values]
    readings = [_months_by_form(value) for value in written]
    if 2 * sum(map(bool, readings)) <= len(readings):
        return None
    # One date with its day above 12 settles the order in all that have slashes.
    slashed = [own for own in readings if own.keys() & _EITHER_ORDER]
    orders = [form for form in _EITHER_ORDER if all(form in own for own in slashed)]
    months = []
    for value, own in zip(written, readings, strict=True):
        possible = {own[form] for form in own if form in orders or form not in _EITHER_ORDER}
        if own and len(possible) != 1:
            raise _ambiguous(value)
        months.append(possible.pop() if possible else None)
    return months


def _months_by_form(value: str) -> dict[str, str]:
    months = {}
    if _DAY_OR_MONTH.fullmatch(value):
        for form in ("%Y-%m-%d", *_DAYS):
            with suppress(ValueError):
                months[form] = f"{datetime.strptime(value, form):%Y-%m}"
    return months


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
