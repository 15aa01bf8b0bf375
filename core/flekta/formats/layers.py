"""A batch's layers as bytes, for the writers.

Forms, lemmas and stems go from the analyser's tables to the file without becoming Python strings.
Only what depends on a tag alone is spelt in Python, once for each tag.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, BinaryIO

import numpy as np

from flekta.arrays.ragged import Array, Column, Flags, Ints, compact, objects, owners
from flekta.arrays.strings import Strings, side_by_side
from flekta.arrays.tables import Table
from flekta.formats.escapes import escape, rewritten
from flekta.text.analyses import FIELDS, Analyses, Tag
from flekta.text.documents import Documents, Word
from flekta.text.tokens import CHUNK_KINDS


class LineWriter:
    """`encode` may run in several threads at once; `write` takes its results in order."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, encoded: list[bytes | Array]) -> None:
        self._file.writelines(p if isinstance(p, bytes) else p.data for p in encoded)

    def close(self) -> None:
        self._file.flush()


def used_analyses(documents: Documents) -> tuple[Analyses, Ints]:
    """The rows that some token has, and each token's row among them."""
    analyses, ids = documents.analysed()
    rows, ids = compact(ids, len(analyses))
    return analyses.take(rows), ids


def packed(table: Table[str], ids: Array) -> Strings:
    """The strings with these ids. The buffer holds each of them once."""
    used, ids = compact(ids, len(table))
    return table.packed(used).take(ids)


def per_tag(analyses: Analyses, spell: Callable[..., str], *arguments: str) -> Strings:
    """Each row's `spell(*arguments, tag)`. The table of tags remembers it for later batches."""
    used, ids = compact(analyses.tag_ids, len(analyses.tags))

    def spell_all(tags: list[Tag]) -> Array:
        return objects(list(map(partial(spell, *arguments), tags)))

    return Strings.of(analyses.tags.cached((spell, arguments), used, spell_all).tolist(), ids)


def layer_strings(analyses: Analyses, name: str) -> Strings:
    """Each row's lemma, stem, other field or extra."""
    if name == "lemma":
        return packed(analyses.strings, analyses.lemma_ids)
    if name == "stem":
        return packed(analyses.strings, analyses.stem_ids)
    own_part = per_tag(analyses, _part_in_tag, name)
    follows_stem = is_filled(per_tag(analyses, _name_if_after_stem, name))
    if not follows_stem.any():
        return own_part
    return side_by_side(layer_strings(analyses, "stem").only(follows_stem), own_part)


def _part_in_tag(name: str, tag: Tag) -> str:
    if name in FIELDS:
        return str(getattr(tag, name))
    return dict(tag.extras + tag.after_stem).get(name, "")


def _name_if_after_stem(name: str, tag: Tag) -> str:
    return name if name in dict(tag.after_stem) else ""


def is_filled(strings: Strings) -> Flags:
    """Per item: whether it is not the empty string."""
    filled: Flags = (strings.ends > strings.starts).take(strings.ids)
    return filled


def repeated(text: str, count: int) -> Strings:
    return Strings.of([text], np.zeros(count, np.int32))


def attribute_columns(values: Mapping[str, Strings], size: int) -> tuple[list[Strings], Flags]:
    """`Name=value|Name=value` as columns to set side by side, and whether each row has any."""
    columns = []
    has_any = np.zeros(size, np.bool_)
    for name, strings in values.items():
        is_present = is_filled(strings)
        openings = np.where(is_present, 1 + has_any, 0)
        columns.append(Strings.of(["", f"{name}=", f"|{name}="], openings))
        columns.append(rewritten(strings, escape, marks=b"|\\").strings)
        has_any |= is_present
    return columns, has_any


def chunk_names(documents: Documents) -> Column[str]:
    """Each token's `NG:3`, numbered within its sentence. Value 0 is the empty string."""
    chunks = documents.chunks
    if chunks is None or not len(chunks.kinds):
        return Column([""], np.zeros(len(documents.forms), np.int32))
    # Groups are numbered by their first token, so those before a sentence are all below its own.
    highest = np.maximum.accumulate(np.append(np.int32(-1), chunks.ids))
    earlier = highest.take(documents.sentence_offsets[:-1])
    numbers = chunks.ids - earlier.take(owners(documents.sentence_offsets))
    kinds = len(CHUNK_KINDS)
    codes = np.where(chunks.ids < 0, 0, numbers * kinds + chunks.kinds.take(chunks.ids))
    names = [f"{CHUNK_KINDS[code % kinds]}:{code // kinds}" for code in range(1, codes.max() + 1)]
    return Column(["", *names], codes)


def word_as_json(word: Word) -> dict[str, str]:
    fields = {name: getattr(word.analysis, name) for name in FIELDS}
    return {"form": word.form, **fields, **dict(word.analysis.extras)}


def document_fields(documents: Documents, index: int) -> dict[str, Any]:
    """A document's id, labels, other columns and the error in reading it, as far as it has them."""
    metadata = documents.metadata
    fields = {
        "id": metadata.ids[index] if metadata.ids else None,
        "labels": list(metadata.labels[index]) if metadata.labels else None,
        "columns": {name: values[index] for name, values in metadata.columns.items()} or None,
        "error": (metadata.errors[index] or None) if metadata.errors else None,
    }
    return {name: value for name, value in fields.items() if value is not None}
