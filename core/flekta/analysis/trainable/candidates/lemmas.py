"""The lemmas that one spelling could have, with the evidence for each.

Edits come from the table of forms, from the word's ending, and from the known stems that it starts
with. `lexemes` runs this for every spelling.
"""

from __future__ import annotations

from typing import NamedTuple

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.tally import (
    GUESS_COST,
    GUESS_DEPTH,
    KEY,
    NOTE,
    WITH_FORM,
    WITH_LEMMA,
    clear,
    has_key,
    raise_to,
    row_of,
    size_of,
)
from flekta.analysis.trainable.lexicon.edits import (
    CAPITALISED,
    LOWER,
    PREFIX_COUNT,
    UPPER,
    apply_edit,
    casing_of,
    cut_of,
    edit_of,
    ending_key,
    ending_span,
    has_prefix,
    keeps_letters,
    lemma_key,
    prefix_of,
    stem_span,
)
from flekta.analysis.trainable.lexicon.lexicon import (
    DICTIONARY,
    EDIT_GUESSER,
    FORMS,
    LEMMA_ENDINGS,
    LEMMAS,
    LISTED,
    PARADIGM_GUESSER,
    SEEN,
    SOURCE_COUNT,
    STEMS,
    PackLexicon,
    frequency_of,
)
from flekta.analysis.trainable.lexicon.tables import (
    CASING,
    COST,
    COUNT,
    EDIT,
    MOST_COST,
    SOURCE,
    entries_of,
    find,
    find_ending,
    find_run,
    magnitude,
    read,
)
from flekta.analysis.trainable.lexicon.words import ALPHANUMERIC, INITIAL, NUMBER
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import key_of, seed_of
from flekta.runtime.kernels import subroutine

# A form seen so often has shown its lemmas.
_FAMILIAR = 25
# A guess at a lemma that nobody knows must be this cheap: for a new form, for a known form as a
# name (`Procházkovi`, though the lexicon has only the common noun), and as a common word.
_NEW_FORM_COST, _NEW_NAME_COST, _NEW_WORD_COST = 9, 5, 1
_LONGEST_SUFFIX = 12
_SHORTEST_STEM = 3
_MOST_STEMS = 2
# A known lemma fits a form, or at least may be its lemma, up to these costs of the edit, as clues.
_FITTING_COST, _POSSIBLE_COST = 2, 6
_LONGEST_ABBREVIATION = 4
# The frequency list has nearly every short string, so it vouches only for longer stems.
_SHORTEST_VOUCHED_STEM = 4
# Room for a lemma and another form of it. Longer words are in no frequency list.
DRAFT_SIZE = 256
# An ending such as `-ových` tells a word's lemma with no other support: it is long, and cheap.
_SURE_CUT, _SURE_COST = 2, 1
# A tally of edits has no use for this column, so it marks those that have become lemmas.
_IS_TAKEN = WITH_LEMMA


class Spelling(NamedTuple):
    """One spelling."""

    letters: Ints
    start: int
    end: int
    shape: int


class FormCounts(NamedTuple):
    """The magnitude of a form's greatest count in each source, and its entries."""

    seen: int
    listed: int
    in_dictionary: int
    entries: range


@subroutine
def propose_lemmas(
    lexicon: PackLexicon, word: Spelling, edits: Array, lemmas: Ints, draft: Ints
) -> tuple[int, FormCounts]:
    """Fill a row of `lemmas` with the clues of each lemma, and give their number."""
    clear(edits)
    form, is_familiar = _look_up(lexicon, word, edits)
    is_listed = len(form.entries) > 0
    unchanged = -1
    if word.shape < NUMBER and not (is_familiar and word.shape == LOWER):
        if not is_listed or word.shape != LOWER:
            unchanged = own_casing(word.shape)
            row_of(edits, unchanged)
        _guess_edits(lexicon, word, form.seen + form.listed > 0, edits)
        if not is_listed:
            _add_stem_edits(lexicon, word, edits)
    count = 0
    for is_second_look in range(2):
        for row in range(size_of(edits)):
            edit = edits[row, KEY]
            if is_second_look:
                if edits[row, _IS_TAKEN] or not _is_vouched_for(lexicon, word, edit, draft):
                    continue
            elif edit != unchanged and not _is_plausible(lexicon, word, edits, row, is_listed):
                continue
            edits[row, _IS_TAKEN] = 1
            _describe_lemma(lexicon, word, edit, lemmas, count)
            _describe_edit(word, form, edits, row, lemmas, count)
            count += 1
        if _compare_with_known(lemmas, count) or word.shape >= NUMBER:
            return count, form
    _weigh_paradigms(lexicon, word, lemmas, count, draft)
    return count, form


@subroutine
def own_casing(shape: int) -> int:
    """The letter case of a lemma that is the form as typed."""
    if shape == INITIAL:
        return CAPITALISED
    return UPPER if shape == ALPHANUMERIC else shape


