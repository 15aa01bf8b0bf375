"""Some of a batch's documents, with their tokens and analyses."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.arrays.ragged import Column, Ints, compact, select_runs
from flekta.text.documents import Chunks, Documents


def select_documents(documents: Documents, rows: Sequence[int]) -> Documents:
    """`rows` must ascend. The metadata stays behind."""
    document_offsets, sentences = select_runs(documents.document_offsets, np.array(rows, np.int32))
    sentence_offsets, tokens = select_runs(documents.sentence_offsets, sentences)
    with_words = np.flatnonzero(np.isin(tokens, list(documents.words))).tolist()
    return Documents(
        [documents.texts[row] for row in rows],
        Column(documents.forms.values, documents.forms.ids[tokens]),
        documents.spellings,
        documents.starts[tokens],
        sentence_offsets,
        document_offsets,
        documents.analyses,
        None if documents.analysis_ids is None else documents.analysis_ids[tokens],
        documents.chunks and _select_chunks(documents.chunks, tokens),
        {token: documents.words[tokens[token]] for token in with_words},
        identity=documents.identity,
        lines=documents.lines and [documents.lines[row] for row in rows],
        lemmas_only=documents.lemmas_only,
    ).compacted()


def _select_chunks(chunks: Chunks, tokens: Ints) -> Chunks:
    ids = chunks.ids[tokens]
    used, ids[ids >= 0] = compact(ids[ids >= 0], len(chunks.kinds))
    return Chunks(ids, chunks.kinds[used])
