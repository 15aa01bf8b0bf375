"""The second stage: every spelling's lemmas, each with the classes that it may belong to."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.clues import clue_of, halved
from flekta.analysis.trainable.candidates.lemmas import propose_lemmas
from flekta.analysis.trainable.candidates.paradigms import DRAFT_SIZE
from flekta.analysis.trainable.candidates.proposals import FormCounts, Spelling
from flekta.analysis.trainable.candidates.spellings import END, SHAPE, START, Spellings
from flekta.analysis.trainable.candidates.tally import (
    GUESS_COST,
    GUESS_DEPTH,
    KEY,
    WITH_FORM,
    WITH_LEMMA,
    clear,
    new_tally,
    raise_to,
    row_of,
    size_of,
)
from flekta.analysis.trainable.lexicon.edits import LOWER, casing_of, cut_of
from flekta.analysis.trainable.lexicon.lexicon import (
    CLASS_ATTEMPTS,
    CLASS_GUESSER,
    FORMS,
    LEMMAS,
    LISTED,
    SEEN,
    PackLexicon,
    class_seed,
)
from flekta.analysis.trainable.lexicon.tables import (
    CASING,
    CLASS,
    COST,
    COUNT,
    EDIT,
    MOST_COST,
    SOURCE,
    entries_of,
    find_ending,
    magnitude,
    read,
)
from flekta.analysis.trainable.lexicon.tagset import CLASS_CASING, CLASS_UPOS
from flekta.analysis.trainable.lexicon.words import NUMBER
from flekta.arrays.ragged import Array, Ints
from flekta.runtime.kernels import kernel, subroutine

# How much costlier than the best a guessed class may be. A lemma of a known class takes another
# only if its ending speaks strongly for that.
_CLASS_LAG, _SECOND_CLASS_LAG = 6, 3
# A list "often" has a reading from this magnitude on, unless the form's others are far commoner.
_OFTEN_LISTED = 4
_MOST_LISTED_LAG = 7
_MOST_LAG = 9
# Room to start with. A stage that needs more says so, and runs again.
_USUAL_LEXEMES, _SPARE_LEXEMES = 24, 2000


class Lexemes(NamedTuple):
    """Spelling `i` has the rows `offsets[i]:offsets[i + 1]`, in order of edit and class."""

    offsets: Array  # int64
    rows: Ints  # Lexemes x `clues.WIDTH`.


class _LexemeScratch(NamedTuple):
    tally: Array  # Of edits, and then of each lemma's classes.
    lemmas: Ints  # Lemmas x `clues.LEMMA_WIDTH`.
    draft: Ints  # Letters.


def propose_lexemes(lexicon: PackLexicon, spellings: Spellings) -> Lexemes:
    spelling_count = len(spellings.rows)
    tally = new_tally()
    lemmas = np.empty((len(tally), clues.LEMMA_WIDTH), np.int32)
    scratch = _LexemeScratch(tally, lemmas, np.empty(DRAFT_SIZE, np.int32))
    offsets = np.empty(spelling_count + 1, np.int64)
    room = _USUAL_LEXEMES * spelling_count + _SPARE_LEXEMES
    propose = _propose.sized(2500 * spelling_count + 5 * len(spellings.letters))
    while True:
        rows = np.empty((room, clues.WIDTH), np.int32)
        count = propose(lexicon, spellings.letters, spellings.rows, scratch, Lexemes(offsets, rows))
        if count <= room:
            return Lexemes(offsets, rows[:count])
        room = count


@kernel
def _propose(
    lexicon: PackLexicon, letters: Ints, spellings: Array, scratch: _LexemeScratch, out: Lexemes
) -> int:
    """Gives the number of lexemes, even if `out` has no room for them all."""
    classes, lemmas, draft = scratch
    count = 0
    for spelling in range(len(spellings)):
        out.offsets[spelling] = count
        start, end = spellings[spelling, START], spellings[spelling, END]
        word = Spelling(letters, start, end, spellings[spelling, SHAPE])
        lemma_count, form = propose_lemmas(lexicon, word, scratch.tally, lemmas, draft)
        for lemma in range(lemma_count):
            edit = clue_of(lemmas, lemma, clues.EDIT)
            clear(classes)
            _add_form_classes(lexicon, form.entries, edit, classes)
            is_classed = _add_lemma_classes(
                lexicon, clue_of(lemmas, lemma, clues.LEMMA_RUN), edit, classes
            )
            least_cost = _guess_classes(lexicon, word, edit, classes)
            most_cost = least_cost + (_SECOND_CLASS_LAG if is_classed else _CLASS_LAG)
            for row in range(size_of(classes)):
                if _is_worth_ranking(classes, row, most_cost):
                    if count < len(out.rows):
                        _write_lexeme(lexicon, lemmas, lemma, classes, row, out.rows, count)
                        _write_lags(form, classes, row, out.rows, count)
                    count += 1
    out.offsets[len(spellings)] = count
    return count


@subroutine
def _add_form_classes(lexicon: PackLexicon, entries: range, edit: int, classes: Array) -> None:
    tables = lexicon.tables
    for entry in entries:
        if read(tables, FORMS, EDIT, entry) == edit:
            row = row_of(classes, read(tables, FORMS, CLASS, entry))
            count = magnitude(read(tables, FORMS, COUNT, entry))
            raise_to(classes, row, WITH_FORM + read(tables, FORMS, SOURCE, entry), count)


@subroutine
def _add_lemma_classes(lexicon: PackLexicon, run: int, edit: int, classes: Array) -> bool:
    """Also tells whether any source knows the lemma's class."""
    tables = lexicon.tables
    is_classed = False
    for entry in entries_of(tables, LEMMAS, run):
        if read(tables, LEMMAS, CASING, entry) == casing_of(edit):
            lexeme_class = read(tables, LEMMAS, CLASS, entry)
            count = magnitude(read(tables, LEMMAS, COUNT, entry))
            column = WITH_LEMMA + read(tables, LEMMAS, SOURCE, entry)
            raise_to(classes, row_of(classes, lexeme_class), column, count)
            is_classed = is_classed or lexeme_class > 0
    return is_classed


