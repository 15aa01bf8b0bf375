"""Documents from the Parquet that `ParquetWriter` writes."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from flekta.arrays.ragged import Column, Ints, code_points, lengths, offsets_of, owners
from flekta.arrays.string_table import StringTable
from flekta.arrays.tables import MappedTable, TableColumn
from flekta.formats import arrow
from flekta.formats.parquet.token_layers import LAYERS, decode_analyses
from flekta.formats.parquet.writer import OWN_COLUMNS
from flekta.formats.provenance import PARQUET_FORMAT, Provenance
from flekta.formats.stored import chunks_of
from flekta.runtime import limits
from flekta.text.analyses import FIELDS, Analyses, Analysis, TagTable
from flekta.text.batch import Metadata
from flekta.text.documents import Depth, Documents, Word
from flekta.text.spelling import normalise

_LAYERS_BY_DEPTH = {
    Depth.TOKENS: ("form",),
    Depth.LEMMAS: ("form", "lemma"),
    Depth.ANALYSES: ("form", *FIELDS, "extras"),
    Depth.CHUNKS: LAYERS,
}
_MOST_TABLE_BYTES = 60_000_000  # About a million forms. Then new tables are started.


def is_analysed(file: Any) -> bool:
    """Whether a `pyarrow.parquet.ParquetFile` is ours."""
    return b"flekta" in (file.schema_arrow.metadata or {})


def stored_documents(
    file: Any, name: str, size: int, needed: Depth | None = None
) -> Iterator[Documents]:
    """Layers beyond the `needed` depth are not read.

    Besides `FlektaError`, a damaged file raises whatever Arrow or numpy meets first.
    """
    record = file.schema_arrow.metadata[b"flekta"]
    provenance = Provenance.parse(record, name, PARQUET_FORMAT)
    own = json.loads(record)
    given_names = {stored: given for given, stored in own["columns"].items()}
    depth = min(provenance.depth, needed or provenance.depth)
    unread = set(LAYERS) - set(_LAYERS_BY_DEPTH[depth])
    columns = [column for column in file.schema_arrow.names if column not in unread]
    tables = _Tables()
    for group in range(file.num_row_groups):
        limits.check_expansion(name, size, 4 * _count_values(file, group, columns))
        table = file.read_row_group(group, columns, use_threads=False)
        if not len(table):
            continue
        if tables.forms.nbytes + tables.lemmas.nbytes > _MOST_TABLE_BYTES:
            tables = _Tables()
        rest = [json.loads(fields or "{}") for fields in table["rest"].to_pylist()]
        documents = _analysed(_tokens(table, tables), table, tables, depth)
        lines = [fields["conllu"] for fields in rest if "conllu" in fields]
        yield replace(
            documents,
            words=_words(rest, documents.token_offsets),
            metadata=_metadata(table, rest, given_names, provenance),
            identity=provenance.identity,
            lines=lines if len(lines) == len(rest) else None,
        )


class _Tables:
    """Row groups share them, so that what is worked out for a form or lemma serves all groups."""

    def __init__(self) -> None:
        self.forms, self.lemmas = StringTable(), StringTable()
        self.spellings = MappedTable(self.forms, normalise)


def _count_values(file: Any, group: int, columns: list[str]) -> int:
    # On damaged metadata, reading raises an error, but `column` would abort the process.
    next(file.iter_batches(1, [group], columns, use_threads=False), None)
    paths = (file.schema.column(number).path for number in range(file.metadata.num_columns))
    numbers = [
        n for n, path in enumerate(paths) if path in columns or path.split(".")[0] in columns
    ]
    return sum(file.metadata.row_group(group).column(number).num_values for number in numbers)


def _flat(table: Any, name: str) -> tuple[Any, Ints]:
    lists = table[name].combine_chunks()
    return lists.flatten(), offsets_of(arrow.to_numbers(lists.value_lengths()))


def _layer(table: Any, name: str) -> Column[str]:
    return arrow.interned(_flat(table, name)[0])


def _tokens(table: Any, tables: _Tables) -> Documents:
    sizes, document_offsets = _flat(table, "sentence_lengths")
    sentence_offsets = offsets_of(arrow.to_numbers(sizes))
    tokens = sentence_offsets[document_offsets]
    names = [name for name in ("start", *LAYERS) if name in table.column_names]
    layers = [table[name].combine_chunks().value_lengths() for name in names]
    if (np.diff(sentence_offsets) < 1).any() or any(
        (arrow.to_numbers(layer) != np.diff(tokens)).any() for layer in layers
    ):
        raise ValueError("its layers differ in length")
    forms, starts = _layer(table, "form"), arrow.to_numbers(_flat(table, "start")[0])
    forms = TableColumn(tables.forms, tables.forms.add(forms.values).take(forms.ids))
    texts = table["text"].to_pylist()
    documents = Documents(
        texts, forms, tables.spellings, starts, sentence_offsets, document_offsets
    )
    _check_tokens_are_in_text(documents)
    return documents


def _check_tokens_are_in_text(documents: Documents) -> None:
    """Someone may have edited the texts and left the analyses."""
    sizes, owner = lengths(documents.texts), owners(documents.token_offsets)
    forms = documents.layer("form")
    initials = forms.values.cached(_initials, forms.ids, _initials)
    codes, places = code_points("".join(documents.texts)), offsets_of(sizes).take(owner)
    if (
        (documents.starts < 0).any()
        or (documents.ends > sizes.take(owner)).any()
        or (codes.take(places + documents.starts) != initials).any()
    ):
        raise ValueError("its tokens are not those of its texts")


def _initials(forms: list[str]) -> Ints:
    return code_points("".join([form[0] for form in forms]))


def _analysed(documents: Documents, table: Any, tables: _Tables, depth: Depth) -> Documents:
    if depth is Depth.TOKENS:
        return documents
    if depth is Depth.LEMMAS:
        lemmas = _layer(table, "lemma")
        ids = tables.lemmas.add(lemmas.values)
        analyses = Analyses.from_ids(tables.lemmas, TagTable(), ids, ids, np.zeros_like(ids))
        return replace(documents, analyses=analyses, analysis_ids=lemmas.ids, lemmas_only=True)
    layers = {name: _layer(table, name) for name in (*FIELDS, "extras")}
    analyses, ids = decode_analyses(layers, tables.lemmas)
    documents = replace(documents, analyses=analyses, analysis_ids=ids)
    if depth is Depth.ANALYSES:
        return documents
    return replace(documents, chunks=chunks_of(_layer(table, "chunk"), documents.sentence_offsets))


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
