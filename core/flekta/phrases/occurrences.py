"""Finding the terms of a batch: single lemmas, or noun phrases made from its chunks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Flags, Ints
from flekta.phrases.words import WordClass, are_genitive, per_token
from flekta.text.documents import Documents
from flekta.text.tokens import CHUNK_KINDS

_LONGEST_PHRASE = 6  # In words. A longer one is a list of names or a table.


class Occurrences(NamedTuple):
    """Spans of tokens. In `daň z přidané hodnoty` only the core, `daň`, inflects."""

    starts: Ints
    core_ends: Ints
    ends: Ints


def lemma_occurrences(is_term: Flags) -> Occurrences:
    tokens = np.flatnonzero(is_term).astype(np.int32)
    return Occurrences(tokens, tokens + 1, tokens + 1)


def phrase_occurrences(
    documents: Documents, classes: Array, dependents_follow: bool
) -> Occurrences:
    """The phrases of two words or more. One may lie within another."""
    starts, ends = _noun_groups(documents, classes)
    parts = [Occurrences(starts, ends, ends)]
    if dependents_follow:
        heads = np.flatnonzero(_govern_the_next(documents, classes, starts, ends))
        parts.append(Occurrences(starts[heads], ends[heads], ends[heads + 1]))
    found = Occurrences(*map(np.concatenate, zip(*parts, strict=True)))
    sizes = found.ends - found.starts
    kept = (sizes >= 2) & (sizes <= _LONGEST_PHRASE)
    return Occurrences(*(column[kept] for column in found))


def _noun_groups(documents: Documents, classes: Array) -> tuple[Ints, Ints]:
    """Runs of adjectives and nouns within a chunk, ending in a noun: `[v této] vysoké dani`."""
    assert documents.chunks is not None
    chunk_ids = documents.chunks.ids
    # The extra item is for the tokens of no chunk, whose id is -1.
    is_nominal = np.append(documents.chunks.kinds != CHUNK_KINDS.index("VG"), False)
    inside = is_nominal[chunk_ids] & (classes >= WordClass.ADJECTIVE)
    joined = inside[:-1] & inside[1:] & (chunk_ids[:-1] == chunk_ids[1:])
    starts = np.flatnonzero(inside & np.append(True, ~joined)).astype(np.int32)
    ends = np.flatnonzero(inside & np.append(~joined, True)).astype(np.int32) + 1

    is_counted = np.zeros(len(is_nominal), np.bool_)  # `5 milionů korun`, `9. ledna`
    is_counted[chunk_ids[classes == WordClass.NUMERAL]] = True
    is_cut_short = np.append(WordClass.NONE, classes)[starts] == WordClass.HYPHEN  # `česko-`
    ends_in_noun = classes[ends - 1] >= WordClass.NOUN
    kept = ends_in_noun & ~is_counted[chunk_ids[starts]] & ~is_cut_short
    return starts[kept], ends[kept]


def _govern_the_next(documents: Documents, classes: Array, starts: Ints, ends: Ints) -> Flags:
    """Per group but the last: `ministerstvo` before `financí`, or `daň` before `z příjmu`."""
    after, next_starts, next_heads = ends[:-1], starts[1:], ends[1:] - 1
    in_genitive = (next_starts == after) & per_token(documents, "feats", are_genitive, next_heads)
    after_preposition = (next_starts == after + 1) & (classes[after] == WordClass.ADPOSITION)
    sentences = documents.sentence_offsets
    in_one_sentence = sentences.searchsorted(after - 1, "right") == sentences.searchsorted(
        next_heads, "right"
    )
    is_common_noun = classes[after - 1] == WordClass.NOUN
    return np.asarray(is_common_noun & in_one_sentence & (in_genitive | after_preposition))
