"""The vertical format of Sketch Engine, KonText and CWB: a token per line, between XML tags."""

from __future__ import annotations

import re
from html import escape
from typing import Any

import numpy as np

from flekta.arrays.ragged import Array
from flekta.arrays.strings import Strings, side_by_side
from flekta.formats.escapes import json_line, presentable, rewritten
from flekta.formats.layers import (
    LineWriter,
    chunk_names,
    is_filled,
    layer_strings,
    packed,
    repeated,
    used_analyses,
)
from flekta.text.documents import Documents
from flekta.text.spelling import lower, strip_diacritics

# What comes before a token's line.
_OPENINGS = ("", "<g/>\n", "<s>\n")
_GLUED, _STARTS_SENTENCE = 1, 2
# In characters. CWB reads lines of up to 65,536 bytes, and would take the rest for tokens.
_LONGEST_ATTRIBUTE = 1000


class VerticalWriter(LineWriter):
    @staticmethod
    def encode(documents: Documents) -> list[bytes | Array]:
        openings = Strings.of([_opening(documents, index) for index in range(len(documents))])
        sentences = side_by_side(*_tokens(documents), runs=documents.token_offsets)
        return [side_by_side(openings, sentences, repeated("</doc>\n", len(documents))).data]


def _tokens(documents: Documents) -> list[Strings]:
    forms, chunks = documents.layer("form"), chunk_names(documents)
    places = np.zeros(len(forms), np.int8)
    places[1:][documents.starts[1:] == documents.ends[:-1]] = _GLUED
    places[documents.sentence_offsets[:-1]] = _STARTS_SENTENCE
    is_last = np.zeros(len(forms), np.bool_)
    is_last[documents.sentence_offsets[1:] - 1] = True
    analyses, analysis_ids = used_analyses(documents)
    cells = []
    for name in ("lemma", "upos", "feats"):
        strings = layer_strings(analyses, name)
        cells += [Strings.where(is_filled(strings), "\t", "\t_"), _escaped(strings)]
    return [
        Strings.of(_OPENINGS, places),
        _escaped(packed(forms.values, forms.ids)),
        side_by_side(*cells).take(analysis_ids),
        Strings.of([f"\t{name or '_'}\n" for name in chunks.values], chunks.ids),
        Strings.where(is_last, "</s>\n"),
    ]


def _escaped(strings: Strings) -> Strings:
    """A token that began with `<` would be taken for a tag."""
    return rewritten(strings, lambda text: escape(presentable(text), quote=False), b"<>&").strings


def _opening(documents: Documents, index: int) -> str:
    metadata = documents.metadata
    values = {"id": metadata.ids[index] if metadata.ids else str(index + 1)}
    if metadata.labels:
        values["label"] = "|".join(metadata.labels[index])
    for column, cells in metadata.columns.items():
        name = _attribute_name(column)
        while name in values:
            name = f"input_{name}"
        values[name] = _as_text(cells[index])
    attributes = (f'{name}="{_quoted(value)}"' for name, value in values.items())
    return f"<doc {' '.join(attributes)}>\n"


def _attribute_name(column: str) -> str:
    """CWB takes only small ASCII letters, digits and underscores, and no digit first."""
    name = re.sub(r"[^a-z0-9]+", "_", strip_diacritics(lower(column))).strip("_")
    return name if name[:1].isalpha() else f"column_{name}"


def _as_text(cell: Any) -> str:
    if cell is None:
        return ""
    return json_line(cell) if isinstance(cell, list | dict) else str(cell)


def _quoted(value: str) -> str:
    """CWB knows the named entities only."""
    if len(value) > _LONGEST_ATTRIBUTE:
        value = value[: _LONGEST_ATTRIBUTE - 1] + "…"
    return escape(presentable(value), quote=False).replace('"', "&quot;") if value else ""
