"""A corpus's chunks, with each noun group marked as a name, a multi-word expression or plain."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.analysis.chunking.terms import chunk_words
from flekta.analysis.loading import load
from flekta.arrays.ragged import Array, Flags, Ints, offsets_of
from flekta.categorisation.ensemble.auto import views_of
from flekta.categorisation.features.counts import Counts, count_terms, join_batches
from flekta.categorisation.features.extractor import Extractor
from flekta.categorisation.settings import Settings
from flekta.categorisation.views.chunks import chunk_terms, kinds_named
from flekta.categorisation.views.words import PreparedBatch
from flekta.runtime.parallel import ordered_map
from flekta.text.batch import Batch, batches_of, checked_texts
from flekta.text.documents import Documents
from flekta.text.tokens import CHUNK_KINDS

NAME, EXPRESSION, PLAIN = "name", "multi-word expression", "plain"
# The Dice coefficient: a group's occurrences over the mean occurrences of its words.
_LEAST_ASSOCIATION = 0.1
_LEAST_OCCURRENCES = 3


@dataclass(frozen=True)
class Entry:
    term: str  # `daňový_poplatník`
    kind: str  # One of CHUNK_KINDS.
    mark: str  # NAME, EXPRESSION or PLAIN for a noun group; otherwise empty.
    occurrences: int


@dataclass(frozen=True, eq=False)
class ChunkOccurrences:
    """The groups of one batch. The arrays have an item per group, unless they say otherwise."""

    counts: Counts  # Of the view `chunk`.
    keys: Array
    kinds: Array
    sizes: Ints
    named: Flags
    lexical: Flags  # Whether all its words are nouns and adjectives, unlike `tento rok`.
    members: Array  # The keys of the groups' lemmas, one group after another.
    lemmas: Array  # Per token: the key of its lemma.

    @staticmethod
    def of(batch: PreparedBatch) -> ChunkOccurrences:
        documents, terms = batch.documents, chunk_terms(kinds_named(""), batch)
        assert documents.chunks is not None
        offsets, members, _ = chunk_words(documents)
        lemmas, lexical = batch.words("lemma").keys, _tagged(documents, "NOUN", "PROPN", "ADJ")
        # A unit or a month has a capital too: `5 Kč`, `7 Haziran`.
        counted = np.logical_or.reduceat(_tagged(documents, "NUM")[members], offsets[:-1])
        return ChunkOccurrences(
            count_terms("chunk", terms, batch.offsets),
            terms.keys[: len(offsets) - 1],
            documents.chunks.kinds,
            np.diff(offsets),
            _named(documents, members[offsets[:-1]], members[offsets[1:] - 1]) & ~counted,
            np.logical_and.reduceat(lexical[members], offsets[:-1]),
            lemmas[members],
            lemmas,
        )


@dataclass(frozen=True, eq=False)
class Inventory:
    """The arrays have an item per column of `counts`."""

    counts: Counts
    kinds: Array  # An index into CHUNK_KINDS, or -1 for a single word.
    marks: Array
    occurrences: Array

    @staticmethod
    def of(parts: Sequence[ChunkOccurrences]) -> Inventory:
        def joined(field: str) -> Array:
            return np.concatenate([getattr(part, field) for part in parts])

        (counts,) = join_batches([part.counts] for part in parts)
        sizes = joined("sizes")
        columns, width = counts.keys.searchsorted(joined("keys")), len(counts.keys)
        occurrences = np.bincount(columns, minlength=width)

        def mean(values: Array) -> Array:
            return np.asarray(np.bincount(columns, values, width) / np.maximum(occurrences, 1))

        lemmas, frequencies = np.unique(joined("lemmas"), return_counts=True)
        of_members = frequencies[lemmas.searchsorted(joined("members"))]
        of_words = mean(np.add.reduceat(of_members, offsets_of(sizes)[:-1]) / sizes)
        fixed = occurrences >= np.maximum(_LEAST_ASSOCIATION * of_words, _LEAST_OCCURRENCES)
        shares = [mean(joined("kinds") == kind) for kind in range(len(CHUNK_KINDS))]
        kinds = np.where(mean(sizes) > 1, np.argmax(shares, axis=0), -1)
        conditions = [
            kinds != CHUNK_KINDS.index("NG"),
            mean(joined("named")) >= 0.5,
            fixed & (mean(joined("lexical")) >= 0.5),
        ]
        marks = np.select(conditions, [np.array(m, object) for m in ("", NAME, EXPRESSION)], PLAIN)
        return Inventory(counts, kinds, marks, occurrences)

    def best(self, scores: Array, most: int | None = None) -> list[Entry]:
        """The groups of two words or more, by descending score. None has a score of 0."""
        columns = np.flatnonzero((self.kinds >= 0) & (scores > 0))
        columns = columns[np.argsort(-scores[columns], kind="stable")[:most]]
        return [
            Entry(term, CHUNK_KINDS[self.kinds[at]], self.marks[at], int(self.occurrences[at]))
            for term, at in zip(self.counts.names(columns), columns, strict=True)
        ]


def list_chunks(texts: Iterable[str], lang: str, backend: str | None = None) -> list[Entry]:
    """List a corpus's noun, prepositional and verb groups of two words or more.

    Parameters
    ----------
    texts
        The documents.
    lang, backend
        As in `flekta.load`.

    Returns
    -------
    list
        An entry per group, the commonest first, with its `term` (its lemmas joined by `_`), its
        `kind` (`NG`, `PG` or `VG`) and its `occurrences`. A noun group's `mark` is `name`,
        `multi-word expression` or `plain`.

    Examples
    --------
    >>> texts = ["Daňový poplatník zaplatil.", "Stát myslí na všechno, i daňové poplatníky chrání."]
    >>> entry = flekta.list_chunks(texts, lang="cs")[0]
    >>> entry.term, entry.kind, entry.occurrences
    ('daňový_poplatník', 'NG', 2)
    """
    analyser = load(lang, backend)
    extractor = Extractor(analyser, views_of(Settings("chunk"), analyser))

    def occurrences(batch: Batch) -> ChunkOccurrences:
        return ChunkOccurrences.of(extractor.prepare(batch))

    parts = list(ordered_map(occurrences, batches_of(checked_texts(texts)), None))
    if not parts:
        return []
    inventory = Inventory.of(parts)
    return inventory.best(inventory.occurrences)


def _named(documents: Documents, firsts: Array, lasts: Array) -> Flags:
    """`ministr Gross`, `Merkez Bankası` and `Česká republika`, but not `Türkiye ekonomisi`."""
    proper = _tagged(documents, "PROPN")
    titled = documents.per_form(str.istitle)
    capital = np.array(titled.values, np.bool_)[titled.ids]
    capital[documents.sentence_offsets[:-1]] = False
    return np.asarray(proper[lasts] | capital[lasts] | (capital[firsts] & ~proper[firsts]))


def _tagged(documents: Documents, *tags: str) -> Flags:
    tagged = documents.layer("upos").map(tags.__contains__)
    return np.array(tagged.values, np.bool_)[tagged.ids]
