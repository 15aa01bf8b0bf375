"""Counting a corpus's terms: per group of documents, and per way of spelling them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Ints, offsets_of, owners, select_runs
from flekta.phrases.features import meanings
from flekta.phrases.occurrences import Occurrences, classes_before
from flekta.phrases.words import CorpusWords, StoredWord, WordClass, per_token
from flekta.text.documents import Documents

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Odd, with well-mixed bits.
_VARIANT_BITS = np.uint64(2**32 - 1)
_BEFORE_CAPITALS = [WordClass.PUNCTUATION, WordClass.HYPHEN, WordClass.NUMERAL]


class TermCounts(NamedTuple):
    """A row for each term in each group that has it. With only group 0, sorted by term."""

    groups: Ints
    terms: Array  # A 64-bit hash of the term's lemmas.
    counts: Array
    documents: Array

    @staticmethod
    def of(groups: Ints, terms: Array) -> TermCounts:
        """From a group and a term for each occurrence."""
        ones = np.ones(len(terms), np.int32)
        return TermCounts.summed([TermCounts(groups, terms, ones, ones)])

    @staticmethod
    def summed(parts: Sequence[TermCounts]) -> TermCounts:
        groups, terms, counts, documents = map(np.concatenate, zip(*parts, strict=True))
        order, firsts = sorted_runs(terms + groups.astype(np.uint64) * _MULTIPLIER)
        sums = (np.add.reduceat(own[order], firsts, dtype=np.int32) for own in (counts, documents))
        return TermCounts(groups[order[firsts]], terms[order[firsts]], *sums)

    def take(self, rows: Array) -> TermCounts:
        return TermCounts(*(column[rows] for column in self))


@dataclass(frozen=True, eq=False)
class Variants:
    """A row for each distinct way in which a term was spelt and tagged."""

    terms: Array
    keys: Array  # Sorted. The high bits are those of the term, and the rest a hash of the row.
    counts: Array
    core_sizes: Array
    follows_mark: Array  # Or opens a sentence, so that its first capital says nothing.
    offsets: Ints  # Row `r` has `words[offsets[r]:offsets[r + 1]]`.
    words: Ints  # See `CorpusWords.stored`.

    @staticmethod
    def summed(parts: Sequence[Variants]) -> Variants:
        def joined(field: str) -> Array:
            return np.concatenate([getattr(part, field) for part in parts])

        terms, keys = joined("terms"), joined("keys")
        order, firsts = sorted_runs(keys)
        kept = order[firsts]
        sizes = np.concatenate([np.diff(part.offsets) for part in parts])
        offsets, words = select_runs(offsets_of(sizes), kept)
        return Variants(
            terms[kept],
            keys[kept],
            np.add.reduceat(joined("counts")[order], firsts, dtype=np.int32),
            joined("core_sizes")[kept],
            joined("follows_mark")[kept],
            offsets,
            joined("words")[words],
        )

    def rows_of(self, terms: Array) -> tuple[Ints, Ints]:
        """Term `t` has `rows[offsets[t]:offsets[t + 1]]`. Gives the offsets and the rows."""
        firsts = self.keys.searchsorted(terms & ~_VARIANT_BITS)
        ends = self.keys.searchsorted(terms | _VARIANT_BITS, "right")
        offsets, rows = _spread(firsts, ends)
        is_own = self.terms[rows] == terms.repeat(ends - firsts)  # Terms may share the high bits.
        return offsets_of(is_own)[offsets], rows[is_own]


class BatchCounts(NamedTuple):
    terms: Array  # Per occurrence.
    per_document: TermCounts  # Its groups are the batch's documents.
    variants: Variants


def count_batch(
    documents: Documents, found: Occurrences, classes: Array, words: CorpusWords, are_phrases: bool
) -> BatchCounts:
    """A single lemma needs no forms."""
    offsets, tokens = _spread(found.starts, found.ends)
    if are_phrases:
        is_adjective = classes[tokens] == WordClass.ADJECTIVE
        meaning = np.where(is_adjective, per_token(documents, "feats", meanings, tokens), 0)
        identities = words.bare_lemma_hashes(documents, tokens) + meaning.astype(np.uint64)
        follows_mark = np.isin(classes_before(documents, classes)[found.starts], _BEFORE_CAPITALS)
    else:
        identities = words.lemma_hashes(documents, tokens)
        follows_mark = np.zeros(len(tokens), np.bool_)
    terms = hashed_runs(identities, offsets)

    per_document = TermCounts.of(owners(documents.token_offsets)[found.starts], terms)
    per_document.documents[:] = 1

    layers = StoredWord._fields if are_phrases else ["lemma"]
    stored = words.stored(documents, tokens, layers)
    row_hashes = hashed_runs(stored.reshape(-1).astype(np.uint64), offsets * len(layers))
    keys = (terms & ~_VARIANT_BITS) | ((row_hashes + follows_mark) & _VARIANT_BITS)
    core_sizes = (found.core_ends - found.starts).astype(np.int8)
    ones = np.ones(len(terms), np.int32)
    variants = Variants(terms, keys, ones, core_sizes, follows_mark, offsets, stored)
    return BatchCounts(terms, per_document, Variants.summed([variants]))


def _spread(firsts: Array, ends: Array) -> tuple[Ints, Ints]:
    """Ranges as a ragged array: its offsets, and the numbers of one range after another."""
    sizes = ends - firsts
    offsets = offsets_of(sizes)
    shifts = (firsts - offsets[:-1]).astype(np.int32).repeat(sizes)
    return offsets, np.arange(offsets[-1], dtype=np.int32) + shifts


def hashed_runs(values: Array, offsets: Ints) -> Array:
    """A hash of each run of values, in which their order counts."""
    places = np.arange(len(values)) - offsets[:-1].repeat(np.diff(offsets))
    mixed = (values + np.uint64(1)) * _MULTIPLIER + places.astype(np.uint64)
    for _ in range(2):
        mixed ^= mixed >> np.uint64(32)
        mixed *= _MULTIPLIER
    return np.add.reduceat(mixed, offsets[:-1])


def sorted_runs(keys: Array) -> tuple[Array, Array]:
    """The order that sorts the keys, and the places in it at which a new key begins."""
    order = keys.argsort()
    is_new = np.ones(len(keys), np.bool_)
    is_new[1:] = np.diff(keys[order]) != 0
    return order, np.flatnonzero(is_new)
