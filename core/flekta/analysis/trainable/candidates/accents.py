"""Giving diacritics back to words typed without them: `kocky` is `kočky`."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from flekta.analysis.trainable.lexicon.lexicon import EVIDENCE, SEEN
from flekta.analysis.trainable.lexicon.tables import Table, run_starts
from flekta.analysis.trainable.training.examples import Rows
from flekta.arrays.ragged import Array, offsets_of, select_runs
from flekta.arrays.spans import Spans
from flekta.text.spelling import strip_diacritics

# A pattern has two bits for each of a word's last letters: which variant stands there.
_VARIANTS = 3
_REACH = 31
_LETTERS = 0x2000  # The alphabets with diacritics end before this code point.


@dataclass(frozen=True, eq=False)
class Accents:
    variants: Array  # Code points x 4: the letter itself, then its accented forms.
    patterns: Array
    spellings: Table  # A bare spelling -> the pattern of its commonest word, if that has accents.

    @cached_property
    def _accented(self) -> Array:
        accented = np.zeros(_LETTERS + 1, np.bool_)
        accented[self.variants[:, 1:]] = True
        accented[0] = False
        return accented

    def restore(self, words: Spans) -> tuple[Array, list[str]]:
        """The words that more likely stand for an accented word, and those words."""
        hits = self.spellings.find(words)
        bare, offsets = _packed(words.take(hits.queries))
        patterns = self.patterns[self.spellings["pattern"][hits.entries]].repeat(bare.sizes)
        choices = patterns >> 2 * np.minimum(_distances(offsets), _REACH) & _VARIANTS
        codes, accented = bare.codes, choices.nonzero()[0]
        codes[accented] = self.variants[codes[accented] % _LETTERS, choices[accented]]
        return hits.queries, bare.strings()

    def count_in(self, words: Spans) -> Array:
        """The number of accented letters in each word."""
        totals = offsets_of(self._accented.take(words.codes, mode="clip"))
        counts: Array = totals[words.ends] - totals[words.starts]
        return counts


def learn_accents(rows: Rows) -> Accents:
    words, offsets = _packed(rows.forms)
    letters = np.minimum(words.codes, _LETTERS - 1)
    variants = _variants(np.bincount(letters, minlength=_LETTERS))
    bases, choices = np.nonzero(variants[:, 1:])
    base_of, choice_of = np.zeros(_LETTERS, np.int32), np.zeros(_LETTERS, np.int8)
    base_of[variants[bases, choices + 1]], choice_of[variants[bases, choices + 1]] = (
        bases,
        choices + 1,
    )
    places = choice_of[letters].nonzero()[0]
    owners = offsets.searchsorted(places, "right") - 1
    distances = np.minimum(offsets[owners + 1] - 1 - places, _REACH - 1)
    patterns = np.zeros(len(words.starts), np.int64)
    np.add.at(patterns, owners, choice_of[letters[places]].astype(np.int64) << 2 * distances)
    spellings, first, groups = np.unique(words.keys(), return_index=True, return_inverse=True)
    words.codes[places] = base_of[letters[places]]
    # A treebank's text is nearer to today's than a list's, and bare lemmas come without counts.
    weights = rows.counts * np.select([rows.sources == SEEN, rows.sources == EVIDENCE], [30, 2], 1)
    keys = words.take(first).keys()
    counts = np.minimum(np.bincount(groups, weights, len(spellings)), (1 << 22) - 1)
    order = ((keys << 22) - counts.astype(np.int64)).argsort()
    best = order[run_starts(keys[order])]
    best = best[(patterns[first[best]] > 0) & (words.sizes[first[best]] <= _REACH)]
    distinct, numbers = np.unique(patterns[first[best]], return_inverse=True)
    return Accents(variants, distinct, Table(keys[best], {"pattern": numbers}))


def _variants(counts: Array) -> Array:
    by_base: dict[int, list[int]] = defaultdict(list)
    for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        base = strip_diacritics(chr(code))
        if len(base) == 1 and ord(base) < code < _LETTERS - 1:
            by_base[ord(base)].append(code)
    variants = np.zeros((_LETTERS, 1 + _VARIANTS), np.int32)
    for base_code, codes in by_base.items():
        variants[base_code] = [base_code, *codes, 0, 0][: 1 + _VARIANTS]
    return variants


def _packed(words: Spans) -> tuple[Spans, Array]:
    """A copy in which the words lie end to end."""
    bounds = np.stack([words.starts, words.ends], axis=1).ravel()
    offsets, positions = select_runs(bounds, np.arange(0, len(bounds), 2))
    return Spans(words.codes[positions], offsets[:-1], offsets[1:]), offsets


def _distances(offsets: Array) -> Array:
    """For each letter, how many follow it in its word."""
    distances: Array = offsets[1:].repeat(np.diff(offsets)) - 1 - np.arange(offsets[-1])
    return distances
