"""The diacritics that a form may have lost, as patterns of accents with their costs."""

from __future__ import annotations

from flekta.analysis.trainable.lexicon.alphabet import (
    ACCENT_BITS,
    PATTERN_REACH,
    bare_key_and_pattern,
    has_accents_of,
)
from flekta.analysis.trainable.lexicon.edits import CAPITALISED, LOWER
from flekta.analysis.trainable.lexicon.lexicon import (
    ACCENT_GUESSER,
    FORMS,
    SPELLINGS,
    STEM_SPELLINGS,
    STEMS,
    PackLexicon,
)
from flekta.analysis.trainable.lexicon.tables import (
    COST,
    COUNT,
    PATTERN,
    find,
    find_ending,
    find_run,
    read,
)
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import key_of
from flekta.runtime.kernels import subroutine

# A form's vote on whether its document was typed without diacritics: about the half bits by which
# that would make the form likelier. One accented word outweighs two that have lost their accents.
_ACCENTED_VOTE, _STRIPPED_VOTE, _GUESSED_VOTE = -24, 12, 2
VOTES_NEEDED = 9

# A form's patterns are listed in an int64 array with these columns.
LISTED_PATTERN, LISTED_COST = range(2)
MOST_PATTERNS = 4
_MOST_PATTERN_COST = 12

_EVERYDAY_FREQUENCY = 17  # One word in 15,000, as `děkuji`.
# A word gets more accents only if that makes it one in four million. The cost lets it win only
# where the word as typed has no known lemma.
_COMPLETED_FREQUENCY, _COMPLETED_COST = 9, 2

# The accent guesser knows so many last letters. It decides some even against a known stem, or the
# adverb `slevově` would make `slevověho` of `slevoveho`.
GUESSED_LETTERS, _ALWAYS_GUESSED = 5, 3
_UNKNOWN_AS_TYPED_COST = 5
SHORTEST_STEM = 4
_LONGEST_SUFFIX = 7


@subroutine
def list_patterns(
    lexicon: PackLexicon, letters: Ints, start: int, end: int, shape: int, patterns: Array
) -> tuple[int, int, bool]:
    """List the accents that a word may have lost, the likeliest first; 0 stands for none.

    Gives their number, the word's vote, and whether it may be a word as it stands.
    """
    tables = lexicon.tables
    key, typed_pattern = bare_key_and_pattern(lexicon.alphabet, letters, start, end)
    if typed_pattern:
        count = _complete_pattern(lexicon, key, typed_pattern, patterns) if shape == LOWER else 0
        return count, _ACCENTED_VOTE, count == 0
    count, frequency, as_typed_cost = 0, 0, -1
    for entry in find(tables, SPELLINGS, key):
        pattern = lexicon.patterns[read(tables, SPELLINGS, PATTERN, entry)]
        cost = read(tables, SPELLINGS, COST, entry)
        frequency = max(frequency, read(tables, SPELLINGS, COUNT, entry))
        if pattern == 0:
            as_typed_cost = cost
        if cost <= _MOST_PATTERN_COST:
            count = _add_pattern(patterns, count, pattern, cost)
    if count == 1 and as_typed_cost == 0:
        return 0, 0, True
    if as_typed_cost >= 0:
        return count, min(as_typed_cost, _STRIPPED_VOTE), True
    if find_run(tables, FORMS, key) >= 0:
        return count, 0, True
    # An unknown name may well be foreign, and the more so, the rarer the accented word is.
    if shape != LOWER and (shape != CAPITALISED or frequency < _EVERYDAY_FREQUENCY):
        return count, min(frequency, _STRIPPED_VOTE), True
    if count:
        return count, _STRIPPED_VOTE, False
    count = _guess_patterns(lexicon, letters, start, end, patterns)
    return count, _GUESSED_VOTE if count else 0, True


@subroutine
def _complete_pattern(lexicon: PackLexicon, key: int, typed_pattern: int, patterns: Array) -> int:
    """`ješte` is in no list, and has only some accents of `ještě`. List both, if that is so."""
    tables = lexicon.tables
    count = _add_pattern(patterns, 0, typed_pattern, 0)
    for entry in find(tables, SPELLINGS, key):
        pattern = lexicon.patterns[read(tables, SPELLINGS, PATTERN, entry)]
        if pattern == typed_pattern:
            return 0
        is_frequent = read(tables, SPELLINGS, COUNT, entry) >= _COMPLETED_FREQUENCY
        if is_frequent and has_accents_of(pattern, typed_pattern):
            cost = _COMPLETED_COST + read(tables, SPELLINGS, COST, entry)
            count = _add_pattern(patterns, count, pattern, cost)
    return count if count > 1 else 0


@subroutine
def _add_pattern(patterns: Array, count: int, pattern: int, cost: int) -> int:
    """Add a pattern that is new, if there is room. Gives the new count."""
    for row in range(count):
        if patterns[row, LISTED_PATTERN] == pattern:
            return count
    if count == MOST_PATTERNS:
        return count
    patterns[count, LISTED_PATTERN] = pattern
    patterns[count, LISTED_COST] = cost
    return count + 1


@subroutine
def _guess_patterns(
    lexicon: PackLexicon, letters: Ints, start: int, end: int, patterns: Array
) -> int:
    """For a word that no list has: the accents of its longest known stem, and of its ending."""
    tables = lexicon.tables
    if end - start > PATTERN_REACH:
        return 0
    stem_pattern, suffix_size = _stem_accents(lexicon, letters, start, end)
    guessed = (1 << (ACCENT_BITS * max(suffix_size, _ALWAYS_GUESSED))) - 1
    stem_pattern = (stem_pattern << (ACCENT_BITS * suffix_size)) & ~guessed
    count = 0
    entries, _ = find_ending(tables, ACCENT_GUESSER, letters, start, end, 0, 0)
    for entry in entries:
        ending_pattern = lexicon.patterns[read(tables, ACCENT_GUESSER, PATTERN, entry)]
        pattern = stem_pattern | (ending_pattern & guessed)
        count = _add_pattern(patterns, count, pattern, read(tables, ACCENT_GUESSER, COST, entry))
    if count == 0 or (count == 1 and patterns[0, LISTED_PATTERN] == 0):
        return 0
    return _add_pattern(patterns, count, 0, _UNKNOWN_AS_TYPED_COST)


@subroutine
def _stem_accents(lexicon: PackLexicon, letters: Ints, start: int, end: int) -> tuple[int, int]:
    """The pattern of the longest known stem, and the number of letters after it."""
    tables = lexicon.tables
    for suffix_size in range(min(end - start - SHORTEST_STEM, _LONGEST_SUFFIX) + 1):
        key = key_of(letters, start, end - suffix_size, 0)
        for entry in find(tables, STEM_SPELLINGS, key):
            pattern = lexicon.patterns[read(tables, STEM_SPELLINGS, PATTERN, entry)]
            return pattern & ((1 << (ACCENT_BITS * (end - start - suffix_size))) - 1), suffix_size
        if find_run(tables, STEMS, key) >= 0:
            return 0, suffix_size
    return 0, GUESSED_LETTERS
