"""Counting a corpus's terms: per group of documents, and per way of spelling them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Ints, offsets_of, select_runs
from flekta.phrases.occurrences import Occurrences
from flekta.phrases.words import CorpusWords, StoredWord, WordClass, meanings, per_token
from flekta.text.documents import Documents

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # Odd, with well-mixed bits.
_VARIANT_BITS = np.uint64(2**32 - 1)


class TermCounts(NamedTuple):
    """A row for each term in each group that has it. With only group 0, sorted by term."""

    groups: Ints
    terms: Array  # A 64-bit hash of the term's lemmas.
    counts: Array
    documents: Array

    @staticmethod
    def summed(parts: Sequence[TermCounts]) -> TermCounts:
        groups, terms, counts, documents = map(np.concatenate, zip(*parts, strict=True))
        order, firsts = _sorted_runs(terms + groups.astype(np.uint64) * _MULTIPLIER)
        sums = (np.add.reduceat(own[order], firsts) for own in (counts, documents))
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
    opens_sentence: Array
    offsets: Ints  # Row `r` has `words[offsets[r]:offsets[r + 1]]`.
    words: Ints  # See `CorpusWords.stored`.

    @staticmethod
    def summed(parts: Sequence[Variants]) -> Variants:
        def joined(field: str) -> Array:
            return np.concatenate([getattr(part, field) for part in parts])

        terms, keys = joined("terms"), joined("keys")
        order, firsts = _sorted_runs(keys)
        kept = order[firsts]
        sizes = np.concatenate([np.diff(part.offsets) for part in parts])
        offsets, words = select_runs(offsets_of(sizes), kept)
        return Variants(
            terms[kept],
            keys[kept],
            np.add.reduceat(joined("counts")[order], firsts),
            joined("core_sizes")[kept],
            joined("opens_sentence")[kept],
            offsets,
            joined("words")[words],
        )

    def rows_of(self, term: int) -> list[int]:
        first = self.keys.searchsorted(np.uint64(term) & ~_VARIANT_BITS)
        end = self.keys.searchsorted(np.uint64(term) | _VARIANT_BITS, "right")
        return [row for row in range(first, end) if self.terms.item(row) == term]


def count_batch(
    documents: Documents, found: Occurrences, classes: Array, words: CorpusWords, with_forms: bool
) -> tuple[TermCounts, Variants]:
    """The groups of the counts are the batch's documents. A single lemma needs no forms."""
    offsets, tokens = _tokens_of(found)
    identities = words.lemma_hashes(documents, tokens)
    if with_forms:
        is_adjective = classes[tokens] == WordClass.ADJECTIVE
        meaning = np.where(is_adjective, per_token(documents, "feats", meanings, tokens), 0)
        identities += meaning.astype(np.uint64)
    terms = _hashed_runs(identities, offsets)

    owners = (documents.token_offsets.searchsorted(found.starts, "right") - 1).astype(np.int32)
    ones = np.ones(len(terms), np.int32)
    per_document = TermCounts.summed([TermCounts(owners, terms, ones, ones)])
    per_document.documents[:] = 1

    layers = StoredWord._fields if with_forms else ["lemma"]
    stored = words.stored(documents, tokens, layers)
    opens_sentence = np.zeros(len(documents.starts) + 1, np.bool_)
    opens_sentence[documents.sentence_offsets] = with_forms
    opens_sentence = opens_sentence[found.starts]
    row_hashes = _hashed_runs(stored.reshape(-1).astype(np.uint64), offsets * len(layers))
    keys = (terms & ~_VARIANT_BITS) | ((row_hashes + opens_sentence) & _VARIANT_BITS)
    core_sizes = (found.core_ends - found.starts).astype(np.int8)
    variants = Variants(terms, keys, ones, core_sizes, opens_sentence, offsets, stored)
    return per_document, Variants.summed([variants])


def _tokens_of(found: Occurrences) -> tuple[Ints, Ints]:
    """Occurrence `o` has `tokens[offsets[o]:offsets[o + 1]]`."""
    sizes = found.ends - found.starts
    offsets = offsets_of(sizes)
    return offsets, np.arange(offsets[-1], dtype=np.int32) + (found.starts - offsets[:-1]).repeat(
        sizes
    )


def _hashed_runs(values: Array, offsets: Ints) -> Array:
    """A hash of each run of values, in which their order counts."""
    places = np.arange(len(values)) - offsets[:-1].repeat(np.diff(offsets))
    mixed = (values + np.uint64(1)) * _MULTIPLIER + places.astype(np.uint64)
    for _ in range(2):
        mixed ^= mixed >> np.uint64(32)
        mixed *= _MULTIPLIER
    return np.add.reduceat(mixed, offsets[:-1])


def _sorted_runs(keys: Array) -> tuple[Array, Array]:
    """The order that sorts the keys, and the places in it at which a new key begins."""
    order = keys.argsort()
    is_new = np.ones(len(keys), np.bool_)
    is_new[1:] = np.diff(keys[order]) != 0
    return order, np.flatnonzero(is_new)
