"""The third step: the likely lexemes of each form, with every tag that they may have there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.candidates.lexeme_proposals import Lexemes
from flekta.analysis.trainable.lexicon.edits import cut_of
from flekta.analysis.trainable.lexicon.lexicon import Lexicon, lexeme_seeds, tag_seeds
from flekta.analysis.trainable.lexicon.tables import group_maxima, magnitudes, merged, scattered
from flekta.analysis.trainable.lexicon.words import Words
from flekta.analysis.trainable.training.endings import PROBABILITIES, costs_of
from flekta.arrays.ragged import Array, Ints, compact, offsets_of
from flekta.arrays.spans import Spans
from flekta.errors import FlektaError

_TAG_BITS = 20
# What is less likely than this, beside the form's best, is dropped.
_LEXEME_FLOOR = 0.015
# By shape. Names and numbers are many, and their rarer readings are seldom worth the time.
_READING_FLOORS = np.array([0.006, 0.04, 0.04, 0.04, 0.04, 0.2, 0.2])
# The treebank's genres may lack a reading that a list often has, so it is at least this likely.
_ATTESTED_SHARE = 0.15
# A form's own tags outweigh those of its ending once it has been seen so often.
_ENDING_WEIGHT = 5


@dataclass(frozen=True, eq=False)
class Readings:
    """A row per candidate. Those of a form lie together, the likeliest first."""

    lexemes: Lexemes
    lexeme_costs: Array
    offsets: Ints  # By form.
    rows: Array  # Each reading's lexeme.
    tags: Array
    tag_costs: Array  # Within the lexeme.
    seen: Array  # The magnitude of its count in the treebank.

    def take(self, kept: Array) -> Readings:
        """The readings at these rising places, and only their lexemes."""
        used, rows = compact(self.rows[kept], len(self.lexeme_costs))
        offsets = kept.searchsorted(self.offsets).astype(np.int32)
        columns = self.tags[kept], self.tag_costs[kept], self.seen[kept]
        return Readings(self.lexemes.take(used), self.lexeme_costs[used], offsets, rows, *columns)


def read_forms(lexicon: Lexicon, words: Words, lexemes: Lexemes, odds: Array) -> Readings:
    best = group_maxima(lexemes.forms, odds)
    odds = np.maximum(odds, _ATTESTED_SHARE * best * lexemes.attested)
    likely = (odds >= _LEXEME_FLOOR * best).nonzero()[0]
    lexemes, odds = lexemes.take(likely), odds[likely]
    shares = odds / np.bincount(lexemes.forms, odds)[lexemes.forms]
    rows, tags, tag_shares, seen = _tags(lexicon, words.spans.take(lexemes.forms), lexemes)
    forms, joint = lexemes.forms[rows], shares[rows] * tag_shares
    # A lexeme that has survived so far keeps its best tag.
    floors = _READING_FLOORS[words.shapes[forms]] * group_maxima(forms, joint)
    kept = joint >= np.minimum(floors, group_maxima(rows, joint))
    order = kept.nonzero()[0]
    order = order[(forms[order] * 32 + costs_of(joint[order])).argsort(kind="stable")]
    counts = np.bincount(forms[order], minlength=len(words))
    if not counts.all():
        raise FlektaError("The language pack is damaged: it gives a word no reading.")
    columns = rows[order], tags[order], costs_of(tag_shares[order]), magnitudes(seen[order])
    return Readings(lexemes, costs_of(shares), offsets_of(counts), *columns)


def _tags(lexicon: Lexicon, spans: Spans, lexemes: Lexemes) -> tuple[Array, Array, Array, Array]:
    """Lexeme, tag, share within the lexeme and count, for the tags of the form and its ending."""
    own, table = lexicon.seen_tags, lexicon.tags
    hits = own.find(spans, lexeme_seeds(lexemes.edits, lexemes.classes))
    parts, costs = [hits.queries << _TAG_BITS | own["tag"][hits.entries]], []
    rows = np.arange(len(lexemes.edits))
    for attempt in range(3):
        edits, classes = lexemes.edits[rows], lexemes.classes[rows]
        shortest = cut_of(edits) * (attempt == 0)
        guesses = table.find(spans.take(rows), tag_seeds(edits, classes, attempt), shortest)
        parts.append(rows[guesses.queries] << _TAG_BITS | table["outcome"][guesses.entries])
        costs.append(table["cost"][guesses.entries])
        if not len(rows := rows[guesses.depths == 0]):
            break
    keys, (counted, *guessed) = merged(*parts)
    seen = scattered(len(keys), counted, own["count"][hits.entries])
    masses = seen.astype(np.float32)
    masses[np.concatenate(guessed)] += _ENDING_WEIGHT * PROBABILITIES[np.concatenate(costs)]
    rows = keys >> _TAG_BITS
    return rows, keys & (1 << _TAG_BITS) - 1, masses / np.bincount(rows, masses)[rows], seen