@subroutine
def _look_up(lexicon: PackLexicon, word: Spelling, edits: Array) -> tuple[FormCounts, bool]:
    """Add the edits that the sources list. Also tells whether the form is familiar."""
    tables = lexicon.tables
    entries = find(tables, FORMS, key_of(word.letters, word.start, word.end, 0))
    tokens = seen = listed = in_dictionary = 0
    for entry in entries:
        source, count = read(tables, FORMS, SOURCE, entry), read(tables, FORMS, COUNT, entry)
        row = row_of(edits, read(tables, FORMS, EDIT, entry))
        raise_to(edits, row, WITH_FORM + source, magnitude(count))
        if source == SEEN:
            tokens += count
            seen = max(seen, magnitude(count))
        elif source == LISTED:
            listed = max(listed, magnitude(count))
        else:
            in_dictionary = max(in_dictionary, magnitude(count))
    return FormCounts(seen, listed, in_dictionary, entries), tokens >= _FAMILIAR


@subroutine
def _guess_edits(lexicon: PackLexicon, word: Spelling, is_tagged: bool, edits: Array) -> None:
    """Add edits by the ending: as a common word, after each prefix that it has, and as a name."""
    tables, affixes = lexicon.tables, lexicon.affixes
    for attempt in range(PREFIX_COUNT + (word.shape != LOWER)):
        prefix = attempt % PREFIX_COUNT
        if prefix and not has_prefix(affixes, word.letters, word.start, word.end, prefix):
            continue
        casing = CAPITALISED if attempt == PREFIX_COUNT else LOWER
        frame = edit_of(0, 0, prefix, casing)
        start, end = stem_span(affixes, word.start, word.end, frame)
        seed = seed_of(casing)
        entries, depth = find_ending(tables, EDIT_GUESSER, word.letters, start, end, seed, 0)
        for entry in entries:
            edit = frame | read(tables, EDIT_GUESSER, EDIT, entry)
            leaves_a_stem = cut_of(edit) + 1 < end - start
            # Tagged sources show every prefix that inflects: `nemocná` is not `mocná` denied.
            if leaves_a_stem and not (prefix and is_tagged and not has_key(edits, edit)):
                row = row_of(edits, edit)
                edits[row, GUESS_COST] = read(tables, EDIT_GUESSER, COST, entry)
                edits[row, GUESS_DEPTH] = depth


@subroutine
def _add_stem_edits(lexicon: PackLexicon, word: Spelling, edits: Array) -> None:
    """Add edits back to the longest known stems, for chains of suffixes that were never seen."""
    tables, affixes = lexicon.tables, lexicon.affixes
    rank = 0
    for cut in range(min(word.end - word.start - _SHORTEST_STEM, _LONGEST_SUFFIX) + 1):
        entries = find(tables, STEMS, key_of(word.letters, word.start, word.end - cut, 0))
        rank += len(entries) > 0
        for entry in entries:
            edit = read(tables, STEMS, EDIT, entry) | edit_of(0, cut, 0, 0)
            first, last = ending_span(affixes, edit)
            # An edit that adds the letter it has just cut is another edit in disguise.
            if cut == 0 or first == last or affixes.letters[first] != word.letters[word.end - cut]:
                edits[row_of(edits, edit), NOTE] = rank
        if rank == _MOST_STEMS:
            break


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
def _is_vouched_for(lexicon: PackLexicon, word: Spelling, edit: int, draft: Ints) -> bool:
    """Whether the frequency list has a lemma that the ending makes unlikely, as `Estonec` is."""
    if word.end - word.start - cut_of(edit) < _SHORTEST_VOUCHED_STEM:
        return False
    _, frequency = _spell_lemma(lexicon, word, edit, draft)
    return frequency > 0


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
def is_entered(lemmas: Ints, lemma: int) -> bool:
    """Whether a source has the form with this lemma."""
    opinion = max(lemmas[lemma, clues.BY_TREEBANK], lemmas[lemma, clues.BY_LIST])
    return bool(max(opinion, lemmas[lemma, clues.BY_EVIDENCE]) >= 2)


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
    shape, is_unchanged = lemmas[lemma, clues.SHAPE], keeps_letters(lemmas[lemma, clues.EDIT])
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


@subroutine
def _weigh_paradigms(
    lexicon: PackLexicon, word: Spelling, lemmas: Ints, count: int, draft: Ints
) -> None:
    """Ask the frequency list for each lemma's forms: `Tesco` and `Tescem` explain `Tescu`."""
    form_frequency = frequency_of(lexicon, word.letters, word.start, word.end)
    most_frequency = most_siblings = 0
    for lemma in range(count):
        edit = lemmas[lemma, clues.EDIT]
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


@subroutine
def halved(number: int) -> int:
    return (number + 1) >> 1


@subroutine
def as_int32(number: int) -> int:
    """The low 32 bits, as an int32 array holds them."""
    return ((number + 0x8000_0000) & 0xFFFF_FFFF) - 0x8000_0000
