"""Rows of any tabular format into batches."""

from __future__ import annotations

import datetime
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from flekta.datasets.columns import ColumnNames
from flekta.errors import FlektaError
from flekta.text.batch import Batch, Metadata

Table: TypeAlias = Mapping[str, Sequence[Any]]

# Few enough that even long documents make no large batch. The reader joins small ones.
ROWS_AT_A_TIME = 64


def batches_of_tables(tables: Iterable[Table], names: ColumnNames, file: str) -> Iterator[Batch]:
    """A column that only some of the tables have is empty in those that follow."""
    columns: dict[str, None] = {}
    roles = None
    for table in tables:
        if roles is None or not table.keys() <= columns.keys():
            columns.update(dict.fromkeys(table))
            roles = names.roles(columns, file)
        size = len(next(iter(table.values()), ()))
        whole = {name: table[name] if name in table else [None] * size for name in columns}
        taken = {*roles.texts, roles.label, roles.id}
        parts = [[_text(value, name, file) for value in whole[name]] for name in roles.texts]
        metadata = Metadata(
            ids=None if roles.id is None else list(map(cell_text, whole[roles.id])),
            labels=None if roles.label is None else list(map(cell_labels, whole[roles.label])),
            columns={name: values for name, values in whole.items() if name not in taken},
            table=whole,
            text_columns=roles.texts,
        )
        yield Batch(["\n\n".join(filter(None, row)) for row in zip(*parts, strict=True)], metadata)


def cell_text(value: Any) -> str:
    """A cell as its user sees it: the number 12 is `12`, not `12.0`."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        return str(value.date())
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def cell_labels(value: Any) -> tuple[str, ...]:
    return tuple(map(cell_text, value)) if isinstance(value, list) else (cell_text(value),)


def _text(value: Any, column: str, file: str) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    if isinstance(value, list | dict | bytes):
        raise FlektaError(
            f"The column {column!r} of {file} holds {str(value)[:40]}, which is not text. "
            "Name another with --text-column."
        )
    return cell_text(value)
