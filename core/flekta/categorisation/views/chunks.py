"""The view `chunk`: each group as one term, and the lemmas of the words outside any group."""

from __future__ import annotations

import numpy as np

from flekta.analysis.chunking.terms import chunk_words
from flekta.arrays.ragged import select_runs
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


def chunk_terms(kinds: tuple[int, ...], batch: PreparedBatch) -> Terms:
    """The words of a kind of group that is left out count by their lemmas.

    The keys of the groups come first, in the order of `Documents.chunks`.
    """
    chunks = batch.documents.chunks
    offsets, members, by_stem = chunk_words(batch.documents)
    if chunks is not None and len(kinds) < len(CHUNK_KINDS):
        offsets, places = select_runs(offsets, np.flatnonzero(np.isin(chunks.kinds, kinds)))
        members, by_stem = members[places], by_stem[places]
    is_alone = batch.is_content.copy()
    is_alone[members] = False
    alone = np.flatnonzero(is_alone).astype(np.int32)
    alone_ends = len(members) + np.arange(1, len(alone) + 1, dtype=np.int32)
    takes_stem = np.zeros(len(is_alone), np.bool_)
    takes_stem[members[by_stem]] = True
    words = batch.words("stem").where(takes_stem, batch.words("lemma"))
    return phrases(words, np.concatenate([offsets, alone_ends]), np.concatenate([members, alone]))
