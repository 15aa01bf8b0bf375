"""A user's other columns in Parquet, whose schema is fixed before the later rows are seen."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pyarrow as pa

from flekta.text.escapes import json_line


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


def _inferred(values: Sequence[Any]) -> Any:
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError, ValueError, TypeError):
        return None


def _type_of(values: Sequence[Any]) -> Any:
    """Mixed and deeply nested values are kept as text."""
    array = _inferred(values)
    if array is None:
        return pa.string()
    item = array.type.value_type if pa.types.is_list(array.type) else array.type
    return pa.string() if pa.types.is_nested(item) or pa.types.is_null(item) else array.type


def _as_type(values: Sequence[Any], kind: Any) -> Any:
    if kind is None:
        return None
    if kind == pa.string():
        values = [json_line(v) if isinstance(v, list | dict) else v for v in values]
        values = [None if value is None else str(value) for value in values]
    array = _inferred(values)
    if array is not None and (array.type, kind) == (pa.int64(), pa.float64()):
        return array.cast(kind, safe=False)
    return array if array is not None and array.type == kind else None
