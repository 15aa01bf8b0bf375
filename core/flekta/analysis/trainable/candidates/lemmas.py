"""The lemmas that one spelling could have, each with its clues. `lexemes` runs this."""

from __future__ import annotations

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.chains import CHAIN_NOTE, add_chained_edits
from flekta.analysis.trainable.candidates.clues import as_int32, clue_of, halved, is_entered
from flekta.analysis.trainable.candidates.heads import IS_OF_HEAD, add_head_edits, weigh_heads
from flekta.analysis.trainable.candidates.paradigms import is_vouched_for, weigh_paradigms
from flekta.analysis.trainable.candidates.proposals import FormCounts, Spelling, propose_edits
from flekta.analysis.trainable.candidates.tally import (
    GUESS_COST,
    GUESS_DEPTH,
    KEY,
    NOTE,
    WITH_FORM,
    WITH_LEMMA,
    place_of,
    size_of,
)
from flekta.analysis.trainable.lexicon.edits import (
    LOWER,
    UPPER,
    casing_of,
    cut_of,
    ending_key,
    ending_span,
    keeps_letters,
    lemma_key,
    prefix_of,
    stem_span,
)
from flekta.analysis.trainable.lexicon.lexicon import (
    DICTIONARY,
    LEMMA_ENDINGS,
    LEMMAS,
    LISTED,
    SEEN,
    SOURCE_COUNT,
    PackLexicon,
)
from flekta.analysis.trainable.lexicon.tables import (
    CASING,
    COUNT,
    MOST_COST,
    SOURCE,
    entries_of,
    find_ending,
    find_run,
    magnitude,
    read,
)
from flekta.analysis.trainable.lexicon.words import INITIAL, NUMBER
from flekta.arrays.ragged import Array, Ints
from flekta.runtime.kernels import subroutine

# A guess at a lemma that nobody knows must be this cheap: for a new form, for a known form as a
# name (`Procházkovi`, though the lexicon has only the common noun), and as a common word.
_NEW_FORM_COST, _NEW_NAME_COST, _NEW_WORD_COST = 9, 5, 1
# A known lemma fits a form, or at least may be its lemma, up to these costs of the edit, as clues.
_FITTING_COST, _POSSIBLE_COST = 2, 6
_LONGEST_ABBREVIATION = 4
# A tally of edits has no use for this column, so it marks those that have become lemmas.
_IS_TAKEN = WITH_LEMMA


@subroutine
def propose_lemmas(
    lexicon: PackLexicon, word: Spelling, edits: Array, lemmas: Ints, draft: Ints
) -> tuple[int, FormCounts]:
    """Fill a row of `lemmas` with the clues of each lemma, and give their number."""
    form, as_typed = propose_edits(lexicon, word, edits)
    is_listed = len(form.entries) > 0
    reads_parts = lexicon.reads_parts and not is_listed
    count = head_size = 0
    # If no known lemma explains the word, a second look takes those that its parts suggest, or that
    # the frequency list has.
    for is_second_look in range(2):
        if is_second_look and reads_parts:
            add_chained_edits(lexicon, word, edits, lemmas, count)
            head_size = add_head_edits(lexicon, word, edits)
        for row in range(size_of(edits)):
            edit = edits[row, KEY]
            if is_second_look:
                if edits[row, _IS_TAKEN]:
                    continue
                is_suggested = edits[row, IS_OF_HEAD] > 0 or edits[row, CHAIN_NOTE] > 0
                if not (is_suggested or is_vouched_for(lexicon, word, edit, draft)):
                    continue
            elif edit != as_typed and not _is_plausible(lexicon, word, edits, row, is_listed):
                continue
            edits[row, _IS_TAKEN] = 1
            _describe_lemma(lexicon, word, edit, lemmas, count)
            _describe_edit(word, form, edits, row, lemmas, count)
            count += 1
        if _compare_with_known(lemmas, count) or word.shape >= NUMBER:
            return count, form
    weigh_paradigms(lexicon, word, lemmas, count, draft)
    if reads_parts:
        weigh_heads(lexicon, word, edits, head_size, lemmas, count)
        for lemma in range(count):
            row = place_of(edits, clue_of(lemmas, lemma, clues.EDIT))
            lemmas[lemma, clues.CHAIN] = edits[row, CHAIN_NOTE]
    return count, form


