"""JSON and JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from flekta.datasets.columns import ColumnNames
from flekta.datasets.readers.tables import ROWS_AT_A_TIME, Table
from flekta.datasets.source import Source
from flekta.errors import FlektaError

# Not strict, since scraped text has raw tabs and line breaks inside its strings.
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")


def read_json(source: Source) -> Iterator[Table]:
    """The contents tell JSON from JSON Lines; people use both extensions for both."""
    values = _line_values(source) if _has_one_a_line(source.opening) else _whole_values(source)
    records = chain.from_iterable(_records(value, source) for value in values)
    while part := list(islice(records, ROWS_AT_A_TIME)):
        names = dict.fromkeys(chain.from_iterable(part)) or {"text": None}
        yield {name: [record.get(name) for record in part] for name in names}


def _has_one_a_line(opening: str) -> bool:
    first, newline, _ = opening.lstrip().partition("\n")
    if not newline:
        return first.startswith("{")
    try:
        _DECODER.decode(first)
    except (ValueError, RecursionError):
        return False
    return True


def _line_values(source: Source) -> Iterator[Any]:
    for number, line in enumerate(source.lines(), 1):
        yield from _values(line, source.name, number)


def _whole_values(source: Source) -> Iterator[Any]:
    return _values("".join(source.pieces()), source.name, 1)


def _values(text: str, name: str, line: int) -> Iterator[Any]:
    position = 0
    while (position := _after_space(text, position)) < len(text):
        try:
            value, position = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            place = f"{name}, line {line + error.lineno - 1}, column {error.colno}"
            raise FlektaError(f"{place}: this is not valid JSON ({error.msg}).") from error
        except (ValueError, RecursionError) as error:
            raise FlektaError(f"{name}, line {line}: unreadable JSON ({error}).") from error
        yield value


def _after_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _records(value: Any, source: Source) -> Iterable[dict[str, Any]]:
    if isinstance(value, dict):
        return _unwrapped(value, source.names)
    items = value if isinstance(value, list) else [value]
    for item in items:
        if not isinstance(item, str | dict):
            raise FlektaError(
                f"{source.name} holds {str(item)[:40]} where a document should be. "
                'Each must be a string or an object such as {"text": "...", "label": "..."}.'
            )
    return [{"text": item} if isinstance(item, str) else item for item in items]


def _unwrapped(record: dict[str, Any], names: ColumnNames) -> Iterable[dict[str, Any]]:
    """One object is one document, unless it wraps a list of them or holds whole columns."""
    nested = [value for value in record.values() if isinstance(value, list | dict)]
    if not nested:
        return [record]
    if _is_split(record):
        return [dict(zip(map(str, record["columns"]), row, strict=False)) for row in record["data"]]
    if len(nested) == len(record) and (rows := _transposed(record, names)):
        return rows
    lists = [v for v in nested if v and type(v) is list and all(type(x) is dict for x in v)]
    if len(lists) == 1:
        plain = [name for name, value in record.items() if value is not lists[0]]
        if not names.recognised(plain)[0]:
            return lists[0]
    return [record]


def _is_split(record: dict[str, Any]) -> bool:
    """pandas can write `{"columns": ["id", "text"], "data": [[1, "..."]]}`."""
    rows = record.get("data")
    has_rows = isinstance(rows, list) and all(isinstance(row, list) for row in rows)
    return has_rows and isinstance(record.get("columns"), list)


def _transposed(record: dict[str, Any], names: ColumnNames) -> list[dict[str, Any]]:
    """pandas writes `{"text": {"0": ...}}`; others write `{"text": [...]}` or `{"id": {...}}`."""
    if all(isinstance(v, dict) and names.recognised(list(v))[0] for v in record.values()):
        return [{"id": key, **value} for key, value in record.items()]
    if not names.recognised(list(record))[0] or len(set(map(len, record.values()))) > 1:
        return []
    columns = {n: v if isinstance(v, dict) else dict(enumerate(v)) for n, v in record.items()}
    keys = next(iter(columns.values()))
    return [{name: column.get(key) for name, column in columns.items()} for key in keys]
