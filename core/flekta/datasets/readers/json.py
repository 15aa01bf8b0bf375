"""JSON and JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

from flekta.datasets.cells import PROSE, SAMPLE_ROWS, shape_of
from flekta.datasets.columns import Table, may_hold_labels
from flekta.datasets.readers.tables import ERROR_COLUMN, ROWS_AT_A_TIME
from flekta.datasets.source import BadRecord, Source
from flekta.errors import FlektaError, listed
from flekta.text.batch import column_key

Record: TypeAlias = dict[str, Any]

# Not strict, since scraped text has raw tabs and line breaks inside its strings.
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
# What programs call the list of records, beside a description of it.
_WRAPPERS = ("data", "rows", "records", "items", "results", "documents", "examples")


def read_json(source: Source, is_lines: bool) -> Iterator[Table]:
    """The contents tell JSON from JSON Lines, since people use both extensions for both.

    `is_lines` settles only a file of one line: it is one document, whatever it holds.
    """
    by_line = (is_lines and not _is_spread(source.opening)) or _has_one_a_line(source.opening)
    values = _line_values(source) if by_line else _values("".join(source.pieces()), source.name, 1)
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0], dict) and not (is_lines and by_line):
        first = [_unwrapped(first[0], source)]
    found = chain.from_iterable(_records(value, source) for value in chain(first, values))
    records = _with_one_text_field(_without_predictions(found, source), source)
    size = 1  # The first record stands alone, since the text's field is one of its own.
    while part := list(islice(records, size)):
        yield _table(part) or {"text": [None] * len(part)}
        size = ROWS_AT_A_TIME


def _table(records: Sequence[Record]) -> Table:
    names = dict.fromkeys(chain.from_iterable(records))
    return {name: [record.get(name) for record in records] for name in names}


def _is_spread(opening: str) -> bool:
    """Whether the first value is laid out over several lines, for people to read."""
    first = opening.lstrip().partition("\n")[0].rstrip()
    return first.endswith(("{", "[", ","))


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
    for number, line in source.records():
        if isinstance(line, BadRecord):
            yield line
            continue
        try:
            values = list(_values(line, source.name, number))
        except FlektaError as error:
            values = [source.bad_record(str(error))]
        for value in values:
            is_row = isinstance(value, list) and number > 1 and not _is_records(value)
            if is_row or not isinstance(value, dict | list | str | BadRecord):
                place = f"{source.name}, line {number},"
                yield source.bad_record(_no_document(place, value))
            else:
                yield value


def _no_document(place: str, value: Any) -> str:
    return (
        f"{place} holds {str(value)[:40]} where a document should be. "
        'Each must be a string or an object such as {"text": "...", "label": "..."}.'
    )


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


def _records(value: Any, source: Source) -> Iterable[Record]:
    if isinstance(value, dict):
        return [value]
    if isinstance(value, BadRecord):
        return [{ERROR_COLUMN: value.error}]
    items = value if isinstance(value, list) else [value]
    source.contents.check_rows(len(items))
    records = []
    for item in items:
        if isinstance(item, str | dict):
            records.append({"text": item} if isinstance(item, str) else item)
        else:
            records += _records(source.bad_record(_no_document(source.name, item)), source)
    return records


def _with_one_text_field(records: Iterator[Record], source: Source) -> Iterator[Record]:
    """A record is bad if it has its text under another usual name than the first record has."""
    skips, findings = source.options.skipped is not None, source.findings
    asked = set(map(column_key, source.options.text_columns))
    for record in records:
        findings.records += 1
        fields = findings.text_fields
        if fields is None and ERROR_COLUMN not in record:
            named = (name for name in record if column_key(name) in asked)
            findings.text_fields = set(named if asked else filter(source.usual.is_text, record))
        elif fields and fields.isdisjoint(record) and ERROR_COLUMN not in record:
            others = [] if asked else list(filter(source.usual.is_text, record))
            # Unless errors are to be shown in place, a record without any text is just empty.
            if others or skips:
                error = (
                    f"{source.name}: record {findings.records} has {listed(others or record)}, "
                    f"where the first has {listed(sorted(fields))}. Give the text's field one name."
                )
                record = {**record, ERROR_COLUMN: source.bad_record(error).error}
        yield record


def _without_predictions(records: Iterator[Record], source: Source) -> Iterator[Record]:
    """What `classify` wrote becomes the table that it would have written as CSV."""
    first = list(islice(records, 1))
    if not first or not _is_prediction(first[0]):
        source.findings.is_own_output = bool(first) and {"text", "sentences"} <= first[0].keys()
        return chain(first, records)
    first += islice(records, SAMPLE_ROWS)
    own = _table([record["columns"] for record in first if _is_prediction(record)])
    usual = source.usual
    has_label = any(usual.is_label(name) or column_key(name) == "confidence" for name in own)
    others = {name: cells for name, cells in own.items() if not usual.is_usual(name)}
    name = "predicted_label" if has_label or may_hold_labels(others) else "label"
    return (_as_row(record, name, source) for record in chain(first, records))


def _is_prediction(record: Record) -> bool:
    is_answer = not record.keys().isdisjoint(("confidence", "confidences", "error"))
    return is_answer and "id" in record and isinstance(record.get("columns"), dict)


def _as_row(record: Record, name: str, source: Source) -> Record:
    if not _is_prediction(record):
        return record
    row = dict(record["columns"])
    if not any(column_key(own) == "id" for own in row):
        row["id"] = record.get("id")
    row[name] = record.get("label", record.get("labels"))
    row["confidence"] = record.get("confidence", record.get("confidences"))
    return row


def _unwrapped(record: Record, source: Source) -> list[Record]:
    """A file's only object is one document, unless it wraps a list of them or holds columns."""
    if _is_split(record):
        return [dict(zip(map(str, record["columns"]), row, strict=False)) for row in record["data"]]
    if record and all(isinstance(value, list | dict) for value in record.values()):  # noqa: SIM102
        if rows := _transposed(record, source):
            return rows
    lists = [name for name, value in record.items() if _is_records(value)]
    asked = set(map(column_key, source.options.text_columns))
    if len(lists) != 1 or not asked.isdisjoint(map(column_key, record)):
        return [record]
    prose = [name for name, value in record.items() if shape_of(value) in PROSE]
    if asked or lists[0].lower() in _WRAPPERS:
        return list(record[lists[0]])
    if any(source.usual.is_text(name) for name in record if name != lists[0]):
        return [record]
    if prose:
        raise FlektaError(
            f"{source.name} could be one document, with {listed(prose)}, or a list of them under "
            f"{lists[0]!r}. Name the text's field with --text-column."
        )
    return list(record[lists[0]])


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _is_split(record: Record) -> bool:
    """pandas can write `{"columns": ["id", "text"], "data": [[1, "..."]]}`."""
    rows = record.get("data")
    has_rows = isinstance(rows, list) and all(isinstance(row, list) for row in rows)
    return has_rows and isinstance(record.get("columns"), list)


def _transposed(record: Record, source: Source) -> list[Record]:
    """pandas writes `{"text": {"0": ...}}`; others write `{"text": [...]}` or `{"id": {...}}`."""
    parts = list(record.values())
    if all(isinstance(part, dict) for part in parts):
        is_numbered = all(map(str.isdecimal, parts[0]))
        if not is_numbered and not any(map(source.usual.is_text, record)):
            return [{"id": key, **part} for key, part in record.items()]
    elif any(map(_is_records, parts)) or not (
        len(parts) > 1 or any(map(source.usual.is_text, record))
    ):
        return []
    if len(set(map(len, parts))) > 1:
        return []
    columns = [part if isinstance(part, dict) else dict(enumerate(part)) for part in parts]
    return [
        {name: column.get(key) for name, column in zip(record, columns, strict=True)}
        for key in columns[0]
    ]
