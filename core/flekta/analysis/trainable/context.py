"""What the disambiguator sees of variants and readings."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.clues import as_int32, is_entered
from flekta.analysis.trainable.candidates.lexemes import Lexemes
from flekta.analysis.trainable.candidates.readings import (
    LEXEME,
    LEXEME_COST,
    READING_TAG,
    SPELLING,
    TAG_COST,
    TAG_SEEN,
    RankedReadings,
)
from flekta.analysis.trainable.candidates.spellings import END, FORM, SHAPE, START, VOTE, Spellings
from flekta.analysis.trainable.lexicon import tagset
from flekta.analysis.trainable.lexicon.lexicon import PackLexicon
from flekta.analysis.trainable.lexicon.words import MARK
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import key_of
from flekta.runtime.kernels import kernel, subroutine

# What a variant shows to its neighbours, mostly from its likeliest reading.
FORM_COLUMNS = (
    "word",
    "ending",  # Its last two letters, with its UPOS.
    "shape",
    "likely",  # Its UPOS, or the mark itself.
    "roles",  # The set of its plausible roles.
    "onset",  # Its first letter, on which `s` and `se` depend.
    "lemma",
    # These are sought in a range of neighbours. The search passes over a 0, and stops at a mark.
    "verb",  # A verb's lexeme.
    "finite",  # Whether a verb is finite.
    "predicate",  # A finite verb's number, gender and person.
    "reflexive",
    "head",  # A noun's agreement.
    "cases",  # The set of a noun's or pronoun's plausible cases.
    "preposition",  # Sought past modifiers only.
    # No template reads these: the form's vote, and whether another variant of it follows.
    "vote",
    "has_second",
)
_WORD, _ENDING, _SHAPE, _LIKELY, _ROLES, _ONSET, _LEMMA = range(7)
_VERB, _FINITE, _PREDICATE, _REFLEXIVE, _HEAD, _CASES, _PREPOSITION = range(7, 14)
FORM_VOTE, HAS_SECOND = range(14, 16)

# What a reading shows. Those that no context is joined with come last, and are not stored.
CANDIDATE_COLUMNS = (
    "upos",
    "role",  # UPOS with case or verb form.
    "agreement",  # UPOS with case, number, gender and person.
    "lexeme",
    "casing",  # UPOS with its lemma's letter case.
    "case",
    "concord",  # Case, number and gender, whatever the UPOS.
    "novelty",  # Its lemma's letter case, with how well the lemma is known.
    "tag",
    "doubt",  # Its lexeme's cost, and whether a source has it.
    "rarity",  # Its tag's cost, and how often the treebank has it.
)
_UPOS, _ROLE, _AGREEMENT, _LEXEME, _CASING, _CASE, _CONCORD, _NOVELTY = range(8)
_TAG, _DOUBT, _RARITY = range(8, 11)

# Context must outweigh the probability that the form alone gives a reading: so many updates of the
# perceptron for each step of cost.
_LEXEME_HEAD_START, _TAG_HEAD_START = 4, 2
_PLAUSIBLE_LAG = 14
_SET_SIZE = 31


class Attributes(NamedTuple):
    forms: Ints  # Variants x `FORM_COLUMNS`.
    candidates: Ints  # Readings x `CANDIDATE_COLUMNS`.
    head_starts: Ints  # Per reading.


def describe(
    lexicon: PackLexicon, spellings: Spellings, lexemes: Lexemes, readings: RankedReadings
) -> Attributes:
    reading_count = len(readings.rows)
    out = Attributes(
        np.zeros((len(readings.offsets) - 1, len(FORM_COLUMNS)), np.int32),
        np.empty((reading_count, len(CANDIDATE_COLUMNS)), np.int32),
        np.empty(reading_count, np.int32),
    )
    _describe.sized(40 * reading_count)(lexicon.traits, spellings, lexemes.rows, readings, out)
    return out


@kernel
def _describe(
    traits: Ints, spellings: Spellings, lexemes: Ints, readings: RankedReadings, out: Attributes
) -> None:
    for reading in range(len(readings.rows)):
        _describe_reading(traits, lexemes, readings.rows, reading, out)
    for variant in range(len(out.forms)):
        first, last = readings.offsets[variant], readings.offsets[variant + 1]
        out.forms[variant, FORM_VOTE] = spellings.variants[variant, VOTE]
        form = spellings.variants[variant, FORM]
        out.forms[variant, HAS_SECOND] = spellings.variant_offsets[form + 1] - variant - 1
        if first < last:
            _describe_letters(spellings, readings.rows, first, last, variant, out)
            _describe_grammar(traits, readings.rows[first, READING_TAG], first, last, variant, out)


@subroutine
def _describe_reading(
    traits: Ints, lexemes: Ints, readings: Array, reading: int, out: Attributes
) -> None:
    tag, lexeme = readings[reading, READING_TAG], readings[reading, LEXEME]
    lexeme_cost, tag_cost = readings[reading, LEXEME_COST], readings[reading, TAG_COST]
    upos, casing = lexemes[lexeme, clues.UPOS], lexemes[lexeme, clues.CASING]
    candidates = out.candidates
    candidates[reading, _TAG] = traits[tag, tagset.WHOLE_TAG]
    candidates[reading, _UPOS] = traits[tag, tagset.UPOS]
    candidates[reading, _ROLE] = traits[tag, tagset.ROLE]
    candidates[reading, _AGREEMENT] = traits[tag, tagset.AGREEMENT]
    candidates[reading, _CASE] = traits[tag, tagset.CASE]
    candidates[reading, _CONCORD] = traits[tag, tagset.CONCORD]
    candidates[reading, _LEXEME] = _combined(lexemes[lexeme, clues.LEMMA_KEY], upos)
    candidates[reading, _CASING] = 4 * upos + casing
    candidates[reading, _NOVELTY] = 4 * _familiarity(lexemes, lexeme) + casing
    candidates[reading, _DOUBT] = 2 * lexeme_cost + int(is_entered(lexemes, lexeme))
    candidates[reading, _RARITY] = tag_cost + 32 * min(readings[reading, TAG_SEEN], 3)
    out.head_starts[reading] = -_LEXEME_HEAD_START * lexeme_cost - _TAG_HEAD_START * tag_cost


@subroutine
def _familiarity(lexemes: Ints, lexeme: int) -> int:
    """0: an unknown lemma; 1: the frequency list has it; 2: a word list has; 3: the treebank."""
    if lexemes[lexeme, clues.LEMMA_SEEN]:
        return 3
    if lexemes[lexeme, clues.HOMES] >= clues.KNOWN:
        return 2
    return 1 if lexemes[lexeme, clues.FREQUENCY_GAP] else 0


@subroutine
def _describe_letters(
    spellings: Spellings, readings: Array, first: int, last: int, variant: int, out: Attributes
) -> None:
    spelling = readings[first, SPELLING]
    start, end = spellings.rows[spelling, START], spellings.rows[spelling, END]
    word = key_of(spellings.letters, start, end, 0)
    ending = key_of(spellings.letters, max(end - 2, start), end, 0)
    # `ze` that may be `ze` or `že` is neither word, and learns weights of its own.
    for reading in range(first, last):
        if readings[reading, SPELLING] != spelling:
            word, ending = ~word, ~ending
            break
    out.forms[variant, _WORD] = as_int32(word)
    out.forms[variant, _ENDING] = _combined(ending, out.candidates[first, _UPOS])
    out.forms[variant, _SHAPE] = spellings.rows[spelling, SHAPE] + 1
    out.forms[variant, _ONSET] = spellings.letters[start] if start < end else 0


@subroutine
def _describe_grammar(
    traits: Ints, tag: int, first: int, last: int, variant: int, out: Attributes
) -> None:
    forms, candidates, head_starts = out
    roles = cases = 0
    for reading in range(first, last):
        if head_starts[reading] > head_starts[first] - _PLAUSIBLE_LAG:
            roles |= 1 << (candidates[reading, _ROLE] % _SET_SIZE)
            cases |= 2 << (candidates[reading, _CASE] % (_SET_SIZE - 1))
    kind, word = traits[tag, tagset.KIND], forms[variant, _WORD]
    forms[variant, _ROLES] = roles
    forms[variant, _LIKELY] = candidates[first, _UPOS]
    forms[variant, _LEMMA] = candidates[first, _LEXEME]
    forms[variant, _PREPOSITION] = 0 if kind == tagset.MODIFIER else 1
    if forms[variant, _SHAPE] == MARK + 1:
        forms[variant, _LIKELY] = forms[variant, _FINITE] = word
        forms[variant, _VERB] = forms[variant, _PREDICATE] = forms[variant, _REFLEXIVE] = 1
        forms[variant, _HEAD] = forms[variant, _CASES] = 1
    elif kind in (tagset.VERB, tagset.FINITE):
        forms[variant, _VERB] = candidates[first, _LEXEME]
        forms[variant, _FINITE] = kind
        forms[variant, _PREDICATE] = traits[tag, tagset.PREDICATE] << 1
    if kind == tagset.REFLEXIVE:
        forms[variant, _REFLEXIVE] = word
    elif kind == tagset.ADPOSITION:
        forms[variant, _PREPOSITION] = word
    elif kind != tagset.MODIFIER and candidates[first, _CASE]:
        forms[variant, _CASES] = cases
    if kind == tagset.NOUN:
        forms[variant, _HEAD] = _combined(candidates[first, _AGREEMENT], roles)


@subroutine
def _combined(first: int, second: int) -> int:
    """One attribute that stands for two. Packs depend on every digit of it."""
    return as_int32(_stirred(_stirred(first) + second))


@subroutine
def _stirred(number: int) -> int:
    product = ((number & 0xFFFF_FFFF) * -0x61C8864F) & 0xFFFF_FFFF
    return product ^ (product >> 15)
