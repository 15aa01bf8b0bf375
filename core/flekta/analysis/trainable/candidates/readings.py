"""The third stage: the likely lexemes of each variant, with every tag that they may have there."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.clues import clue_of
from flekta.analysis.trainable.candidates.lexemes import Lexemes
from flekta.analysis.trainable.candidates.ranker import Ranker, score_of
from flekta.analysis.trainable.candidates.spellings import (
    END,
    FIRST_SPELLING,
    SHAPE,
    SPELLING_COST,
    START,
    Spellings,
)
from flekta.analysis.trainable.candidates.tally import (
    GUESS_COST,
    GUESS_DEPTH,
    KEY,
    NOTE,
    clear,
    new_tally,
    row_of,
    size_of,
)
from flekta.analysis.trainable.lexicon.edits import LOWER, cut_of
from flekta.analysis.trainable.lexicon.lexicon import (
    SEEN_TAGS,
    TAG_ATTEMPTS,
    TAG_GUESSER,
    PackLexicon,
    lexeme_seed,
    tag_seed,
)
from flekta.analysis.trainable.lexicon.tables import (
    COST,
    COUNT,
    MOST_COST,
    TAG,
    Tables,
    cost_of,
    find,
    find_ending,
    magnitude,
    probability_of,
    read,
)
from flekta.analysis.trainable.lexicon.words import NUMBER
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import key_of
from flekta.runtime.kernels import kernel, subroutine

# A lexeme or reading that is less likely than this, beside the best, is dropped. Names and numbers
# are many, and their rarer readings are seldom worth the time.
_LEXEME_FLOOR = 0.015
_WORD_FLOOR, _NAME_FLOOR, _NUMBER_FLOOR = 0.006, 0.04, 0.2
# An attested lexeme is at least this likely, beside the best.
_ATTESTED_ODDS = 0.15
# Among the spellings of a variant, one that leads to no known lemma loses so much.
_UNKNOWN_SPELLING_ODDS = 0.15
# A form's own tags outweigh those of its ending once it has been seen so often.
_ENDING_WEIGHT = 5
_LEAST_SCORE = -400.0
# Room to start with, per variant and in all, and the most readings of a variant before pruning.
_USUAL_READINGS, _SPARE_READINGS, _MOST_OPTIONS = 16, 200, 1024

# A reading's columns. Costs are of its lexeme within the variant, of its tag within the lexeme, and
# of both. `TAG_SEEN` is the magnitude of its count in the treebank.
SPELLING, LEXEME, READING_TAG, LEXEME_COST, TAG_COST, TAG_SEEN, _JOINT_COST = range(7)
_WIDTH = _JOINT_COST + 1


class RankedReadings(NamedTuple):
    """Variant `i` has the rows `offsets[i]:offsets[i + 1]`, the likeliest first."""

    offsets: Ints
    rows: Array  # int64


class _ReadingScratch(NamedTuple):
    tags: Array  # A tally.
    shares: Array  # Per lexeme: its probability within its variant, or 0 once it is dropped.
    options: Array  # The readings of the variant in hand,
    joints: Array  # and their probabilities.


def rank_readings(
    lexicon: PackLexicon, ranker: Ranker, spellings: Spellings, lexemes: Lexemes
) -> RankedReadings:
    variant_count = len(spellings.variants) - 1
    options = np.empty((_MOST_OPTIONS, _WIDTH), np.int64)
    scratch = _ReadingScratch(
        new_tally(), np.empty(len(lexemes.rows)), options, np.empty(_MOST_OPTIONS)
    )
    offsets = np.empty(variant_count + 1, np.int32)
    room = _USUAL_READINGS * variant_count + _SPARE_READINGS
    rank = _rank.sized(2000 * variant_count)
    while True:
        out = RankedReadings(offsets, np.empty((room, _WIDTH), np.int64))
        count = rank(lexicon.tables, ranker, spellings, lexemes, scratch, out)
        if count <= room:
            return RankedReadings(offsets, out.rows[:count])
        room = count


@kernel
def _rank(
    tables: Tables,
    ranker: Ranker,
    spellings: Spellings,
    lexemes: Lexemes,
    scratch: _ReadingScratch,
    out: RankedReadings,
) -> int:
    """Gives the number of readings, even if `out` has no room for them all."""
    tags, shares, options, joints = scratch
    count = 0
    for variant in range(len(spellings.variants) - 1):
        out.offsets[variant] = count
        first = spellings.variants[variant, FIRST_SPELLING]
        last = spellings.variants[variant + 1, FIRST_SPELLING]
        for spelling in range(first, last):
            odds = probability_of(spellings.rows[spelling, SPELLING_COST])
            _weigh_lexemes(ranker, lexemes, spelling, odds, shares)
        _keep_likely(shares, lexemes.offsets[first], lexemes.offsets[last], 1.0)
        option_count = 0
        for spelling in range(first, last):
            start, end = spellings.rows[spelling, START], spellings.rows[spelling, END]
            for lexeme in range(lexemes.offsets[spelling], lexemes.offsets[spelling + 1]):
                if shares[lexeme] > 0:
                    _tally_tags(tables, spellings.letters, start, end, lexemes.rows, lexeme, tags)
                    option_count = _add_options(
                        tags, spelling, lexeme, shares[lexeme], options, joints, option_count
                    )
        _drop_unlikely(options, joints, option_count, spellings.rows[first, SHAPE])
        count = _write_by_cost(options, option_count, out.rows, count)
    out.offsets[len(spellings.variants) - 1] = count
    return count


@subroutine
def _weigh_lexemes(
    ranker: Ranker, lexemes: Lexemes, spelling: int, odds: float, shares: Array
) -> None:
    """Share a spelling's odds among its likely lexemes."""
    first, last = lexemes.offsets[spelling], lexemes.offsets[spelling + 1]
    best = first
    for lexeme in range(first, last):
        shares[lexeme] = 0.0
        if last - first > 1:
            shares[lexeme] = score_of(ranker.templates, ranker.weights, lexemes.rows, lexeme)
        if shares[lexeme] > shares[best]:
            best = lexeme
    if first == last:
        return
    best_score = shares[best]
    for lexeme in range(first, last):
        shares[lexeme] = math.exp(max(shares[lexeme] - best_score, _LEAST_SCORE))
        if lexemes.rows[lexeme, clues.IS_ATTESTED]:
            shares[lexeme] = max(shares[lexeme], _ATTESTED_ODDS)
    if lexemes.rows[best, clues.HOMES] == 0:
        odds *= _UNKNOWN_SPELLING_ODDS
    _keep_likely(shares, first, last, odds)


