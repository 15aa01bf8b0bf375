"""The suffixes with which anybody can coin a headword, and the tables that spell all headwords."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from flekta.plugin import Array, FlektaError, code_points, lengths, offsets_of
from flekta_turkish.building.lexicon.phonology import Sound, fronted, sound_after, spell
from flekta_turkish.morphology.alphabet import LATIN, LETTERS, plain
from flekta_turkish.morphology.lemmas import LONGEST_HEADWORD
from flekta_turkish.morphology.lexicon import FRONTED, Headwords
from flekta_turkish.morphology.tagging import UPOS_CHOICES

SUFFIXES_OF_NOUNS = {
    "Adj+With": "lI",
    "Adj+Without": "sIz",
    "Adj+FitFor": "lIK",
    "Noun+Ness": "lIK",
    "Adj+Agt": "CI",
    "Noun+Agt": "CI",
    "Adj+Related": "sAl",
    "Verb+Become": "lAş",
    "Verb+Acquire": "lAn",
}
SUFFIXES_OF_VERBS = {"Adj+Agt": "(y)IcI", "Noun+Agt": "(y)IcI"}
SUFFIXES = ("", *sorted({*SUFFIXES_OF_NOUNS.values(), *SUFFIXES_OF_VERBS.values()}))

_NO_SOUND = Sound("front", "voiced")  # Before the first letter.
_SOUNDS = list(
    dict.fromkeys(
        [_NO_SOUND, *(sound_after(vowel + letter) for vowel, letter in product("aeoö", LETTERS))]
    )
)


class HeadwordEntry(NamedTuple):
    """What is listed about a root with a chain of derivations. An empty string says nothing."""

    word: str = ""
    upos: str = ""


Entries = dict[tuple[int, int], HeadwordEntry]  # By root and chain.


def headword_tables(
    spellings: Sequence[str], entries: Mapping[tuple[int, int], HeadwordEntry]
) -> Headwords:
    """`spellings` has one per root."""
    strings = list(spellings)
    numbers = {"": 0}

    def number_of(string: str) -> int:
        if string not in numbers:
            numbers[string] = len(strings)
            strings.append(string)
        return numbers[string]

    suffixes = np.zeros((FRONTED + 1, len(_SOUNDS), len(SUFFIXES)), np.int32)
    for coining, sound, suffix in np.ndindex(suffixes.shape):
        before = fronted(_SOUNDS[sound]) if coining == FRONTED else _SOUNDS[sound]
        letters, _ = next(spell(SUFFIXES[suffix], before))
        suffixes[coining, sound, suffix] = number_of(letters)

    counts: dict[int, int] = defaultdict(int)
    rows = []
    for (root, chain), entry in sorted(entries.items()):
        counts[root] += 1
        rows.append((chain, number_of(entry.word), UPOS_CHOICES.index(entry.upos)))
    if len(longest := max(strings, key=len)) > LONGEST_HEADWORD:
        raise FlektaError(f"The word {longest} has over {LONGEST_HEADWORD} letters.")
    return Headwords(
        text=code_points("".join(strings)).astype(np.uint16),
        text_offsets=offsets_of(lengths(strings)),
        entry_offsets=offsets_of(np.array([counts[root] for root in range(len(spellings))])),
        entries=np.array(rows, np.int32).reshape(-1, 3),
        sounds=_sound_table(),
        suffixes=suffixes,
    )


@cache
def _sound_table() -> Array:
    table = [
        [_SOUNDS.index(sound_after(plain(chr(code)), sound.harmony)) for code in range(LATIN)]
        for sound in _SOUNDS
    ]
    return np.array(table, np.uint8)
