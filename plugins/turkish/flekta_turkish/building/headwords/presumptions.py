"""A word that a dictionary lists is a headword, unless BOUN has evidence against that very word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from flekta_turkish.building.headwords.derivations import Word
from flekta_turkish.morphology.phonology import sound_after, spell

VERBAL_NOUNS = ("Noun+Inf2", "Noun+Inf3")  # In -mA and in -Iş.
# How many of BOUN's tokens it takes to overrule the dictionary.
_AGAINST_VERBAL_NOUN, _AGAINST_OTHERS = 3, 1
_EVERYDAY = 2.5e-5
_OF_CLAUSES = ("sI", "sInI", "yA", "yI")
_LEAST_BARE = 5  # For each use in a clause.


def everyday_nouns(frequencies: Mapping[str, float]) -> set[Word]:
    """Zemberek leaves out many nouns in -Iş, such as `uçuş`. The frequent ones count as listed."""
    return {
        (word, False)
        for word, frequency in frequencies.items()
        if frequency >= _EVERYDAY and word.endswith("ş")
    }


def presumed_headwords(
    listed: Mapping[Word, str], objections: Counter[Word], frequencies: Mapping[str, float]
) -> set[Word]:
    """`listed` has each word's last derivation."""
    return {
        word
        for word, step in listed.items()
        if step != "Verb+Pass"
        and objections[word] < (_AGAINST_VERBAL_NOUN if step in VERBAL_NOUNS else _AGAINST_OTHERS)
        and (step != "Noun+Inf2" or _names_a_thing(word[0], frequencies))
    }


def _names_a_thing(noun: str, frequencies: Mapping[str, float]) -> bool:
    """Dictionaries list `dondurma` and `yapma` alike, but the second mostly heads a clause."""
    sound = sound_after(noun)
    in_clauses = (noun + next(spell(ending, sound))[0] for ending in _OF_CLAUSES)
    return frequencies.get(noun, 0) > _LEAST_BARE * sum(frequencies.get(f, 0) for f in in_clauses)
