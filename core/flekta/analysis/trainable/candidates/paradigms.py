"""What the frequency list says of the lemmas of a word that the lexicon does not explain."""

from __future__ import annotations

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.clues import clue_of, halved
from flekta.analysis.trainable.candidates.proposals import Spelling
from flekta.analysis.trainable.lexicon.edits import (
    apply_edit,
    casing_of,
    cut_of,
    ending_span,
    keeps_letters,
)
from flekta.analysis.trainable.lexicon.lexicon import (
    PARADIGM_GUESSER,
    PackLexicon,
    frequency_of,
)
from flekta.analysis.trainable.lexicon.tables import (
    EDIT,
    find_ending,
    read,
)
from flekta.arrays.ragged import Ints
from flekta.arrays.spans import seed_of
from flekta.runtime.kernels import subroutine

# Room for a lemma and another form of it. Longer words are in no frequency list.
DRAFT_SIZE = 256
# The list has nearly every short string, so it vouches only for longer stems.
_SHORTEST_VOUCHED_STEM = 4
# An ending such as `-ových` tells a word's lemma with no other support: it is long, and cheap.
_SURE_CUT, _SURE_COST = 2, 1


@subroutine
def is_vouched_for(lexicon: PackLexicon, word: Spelling, edit: int, draft: Ints) -> bool:
    """Whether the frequency list has a lemma that the ending makes unlikely, as `Estonec` is."""
    if word.end - word.start - cut_of(edit) < _SHORTEST_VOUCHED_STEM:
        return False
    _, frequency = _spell_lemma(lexicon, word, edit, draft)
    return frequency > 0


@subroutine
def weigh_paradigms(
    lexicon: PackLexicon, word: Spelling, lemmas: Ints, count: int, draft: Ints
) -> None:
    """Ask the frequency list for each lemma's forms: `Tesco` and `Tescem` explain `Tescu`."""
    form_frequency = frequency_of(lexicon, word.letters, word.start, word.end)
    most_frequency = most_siblings = 0
    for lemma in range(count):
        edit = clue_of(lemmas, lemma, clues.EDIT)
        size, frequency = _spell_lemma(lexicon, word, edit, draft)
        lemmas[lemma, clues.LEMMA_FREQUENCY] = frequency
        if frequency:
            siblings, missing = _count_siblings(lexicon, draft, size, casing_of(edit))
            lemmas[lemma, clues.SIBLINGS] = siblings
            lemmas[lemma, clues.MISSING] = missing
            most_frequency = max(most_frequency, frequency)
            most_siblings = max(most_siblings, siblings)
        elif not (
            lemmas[lemma, clues.HOMES] or lemmas[lemma, clues.OBJECTION] or keeps_letters(edit)
        ):
            is_sure = lemmas[lemma, clues.EDIT_COST] <= _SURE_COST and cut_of(edit) >= _SURE_CUT
            lemmas[lemma, clues.OBJECTION] = clues.UNSUPPORTED if is_sure else clues.INVENTED
    for lemma in range(count):
        frequency = lemmas[lemma, clues.LEMMA_FREQUENCY]
        lemmas[lemma, clues.FORM_FREQUENCY] = 1 + min(form_frequency // 3, 4)
        lemmas[lemma, clues.LEMMA_FREQUENCY] = min(frequency // 3, 4)
        lemmas[lemma, clues.SIBLING_LAG] = 1 + min(most_siblings - lemmas[lemma, clues.SIBLINGS], 4)
        if frequency:
            gap = halved(frequency - form_frequency)
            lemmas[lemma, clues.FREQUENCY_GAP] = 4 + max(-3, min(gap, 3))
            lemmas[lemma, clues.FREQUENCY_LAG] = 1 + min(halved(most_frequency - frequency), 3)


@subroutine
def _spell_lemma(lexicon: PackLexicon, word: Spelling, edit: int, draft: Ints) -> tuple[int, int]:
    """Write a lemma at the start of `draft`. Gives its length and its frequency."""
    first, last = ending_span(lexicon.affixes, edit)
    if word.end - word.start + last - first > DRAFT_SIZE:
        return 0, 0
    size = apply_edit(lexicon.affixes, word.letters, word.start, word.end, edit, draft, 0)
    return size, frequency_of(lexicon, draft, 0, size)


@subroutine
def _count_siblings(lexicon: PackLexicon, draft: Ints, size: int, casing: int) -> tuple[int, int]:
    """How many likely forms of the lemma at `draft[:size]` the frequency list has, and lacks."""
    tables = lexicon.tables
    attested = missing = 0
    entries, _ = find_ending(tables, PARADIGM_GUESSER, draft, 0, size, seed_of(casing), 0)
    for entry in entries:
        edit = read(tables, PARADIGM_GUESSER, EDIT, entry)
        first, last = ending_span(lexicon.affixes, edit)
        if 2 * size + last - first <= DRAFT_SIZE:
            end = apply_edit(lexicon.affixes, draft, 0, size, edit, draft, size)
            if frequency_of(lexicon, draft, size, end):
                attested += 1
            else:
                missing += 1
    return attested, missing