@subroutine
def _keep_likely(shares: Array, first: int, last: int, total: float) -> None:
    """Drop the lexemes below the floor, and scale the rest so that they add up to `total`."""
    best = kept = 0.0
    for lexeme in range(first, last):
        best = max(best, shares[lexeme])
    for lexeme in range(first, last):
        if shares[lexeme] < _LEXEME_FLOOR * best:
            shares[lexeme] = 0.0
        kept += shares[lexeme]
    for lexeme in range(first, last):
        shares[lexeme] *= total / kept


@subroutine
def _tally_tags(
    tables: Tables, letters: Ints, start: int, end: int, lexemes: Ints, lexeme: int, tags: Array
) -> None:
    """The tags of the form in the treebank, with their counts as notes, and those of its ending."""
    edit, lexeme_class = clue_of(lexemes, lexeme, clues.EDIT), clue_of(lexemes, lexeme, clues.CLASS)
    clear(tags)
    if lexemes[lexeme, clues.SEEN]:
        key = key_of(letters, start, end, lexeme_seed(edit, lexeme_class))
        for entry in find(tables, SEEN_TAGS, key):
            row = row_of(tags, read(tables, SEEN_TAGS, TAG, entry))
            tags[row, NOTE] = read(tables, SEEN_TAGS, COUNT, entry)
    for attempt in range(TAG_ATTEMPTS):
        seed = tag_seed(edit, lexeme_class, attempt)
        shortest = cut_of(edit) if attempt == 0 else 0
        entries, depth = find_ending(tables, TAG_GUESSER, letters, start, end, seed, shortest)
        for entry in entries:
            row = row_of(tags, read(tables, TAG_GUESSER, TAG, entry))
            tags[row, GUESS_COST] = read(tables, TAG_GUESSER, COST, entry)
            tags[row, GUESS_DEPTH] = depth
        if depth:
            break


@subroutine
def _mass_of(tags: Array, row: int) -> float:
    guessed = probability_of(tags[row, GUESS_COST]) if tags[row, GUESS_DEPTH] else 0.0
    mass: float = tags[row, NOTE] + _ENDING_WEIGHT * guessed
    return mass


@subroutine
def _add_options(
    tags: Array, spelling: int, lexeme: int, share: float, options: Array, joints: Array, count: int
) -> int:
    """Add a reading for each of a lexeme's tags. Gives the new count."""
    total = 1e-30
    for row in range(size_of(tags)):
        total += _mass_of(tags, row)
    lexeme_cost = cost_of(share)
    for row in range(min(size_of(tags), len(options) - count)):
        tag_share = _mass_of(tags, row) / total
        options[count, SPELLING] = spelling
        options[count, LEXEME] = lexeme
        options[count, READING_TAG] = tags[row, KEY]
        options[count, LEXEME_COST] = lexeme_cost
        options[count, TAG_COST] = cost_of(tag_share)
        options[count, TAG_SEEN] = magnitude(tags[row, NOTE])
        joints[count] = share * tag_share
        count += 1
    return count


@subroutine
def _drop_unlikely(options: Array, joints: Array, count: int, shape: int) -> None:
    """Give each option its joint cost, or -1 to drop it. Every lexeme keeps its best tag."""
    floor = _NUMBER_FLOOR if shape >= NUMBER else _NAME_FLOOR
    if shape == LOWER:
        floor = _WORD_FLOOR
    best = 0.0
    for option in range(count):
        best = max(best, joints[option])
    first = 0
    while first < count:
        last, lexeme_best = first, 0.0
        while last < count and options[last, LEXEME] == options[first, LEXEME]:
            lexeme_best = max(lexeme_best, joints[last])
            last += 1
        for option in range(first, last):
            is_kept = joints[option] >= min(floor * best, lexeme_best)
            options[option, _JOINT_COST] = cost_of(joints[option]) if is_kept else -1
        first = last


@subroutine
def _write_by_cost(options: Array, option_count: int, readings: Array, count: int) -> int:
    """Append the options that are kept, the cheapest first. Gives the new count."""
    cost = 0
    while cost <= MOST_COST:
        next_cost = MOST_COST + 1
        for option in range(option_count):
            if options[option, _JOINT_COST] == cost:
                for column in range(_WIDTH if count < len(readings) else 0):
                    readings[count, column] = options[option, column]
                count += 1
            elif options[option, _JOINT_COST] > cost:
                next_cost = min(next_cost, options[option, _JOINT_COST])
        cost = next_cost
    return count
