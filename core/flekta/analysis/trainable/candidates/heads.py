"""What a compound's last part, its head, says of its lemma: `vasvödrök` ends as `vödrök` does."""

from __future__ import annotations

from flekta.analysis.trainable.candidates import clues
from flekta.analysis.trainable.candidates.clues import clue_of, halved
from flekta.analysis.trainable.candidates.proposals import Spelling
from flekta.analysis.trainable.candidates.tally import WITH_LEMMA, place_of, row_of
from flekta.analysis.trainable.lexicon.edits import (
    CAPITALISED,
    LOWER,
    UPPER,
    casing_of,
    cut_of,
    edit_of,
    ending_key,
    ending_span,
    prefix_of,
    stem_span,
)
from flekta.analysis.trainable.lexicon.lexicon import FORMS, LEMMAS, PackLexicon
from flekta.analysis.trainable.lexicon.tables import (
    COUNT,
    EDIT,
    entries_of,
    find_run,
    magnitude,
    read,
)
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import extended, key_of
from flekta.runtime.kernels import subroutine

# A tally of edits has no use for this column, so it marks those that the head has.
IS_OF_HEAD = WITH_LEMMA + 1

_SHORTEST_FIRST_PART, _SHORTEST_FORM, _SHORTEST_LEMMA, _LONGEST_HEAD = 2, 4, 3, 24
_HYPHEN = ord("-")
# Values of `clues.HEAD_LAG`, beyond those that count letters.
_MOST_LAG, _HEADLESS, _KNOWN_WHOLE = 4, 5, 6


@subroutine
def add_head_edits(lexicon: PackLexicon, word: Spelling, edits: Array) -> int:
    """Add the edits of the longest known form that the word ends with, and give its length."""
    tables = lexicon.tables
    key, longest, head_size = 0, -1, 0
    for size in range(1, min(word.end - word.start - _SHORTEST_FIRST_PART, _LONGEST_HEAD) + 1):
        key = extended(key, word.letters[word.end - size])
        run = find_run(tables, FORMS, key) if size >= _SHORTEST_FORM else -1
        if run >= 0:
            longest, head_size = run, size
    for entry in entries_of(tables, FORMS, longest):
        edit = read(tables, FORMS, EDIT, entry)
        if prefix_of(edit) == 0 and casing_of(edit) != UPPER and cut_of(edit) <= head_size:
            edits[row_of(edits, edit), IS_OF_HEAD] = 1
            if word.shape != LOWER and casing_of(edit) == LOWER:
                edits[row_of(edits, edit | edit_of(0, 0, 0, CAPITALISED)), IS_OF_HEAD] = 1
    return head_size


@subroutine
def weigh_heads(
    lexicon: PackLexicon, word: Spelling, edits: Array, head_size: int, lemmas: Ints, count: int
) -> None:
    """`head_size` is what `add_head_edits` gave. The head that starts first explains the most."""
    earliest = word.end
    for lemma in range(count):
        edit = clue_of(lemmas, lemma, clues.EDIT)
        if head_size:
            is_of_head = edits[place_of(edits, edit), IS_OF_HEAD] > 0
            lemmas[lemma, clues.BY_HEAD] = min(head_size, 8) + (8 if is_of_head else 0)
        if lemmas[lemma, clues.HOMES] == 0:
            start = _describe_head(lexicon, word, edit, lemmas, lemma)
            lemmas[lemma, clues.HEAD_LAG] = start - word.start
            earliest = min(earliest, start)
    has_head = earliest < word.end
    is_first_part_known = has_head and _is_known(lexicon, word, earliest)
    for lemma in range(count):
        lag = min(1 + word.start + lemmas[lemma, clues.HEAD_LAG] - earliest, _MOST_LAG)
        if lemmas[lemma, clues.HOMES]:
            lag = _KNOWN_WHOLE
        elif lemmas[lemma, clues.HEAD] == 0:
            lag = _HEADLESS
        lemmas[lemma, clues.HEAD_LAG] = lag if has_head else 0
        lemmas[lemma, clues.FIRST_PART] = int(is_first_part_known)


@subroutine
def _describe_head(
    lexicon: PackLexicon, word: Spelling, edit: int, lemmas: Ints, lemma: int
) -> int:
    """Find the longest known lemma that this one ends with. Gives its start, or the word's end."""
    tables, affixes = lexicon.tables, lexicon.affixes
    stem_start, stem_end = stem_span(affixes, word.start, word.end, edit)
    first, last = ending_span(affixes, edit)
    key, longest, start = ending_key(affixes, edit), -1, word.end
    for kept in range(1, min(stem_end - stem_start - _SHORTEST_FIRST_PART, _LONGEST_HEAD) + 1):
        key = extended(key, word.letters[stem_end - kept])
        size = kept + last - first
        run = find_run(tables, LEMMAS, key) if size >= _SHORTEST_LEMMA else -1
        if run >= 0:
            longest, start = run, stem_end - kept
            lemmas[lemma, clues.HEAD] = min(size, 7)
    for entry in entries_of(tables, LEMMAS, longest):
        count = min(halved(magnitude(read(tables, LEMMAS, COUNT, entry))), 4)
        lemmas[lemma, clues.HEAD_COUNT] = max(lemmas[lemma, clues.HEAD_COUNT], count)
    return start


@subroutine
def _is_known(lexicon: PackLexicon, word: Spelling, end: int) -> bool:
    """Whether the word's letters before `end` are a lemma or a form, or end in a hyphen."""
    if word.letters[end - 1] == _HYPHEN:
        return True
    key = key_of(word.letters, word.start, end, 0)
    return find_run(lexicon.tables, LEMMAS, key) >= 0 or find_run(lexicon.tables, FORMS, key) >= 0
