"""Naming a model's chunks as its documents spell them: `Česká republika` for `český_republika`.

Training counts one more view, with a term for each spelling of each chunk. The term's key has the
high bits of the chunk's own key, so that a chunk's spellings lie side by side once keys are sorted.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from flekta.analysis.chunking.terms import chunk_words
from flekta.arrays.ragged import Flags, select_runs
from flekta.categorisation.features.counts import Counts
from flekta.categorisation.features.space import Space
from flekta.categorisation.views.registry import AnyView, TermView
from flekta.categorisation.views.terms import Terms, phrases
from flekta.categorisation.views.word_table import Folding
from flekta.categorisation.views.words import PreparedBatch
from flekta.text.documents import Depth
from flekta.text.tokens import CHUNK_KINDS

SPELLINGS = "spellings of chunks"
# The low bits of a key: two flags, and below them a hash of the spelling.
_LOW_BITS, _NOMINATIVE, _WITHIN_SENTENCE, _SPELLING_BITS = 2**18 - 1, 2**17, 2**16, 2**16 - 1


def spelling_views(views: Sequence[AnyView]) -> list[AnyView]:
    """What training must count besides, if anything."""
    has_chunks = any(_is_of_chunks(view.name) for view in views)
    return [TermView(SPELLINGS, Depth.CHUNKS, _spellings, needs_tags=True)] if has_chunks else []


def with_spelt_chunks(names: Mapping[int, str], space: Space, spellings: Counts) -> dict[int, str]:
    """The commonest nominative, or else the commonest spelling. Verb groups keep their lemmas."""
    frequencies = np.bincount(spellings.rows.indices, minlength=len(spellings.keys))
    chosen = {}
    for vocabulary, first in zip(space.vocabularies, space.offsets.tolist(), strict=False):
        if not _is_of_chunks(vocabulary.view):
            continue
        for column in (own for own in names if first <= own < first + len(vocabulary)):
            key = vocabulary.index.keys.item(column - first)
            start = spellings.keys.searchsorted(key & ~_LOW_BITS)
            end = spellings.keys.searchsorted(key | _LOW_BITS, "right")
            if start < end:
                flags = spellings.keys[start:end] & (_NOMINATIVE | _WITHIN_SENTENCE)
                chosen[column] = start + np.lexsort((frequencies[start:end], flags))[-1]
    spelt = spellings.names(np.array(list(chosen.values()), np.int64))
    spelt = [own.replace(" .", ".").replace(" ,", ",") for own in spelt]  # `24. května`
    return {**names, **{column: f"chunk:{own}" for column, own in zip(chosen, spelt, strict=True)}}


def _is_of_chunks(view: str) -> bool:
    return view.partition(":")[0] == "chunk"


def _spellings(batch: PreparedBatch) -> Terms:
    documents = batch.documents
    offsets, members, _ = chunk_words(documents)
    kinds = np.zeros(0) if documents.chunks is None else documents.chunks.kinds
    is_wanted = (kinds != CHUNK_KINDS.index("VG")) & (np.diff(offsets) > 1)
    offsets, places = select_runs(offsets, np.flatnonzero(is_wanted))
    members, firsts = members[places], offsets[:-1]
    # As in every view, an address or a long number is only a placeholder.
    as_typed = batch.ids_of(documents.layer("spelling"), Folding()).words
    spelt = phrases(as_typed, offsets, members, joint=" ")

    feats = documents.layer("feats")
    is_oblique = feats.values.cached(_are_oblique, feats.ids[members], _are_oblique)
    keys = phrases(batch.words("lemma"), offsets, members).keys & ~_LOW_BITS
    keys |= spelt.keys & _SPELLING_BITS
    keys[~np.logical_or.reduceat(is_oblique, firsts)] |= _NOMINATIVE
    keys[~np.isin(members[firsts], documents.sentence_offsets)] |= _WITHIN_SENTENCE
    return spelt._replace(keys=keys)


def _are_oblique(feats: list[str]) -> Flags:
    return np.array(["Case=" in own and "Nom" not in own for own in feats], np.bool_)
