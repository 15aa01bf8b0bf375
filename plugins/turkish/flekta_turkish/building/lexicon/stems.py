"""Roots, and the shapes that they take before endings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from flekta_turkish.building.lexicon.endings import Point
from flekta_turkish.building.lexicon.phonology import (
    ANY_SOUND,
    VOWELS,
    Sound,
    fronted,
    softened,
    sound_after,
)
from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.automaton import CARELESS

# The marks that rules ask for. The others only shape the stem.
_ASKED = frozenset(
    ("y-buffer", "no-buffer", "aorist-Ar", "causative-Ir", "causative-Ar", "causative-It")
)

# Where a root may come from. The last two are found in text.
SOURCES = (
    *("dictionary", "root-lists", "abbreviations", "proper", "person-names", "proper-from-corpus"),
    *("trmor", "treebank"),
)


class Stem(NamedTuple):
    letters: str
    points: tuple[Point, ...]
    cost: int = 0


@dataclass
class Root:
    spelling: str
    pos: str  # `Noun`, `Name`, `Postp+PCDat`: a state of the morphotactics, or the first tags.
    # One set per way to inflect it: hal gives both hali and halli.
    marks: set[frozenset[str]] = field(default_factory=set)
    irregular: list[Stem] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)
    count: int = 0
    headword: str = ""  # Where it is not the root: zeytinyağı for zeytinyağ.

    def stems(self) -> Iterator[Stem]:
        yield from self.irregular
        for marks in sorted(self.marks, key=sorted):
            shape = verb_stems if self.pos == "Verb" else nominal_stems
            yield from shape(plain(self.spelling), self.pos, marks)


def syllables(word: str) -> int:
    return sum(letter in VOWELS for letter in word)


def usual_marks(word: str, pos: str) -> frozenset[str]:
    """How a root inflects if nothing else is known."""
    if pos == "Verb":
        if word.endswith("et") and len(word) > 5:
            return frozenset(("softens", "aorist-Ar"))
        return frozenset(("aorist-Ar",) if syllables(word) == 1 else ())
    softens = word.endswith(("nk", "og")) or (word[-1] in "pçtk" and syllables(word) > 1)
    return frozenset(("softens",) if softens and pos != "Name" else ())


def nominal_stems(word: str, pos: str, marks: frozenset[str]) -> Iterator[Stem]:
    state = "Compound" if "compound" in marks else pos
    if not syllables(word) or "abbreviation" in marks:
        yield Stem(word, _points(state, *ANY_SOUND))
        return
    asked = marks & _ASKED | ({"ology"} if word.endswith("oji") else set())
    sound = sound_after(word)._replace(marks=asked)
    sound = fronted(sound) if "front" in marks else sound
    altered = softened(word) if "softens" in marks else word
    altered += altered[-1] if "doubles" in marks else ""
    altered = _without_last_vowel(altered) if "drops" in marks else altered
    if altered == word:
        yield Stem(word, _points(state, sound))
        return
    before_vowel = _points(state, sound._replace(needs="vowel"))
    yield Stem(word, _points(state, sound._replace(needs="consonant")))
    yield Stem(altered, before_vowel)
    yield Stem(word, before_vowel, CARELESS)  # kitapı, oğulu


def verb_stems(word: str, pos: str, marks: frozenset[str]) -> Iterator[Stem]:
    asked = marks & _ASKED | ({"short"} if syllables(word) == 1 else set())
    sound = sound_after(word)._replace(marks=asked)
    if "softens" in marks:
        yield Stem(word, _points(pos, sound._replace(needs="consonant")))
        yield Stem(softened(word), _points(pos, sound._replace(needs="vowel")))
    else:
        yield Stem(word, _points(pos, sound))
    if "drops" in marks:
        yield Stem(_without_last_vowel(word), _points("Verb-before-passive", sound))
    if sound.last == "vowel" and len(word) > 1:
        yield Stem(word[:-1], _points("Verb-before-Iyor", sound_after(word[:-1], sound.harmony)))


def _without_last_vowel(word: str) -> str:
    last = max(position for position, letter in enumerate(word) if letter in VOWELS)
    return word[:last] + word[last + 1 :]


def _points(pos: str, *sounds: Sound) -> tuple[Point, ...]:
    state, tags = pos, ""
    if "+" in pos:
        state, tags = {"Num": "number", "Postp": "postposition"}[pos.split("+")[0]], f"+{pos}"
    return tuple(Point("", state, tags, sound) for sound in sounds)
