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
    # A preposition or an adjective after a noun may as well go with the verb.
    is_loose: Flags

    def take(self, rows: Array) -> Occurrences:
        return Occurrences._make(column[rows] for column in self)


class _NounGroups(NamedTuple):
    starts: Ints
    heads: Ints  # The last noun of each.
    ends: Ints  # Past the head only by adjectives: `podatek dochodowy`.


def lemma_occurrences(is_term: Flags) -> Occurrences:
    tokens = np.flatnonzero(is_term).astype(np.int32)
    none = np.zeros(len(tokens), np.bool_)
    return Occurrences(tokens, tokens + 1, tokens + 1, none, none)


def phrase_occurrences(
    documents: Documents, classes: Array, dependents_follow: bool
) -> Occurrences:
    """The phrases of two words or more. One may lie within another."""
    word_traits = per_token(documents, "feats", traits)
    groups = _noun_groups(documents, classes, word_traits, dependents_follow)
    starts, heads, ends = groups
    goes_on, none = ends > heads + 1, np.zeros(len(starts), np.bool_)
    parts = [Occurrences(starts, heads + 1, heads + 1, is_doubtful=goes_on, is_loose=none)]
    if dependents_follow:
        parts.append(Occurrences(starts, ends, ends, none, goes_on).take(goes_on))
        parts += _with_dependents(documents, classes, word_traits, groups)
    found = Occurrences(*map(np.concatenate, zip(*parts, strict=True)))
    sizes = found.ends - found.starts
    return found.take((sizes >= 2) & (sizes <= _LONGEST_PHRASE))


def classes_before(documents: Documents, classes: Array) -> Array:
    """Per token: the class of the one before it. A sentence starts as if after a mark."""
    before = np.roll(classes, 1)
    before[documents.sentence_offsets[:-1]] = WordClass.PUNCTUATION
    return before


def _noun_groups(
    documents: Documents, classes: Array, word_traits: Array, dependents_follow: bool
) -> _NounGroups:
    """Runs of adjectives and nouns within a chunk that have a noun: `[v této] vysoké dani`."""
    assert documents.chunks is not None
    chunk_ids, before = documents.chunks.ids, classes_before(documents, classes)
    # The extra item is for the tokens of no chunk, whose id is -1.
    is_nominal = np.append(documents.chunks.kinds != CHUNK_KINDS.index("VG"), False)
    inside = is_nominal[chunk_ids] & (classes >= WordClass.ADJECTIVE)
    joined = inside[:-1] & inside[1:] & _belong_together(chunk_ids, classes, before, word_traits)
    if not dependents_follow:  # `etkinliklerinde` ends a compound, whatever follows it.
        joined &= ~((classes[:-1] == WordClass.NOUN) & _have(word_traits[:-1], Trait.OBLIQUE))
    starts = np.flatnonzero(inside & np.append(True, ~joined)).astype(np.int32)
    ends = np.flatnonzero(inside & np.append(~joined, True)).astype(np.int32) + 1
    nouns = np.append(-1, np.flatnonzero(classes >= WordClass.NOUN)).astype(np.int32)
    heads = nouns[nouns.searchsorted(ends) - 1]
    # A participle after the noun opens a clause: `firma zabývající se`.
    opens_clause = _have(word_traits[np.minimum(heads + 1, ends - 1)], Trait.PARTICIPLE)
    ends = np.where(opens_clause | (not dependents_follow), heads + 1, ends)

    is_counted = np.zeros(len(is_nominal), np.bool_)  # `5 milionů korun`, `9. ledna`
    is_counted[chunk_ids[classes == WordClass.NUMERAL]] = True
    starts_mid_word = before[starts] == WordClass.HYPHEN  # `česko-německý`
    lemmas = documents.layer("lemma").ids
    is_doubled = (heads == starts + 1) & (lemmas[starts] == lemmas[heads])  # `yüz yüze`
    kept = (heads >= starts) & ~(is_counted[chunk_ids[starts]] | starts_mid_word | is_doubled)
    return _NounGroups(starts[kept], heads[kept], ends[kept])


def _belong_together(chunk_ids: Ints, classes: Array, before: Array, word_traits: Array) -> Flags:
    """Per token but the last: whether it may be in one group with the next."""
    # `kredi kartım` is an inflection of `kredi kartı`, though a grammar may make two chunks of it.
    is_compound = (before[1:] == WordClass.NOUN) & (classes[1:] == WordClass.NOUN)
    is_compound &= _have(word_traits[:-1], Trait.BARE) & _have(word_traits[1:], Trait.MINE_OR_YOURS)
    return np.asarray((chunk_ids[:-1] == chunk_ids[1:]) | is_compound)


def _with_dependents(
    documents: Documents, classes: Array, word_traits: Array, groups: _NounGroups
) -> list[Occurrences]:
    """`ministerstvo financí` and `daň z příjmu`, and the same with one more genitive."""
    starts, heads, ends = groups
    # These have an item for each group but the last, and speak of it and the next.
    own, following = word_traits[heads[:-1]], word_traits[heads[1:]]
    has_article = _have(word_traits[starts[1:] - 1], Trait.ARTICLE)  # `Präsident der Republik`
    words_between = starts[1:] - has_article - ends[:-1]
    sentences = documents.sentence_offsets.searchsorted(starts, "right")
    may_govern = (classes[heads[:-1]] == WordClass.NOUN) & (sentences[:-1] == sentences[1:])
    by_genitive = may_govern & (words_between == 0) & _have(following, Trait.GENITIVE)
    by_preposition = (
        may_govern & (words_between == 1) & (classes[ends[:-1]] == WordClass.ADPOSITION)
    )
    are_alike = (classes[heads[1:]] == WordClass.NAME) | _have(own & following, Trait.ANIMATE)
    may_be_apposition = by_genitive & _have(own, Trait.GENITIVE) & are_alike

    has_genitive = np.append(by_genitive, False)
    has_number = np.append(classes, WordClass.NONE)[ends] == WordClass.NUMERAL  # `hry v roce 2012`
    is_cut_short = has_genitive | has_number

    def spanning(firsts: Array, dependents: int) -> Occurrences:
        lasts = firsts + dependents
        is_doubtful = is_cut_short[lasts] | may_be_apposition[firsts]
        spans = starts[firsts], ends[firsts], ends[lasts]
        return Occurrences(*spans, is_doubtful, is_loose=by_preposition[firsts])

    governing = np.flatnonzero(by_genitive | by_preposition)
    return [spanning(governing, 1), spanning(governing[has_genitive[governing + 1]], 2)]


def _have(word_traits: Array, trait: Trait) -> Flags:
    return (word_traits & trait.value).astype(np.bool_)
