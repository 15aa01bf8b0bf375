"""The comments that open a document in CoNLL-U."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from flekta.errors import FlektaError
from flekta.formats.conllu.lines import Lines
from flekta.formats.conllu.merge import DOCUMENT_COMMENT
from flekta.formats.provenance import CONLLU_FORMAT, Provenance
from flekta.text.batch import Metadata

_PLAIN_LABEL = re.compile(r"#\s*(?:labels?|category)\s*=(.*)")
_TYPES = {"labels": list, "columns": dict, "exact_id": str}


@dataclass
class DocumentHeader:
    sentence: int  # The document's first.
    id: str = ""
    provenance: Provenance | None = None
    fields: dict[str, Any] = field(default_factory=dict)


def read_headers(lines: Lines) -> tuple[list[DocumentHeader], bool]:
    """One per document, and whether there are comments that flekta would not write."""
    headers, has_others = [DocumentHeader(0)], False
    records: dict[str, Provenance] = {}
    for number, sentence in lines.unusual_comments():
        line = lines.line(number)
        own = DOCUMENT_COMMENT.match(line)
        label = None if own else _PLAIN_LABEL.match(line)
        has_others |= not own
        if sentence == len(lines.last_lines):
            break
        # Labelled sentences are documents, with or without `newdoc`.
        opens = (own and own["new"]) or (label and "labels" in headers[-1].fields)
        if opens and sentence > headers[-1].sentence:
            headers.append(DocumentHeader(sentence))
        header = headers[-1]
        if label:
            header.fields.setdefault("labels", []).append(label[1])
        elif own and own["new"]:
            header.id = (own["id"] or "").strip()
        elif own and own["name"] == "flekta":
            if own["json"] not in records:
                place = lines.place(number)
                records[own["json"]] = Provenance.parse(own["json"], place, CONLLU_FORMAT)
            header.provenance = records[own["json"]]
        elif own:
            header.fields[own["name"]] = _value(own["name"], own["json"], lines.place(number))
    return headers, has_others


def _value(name: str, text: str, place: str) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, _TYPES[name]):
        raise FlektaError(f"{place}: the comment `{name}` must be a JSON {_TYPES[name].__name__}.")
    return value


def metadata_of(headers: list[DocumentHeader]) -> Metadata:
    ids = [header.fields.get("exact_id", header.id) for header in headers]
    labels = [tuple(map(str, header.fields.get("labels", ()))) for header in headers]
    rows = [header.fields.get("columns", {}) for header in headers]
    names = dict.fromkeys(name for row in rows for name in row)
    return Metadata(
        ids if any(ids) else None,
        labels if any("labels" in header.fields for header in headers) else None,
        {name: [row.get(name) for row in rows] for name in names},
        text_columns=(headers[0].provenance or Provenance()).text_columns,
    )


def shared_provenance(headers: list[DocumentHeader]) -> Provenance:
    """Documents of several analysers in one batch count as nobody's."""
    records = [header.provenance or Provenance() for header in headers]
    identity = records[0].identity
    return Provenance(
        identity if all(provenance.identity == identity for provenance in records) else None,
        min(provenance.depth for provenance in records),
        tuple(sorted({name for provenance in records for name in provenance.extras})),
    )
