"""CoNLL-U and Parquet, the two formats that can hold analyses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from flekta.datasets.columns import key_of, listing
from flekta.datasets.readers.tables import Table, batches_of_tables, cell_labels, cell_text
from flekta.datasets.source import Source
from flekta.errors import FlektaError
from flekta.formats.conllu import reader as conllu_reader
from flekta.formats.parquet.reader import is_analysed, stored_documents
from flekta.runtime import limits
from flekta.text.batch import Batch
from flekta.text.documents import Documents

_ROWS_AT_A_TIME = 256


def read_conllu(source: Source) -> Iterator[Batch]:
    for documents in conllu_reader.read_conllu(source.utf8(), source.name):
        yield _batch(documents, source)


def read_parquet(source: Source) -> Iterator[Batch]:
    stream = source.contents.seekable()
    size = stream.seek(0, 2)
    try:
        file = pq.ParquetFile(stream, page_checksum_verification=True, pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_expansion(source.name, size, sum(group.total_byte_size for group in groups))
        if is_analysed(file):
            for documents in stored_documents(file, source.name, size):
                yield _batch(documents, source)
        else:
            yield from batches_of_tables(_tables(file, source, size), source.names, source.name)
    except FlektaError:
        raise
    except Exception as error:  # Damage surfaces as any of a dozen kinds, in Arrow or after it.
        reason = " ".join(str(error).split()).rstrip(".")
        raise FlektaError(f"{source.name} is damaged or is not Parquet: {reason}.") from error


def _tables(file: Any, source: Source, size: int) -> Iterator[Table]:
    unpacked = 0
    for rows in file.iter_batches(_ROWS_AT_A_TIME, use_threads=False):
        # Repeated values are stored once, so the file's own figures may say too little.
        unpacked += rows.num_rows + sum(map(_size, rows.columns))
        limits.check_expansion(source.name, size, unpacked)
        yield rows.to_pydict()


def _size(array: Any) -> int:
    return int((array.dictionary_decode() if pa.types.is_dictionary(array.type) else array).nbytes)


def _batch(documents: Documents, source: Source) -> Batch:
    """Labels and ids may be taken from other columns than at analysis; the text cannot."""
    options, metadata = source.options, documents.metadata
    analysed = metadata.text_columns or ("text",)
    asked = options.text_columns or (source.names.required if metadata.text_columns else ())
    if asked and list(map(key_of, asked)) not in (list(map(key_of, analysed)), ["text"]):
        raise FlektaError(
            f"{source.name} holds the analysed text of {listing(analysed)}, not of "
            f"{listing(asked)}. Analyse the table again, or pass --text-column text to use it."
        )
    columns = {key_of(name): values for name, values in metadata.columns.items()}
    if options.label_column and (labels := columns.get(key_of(options.label_column))):
        metadata = replace(metadata, labels=list(map(cell_labels, labels)))
    if options.id_column and (ids := columns.get(key_of(options.id_column))):
        metadata = replace(metadata, ids=list(map(cell_text, ids)))
    return Batch(documents.texts, metadata, documents)
