"""Documents into Parquet: a row per document. See docs/reference/formats.md."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from flekta.arrays.ragged import lengths, offsets_of
from flekta.errors import FlektaError
from flekta.formats import arrow
from flekta.formats.escapes import json_line
from flekta.formats.layers import word_as_json
from flekta.formats.parquet.columns import OtherColumns
from flekta.formats.parquet.token_layers import LAYERS, encode_layers
from flekta.formats.provenance import PARQUET_FORMAT, Provenance
from flekta.text.documents import Documents

OWN_COLUMNS = ("id", "labels", "text", "sentence_lengths", "start", *LAYERS, "rest")

# Level 1 makes the file a tenth larger, and level 5 takes twice as long for a twentieth less.
_COMPRESSION_LEVEL = 3


@dataclass(frozen=True)
class RowGroup:
    provenance: Provenance
    arrays: Mapping[str, Any]
    columns: Mapping[str, Sequence[Any]]
    rest: list[dict[str, Any]]  # Per document, what is too rare to have a column.


class _Opened(NamedTuple):
    """What the first batch settles."""

    writer: Any  # Arrow's.
    provenance: Provenance
    others: OtherColumns


class ParquetWriter:
    """`encode` may run in several threads at once; `write` takes its results in order."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = _Sink(file)
        self._opened: _Opened | None = None

    @staticmethod
    def encode(documents: Documents) -> RowGroup:
        metadata, tokens = documents.metadata, documents.token_offsets
        labels = metadata.labels or [()] * len(documents)
        sizes = arrow.from_numbers(np.diff(documents.sentence_offsets))
        all_labels = arrow.from_texts(list(chain(*labels)))
        arrays = {
            "id": arrow.from_texts(metadata.ids or [""] * len(documents)),
            "labels": arrow.from_lists(offsets_of(lengths(labels)), all_labels),
            "text": arrow.from_texts(documents.texts),
            "sentence_lengths": arrow.from_lists(documents.document_offsets, sizes),
            "start": arrow.from_lists(tokens, arrow.from_numbers(documents.starts)),
        }
        for name, layer in encode_layers(documents).items():
            arrays[name] = arrow.from_lists(tokens, layer)
        return RowGroup(Provenance.of(documents), arrays, metadata.columns, _rest(documents))

    def write(self, encoded: RowGroup) -> None:
        others = self._opened.others if self._opened else OtherColumns(encoded.columns, OWN_COLUMNS)
        arrays = {**encoded.arrays, **others.arrays(encoded.columns, encoded.rest)}
        rest = [json_line(fields) if fields else "" for fields in encoded.rest]
        arrays["rest"] = arrow.from_texts(rest)
        schema = pa.schema(
            pa.field(name, array.type, nullable=name not in OWN_COLUMNS)
            for name, array in arrays.items()
        )
        if self._opened is None:
            writer = self._open(schema, encoded.provenance, others)
            self._opened = _Opened(writer, encoded.provenance, others)
        if encoded.provenance.identity != self._opened.provenance.identity:
            raise FlektaError("One Parquet file holds the work of one analyser. Write two files.")
        self._opened.writer.write_table(pa.Table.from_arrays(list(arrays.values()), schema=schema))

    def _open(self, schema: Any, provenance: Provenance, others: OtherColumns) -> Any:
        record = json.dumps({**provenance.as_json(PARQUET_FORMAT), "columns": others.stored_names})
        return pq.ParquetWriter(
            self._file,
            schema.with_metadata({"flekta": record}),
            compression="zstd",
            compression_level=_COMPRESSION_LEVEL,
            column_encoding={"start.list.element": "DELTA_BINARY_PACKED"},
            use_dictionary=[f"{name}.list.element" for name in ("labels", *LAYERS)],
            dictionary_pagesize_limit=1 << 30,
            write_batch_size=1 << 16,
            write_statistics=False,
            write_page_checksum=True,
        )

    def close(self) -> None:
        if self._opened is None:
            self.write(self.encode(Documents.from_spans([], [])))
        assert self._opened is not None
        self._opened.writer.close()

    def __del__(self) -> None:
        self._file.file = None


def _rest(documents: Documents) -> list[dict[str, Any]]:
    rest: list[dict[str, Any]] = [{} for _ in documents.texts]
    for fields, lines in zip(rest, documents.lines or (), strict=False):
        fields["conllu"] = lines
    offsets = documents.token_offsets
    for token, words in documents.words.items():
        document = np.searchsorted(offsets, token, "right") - 1
        place = str(token - offsets[document])
        rest[document].setdefault("words", {})[place] = list(map(word_as_json, words))
    return rest


class _Sink:
    """An abandoned Arrow writer adds its footer, which would make half a result look whole."""

    closed = False

    def __init__(self, file: BinaryIO) -> None:
        self.file: BinaryIO | None = file

    def write(self, data: bytes) -> None:
        if self.file is not None:
            self.file.write(data)
