"""Finding the terms of a batch: single lemmas, or noun phrases made from its chunks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Flags, Ints
from flekta.phrases.features import Trait, traits
from flekta.phrases.words import WordClass, per_token
from flekta.text.documents import Documents
from flekta.text.tokens import CHUNK_KINDS

_LONGEST_PHRASE = 6  # In words. A longer one is a list of names or a table.


class Occurrences(NamedTuple):
    """Spans of tokens. In `daň z přidané hodnoty` only the core, `daň`, inflects."""

    starts: Ints
    core_ends: Ints
    ends: Ints
    # `návrh na zahájení` before `řízení`, or `města Prahy`, whose nominative is `město Praha`.
    is_doubtful: Flags
    has_preposition: Flags

    def take(self, rows: Array) -> Occurrences:
        return Occurrences._make(column[rows] for column in self)


def lemma_occurrences(is_term: Flags) -> Occurrences:
    tokens = np.flatnonzero(is_term).astype(np.int32)
    return _without_dependents(tokens, tokens + 1)


def phrase_occurrences(
    documents: Documents, classes: Array, dependents_follow: bool
) -> Occurrences:
    """The phrases of two words or more. One may lie within another."""
    word_traits = per_token(documents, "feats", traits)
    starts, ends = _noun_groups(documents, classes, word_traits, dependents_follow)
    parts = [_without_dependents(starts, ends)]
    if dependents_follow:
        parts += _with_dependents(documents, classes, word_traits, starts, ends)
    found = Occurrences(*map(np.concatenate, zip(*parts, strict=True)))
    sizes = found.ends - found.starts
    return found.take((sizes >= 2) & (sizes <= _LONGEST_PHRASE))


def classes_before(documents: Documents, classes: Array) -> Array:
    """Per token: the class of the one before it. A sentence starts as if after a mark."""
    before = np.roll(classes, 1)
    before[documents.sentence_offsets[:-1]] = WordClass.PUNCTUATION
    return before


def _noun_groups(
    documents: Documents, classes: Array, word_traits: Array, nouns_agree: bool
) -> tuple[Ints, Ints]:
    """Runs of adjectives and nouns within a chunk, ending in a noun: `[v této] vysoké dani`."""
    assert documents.chunks is not None
    chunk_ids, before = documents.chunks.ids, classes_before(documents, classes)
    # The extra item is for the tokens of no chunk, whose id is -1.
    is_nominal = np.append(documents.chunks.kinds != CHUNK_KINDS.index("VG"), False)
    inside = is_nominal[chunk_ids] & (classes >= WordClass.ADJECTIVE)
    # `kredi kartım` is an inflection of `kredi kartı`, though a grammar may make two chunks of it.
    is_compound = (before[1:] == WordClass.NOUN) & (classes[1:] == WordClass.NOUN)
    is_compound &= _have(word_traits[:-1], Trait.BARE) & _have(word_traits[1:], Trait.MINE_OR_YOURS)
    joined = inside[:-1] & inside[1:] & ((chunk_ids[:-1] == chunk_ids[1:]) | is_compound)
    if not nouns_agree:  # `etkinliklerinde` ends a compound, whatever follows it.
        joined &= ~((classes[:-1] == WordClass.NOUN) & _have(word_traits[:-1], Trait.OBLIQUE))
    starts = np.flatnonzero(inside & np.append(True, ~joined)).astype(np.int32)
    ends = np.flatnonzero(inside & np.append(~joined, True)).astype(np.int32) + 1

    is_counted = np.zeros(len(is_nominal), np.bool_)  # `5 milionů korun`, `9. ledna`
    is_counted[chunk_ids[classes == WordClass.NUMERAL]] = True
    starts_mid_word = before[starts] == WordClass.HYPHEN  # `česko-německý`
    ends_in_noun = classes[ends - 1] >= WordClass.NOUN
    lemmas = documents.layer("lemma").ids
    is_doubled = (ends - starts == 2) & (lemmas[starts] == lemmas[ends - 1])  # `yüz yüze`
    kept = ends_in_noun & ~(is_counted[chunk_ids[starts]] | starts_mid_word | is_doubled)
    return starts[kept], ends[kept]


def _with_dependents(
    documents: Documents, classes: Array, word_traits: Array, starts: Ints, ends: Ints
) -> list[Occurrences]:
    """`ministerstvo financí` and `daň z příjmu`, and the same with one more genitive."""
    after, next_starts, next_heads = ends[:-1], starts[1:], ends[1:] - 1
    sentences = documents.sentence_offsets.searchsorted(starts, "right")
    may_govern = (classes[after - 1] == WordClass.NOUN) & (sentences[:-1] == sentences[1:])
    in_genitive = (next_starts == after) & _have(word_traits[next_heads], Trait.GENITIVE)
    after_preposition = (next_starts == after + 1) & (classes[after] == WordClass.ADPOSITION)
    heads = np.flatnonzero(may_govern & (in_genitive | after_preposition))
    has_genitive = np.append(may_govern & in_genitive, False)
    has_number = np.append(classes, WordClass.NONE)[ends] == WordClass.NUMERAL  # `hry v roce 2012`
    is_cut_short = has_genitive | has_number
    own, next_ = word_traits[after - 1], word_traits[next_heads]
    are_alike = (classes[next_heads] == WordClass.NAME) | _have(own & next_, Trait.ANIMATE)
    may_be_apposition = in_genitive & _have(own, Trait.GENITIVE) & are_alike

    def spanning(heads: Array, dependents: int) -> Occurrences:
        lasts = heads + dependents
        is_doubtful = is_cut_short[lasts] | may_be_apposition[heads]
        spans = starts[heads], ends[heads], ends[lasts]
        return Occurrences(*spans, is_doubtful, after_preposition[heads])

    return [spanning(heads, 1), spanning(heads[has_genitive[heads + 1]], 2)]


def _without_dependents(starts: Ints, ends: Ints) -> Occurrences:
    none = np.zeros(len(starts), np.bool_)
    return Occurrences(starts, ends, ends, none, none)


def _have(word_traits: Array, trait: Trait) -> Flags:
    return (word_traits & trait.value).astype(np.bool_)
