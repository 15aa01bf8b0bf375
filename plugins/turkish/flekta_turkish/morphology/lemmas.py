"""Step 4: the stem and the lemma of each reading, as code points.

The lemma starts as the root and follows the reading's derivations. One that the dictionary lists
replaces it: `uygula`, `uygulama`. One that anybody may coin adds its suffix: `tuz`, `tuzsuz`,
`tuzsuzluk`. Any other leaves it as it is: `yazıldı` has the lemma `yaz`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.plugin import Array, Ints, kernel, subroutine
from flekta_turkish.morphology.alphabet import CAPITAL, CHARACTERS, IS_VOWEL, LATIN, SMALL
from flekta_turkish.morphology.automaton import (
    GROUPS,
    MOST_GROUPS,
    ROOT,
    ROOT_LENGTH,
    SERVES_AS_NAME,
)
from flekta_turkish.morphology.context import chained
from flekta_turkish.morphology.forms import (
    CASING,
    HEAD_LENGTH,
    IS_BRAND,
    LENGTH,
    START,
    STEM_END,
    STEM_START,
    SYMBOL_HEAD,
    TITLE,
    Forms,
    wide,
)
from flekta_turkish.morphology.lexicon import (
    BARREN,
    ENTRY_CHAIN,
    ENTRY_UPOS,
    ENTRY_WORD,
    FIRST_LISTED,
    GROUP_CLASS,
    GROUP_IS_TRANSPARENT,
    GROUP_SUFFIX_OF_NOUN,
    GROUP_SUFFIX_OF_VERB,
    GUESSED_NAME,
    GUESSED_NOUN,
    GUESSED_VERB,
    NAME_CLASS,
    REGULAR,
    ROOT_COINING,
    ROOT_COUNT,
    ROOT_KIND,
    VERB_CLASS,
    WORD,
    RootLexicon,
)
from flekta_turkish.morphology.readings import FoundReadings
from flekta_turkish.morphology.tagging import UPOS_CHOICES

_LEMMA_START, _LEMMA_END, _STEM_START, _STEM_END = range(4)  # The columns of `Lemmas.spans`.
_NOUN, _PROPN, _SYM = map(UPOS_CHOICES.index, ("NOUN", "PROPN", "SYM"))
_A, _E, _I, _K, _L, _SOFT_G, _CAPITAL_I = map(ord, "aeiklğI")
_FRONT_VOWELS = tuple(map(ord, "eiöü"))

# A lemma or a stem is at most so much longer than its form: `dr.` has the lemma `doktor`.
LONGEST_HEADWORD = 64
_USUAL_CODES_PER_READING = 24
_STEPS_PER_READING = 60


class Lemmas(NamedTuple):
    """Per reading."""

    codes: Ints
    spans: Ints  # The start and end of its lemma in `codes`, and those of its stem.
    upos: Ints  # An index into UPOS_CHOICES, where UPOS does not follow from the tags.


def spell_lemmas(lexicon: RootLexicon, forms: Forms, found: FoundReadings) -> Lemmas:
    count = len(found.rows)
    spans, upos = np.empty((count, 4), np.int32), np.empty(count, np.int32)
    room = _USUAL_CODES_PER_READING * count + 4 * (LONGEST_HEADWORD + len(forms.codes))
    while True:
        codes = np.empty(room, np.int32)
        size = _spell.sized(_STEPS_PER_READING * count)(
            lexicon.roots, lexicon.groups, *lexicon.headwords, CHARACTERS, forms.table, forms.codes,
            *found, codes, spans, upos,
        )  # fmt: skip
        if size >= 0:
            return Lemmas(codes[:size], spans, upos)
        room *= 2


@kernel
def _spell(
    roots: Array, groups: Ints, text: Array, text_offsets: Ints, entry_offsets: Ints, entries: Ints,
    sounds: Array, suffixes: Ints, characters: Ints, forms: Ints, typed: Ints, offsets: Ints,
    found: Ints, codes: Ints, spans: Ints, upos: Ints,
) -> int:  # fmt: skip
    """Gives the number of codes that it wrote, or -1 if there is too little room for them."""
    size = 0
    for form in range(len(forms)):
        for row in range(offsets[form], offsets[form + 1]):
            if size + 2 * (forms[form, LENGTH] + LONGEST_HEADWORD) > len(codes):
                return -1
            root, root_length = wide(found[row, ROOT]), found[row, ROOT_LENGTH]

            # The stem.
            stem = size
            is_word = roots[root, ROOT_KIND] == WORD
            is_brand = forms[form, IS_BRAND] > 0 and (not is_word or roots[root, ROOT_COUNT] == 0)
            if root < GUESSED_NOUN or root == GUESSED_NAME or is_brand:
                is_word = False
                size = _write_typed(forms, form, typed, root, root_length, codes, size)
            elif root < FIRST_LISTED:
                size = _write_guessed(
                    characters, forms, form, typed, root, root_length, codes, size
                )
            else:
                size = _write_string(text, text_offsets, root, codes, size)

            # The lemma, which starts as a copy of the stem.
            lemma = size
            for position in range(stem, lemma):
                codes[size] = codes[position]
                size += 1
            coining = roots[root, ROOT_COINING]
            if root_length == forms[form, HEAD_LENGTH]:
                coining = BARREN  # `TL'lik` is no new word.
            size = _follow_derivations(
                groups, text, text_offsets, entry_offsets, entries, sounds, suffixes, found, row,
                coining, codes, lemma, size, upos,
            )  # fmt: skip

            # A common word that is part of a name gets a capital: `Bakanlığı'na`, `Ege Ordusu`.
            if _has_name_group(groups, found, row):
                upos[row] = _PROPN
                if is_word:
                    codes[stem] = characters[codes[stem], CAPITAL]
            elif found[row, SERVES_AS_NAME]:
                upos[row] = _PROPN
            elif root == SYMBOL_HEAD:
                upos[row] = _SYM
            if upos[row] == _PROPN and is_word:
                codes[lemma] = characters[codes[lemma], CAPITAL]
            spans[row, _STEM_START], spans[row, _STEM_END] = stem, lemma
            spans[row, _LEMMA_START], spans[row, _LEMMA_END] = lemma, size
    return size


@subroutine
def _write_string(text: Array, text_offsets: Ints, string: int, codes: Ints, size: int) -> int:
    for position in range(text_offsets[string], text_offsets[string + 1]):
        codes[size] = text[position]
        size += 1
    return size


@subroutine
def _write_typed(
    forms: Ints, form: int, typed: Ints, root: int, root_length: int, codes: Ints, size: int
) -> int:
    """A root just as it was typed: `Zorvat`, `iPad`, `18:45`."""
    first, last = 0, root_length
    if root < GUESSED_NOUN and root_length == forms[form, HEAD_LENGTH]:
        first, last = forms[form, STEM_START], forms[form, STEM_END]
    for position in range(first, last):
        codes[size] = typed[forms[form, START] + position]
        size += 1
    return size


@subroutine
def _write_guessed(
    characters: Ints, forms: Ints, form: int, typed: Ints, root: int, root_length: int,
    codes: Ints, size: int,
) -> int:  # fmt: skip
    """An unlisted noun or verb, in small letters and as it would stand alone."""
    start, vowel = forms[form, START], _A
    for position in range(start, start + root_length):
        code = characters[typed[position], SMALL]
        if typed[position] == _CAPITAL_I and forms[form, CASING] == TITLE:
            code = _I  # The dictionaries have the few words in ı-. This is a loan: `Inverterler`.
        if characters[code, IS_VOWEL]:
            vowel = code
        codes[size] = code
        size += 1
    if codes[size - 1] == _SOFT_G and root_length < forms[form, LENGTH]:
        codes[size - 1] = _K
    if root == GUESSED_VERB and codes[size - 1] == _L:  # `tweetl-iyor` is from `tweetle`.
        codes[size] = _E if vowel in _FRONT_VOWELS else _A
        size += 1
    return size


@subroutine
def _follow_derivations(
    groups: Ints, text: Array, text_offsets: Ints, entry_offsets: Ints, entries: Ints,
    sounds: Array, suffixes: Ints, found: Ints, row: int, coining: int, codes: Ints, lemma: int,
    size: int, upos: Ints,
) -> int:  # fmt: skip
    """Turn the root at `codes[lemma:size]` into the lemma, and set `upos`. Gives the new end."""
    root = found[row, ROOT]
    chain, previous, choice = 0, 0, 0
    root_word = 0  # The root's own headword, if that is spelt otherwise: `zeytinyağı`.
    for depth in range(MOST_GROUPS):
        group = wide(found[row, GROUPS + depth])
        if group == 0:
            break
        chain = chained(groups, chain, previous, group)
        word = 0
        if choice != _NOUN or not groups[group, GROUP_IS_TRANSPARENT]:
            choice = 0
        for entry in range(entry_offsets[root], entry_offsets[root + 1]):
            if entries[entry, ENTRY_CHAIN] == chain:
                word, choice = entries[entry, ENTRY_WORD], entries[entry, ENTRY_UPOS]

        suffix = groups[group, GROUP_SUFFIX_OF_NOUN]
        if groups[previous, GROUP_CLASS] == VERB_CLASS:
            suffix = groups[group, GROUP_SUFFIX_OF_VERB]
        if depth == 0:
            root_word = word
        elif word != 0:
            size = _write_string(text, text_offsets, word, codes, lemma)
            root_word, coining = 0, REGULAR
        elif suffix != 0 and coining != BARREN:
            sound = 0
            for position in range(lemma, size):
                sound = sounds[sound, codes[position] if codes[position] < LATIN else 0]
            spelt = wide(suffixes[coining, sound, suffix])
            size = _write_string(text, text_offsets, spelt, codes, size)
            root_word, coining = 0, REGULAR
        elif not groups[group, GROUP_IS_TRANSPARENT]:
            coining = BARREN  # The lemma no longer spells all that comes before the next suffix.
        previous = group
    upos[row] = choice
    return _write_string(text, text_offsets, root_word, codes, lemma) if root_word else size


@subroutine
def _has_name_group(groups: Ints, found: Ints, row: int) -> bool:
    for depth in range(MOST_GROUPS):
        if groups[found[row, GROUPS + depth], GROUP_CLASS] == NAME_CLASS:
            return True
    return False
