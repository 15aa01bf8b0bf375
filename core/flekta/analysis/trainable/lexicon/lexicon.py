"""What a pack knows about words out of context. A lexeme is a lemma with its class."""

from __future__ import annotations

from typing import NamedTuple

from flekta.analysis.trainable.lexicon import tables
from flekta.analysis.trainable.lexicon.alphabet import bare_key_and_pattern
from flekta.analysis.trainable.lexicon.edits import (
    EDIT_BITS,
    PREFIX_COUNT,
    UPPER,
    Affixes,
    casing_of,
    edit_of,
    prefix_of,
    without_prefix,
)
from flekta.analysis.trainable.lexicon.tables import COUNT, PATTERN, Tables, find, read
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import Number, seed_of
from flekta.runtime.kernels import subroutine

# Where an entry comes from: a treebank, a list of tagged forms with counts, or a dictionary.
SEEN, LISTED, DICTIONARY = 0, 1, 2
SOURCE_COUNT = 3

# The tables that are asked for a whole string.
FORMS = 0  # Form -> edit, class, source, count.
LEMMAS = 1  # Lemma -> class, casing, source, count.
STEMS = 2  # What stays of a form in its lemma -> the edit that adds the rest.
SEEN_TAGS = 3  # Form, seeded by `lexeme_seed` -> tag, count.
SPELLINGS = 4  # Word without diacritics -> pattern, its cost, and the magnitude of its frequency.
STEM_SPELLINGS = 5  # Stem without diacritics -> its commonest pattern.
# The tables that are asked for the longest known ending. All but the first give a cost as well.
LEMMA_ENDINGS = 6  # A lemma's ending -> count of lemmas.
EDIT_GUESSER = 7  # Seeded by the lemma's letter case -> edit.
CLASS_GUESSER = 8  # Seeded by `class_seed` -> class.
TAG_GUESSER = 9  # Seeded by `tag_seed` -> tag.
STEM_GUESSER = 10  # A derived lemma's ending -> the edit that gives its stem.
PARADIGM_GUESSER = 11  # A lemma's ending, seeded by its letter case -> edits to its other forms.
ACCENT_GUESSER = 12  # An ending without diacritics -> the pattern of the word's last letters.
TABLE_COUNT = 13

# A guesser's seeds go from the most detailed condition to the least.
CLASS_ATTEMPTS, TAG_ATTEMPTS = 2, 3


class PackLexicon(NamedTuple):
    tables: Tables
    affixes: Affixes
    alphabet: Ints  # Code points x `alphabet.ALPHABET_WIDTH`.
    patterns: Array  # int64: the patterns of accents that the tables refer to by number.
    classes: Ints  # Classes x `tagset.CLASS_WIDTH`. Class 0 stands for one that is not known.
    traits: Ints  # Tags x `tagset.TRAITS`.
    reads_parts: bool  # Whether its ranker has learnt to weigh a word's head and chain of suffixes.


def bounded(lexicon: PackLexicon) -> PackLexicon:
    """The lexicon with tables that can give no number out of range."""
    ending_count = len(lexicon.affixes.offsets) - 1 - PREFIX_COUNT
    greatest = {
        tables.EDIT: edit_of(ending_count, 0, 0, 0) - 1,
        tables.CLASS: len(lexicon.classes) - 1,
        tables.TAG: len(lexicon.traits) - 1,
        tables.PATTERN: len(lexicon.patterns) - 1,
        tables.CASING: UPPER,
        tables.SOURCE: SOURCE_COUNT - 1,
        tables.COST: tables.MOST_COST,
    }
    layouts = lexicon.tables.layouts.copy()
    for field, ceiling in greatest.items():
        layouts[:, field, tables.CEILING] = ceiling
    return lexicon._replace(tables=Tables(layouts, lexicon.tables.bits))


@subroutine
def lexeme_seed(edit: Number, lexeme_class: Number) -> Number:
    condition: Number = (lexeme_class << EDIT_BITS) | edit
    return seed_of(condition)


@subroutine
def class_seed(edit: Number, attempt: int) -> Number:
    """By the edit; failing that, as no tagged form has shown the edit, by its letter case."""
    if attempt == 0:
        return seed_of(without_prefix(edit))
    return seed_of(casing_of(edit) + (1 << EDIT_BITS))


@subroutine
def tag_seed(edit: Number, lexeme_class: Number, attempt: int) -> Number:
    """By class and edit; failing that by class and prefix; failing that by class alone."""
    condition: Number = (lexeme_class * 4 + attempt) << EDIT_BITS
    if attempt == 0:
        condition |= edit
    elif attempt == 1:
        condition |= prefix_of(edit)
    return seed_of(condition)


@subroutine
def frequency_of(lexicon: PackLexicon, letters: Ints, start: int, end: int) -> int:
    """The magnitude of a word's count per billion in the frequency list, or 0."""
    key, pattern = bare_key_and_pattern(lexicon.alphabet, letters, start, end)
    for entry in find(lexicon.tables, SPELLINGS, key):
        if lexicon.patterns[read(lexicon.tables, SPELLINGS, PATTERN, entry)] == pattern:
            return read(lexicon.tables, SPELLINGS, COUNT, entry)
    return 0
