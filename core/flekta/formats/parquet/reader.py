"""Documents from the Parquet that `ParquetWriter` writes."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from queue import SimpleQueue
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from flekta.arrays.ragged import Column, Ints, code_points, lengths, offsets_of, owners
from flekta.arrays.string_table import StringTable
from flekta.arrays.tables import MappedTable, TableColumn
from flekta.formats.excerpt import Excerpt
from flekta.formats.parquet.row_groups import StoredTokens, count_values, stored_tokens
from flekta.formats.parquet.token_layers import LAYERS, decode_analyses
from flekta.formats.parquet.writer import OWN_COLUMNS
from flekta.formats.provenance import PARQUET_FORMAT, Provenance
from flekta.formats.stored import chunks_of
from flekta.runtime import limits
from flekta.runtime.parallel import ordered_map, worker_count
from flekta.text.analyses import FIELDS, Analyses, Analysis, TagTable
from flekta.text.batch import Metadata
from flekta.text.documents import Depth, Documents, Word
from flekta.text.spelling import normalise

_LAYERS_BY_DEPTH = {
    Depth.TOKENS: (),
    Depth.LEMMAS: ("lemma",),
    Depth.ANALYSES: (*FIELDS, "extras"),
    Depth.CHUNKS: LAYERS,
}
_MOST_TABLE_BYTES = 60_000_000  # About a million forms. Then new tables are started.


def open_parquet(source: Any, metadata: Any = None) -> Any:
    return pq.ParquetFile(
        source, metadata=metadata, page_checksum_verification=True, pre_buffer=False
    )


def is_analysed(file: Any) -> bool:
    """Whether a `pyarrow.parquet.ParquetFile` is ours."""
    return b"flekta" in (file.schema_arrow.metadata or {})


def stored_documents(source: Any, name: str, excerpt: Excerpt | None = None) -> Iterator[Documents]:
    """`source` is a `pyarrow.NativeFile`, which several threads may read.

    Besides `FlektaError`, a damaged file raises whatever Arrow or numpy meets first.
    """
    file, size = open_parquet(source), source.size()
    record = file.schema_arrow.metadata[b"flekta"]
    provenance = Provenance.parse(record, name, PARQUET_FORMAT)
    given_names = {stored: given for given, stored in json.loads(record)["columns"].items()}
    if excerpt and (excerpt.identity != provenance.identity or excerpt.depth > provenance.depth):
        excerpt = None
    depth = excerpt.depth if excerpt else provenance.depth
    unread = set(LAYERS) - {"form", *(excerpt.layers if excerpt else _LAYERS_BY_DEPTH[depth])}
    columns = [column for column in file.schema_arrow.names if column not in unread]

    # Each thread needs a reader. All are opened now, since opening one seeks to the file's end
    # without the lock that guards the others' reads.
    jobs = worker_count(excerpt.jobs) if excerpt else 1
    readers: SimpleQueue[Any] = SimpleQueue()
    for _ in range(jobs):
        readers.put(open_parquet(source, file.metadata))

    def read_group(group: int) -> tuple[Any, StoredTokens]:
        reader = readers.get()
        try:
            limits.check_expansion(name, size, 4 * count_values(reader, group, columns))
            table = reader.read_row_group(group, columns, use_threads=False)
        finally:
            readers.put(reader)
        return table, stored_tokens(table, excerpt.pattern if excerpt else None)

    tables = _Tables()
    groups = range(file.num_row_groups)
    for table, tokens in ordered_map(read_group, groups, jobs):
        if not len(table):
            continue
        if tables.forms.nbytes + tables.lemmas.nbytes > _MOST_TABLE_BYTES:
            tables = _Tables()
        rest = list(map(_parsed, table["rest"].to_pylist()))
        documents = _analysed(_tokenised(tokens, tables), tokens.layers, tables, depth)
        lines = [fields["conllu"] for fields in rest if "conllu" in fields]
        yield replace(
            documents,
            words={} if excerpt else _words(rest, documents.token_offsets),
            metadata=_metadata(table, rest, given_names, provenance),
            identity=provenance.identity,
            lines=lines if len(lines) == len(rest) else None,
        )


class _Tables:
    """Row groups share them, so that what is worked out for a form or lemma serves all groups."""

    def __init__(self) -> None:
        self.forms, self.lemmas = StringTable(), StringTable()
        self.spellings = MappedTable(self.forms, normalise)


def _tokenised(tokens: StoredTokens, tables: _Tables) -> Documents:
    forms = tokens.layers["form"]
    documents = Documents(
        tokens.texts,
        TableColumn(tables.forms, tables.forms.add(forms.values).take(forms.ids)),
        tables.spellings,
        tokens.starts,
        tokens.sentence_offsets,
        tokens.document_offsets,
    )
    _check_tokens_are_in_text(documents)
    return documents


def _check_tokens_are_in_text(documents: Documents) -> None:
    """Someone may have edited the texts and left the analyses."""
    counts = np.diff(documents.token_offsets).tolist()
    texts = [text if count else "" for text, count in zip(documents.texts, counts, strict=True)]
    sizes, owner = lengths(texts), owners(documents.token_offsets)
    forms = documents.layer("form")
    initials = forms.values.cached(_initials, forms.ids, _initials)
    codes, places = code_points("".join(texts)), offsets_of(sizes).take(owner)
    if (
        (documents.starts < 0).any()
        or (documents.ends > sizes.take(owner)).any()
        or (codes.take(places + documents.starts) != initials).any()
    ):
        raise ValueError("its tokens are not those of its texts")


def _initials(forms: Sequence[str]) -> Ints:
    return code_points("".join([form[0] for form in forms]))


def _analysed(
    documents: Documents, layers: Mapping[str, Column[str]], tables: _Tables, depth: Depth
) -> Documents:
    if depth is Depth.TOKENS:
        return documents
    if depth is Depth.LEMMAS:
        lemmas = layers["lemma"]
        ids = tables.lemmas.add(lemmas.values)
        analyses = Analyses.from_ids(tables.lemmas, TagTable(), ids, ids, np.zeros_like(ids))
        return replace(documents, analyses=analyses, analysis_ids=lemmas.ids, lemmas_only=True)
    analyses, ids = decode_analyses(layers, tables.lemmas)
    documents = replace(documents, analyses=analyses, analysis_ids=ids)
    if depth is Depth.ANALYSES:
        return documents
    return replace(documents, chunks=chunks_of(layers["chunk"], documents.sentence_offsets))


def _parsed(fields: str | None) -> dict[str, Any]:
    return json.loads(fields) if fields else {}


def _words(rest: list[dict[str, Any]], offsets: Ints) -> dict[int, tuple[Word, ...]]:
    return {
        range(offsets[document], offsets[document + 1])[int(place)]: tuple(map(_word, words))
        for document, fields in enumerate(rest)
        for place, words in fields.get("words", {}).items()
        if words
    }


def _word(fields: Mapping[str, str]) -> Word:
    extras = tuple((name, str(value)) for name, value in fields.items() if name[0].isupper())
    known = {name: str(fields[name]) for name in FIELDS}
    return Word(str(fields["form"]), Analysis(**known, extras=extras))


def _metadata(
    table: Any, rest: list[dict[str, Any]], given_names: Mapping[str, str], provenance: Provenance
) -> Metadata:
    others = [name for name in table.column_names if name not in OWN_COLUMNS]
    columns = {given_names.get(name, name): table[name].to_pylist() for name in others}
    for document, fields in enumerate(rest):
        for name, value in fields.get("columns", {}).items():
            if name not in columns:
                columns[name] = [None] * len(rest)
            columns[name][document] = value
    ids = [str(id_ or "") for id_ in table["id"].to_pylist()]
    labels = [tuple(map(str, row or ())) for row in table["labels"].to_pylist()]
    return Metadata(
        ids if any(ids) else None,
        labels if any(labels) else None,
        columns,
        text_columns=provenance.text_columns,
    )
