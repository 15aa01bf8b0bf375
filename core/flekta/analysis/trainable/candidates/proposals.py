"""The edits that may lead from one spelling to its lemma.

They come from the table of forms, from the word's ending, and from the known stems that it starts
with.
"""

from __future__ import annotations

from typing import NamedTuple

from flekta.analysis.trainable.candidates.tally import (
    GUESS_COST,
    GUESS_DEPTH,
    NOTE,
    WITH_FORM,
    clear,
    has_key,
    raise_to,
    row_of,
)
from flekta.analysis.trainable.lexicon.edits import (
    CAPITALISED,
    LOWER,
    PREFIX_COUNT,
    UPPER,
    cut_of,
    edit_of,
    ending_span,
    has_prefix,
    stem_span,
)
from flekta.analysis.trainable.lexicon.lexicon import (
    EDIT_GUESSER,
    FORMS,
    LISTED,
    SEEN,
    STEMS,
    PackLexicon,
)
from flekta.analysis.trainable.lexicon.tables import (
    COST,
    COUNT,
    EDIT,
    SOURCE,
    find,
    find_ending,
    magnitude,
    read,
)
from flekta.analysis.trainable.lexicon.words import ALPHANUMERIC, INITIAL, NUMBER
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import key_of, seed_of
from flekta.runtime.kernels import subroutine

# A form seen so often has shown its lemmas.
_FAMILIAR = 25
_LONGEST_SUFFIX = 12
_SHORTEST_STEM = 3
_MOST_STEMS = 2
_NO_EDIT = -1


class Spelling(NamedTuple):
    """The word at `letters[start:end]`."""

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
def propose_edits(lexicon: PackLexicon, word: Spelling, edits: Array) -> tuple[FormCounts, int]:
    """Fill a tally of edits. Also gives the one that leaves the word as typed, if it is tried."""
    clear(edits)
    form, is_familiar = _look_up(lexicon, word, edits)
    if word.shape >= NUMBER or (is_familiar and word.shape == LOWER):
        return form, _NO_EDIT
    is_listed = len(form.entries) > 0
    as_typed = _NO_EDIT
    if not is_listed or word.shape != LOWER:
        as_typed = _own_casing(word.shape)
        row_of(edits, as_typed)
    _guess_edits(lexicon, word, form.seen + form.listed > 0, edits)
    if not is_listed:
        _add_stem_edits(lexicon, word, edits)
    return form, as_typed


@subroutine
def _own_casing(shape: int) -> int:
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
