"""The last stage: dropping the readings that context cannot save, and spelling out the rest."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.lemmas import is_entered
from flekta.analysis.trainable.candidates.lexemes import Lexemes
from flekta.analysis.trainable.candidates.readings import (
    LEXEME,
    READING_TAG,
    SPELLING,
    RankedReadings,
)
from flekta.analysis.trainable.candidates.spellings import END, FORM, SHAPE, START, Spellings
from flekta.analysis.trainable.lexicon.alphabet import capital_of
from flekta.analysis.trainable.lexicon.edits import (
    CAPITALISED,
    LOWER,
    UPPER,
    apply_edit,
    casing_of,
    cut_of,
    keeps_letters,
)
from flekta.analysis.trainable.lexicon.lexicon import STEM_GUESSER, Lexicon
from flekta.analysis.trainable.lexicon.tables import EDIT, find_ending, read
from flekta.analysis.trainable.lexicon.tagset import CLASS_IS_DERIVED, KIND, NAME, NOUN
from flekta.analysis.trainable.lexicon.words import ALPHANUMERIC, INITIAL, NUMBER, Words
from flekta.arrays.ragged import Ints
from flekta.runtime.kernels import kernel, subroutine

# A reading's tag in `Output` is its tag in the pack times this many sources, plus its source.
SOURCES = ("guesser", "lexicon")
_SOURCE_COUNT = len(SOURCES)
# Context hardly ever makes up for a prior that is so far behind the best of its form.
_REACH = 800
_LEMMA_START, _LEMMA_END, _STEM_START, _STEM_END = range(4)
_USUAL_LETTERS = 16


class Output(NamedTuple):
    """Variant `i` has the readings `offsets[i]:offsets[i + 1]`."""

    offsets: Ints
    codes: Ints  # The letters of lemmas and stems.
    spans: Ints  # Per reading: where its lemma and its stem lie in `codes`.
    tags: Ints
    kept: Ints  # Per reading: its row among the ranked readings.


def spell_out(
    lexicon: Lexicon,
    words: Words,
    spellings: Spellings,
    lexemes: Lexemes,
    readings: RankedReadings,
    priors: Ints,
    longest_ending: int,
) -> Output:
    most = len(readings.rows)
    offsets = np.empty(len(readings.offsets), np.int32)
    spans = np.empty((most, _STEM_END + 1), np.int32)
    tags, kept = np.empty(most, np.int32), np.empty(most, np.int32)
    room = _USUAL_LETTERS * most + 2 * len(words.codes) + 4 * longest_ending
    spell = _spell_out.sized(60 * most)
    while True:
        out = Output(offsets, np.empty(room, np.int32), spans, tags, kept)
        count = spell(
            lexicon, words, spellings, lexemes.rows, readings, priors, longest_ending, out
        )
        if count >= 0:
            return Output(offsets, out.codes, spans[:count], tags[:count], kept[:count])
        room *= 2


@kernel
def _spell_out(
    lexicon: Lexicon,
    words: Words,
    spellings: Spellings,
    lexemes: Ints,
    readings: RankedReadings,
    priors: Ints,
    longest_ending: int,
    out: Output,
) -> int:
    """Gives the number of readings that are kept, or -1 if `out.codes` is too short."""
    count = cursor = 0
    for variant in range(len(readings.offsets) - 1):
        out.offsets[variant] = count
        first, last = readings.offsets[variant], readings.offsets[variant + 1]
        form = spellings.variants[variant, FORM]
        least_prior = _best_prior(priors, first, last) - _REACH
        lexeme, lemma_start, lemma_end = -1, cursor, cursor
        for reading in range(first, last):
            if priors[reading] < least_prior:
                continue
            tag, spelling = readings.rows[reading, READING_TAG], readings.rows[reading, SPELLING]
            if readings.rows[reading, LEXEME] != lexeme:
                lexeme, lemma_start = readings.rows[reading, LEXEME], cursor
                form_size = words.offsets[2 * form + 2] - words.offsets[2 * form]
                if cursor + 2 * form_size + 3 * longest_ending > len(out.codes):
                    return -1
                if spellings.rows[spelling, SHAPE] >= NUMBER:
                    lemma_end = _copy_typed(words, form, out.codes, cursor)
                else:
                    lemma_end = _spell_lemma(
                        lexicon, spellings, spelling, lexemes, lexeme, tag, out.codes, cursor
                    )
                cursor = lemma_end
                if lexicon.classes[lexemes[lexeme, clues.CLASS], CLASS_IS_DERIVED]:
                    cursor = _spell_stem(lexicon, out.codes, lemma_start, lemma_end)
            out.spans[count, _LEMMA_START] = lemma_start
            out.spans[count, _LEMMA_END] = lemma_end
            out.spans[count, _STEM_START] = lemma_end
            out.spans[count, _STEM_END] = cursor
            out.tags[count] = _SOURCE_COUNT * tag + int(_is_from_lexicon(lexemes, lexeme))
            out.kept[count] = reading
            count += 1
    out.offsets[len(readings.offsets) - 1] = count
    return count


@subroutine
def _best_prior(priors: Ints, first: int, last: int) -> int:
    best = -(1 << 40)
    for reading in range(first, last):
        if priors[reading] > best:
            best = priors[reading]
    return best


@subroutine
def _is_from_lexicon(lexemes: Ints, lexeme: int) -> bool:
    """A pack leaves out the forms whose likeliest known lemma is right, so those count too."""
    is_best_known = lexemes[lexeme, clues.KNOWN_LAG] == clues.NO_LAG
    return is_entered(lexemes, lexeme) or bool(
        is_best_known and lexemes[lexeme, clues.HOMES] >= clues.KNOWN
    )


@subroutine
def _copy_typed(words: Words, form: int, codes: Ints, cursor: int) -> int:
    for position in range(words.offsets[2 * form], words.offsets[2 * form + 1]):
        codes[cursor] = words.codes[position]
        cursor += 1
    return cursor


@subroutine
def _spell_lemma(
    lexicon: Lexicon,
    spellings: Spellings,
    spelling: int,
    lexemes: Ints,
    lexeme: int,
    tag: int,
    codes: Ints,
    cursor: int,
) -> int:
    """Capitals come from the form where it has them: `McDonaldu` gives `McDonald`."""
    start, end = spellings.rows[spelling, START], spellings.rows[spelling, END]
    shape, edit = spellings.rows[spelling, SHAPE], lexemes[lexeme, clues.EDIT]
    lemma_end = apply_edit(lexicon.affixes, spellings.letters, start, end, edit, codes, cursor)
    casing = casing_of(edit)
    if casing == LOWER:
        is_name_like = lexicon.traits[tag, KIND] in (NAME, NOUN)
        is_known = lexemes[lexeme, clues.HOMES] >= clues.KNOWN
        if not _keeps_capitals(spellings, start, end, shape, edit, is_name_like, is_known):
            return lemma_end
    typed_size = min(end - start, lemma_end - cursor)
    if shape == LOWER:
        typed_size = 0
    elif shape == UPPER and casing == CAPITALISED:
        typed_size = min(typed_size, 1)
    copied = 0
    while copied < typed_size and codes[cursor + copied] == spellings.letters[start + copied]:
        codes[cursor + copied] = spellings.cased[start + copied]
        copied += 1
    capitals = min(1, lemma_end - cursor) if copied == 0 else 0
    if casing == UPPER and shape <= UPPER:
        capitals = lemma_end - cursor
    for position in range(cursor, cursor + capitals):
        codes[position] = capital_of(lexicon.alphabet, codes[position])
    return lemma_end


@subroutine
def _keeps_capitals(
    spellings: Spellings,
    start: int,
    end: int,
    shape: int,
    edit: int,
    is_name_like: bool,
    is_known: bool,
) -> bool:
    """Whether a lemma in lower case is that of a code (`PS5`), an initial or a brand (`iPhone`)."""
    if shape == ALPHANUMERIC:
        return True
    if shape == INITIAL or (shape == UPPER and not is_known):
        return is_name_like and keeps_letters(edit)
    if shape == CAPITALISED:
        for position in range(start + 1, end):
            is_capital = spellings.cased[position] != spellings.letters[position]
            if is_capital and spellings.cased[position - 1] == spellings.letters[position - 1]:
                return is_name_like
    return False


@subroutine
def _spell_stem(lexicon: Lexicon, codes: Ints, start: int, end: int) -> int:
    """Write the stem of the derived lemma at `start:end` right after it, and give its end."""
    stem_end = end
    entries, _ = find_ending(lexicon.tables, STEM_GUESSER, codes, start, end, 0, 0)
    for entry in entries:
        edit = read(lexicon.tables, STEM_GUESSER, EDIT, entry)
        if cut_of(edit) <= end - start:
            stem_end = apply_edit(lexicon.affixes, codes, start, end, edit, codes, end)
    return stem_end