@subroutine
def _is_plausible(
    lexicon: PackLexicon, word: Spelling, edits: Array, row: int, is_listed: bool
) -> bool:
    """Whether a source lists the edit, the ending makes it likely, or its lemma is known."""
    for source in range(SOURCE_COUNT):
        if edits[row, WITH_FORM + source]:
            return True
    edit, most_cost = edits[row, KEY], _NEW_FORM_COST
    if is_listed:
        most_cost = _NEW_WORD_COST if casing_of(edit) == LOWER else _NEW_NAME_COST
    if edits[row, GUESS_COST] <= most_cost:
        return True
    key = lemma_key(lexicon.affixes, word.letters, word.start, word.end, edit)
    return find_run(lexicon.tables, LEMMAS, key) >= 0


@subroutine
def _describe_lemma(
    lexicon: PackLexicon, word: Spelling, edit: int, lemmas: Ints, lemma: int
) -> None:
    """Start a row of clues."""
    tables, affixes = lexicon.tables, lexicon.affixes
    key = lemma_key(affixes, word.letters, word.start, word.end, edit)
    run = find_run(tables, LEMMAS, key)
    for column in range(clues.LEMMA_WIDTH):
        lemmas[lemma, column] = 0
    lemmas[lemma, clues.LEMMA_RUN] = run
    lemmas[lemma, clues.LEMMA_KEY] = as_int32(key)

    seen = listed = in_dictionary = 0
    for entry in entries_of(tables, LEMMAS, run):
        if read(tables, LEMMAS, CASING, entry) == casing_of(edit):
            source = read(tables, LEMMAS, SOURCE, entry)
            count = magnitude(read(tables, LEMMAS, COUNT, entry))
            if source == SEEN:
                seen = max(seen, count)
            elif source == LISTED:
                listed = max(listed, count)
            else:
                in_dictionary = max(in_dictionary, count)
    lemmas[lemma, clues.LEMMA_SEEN] = min(seen, 5)
    lemmas[lemma, clues.LEMMA_LISTED] = halved(listed)
    lemmas[lemma, clues.LEMMA_EVIDENT] = min(in_dictionary, 5)
    lemmas[lemma, clues.HOMES] = (run >= 0) + (seen > 0) + (listed > 0) + (in_dictionary > 0)

    if run < 0 and word.shape < NUMBER:
        start, end = stem_span(affixes, word.start, word.end, edit)
        first, last = ending_span(affixes, edit)
        seed = ending_key(affixes, edit)
        entries, depth = find_ending(tables, LEMMA_ENDINGS, word.letters, start, end, seed, 0)
        for entry in entries:
            count = magnitude(read(tables, LEMMA_ENDINGS, COUNT, entry))
            lemmas[lemma, clues.FINAL] = depth + last - first
            lemmas[lemma, clues.FINAL_COUNT] = halved(count)


