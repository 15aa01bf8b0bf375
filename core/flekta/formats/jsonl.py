"""Documents as JSON Lines, one a line. See docs/reference/formats.md."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Array, compact, select_runs
from flekta.arrays.strings import Strings, side_by_side
from flekta.formats.escapes import json_line, rewritten
from flekta.formats.layers import (
    LineWriter,
    chunk_names,
    document_fields,
    layer_strings,
    packed,
    repeated,
    used_analyses,
    word_as_json,
)
from flekta.text.analyses import FIELDS, Analyses
from flekta.text.documents import Documents

# What comes before a token's form, by its place.
_OPENINGS = (', {"form": "', '], [{"form": "', '[{"form": "')
_STARTS_SENTENCE, _STARTS_DOCUMENT = 1, 2


class JsonLinesWriter(LineWriter):
    @staticmethod
    def encode(documents: Documents) -> list[bytes | Array]:
        openings = [
            json_line({**document_fields(documents, index), "text": text})[:-1] + ', "sentences": ['
            for index, text in enumerate(documents.texts)
        ]
        endings = Strings.where(np.diff(documents.document_offsets) > 0, "]]}\n", "]}\n")
        sentences = side_by_side(*_tokens(documents), runs=documents.token_offsets)
        return [side_by_side(Strings.of(openings), sentences, endings).data]


def _tokens(documents: Documents) -> list[Strings]:
    forms, token_offsets = documents.layer("form"), documents.token_offsets
    places = np.zeros(len(forms), np.int8)
    places[documents.sentence_offsets[:-1]] = _STARTS_SENTENCE
    places[token_offsets[:-1][np.diff(token_offsets) > 0]] = _STARTS_DOCUMENT
    analyses, analysis_ids = used_analyses(documents)
    chunks = chunk_names(documents)
    words = {token: _words(documents, token) for token in documents.words}
    return [
        Strings.of(_OPENINGS, places),
        _escaped(packed(forms.values, forms.ids)),
        Strings.numbers(documents.starts, '", "start": {}'),
        Strings.numbers(documents.ends, ', "end": {}, '),
        _members(analyses).take(analysis_ids),
        Strings.of([f', "chunk": {json_line(name or None)}' for name in chunks.values], chunks.ids),
        *_candidates(documents),
        repeated("}", len(forms)).patched(words),
    ]


def _escaped(strings: Strings) -> Strings:
    """As they stand between JSON's quotes."""
    return rewritten(strings, lambda value: json_line(value)[1:-1], marks=b'"\\').strings


def _members(analyses: Analyses) -> Strings:
    """Per row, `"lemma": "kočka", "upos": ...` without braces."""
    columns = []
    closing = ""  # Of the member before.
    for name in (*FIELDS, *analyses.extras):
        columns.append(repeated(f'{closing}{json_line(name)}: "', len(analyses)))
        columns.append(_escaped(layer_strings(analyses, name)))
        closing = '", '
    return side_by_side(*columns, repeated('"', len(analyses)))


def _candidates(documents: Documents) -> list[Strings]:
    if documents.candidates is None:
        return []
    forms, form_ids = compact(documents.forms.ids, len(documents.candidates))
    offsets, rows = select_runs(documents.candidates.offsets, forms)
    is_first = np.isin(np.arange(len(rows)), offsets)
    members = _members(documents.candidates.analyses.take(rows))
    listed = side_by_side(Strings.where(is_first, "{", "}, {"), members, runs=offsets)
    opening = repeated(', "candidates": [', len(forms))
    closing = Strings.where(np.diff(offsets) > 0, "}]", "]")
    return [side_by_side(opening, listed, closing).take(form_ids)]


def _words(documents: Documents, token: int) -> str:
    return f', "words": {json_line(list(map(word_as_json, documents.words[token])))}}}'
