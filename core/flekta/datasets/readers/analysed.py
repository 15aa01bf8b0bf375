"""CoNLL-U and Parquet, the two formats that can hold analyses."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa

from flekta.datasets.cells import cell_labels, cell_text
from flekta.datasets.columns import Table
from flekta.datasets.readers.tables import batches_of_tables
from flekta.datasets.source import Source
from flekta.errors import FlektaError, listed
from flekta.formats.conllu import reader as conllu_reader
from flekta.formats.parquet.reader import is_analysed, open_parquet, stored_documents
from flekta.runtime import limits
from flekta.text.batch import Batch, column_key
from flekta.text.documents import Documents

_ROWS_AT_A_TIME = 256


def read_conllu(source: Source) -> Iterator[Batch]:
    for documents in conllu_reader.read_conllu(source.utf8(), source.name):
        yield _batch(documents, source)


def read_parquet(source: Source) -> Iterator[Batch]:
    stream = source.contents.seekable()
    size = stream.seek(0, 2)
    try:
        shared = pa.PythonFile(stream, "r")
        file = open_parquet(shared)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        unpacked = sum(g.total_byte_size + limits.BYTES_PER_ROW * g.num_rows for g in groups)
        limits.check_expansion(source.name, size, unpacked)
        if is_analysed(file):
            for documents in stored_documents(shared, source.name, source.request.excerpt):
                yield _batch(documents, source)
        else:
            yield from batches_of_tables(_tables(file, source, size), source)
    except FlektaError:
        raise
    except Exception as error:  # Damage surfaces as any of a dozen kinds, in Arrow or after it.
        reason = " ".join(str(error).split()).rstrip(".")
        raise FlektaError(f"{source.name} is damaged or is not Parquet: {reason}.") from error


def _tables(file: Any, source: Source, size: int) -> Iterator[Table]:
    unpacked = 0
    for rows in file.iter_batches(_ROWS_AT_A_TIME, use_threads=False):
        # Repeated values are stored once, so the file's own figures may say too little.
        unpacked += sum(map(_size, rows.columns))
        limits.check_expansion(source.name, size, unpacked)
        yield rows.to_pydict()


def _size(array: Any) -> int:
    return int((array.dictionary_decode() if pa.types.is_dictionary(array.type) else array).nbytes)


def _batch(documents: Documents, source: Source) -> Batch:
    """Labels and ids may be taken from other columns than at analysis; the text cannot."""
    options, metadata = source.options, documents.metadata
    analysed = metadata.text_columns or ("text",)
    source.findings.is_own_output = documents.identity is not None
    remembered = source.request.model_columns
    needs_remembered = metadata.text_columns and len(remembered) > 1
    asked = options.text_columns or (remembered if needs_remembered else ())
    if asked and list(map(column_key, asked)) not in (list(map(column_key, analysed)), ["text"]):
        raise FlektaError(
            f"{source.name} holds the analysed text of {listed(analysed)}, not of "
            f"{listed(asked)}. Analyse the table again, or pass --text-column text to use it."
        )
    columns = {column_key(name): values for name, values in metadata.columns.items()}
    label_column = options.label_column or source.request.model_label
    if label_column and (labels := columns.get(column_key(label_column))):
        labels = list(map(cell_labels, labels))
        metadata = replace(metadata, labels=labels, label_column=label_column)
    if options.id_column and (ids := columns.get(column_key(options.id_column))):
        metadata = replace(metadata, ids=list(map(cell_text, ids)))
    return Batch(documents.texts, metadata, documents)
