"""What the writers of analysed documents share."""

from __future__ import annotations

from typing import Any, BinaryIO

import numpy as np

from flekta.arrays.ragged import Array, Ints, compact, owners
from flekta.text.analyses import FIELDS, Analyses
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
    analyses, ids = documents.analysed()
    rows, ids = compact(ids, len(analyses))
    return analyses if len(rows) == len(analyses) else analyses.take(rows), ids


def chunk_names(documents: Documents) -> tuple[list[str], Array]:
    """Each token's `NG:3`, numbered within its sentence, as names and ids. Name 0 is empty."""
    chunks = documents.chunks
    if chunks is None or not len(chunks.kinds):
        return [""], np.zeros(len(documents.forms), np.int32)
    # Groups are numbered by their first token, so those before a sentence are all below its own.
    highest = np.maximum.accumulate(np.append(-1, chunks.ids))
    earlier = highest[documents.sentence_offsets[:-1]][owners(documents.sentence_offsets)]
    kinds = len(CHUNK_KINDS)
    codes = np.where(chunks.ids < 0, 0, (chunks.ids - earlier) * kinds + chunks.kinds[chunks.ids])
    names = [f"{CHUNK_KINDS[code % kinds]}:{code // kinds}" for code in range(1, codes.max() + 1)]
    return ["", *names], codes


def word_as_json(word: Word) -> dict[str, str]:
    fields = {name: getattr(word.analysis, name) for name in FIELDS}
    return {"form": word.form, **fields, **dict(word.analysis.extras)}


def described(documents: Documents, index: int) -> dict[str, Any]:
    """A document's id, labels and other columns, as far as it has them."""
    metadata = documents.metadata
    fields = {
        "id": metadata.ids[index] if metadata.ids else None,
        "labels": list(metadata.labels[index]) if metadata.labels else None,
        "columns": {name: values[index] for name, values in metadata.columns.items()} or None,
    }
    return {name: value for name, value in fields.items() if value is not None}
