"""Analysed text for a spreadsheet: a row per token."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import numpy as np

from flekta.arrays.ragged import Array, Column, Ints, owners
from flekta.arrays.strings import Strings, side_by_side
from flekta.datasets.writers.spreadsheets import EXCEL_ROWS, csv_cell, csv_writer
from flekta.errors import FlektaError
from flekta.formats.escapes import rewritten
from flekta.formats.layers import (
    LineWriter,
    chunk_names,
    layer_strings,
    packed,
    repeated,
    used_analyses,
)
from flekta.text.analyses import FIELDS
from flekta.text.documents import Documents

TOKEN_COLUMNS = ("id", "sentence", "token", "form", *FIELDS, "chunk", "start", "end")

_CSV_MARKS = b"\"',;=+-@"  # What may need quotes, or start a formula.


def token_rows(documents: Documents) -> Iterator[tuple[Any, ...]]:
    """The cells of `TOKEN_COLUMNS` as Python values."""
    sentences, tokens = _numbers(documents)
    return zip(
        _ids(documents),
        sentences.tolist(),
        tokens.tolist(),
        *(documents.layer(name) for name in ("form", *FIELDS)),
        chunk_names(documents),
        documents.starts.tolist(),
        documents.ends.tolist(),
        strict=True,
    )


def fitting_one_sheet(batches: Iterable[Documents]) -> list[Documents]:
    """Refuses too many tokens before any is written, which takes far longer than analysing."""
    held, rows = [], 1
    for documents in batches:
        held.append(documents)
        rows += len(documents.forms)
        if rows > EXCEL_ROWS:
            raise FlektaError(
                f"Excel holds at most {EXCEL_ROWS:,} rows, and the input has more tokens. "
                "Use --to csv."
            )
    return held


class TokenCsvWriter(LineWriter):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        csv_writer(file)(TOKEN_COLUMNS)

    @staticmethod
    def encode(documents: Documents) -> list[bytes | Array]:
        ids, forms, chunks = _ids(documents), documents.layer("form"), chunk_names(documents)
        sentences, tokens = _numbers(documents)
        analyses, analysis_ids = used_analyses(documents)
        comma = repeated(",", len(analyses))
        cells = []
        for name in FIELDS:
            cells += [comma, _cells(layer_strings(analyses, name))]
        rows = side_by_side(
            _cells(Strings.of(ids.values, ids.ids)),
            Strings.numbers(sentences, ",{}"),
            Strings.numbers(tokens, ",{},"),
            _cells(packed(forms.values, forms.ids)),
            side_by_side(*cells).take(analysis_ids),
            Strings.of([f",{name}" for name in chunks.values], chunks.ids),
            Strings.numbers(documents.starts, ",{}"),
            Strings.numbers(documents.ends, ",{}\r\n"),
        )
        return [rows.data]


def _cells(strings: Strings) -> Strings:
    return rewritten(strings, csv_cell, _CSV_MARKS).strings


def _ids(documents: Documents) -> Column[str]:
    """Each token's document."""
    ids = documents.metadata.ids or [str(number + 1) for number in range(len(documents))]
    return Column(ids, owners(documents.token_offsets))


def _numbers(documents: Documents) -> tuple[Ints, Ints]:
    """Per token, from 1: its sentence within the document, and its place in the sentence."""
    sentences = owners(documents.sentence_offsets)
    first_sentences = documents.document_offsets.take(owners(documents.token_offsets))
    first_tokens = documents.sentence_offsets.take(sentences)
    return sentences - first_sentences + 1, np.arange(len(sentences)) - first_tokens + 1
