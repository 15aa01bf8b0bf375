"""The view `chunk`: each group as one term, and the lemmas of the words outside any group."""

from __future__ import annotations

import numpy as np

from flekta.analysis.chunking.terms import chunk_words
from flekta.arrays.ragged import Column, select_runs
from flekta.categorisation.views.terms import Terms, phrases
from flekta.categorisation.views.words import PreparedBatch
from flekta.errors import FlektaError
from flekta.text.tokens import CHUNK_KINDS


def kinds_named(argument: str) -> tuple[int, ...]:
    """`NG,PG` keeps noun and prepositional groups. Nothing named keeps all."""
    names = argument.upper().split(",") if argument else CHUNK_KINDS
    if not set(names) <= set(CHUNK_KINDS):
        raise FlektaError(
            f"There is no view 'chunk:{argument}'. Name the groups to keep, out of "
            f"{', '.join(CHUNK_KINDS)}, as in chunk:NG,PG."
        )
    return tuple(map(CHUNK_KINDS.index, sorted(set(names))))


def chunk_terms(kinds: tuple[int, ...], passage: PreparedBatch) -> Terms:
    """The words of a kind of group that is left out count by their lemmas."""
    documents = passage.documents
    offsets, members, by_stem = chunk_words(documents)
    lemmas, stems = passage.column("lemma"), passage.column("stem")
    if documents.chunks is not None and len(kinds) < len(CHUNK_KINDS):
        kept = np.flatnonzero(np.isin(documents.chunks.kinds, kinds))
        offsets, places = select_runs(offsets, kept)
        members, by_stem = members[places], by_stem[places]
    ids = lemmas.ids.copy()
    ids[members[by_stem]] += len(lemmas.values)
    words = passage.words(Column([*lemmas.values, *stems.values], ids))
    grouped = np.zeros(len(ids), np.bool_)
    grouped[members] = True
    loners = passage.content[~grouped[passage.content]].astype(np.int32)
    ends = np.arange(1, len(loners) + 1, dtype=np.int32) + len(members)
    return phrases(words, np.concatenate([offsets, ends]), np.concatenate([members, loners]))
