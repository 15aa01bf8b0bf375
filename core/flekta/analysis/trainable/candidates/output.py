"""The last stage: dropping the readings that context cannot save, and spelling out the rest."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.clues import clue_of, is_entered
from flekta.analysis.trainable.candidates.lexemes import Lexemes
from flekta.analysis.trainable.candidates.readings import (
    LEXEME,
    READING_TAG,
    SPELLING,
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
from flekta.analysis.trainable.lexicon.lexicon import STEM_GUESSER, PackLexicon
from flekta.analysis.trainable.lexicon.tables import EDIT, find_ending, read
from flekta.analysis.trainable.lexicon.tagset import CLASS_IS_DERIVED, KIND, NAME, NOUN
from flekta.analysis.trainable.lexicon.words import ALPHANUMERIC, INITIAL, NUMBER, FoldedForms
from flekta.arrays.ragged import Array, Ints
from flekta.runtime.kernels import kernel, subroutine

# A reading's tag in `Output` is its tag in the pack times this many sources, plus its source.
SOURCES = ("guesser", "lexicon")
_SOURCE_COUNT = len(SOURCES)
_LEMMA_START, _LEMMA_END, _STEM_START, _STEM_END = range(4)
_USUAL_LETTERS = 16
# A single letter is a word, as `v` is, if its count in the treebank has this magnitude.
_ONE_LETTER_WORD = 3


class Scored(NamedTuple):
    """The ranked readings, with what the disambiguator sees of each."""

    offsets: Ints  # Per variant.
    rows: Array  # As in `RankedReadings`.
    candidates: Ints
    priors: Ints
    reach: int  # Context hardly ever makes up for a prior so far behind the best of its form.


class Output(NamedTuple):
    """Variant `i` has the readings `offsets[i]:offsets[i + 1]`."""

    offsets: Ints
    codes: Ints  # The letters of lemmas and stems.
    spans: Ints  # Per reading: where its lemma and its stem lie in `codes`.
    tags: Ints
    candidates: Ints  # Only the columns that context is joined with.
    priors: Ints


def spell_out(
    lexicon: PackLexicon,
    words: FoldedForms,
    spellings: Spellings,
    lexemes: Lexemes,
    readings: Scored,
    context_width: int,
    longest_ending: int,
) -> Output:
    most = len(readings.rows)
    offsets = np.empty(len(readings.offsets), np.int32)
    spans = np.empty((most, _STEM_END + 1), np.int32)
    candidates = np.empty((most, context_width), np.int32)
    tags, priors = np.empty(most, np.int32), np.empty(most, np.int32)
    room = _USUAL_LETTERS * most + 2 * len(words.codes) + 4 * longest_ending
    spell = _spell_out.sized(60 * most)
    while True:
        codes = np.empty(room, np.int32)
        out = Output(offsets, codes, spans, tags, candidates, priors)
        count = spell(lexicon, words, spellings, lexemes.rows, readings, longest_ending, out)
        if count >= 0:
            columns = spans[:count], tags[:count], candidates[:count], priors[:count]
            return Output(offsets, codes, *columns)
        room *= 2


@kernel
def _spell_out(
    lexicon: PackLexicon,
    words: FoldedForms,
    spellings: Spellings,
    lexemes: Ints,
    readings: Scored,
    longest_ending: int,
    out: Output,
) -> int:
    """Gives the number of readings that are kept, or -1 if `out.codes` is too short."""
    count = cursor = 0
    for variant in range(len(readings.offsets) - 1):
        out.offsets[variant] = count
        first, last = readings.offsets[variant], readings.offsets[variant + 1]
        form = spellings.variants[variant, FORM]
        least_prior = _best_prior(readings.priors, first, last) - readings.reach
        lexeme, lemma_start, lemma_end = -1, cursor, cursor
        for reading in range(first, last):
            if readings.priors[reading] < least_prior:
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
            out.priors[count] = readings.priors[reading]
            for column in range(out.candidates.shape[1]):
                out.candidates[count, column] = readings.candidates[reading, column]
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
def _copy_typed(words: FoldedForms, form: int, codes: Ints, cursor: int) -> int:
    for position in range(words.offsets[2 * form], words.offsets[2 * form + 1]):
        codes[cursor] = words.codes[position]
        cursor += 1
    return cursor


@subroutine
def _spell_lemma(
    lexicon: PackLexicon,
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
    shape, edit = spellings.rows[spelling, SHAPE], clue_of(lexemes, lexeme, clues.EDIT)
    lemma_end = apply_edit(lexicon.affixes, spellings.letters, start, end, edit, codes, cursor)
    casing = casing_of(edit)
    if casing == LOWER:
        is_name_like = lexicon.traits[tag, KIND] in (NAME, NOUN)
        if not _keeps_capitals(spellings, start, end, lexemes, lexeme, is_name_like):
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
    spellings: Spellings, start: int, end: int, lexemes: Ints, lexeme: int, is_name_like: bool
) -> bool:
    """Whether a lemma in lower case is that of a code (`PS5`), an initial or a brand (`iPhone`)."""
    shape, is_unchanged = (
        lexemes[lexeme, clues.SHAPE],
        keeps_letters(clue_of(lexemes, lexeme, clues.EDIT)),
    )
    if shape == ALPHANUMERIC:
        return True
    if shape == INITIAL:
        is_word = lexemes[lexeme, clues.LEMMA_SEEN] >= _ONE_LETTER_WORD and not is_name_like
        return is_unchanged and not is_word
    if shape == UPPER:
        return is_unchanged and bool(lexemes[lexeme, clues.HOMES] < clues.KNOWN)
    for position in range(start + 1, end):
        is_capital = spellings.cased[position] != spellings.letters[position]
        if is_capital and spellings.cased[position - 1] == spellings.letters[position - 1]:
            return is_name_like
    return False


@subroutine
def _spell_stem(lexicon: PackLexicon, codes: Ints, start: int, end: int) -> int:
    """Write the stem of the derived lemma at `start:end` right after it, and give its end."""
    stem_end = end
    entries, _ = find_ending(lexicon.tables, STEM_GUESSER, codes, start, end, 0, 0)
    for entry in entries:
        edit = read(lexicon.tables, STEM_GUESSER, EDIT, entry)
        if cut_of(edit) <= end - start:
            stem_end = apply_edit(lexicon.affixes, codes, start, end, edit, codes, end)
    return stem_end
