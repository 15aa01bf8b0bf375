"""Documents as JSON Lines, one a line. See docs/reference/formats.md."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Array, Column
from flekta.arrays.strings import Strings, side_by_side
from flekta.formats.escapes import json_line
from flekta.formats.layers import LineWriter, chunk_names, described, used_analyses, word_as_json
from flekta.text.analyses import FIELDS, Analyses
from flekta.text.documents import Documents


class JsonLinesWriter(LineWriter):
    @staticmethod
    def encode(documents: Documents) -> list[bytes | Array]:
        openings = [
            json_line({**described(documents, index), "text": text})[:-1] + ', "sentences": ['
            for index, text in enumerate(documents.texts)
        ]
        endings = Strings.where(np.diff(documents.document_offsets) > 0, "]]}\n", "]}\n")
        sentences = side_by_side(*_tokens(documents), runs=documents.token_offsets)
        return [side_by_side(Strings.of(openings), sentences, endings).data]


def _tokens(documents: Documents) -> list[Strings]:
    place = np.zeros(len(documents.forms), np.int8)
    place[documents.sentence_offsets[:-1]] = 1
    place[documents.token_offsets[:-1][np.diff(documents.token_offsets) > 0]] = 2
    analyses, analysis_ids = used_analyses(documents)
    names, chunk_ids = chunk_names(documents)
    chunks = [f', "chunk": {json_line(name or None)}' for name in names]
    closings = Strings.of(["}"], np.zeros(len(place), np.int32))
    return [
        Strings.of([', {"form": ', '], [{"form": ', '[{"form": '], place),
        Strings.of(list(map(json_line, documents.forms.values)), documents.forms.ids),
        Strings.numbers(documents.starts, ', "start": {}'),
        Strings.numbers(documents.ends, ', "end": {}, '),
        _members(analyses).take(analysis_ids),
        Strings.of(chunks, chunk_ids),
        *_candidates(documents),
        closings.patched({token: _words(documents, token) for token in documents.words}),
    ]


def _members(analyses: Analyses) -> Strings:
    """Per row, `"lemma": "kočka", "upos": ...` without braces."""
    columns = []
    for number, name in enumerate([*FIELDS, *analyses.extras]):
        values, key = Column.of(analyses[name].tolist()), ", " * bool(number) + json_line(name)
        columns.append(Strings.of([f"{key}: {json_line(v)}" for v in values.values], values.ids))
    return side_by_side(*columns)


def _candidates(documents: Documents) -> list[Strings]:
    if (candidates := documents.candidates) is None:
        return []
    rows = np.arange(candidates.offsets[-1])
    listed = side_by_side(
        Strings.where(np.isin(rows, candidates.offsets), "{", "}, {"),
        _members(candidates.analyses).take(rows),
        runs=candidates.offsets,
    )
    filled = candidates.counts > 0
    opening = Strings.of([', "candidates": ['], np.zeros(len(filled), np.int32))
    return [
        side_by_side(opening, listed, Strings.where(filled, "}]", "]")).take(documents.forms.ids)
    ]


def _words(documents: Documents, token: int) -> str:
    return f', "words": {json_line(list(map(word_as_json, documents.words[token])))}}}'
