"""Step 3: what the perceptron sees. Roots and groups are as in Sak, Güngör and Saraçlar."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.plugin import Array, Features, Ints, kernel, subroutine
from flekta_turkish.morphology.alphabet import LETTER
from flekta_turkish.morphology.automaton import (
    COST,
    GROUPS,
    IS_RESTORED,
    ROOT,
    ROOT_LENGTH,
    SERVES_AS_NAME,
    SURPRISAL,
    UNSEEN,
    WIDTH,
)
from flekta_turkish.morphology.forms import (
    CASING,
    IS_ASCII,
    LENGTH,
    LOWER,
    NO_WORD,
    START,
    WORD_HASH,
    Forms,
    mixed,
    wide,
)
from flekta_turkish.morphology.lexicon import (
    GROUP_AGREEMENT,
    GROUP_CASE,
    GROUP_CLASS,
    GROUP_IS_ADDRESS,
    GROUP_IS_NEGATIVE,
    GROUP_KIND,
    GROUP_MOOD,
    GROUP_POSSESSOR,
    GROUP_STEP,
    GROUP_TAGS,
    NAME,
    NAME_CLASS,
    ROOT_COUNT,
    ROOT_KIND,
    ROOT_SOURCES,
    ROOT_USAGE,
    RootLexicon,
)
from flekta_turkish.morphology.readings import NO_SURPRISAL, FoundReadings, likeliest

FEATURES = Features(
    form_columns=(
        "word",
        "ending",  # Its last two letters.
        "casing",
        "class",  # The last groups of all its readings together.
        "best",  # The usage of its commonest root.
        "keyboard",  # Whether it has Turkish letters or clearly lacks them. Else 0.
        "name",  # If it has a capital: whether it is a listed name, and a common one.
        "small",  # Whether it is a word in small letters. A headline has none.
        "likeliest",  # The case of its likeliest reading,
        "mood",  # whether that states or commands, or 0,
        "address",  # and whether it speaks to somebody.
        "corpus",  # In training, which conventions the sentence follows.
    ),
    candidate_columns=(
        "root",
        "last",  # The last group. The next four are parts of it.
        "kind",
        "case",  # Or the class and the mood, if it has no case.
        "possessor",
        "agreement",
        "sources",
        "named",  # 1 for a name, or _INFLECTED_NAME.
        "restored",  # 0 as typed. Else by how far it is likelier than any reading as typed.
        "tags",  # All groups.
        "chain",  # All derivations.
        "depth",
        "analysis",  # The root with all groups.
        "derived",  # The root with all derivations.
        "count",
        "usage",
        "cost",
        "gap",  # How many bits it lies behind the likeliest reading.
        *("length", "rest", "coda", "rhyme"),  # Of a root that no corpus has shown.
    ),
    templates=(
        # The reading alone.
        *("analysis", "root", "derived", "tags", "last", "kind", "chain", "depth", "possessor"),
        *("sources", "count", "usage", "cost", "gap", "length", "rest", "coda", "rhyme"),
        # The reading and its own form.
        "usage casing[0]",
        "usage best[0]",
        "gap casing[0]",
        "cost keyboard[0]",
        "tags class[0]",
        "last ending[0]",
        "kind casing[0]",
        "sources casing[0]",
        "sources best[0] casing[0]",
        "count casing[0]",
        "cost casing[0]",
        # These absorb the conventions of each corpus.
        "analysis corpus[0]",
        "root corpus[0]",
        "last corpus[0]",
        "chain corpus[0]",
        "sources corpus[0]",
        # The other forms of the sentence.
        "sources casing[-1] casing[0]",
        "kind casing[-1] casing[0] casing[1]",
        "named casing[-1] name[0] name[1]",
        "named casing[0] word[1]",
        "named casing[-1] small[-1..-6] small[1..6]",
        "restored keyboard[-1..-20] keyboard[1..20]",
        "case mood[1..9] likeliest[1]",
        "case address[-1..-6] address[1..6]",
        "last word[-1]",
        "last word[1]",
        "last class[1]",
        "kind word[0] class[1]",
        "root word[1]",
        # The readings that were chosen before.
        "last last[-1]",
        "root case[-1]",
        "kind kind[-1]",
        "case kind[-1] mood[1..9]",
        "case word[1] case[-1]",
        "possessor case[-1] agreement[-1]",
    ),
)
(
    _WORD, _ENDING, _CASING, _CLASS, _BEST, _KEYBOARD, _NAME, _SMALL, _LIKELIEST, _MOOD, _ADDRESS,
    CORPUS,
) = range(len(FEATURES.form_columns))  # fmt: skip
(
    _ROOT, _LAST, _KIND, _CASE, _POSSESSOR, _AGREEMENT, _SOURCES, _NAMED, _RESTORED, _TAGS, _CHAIN,
    _DEPTH, _ANALYSIS, _DERIVED, _COUNT, _USAGE, _COST, _GAP, _LENGTH, _REST, _CODA, _RHYME,
) = range(len(FEATURES.candidate_columns))  # fmt: skip

_TURKISH_KEYS, _FOREIGN_KEYS = 1, 2
_CAPITAL, _LISTED_NAME, _SEEN_NAME = 1, 3, 7  # Each has the bits of those before.
_INFLECTED_NAME = 2  # A word with an ending seldom starts a name: `Çocuklar Ege'de`.
_WIDEST_GAP = 15
_BITS_PER_STEP = 3  # `restored` and `best` count in steps, so that each value has enough examples.
_CLEAR_LEAD = 9  # By so many bits a restored reading must lead to tell of the keyboard.
_STEPS_PER_READING = 60


class LatticeColumns(NamedTuple):
    of_forms: Ints  # A row of `FEATURES.form_columns` per form.
    of_readings: Ints  # A row of `FEATURES.candidate_columns` per reading.


def describe_readings(lexicon: RootLexicon, forms: Forms, found: FoundReadings) -> LatticeColumns:
    of_forms = np.zeros((len(forms.table), len(FEATURES.form_columns)), np.int32)
    of_readings = np.empty((len(found.rows), len(FEATURES.candidate_columns)), np.int32)
    _describe.sized(_STEPS_PER_READING * len(of_readings))(
        lexicon.roots, lexicon.groups, forms.table, forms.letters, *found, of_forms, of_readings
    )
    return LatticeColumns(of_forms, of_readings)


@subroutine
def chained(groups: Ints, chain: int, previous: int, group: int) -> int:
    """The hash of a chain of derivations with one more group. `gelmeme` is not `gelme`."""
    return mixed(chain, groups[group, GROUP_STEP] ^ groups[previous, GROUP_IS_NEGATIVE])


@subroutine
def _at_most(value: int, limit: int) -> int:
    return value if value < limit else limit


@subroutine
def _last_letters(letters: Array, start: int, length: int, count: int) -> int:
    """The last letters of a span, a byte each."""
    packed = 0
    for position in range(start + length - _at_most(length, count), start + length):
        packed = packed << 8 | letters[position, LETTER]
    return packed


@kernel
def _describe(
    roots: Array, groups: Ints, forms: Ints, letters: Array, offsets: Ints, found: Ints,
    of_forms: Ints, of_readings: Ints,
) -> None:  # fmt: skip
    for form in range(len(forms)):
        first, size = wide(offsets[form]), wide(offsets[form + 1])
        start, length = wide(forms[form, START]), wide(forms[form, LENGTH])
        casing = forms[form, CASING]
        best_typed, best_restored = (
            likeliest(found, first, size, 0),
            likeliest(found, first, size, 1),
        )
        of_forms[form, _WORD] = forms[form, WORD_HASH]
        of_forms[form, _ENDING] = _last_letters(letters, start, length, 2)
        of_forms[form, _CASING] = casing + 1  # 0 is beyond the sentence.
        of_forms[form, _SMALL] = 1 if casing == LOWER else 0
        if not forms[form, IS_ASCII] and casing != NO_WORD:
            of_forms[form, _KEYBOARD] = _TURKISH_KEYS
        elif best_restored + _CLEAR_LEAD <= best_typed and best_restored < NO_SURPRISAL:
            of_forms[form, _KEYBOARD] = _FOREIGN_KEYS

        least = NO_SURPRISAL
        for row in range(first, size):
            last = _describe_groups(groups, found, row, of_readings)
            _describe_root(roots, letters, start, length, found, row, of_readings)
            root, surprisal = found[row, ROOT], found[row, SURPRISAL]
            if found[row, SERVES_AS_NAME] and found[row, ROOT_LENGTH] < length:
                of_readings[row, _NAMED] = _INFLECTED_NAME
            of_readings[row, _GAP] = _at_most(surprisal - best_typed, _WIDEST_GAP)
            of_readings[row, _RESTORED] = 0
            if found[row, IS_RESTORED]:
                lead = _at_most(best_typed - best_restored, _WIDEST_GAP) + _BITS_PER_STEP
                of_readings[row, _GAP] = _at_most(surprisal - best_restored, _WIDEST_GAP)
                of_readings[row, _RESTORED] = 1 + lead // _BITS_PER_STEP

            # What the readings add up to for the form.
            if found[row, SERVES_AS_NAME]:
                continue
            of_forms[form, _CLASS] = (
                of_forms[form, _CLASS] + groups[last, GROUP_TAGS]
            ) & 0x7FFFFFFF
            usage_step = 1 + roots[root, ROOT_USAGE] // _BITS_PER_STEP
            if usage_step > of_forms[form, _BEST]:
                of_forms[form, _BEST] = usage_step
            if casing != LOWER and casing != NO_WORD:
                of_forms[form, _NAME] |= _CAPITAL
                if roots[root, ROOT_KIND] == NAME and found[row, COST] <= UNSEEN:
                    of_forms[form, _NAME] |= _SEEN_NAME if roots[root, ROOT_COUNT] else _LISTED_NAME
            if surprisal < least:
                least = surprisal
                of_forms[form, _LIKELIEST] = groups[last, GROUP_CASE]
                of_forms[form, _MOOD] = groups[last, GROUP_MOOD]
                of_forms[form, _ADDRESS] = groups[last, GROUP_IS_ADDRESS]


@subroutine
def _describe_groups(groups: Ints, found: Ints, row: int, of_readings: Ints) -> int:
    """Gives the last group."""
    tags, chain, last, depth = 0, 0, 0, 0
    is_named = found[row, SERVES_AS_NAME]
    while GROUPS + depth < WIDTH and found[row, GROUPS + depth] != 0:
        group = wide(found[row, GROUPS + depth])
        tags = mixed(tags, wide(groups[group, GROUP_TAGS]))
        chain = chained(groups, chain, last, group)
        if groups[group, GROUP_CLASS] == NAME_CLASS:
            is_named = 1
        last = group
        depth += 1
    of_readings[row, _TAGS] = tags
    of_readings[row, _CHAIN] = chain
    of_readings[row, _DEPTH] = depth
    root, kind = wide(found[row, ROOT]), wide(groups[last, GROUP_KIND])
    of_readings[row, _ANALYSIS] = mixed(root, tags)
    of_readings[row, _DERIVED] = mixed(root, chain)
    of_readings[row, _NAMED] = is_named
    of_readings[row, _LAST] = groups[last, GROUP_TAGS]
    of_readings[row, _KIND] = mixed(kind, wide(found[row, SERVES_AS_NAME]))
    of_readings[row, _CASE] = groups[last, GROUP_CASE]
    of_readings[row, _POSSESSOR] = groups[last, GROUP_POSSESSOR]
    of_readings[row, _AGREEMENT] = groups[last, GROUP_AGREEMENT]
    return last


@subroutine
def _describe_root(
    roots: Array, letters: Array, start: int, length: int, found: Ints, row: int, of_readings: Ints
) -> None:
    root, root_length = wide(found[row, ROOT]), wide(found[row, ROOT_LENGTH])
    sources = mixed(wide(roots[root, ROOT_SOURCES]), 0)
    of_readings[row, _ROOT] = mixed(root, 0)
    of_readings[row, _SOURCES] = sources
    of_readings[row, _COUNT] = roots[root, ROOT_COUNT]
    of_readings[row, _USAGE] = roots[root, ROOT_USAGE]
    of_readings[row, _COST] = found[row, COST]
    own_length, rest, coda = 0, 0, 0
    if roots[root, ROOT_COUNT] == 0:
        own_length = _at_most(root_length, 9)
        rest = _at_most(length - root_length, 6)
        coda = _last_letters(letters, start, root_length, 3)
    of_readings[row, _LENGTH] = sources ^ own_length
    of_readings[row, _REST] = sources ^ rest
    of_readings[row, _CODA] = sources ^ coda
    of_readings[row, _RHYME] = sources ^ (coda & 0xFFFF)