@subroutine
def _describe_edit(
    word: Spelling, form: FormCounts, edits: Array, row: int, lemmas: Ints, lemma: int
) -> None:
    edit = edits[row, KEY]
    lemmas[lemma, clues.SHAPE] = word.shape
    lemmas[lemma, clues.SIZE] = min(word.end - word.start, 9)
    lemmas[lemma, clues.FORM_SEEN] = min(form.seen, 5)
    lemmas[lemma, clues.FORM_LISTED] = halved(form.listed)
    lemmas[lemma, clues.EDIT] = edit
    lemmas[lemma, clues.CASING] = casing_of(edit)
    lemmas[lemma, clues.PREFIX] = prefix_of(edit)
    lemmas[lemma, clues.CUT] = min(cut_of(edit), 6)
    lemmas[lemma, clues.EDIT_COST] = edits[row, GUESS_COST] // 2
    lemmas[lemma, clues.EDIT_DEPTH] = edits[row, GUESS_DEPTH]
    lemmas[lemma, clues.STEMMED] = edits[row, NOTE]
    lemmas[lemma, clues.BY_TREEBANK] = _opinion(form.seen, edits[row, WITH_FORM + SEEN])
    lemmas[lemma, clues.BY_LIST] = _opinion(form.listed, edits[row, WITH_FORM + LISTED])
    in_dictionary = edits[row, WITH_FORM + DICTIONARY]
    lemmas[lemma, clues.BY_EVIDENCE] = _opinion(form.in_dictionary, in_dictionary)


@subroutine
def _opinion(with_any_edit: int, with_this_edit: int) -> int:
    if with_this_edit:
        return 2 + min(with_any_edit - with_this_edit, 5)
    return 1 if with_any_edit else 0


@subroutine
def _compare_with_known(lemmas: Ints, count: int) -> bool:
    """Fill in the clues that compare lemmas. Tells whether a known one surely explains the form."""
    least_cost, known_fits = MOST_COST, False
    for lemma in range(count):
        if lemmas[lemma, clues.HOMES] >= clues.KNOWN:
            least_cost = min(least_cost, lemmas[lemma, clues.EDIT_COST])
            if is_entered(lemmas, lemma) or least_cost <= _FITTING_COST:
                known_fits = True
    for lemma in range(count):
        if least_cost < MOST_COST:
            lag = lemmas[lemma, clues.EDIT_COST] - least_cost
            lemmas[lemma, clues.KNOWN_LAG] = clues.NO_LAG + max(-4, min(lag, 4))
        has_known = known_fits or least_cost <= _POSSIBLE_COST
        lemmas[lemma, clues.OBJECTION] = _objection(lemmas, lemma, has_known)
        if lemmas[lemma, clues.CASING] != LOWER:
            lemmas[lemma, clues.TWIN] = _twin(lemmas, count, lemmas[lemma, clues.LEMMA_KEY])
    may_be_a_name = lemmas[0, clues.SHAPE] != LOWER and not lemmas[0, clues.FORM_SEEN]
    return known_fits and not may_be_a_name


@subroutine
def _objection(lemmas: Ints, lemma: int, has_known: bool) -> int:
    """`has_known` tells whether a source or the ending gives the form a known lemma."""
    shape, is_unchanged = (
        lemmas[lemma, clues.SHAPE],
        keeps_letters(clue_of(lemmas, lemma, clues.EDIT)),
    )
    is_short = shape == UPPER and lemmas[lemma, clues.SIZE] <= _LONGEST_ABBREVIATION
    if shape == INITIAL or (is_short and not lemmas[lemma, clues.FORM_SEEN]):
        return 0 if is_unchanged else clues.EXPANDED
    if is_entered(lemmas, lemma):
        return 0
    is_unknown = lemmas[lemma, clues.HOMES] == 0
    if lemmas[lemma, clues.FORM_LISTED] and lemmas[lemma, clues.CASING] == LOWER:
        return clues.CONTRADICTED if is_unknown else clues.UNLISTED
    if is_unknown:
        return clues.NEEDLESS if has_known else 0
    is_by_stem_alone = lemmas[lemma, clues.EDIT_DEPTH] == 0 and not is_unchanged
    return clues.FAR_FETCHED if is_by_stem_alone and (has_known or shape != LOWER) else 0


@subroutine
def _twin(lemmas: Ints, count: int, key: int) -> int:
    for lemma in range(count):
        is_twin = lemmas[lemma, clues.LEMMA_KEY] == key and lemmas[lemma, clues.CASING] == LOWER
        if is_twin and lemmas[lemma, clues.HOMES] >= clues.KNOWN:
            return 2 if is_entered(lemmas, lemma) else 1
    return 0
