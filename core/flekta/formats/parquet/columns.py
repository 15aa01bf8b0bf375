"""A user's other columns in Parquet, whose schema is fixed before the later rows are seen."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime
from itertools import chain
from typing import Any

import pyarrow as pa

from flekta.formats import arrow
from flekta.formats.escapes import json_line

# Arrow could infer types itself, but imports pandas to do so.
_PYTHON_TYPES: dict[Any, set[type]] = {
    pa.string(): {str},
    pa.bool_(): {bool},
    pa.int64(): {int},
    pa.float64(): {int, float},
    pa.date32(): {date},
    pa.timestamp("us"): {datetime},
}


class OtherColumns:
    """The first batch settles the columns and their types."""

    def __init__(self, columns: Mapping[str, Sequence[Any]], reserved: Collection[str]) -> None:
        self._types = {name: _type_of(values) for name, values in columns.items()}
        self.stored_names: dict[str, str] = {}
        for name in columns:
            stored = name.encode(errors="replace").decode()
            while stored in reserved or stored in self.stored_names.values():
                stored = f"input_{stored}"
            self.stored_names[name] = stored

    def arrays(
        self, columns: Mapping[str, Sequence[Any]], rest: list[dict[str, Any]]
    ) -> dict[str, Any]:
        """A column that is new, or no longer of its type, goes into each document's `rest`."""
        fitting = {
            name: _as_type(values, self._types.get(name)) for name, values in columns.items()
        }
        for name in (name for name in columns if fitting[name] is None):
            for fields, value in zip(rest, columns[name], strict=True):
                if value is not None:
                    fields.setdefault("columns", {})[name] = value
        return {
            self.stored_names[name]: fitting.get(name) or pa.nulls(len(rest), kind)
            for name, kind in self._types.items()
        }


def _type_of(values: Sequence[Any], may_nest: bool = True) -> Any:
    """Mixed, deeply nested and unusual values are kept as text."""
    present = [value for value in values if value is not None]
    if may_nest and present and all(type(value) is list for value in present):
        items = list(chain.from_iterable(present))
        if _fit(items, kind := _type_of(items, may_nest=False)):
            return pa.list_(pa.field("element", kind))
    return next((kind for kind in _PYTHON_TYPES if _fit(present, kind)), pa.string())


def _fit(values: Sequence[Any], kind: Any) -> bool:
    """Whether this type holds each value exactly."""
    present = [value for value in values if value is not None]
    types = set(map(type, present))
    if pa.types.is_list(kind):
        return types <= {list} and _fit(list(chain.from_iterable(present)), kind.value_type)
    if not types <= _PYTHON_TYPES[kind]:
        return False
    if int in types:
        limit = 1 << (63 if kind == pa.int64() else 53)
        return all(abs(value) < limit for value in present if type(value) is int)
    return datetime not in types or all(value.tzinfo is None for value in present)


def _as_type(values: Sequence[Any], kind: Any) -> Any:
    if kind == pa.string():
        values = [json_line(v) if isinstance(v, list | dict) else v for v in values]
        values = [None if value is None else str(value) for value in values]
    return arrow.from_values(values, kind) if kind is not None and _fit(values, kind) else None