@subroutine
def _guess_classes(lexicon: PackLexicon, word: Spelling, edit: int, classes: Array) -> int:
    """Add classes by the word's ending, and give the least cost among them."""
    tables = lexicon.tables
    least_cost = MOST_COST
    for attempt in range(CLASS_ATTEMPTS if word.shape < NUMBER else 0):
        seed = class_seed(edit, attempt)
        shortest = cut_of(edit) if attempt == 0 else 0
        entries, depth = find_ending(
            tables, CLASS_GUESSER, word.letters, word.start, word.end, seed, shortest
        )
        for entry in entries:
            row = row_of(classes, read(tables, CLASS_GUESSER, CLASS, entry))
            classes[row, GUESS_COST] = read(tables, CLASS_GUESSER, COST, entry)
            classes[row, GUESS_DEPTH] = depth if attempt == 0 else 0
            least_cost = min(least_cost, classes[row, GUESS_COST])
        if depth:
            break
    return least_cost


@subroutine
def _is_worth_ranking(classes: Array, row: int, most_cost: int) -> bool:
    if classes[row, KEY] == 0:
        return False
    if classes[row, WITH_LEMMA + SEEN] or classes[row, WITH_LEMMA + LISTED]:
        return True
    return bool(classes[row, GUESS_COST] <= most_cost)


@subroutine
def _write_lexeme(
    lexicon: PackLexicon, lemmas: Ints, lemma: int, classes: Array, row: int, out: Ints, lexeme: int
) -> None:
    for column in range(clues.LEMMA_WIDTH):
        out[lexeme, column] = lemmas[lemma, column]
    lexeme_class, listed = classes[row, KEY], classes[row, WITH_FORM + LISTED]
    out[lexeme, clues.CLASS] = lexeme_class
    out[lexeme, clues.UPOS] = lexicon.classes[lexeme_class, CLASS_UPOS]
    out[lexeme, clues.CLASS_COST] = classes[row, GUESS_COST] // 2
    out[lexeme, clues.CLASS_DEPTH] = classes[row, GUESS_DEPTH]
    out[lexeme, clues.SEEN] = min(classes[row, WITH_FORM + SEEN], 7)
    out[lexeme, clues.LISTED] = min(listed, 7)
    out[lexeme, clues.CLASS_SEEN] = min(classes[row, WITH_LEMMA + SEEN], 6)
    out[lexeme, clues.CLASS_LISTED] = halved(classes[row, WITH_LEMMA + LISTED])
    # The treebank's genres may lack a reading that a list often has.
    is_often_listed = (
        listed >= _OFTEN_LISTED and listed + _MOST_LISTED_LAG >= 2 * out[lexeme, clues.FORM_LISTED]
    )
    is_common_word = lexicon.classes[lexeme_class, CLASS_CASING] == LOWER
    is_in_treebank = out[lexeme, clues.CLASS_SEEN] > 0
    is_attested = is_often_listed and is_common_word and is_in_treebank
    out[lexeme, clues.IS_ATTESTED] = int(is_attested)


@subroutine
def _write_lags(form: FormCounts, classes: Array, row: int, out: Ints, lexeme: int) -> None:
    """Capped counts cannot tell the article `az` from the pronoun, which is frequent too."""
    seen, listed = classes[row, WITH_FORM + SEEN], classes[row, WITH_FORM + LISTED]
    out[lexeme, clues.SEEN_LAG] = 1 + min(form.seen - seen, _MOST_LAG) if seen else 0
    out[lexeme, clues.LISTED_LAG] = 1 + min(form.listed - listed, _MOST_LAG) if listed else 0
