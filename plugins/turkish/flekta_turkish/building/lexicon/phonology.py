"""Spelling suffixes and altering stems, as phonology.toml says."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from flekta_turkish import DATA

_RULES = tomllib.loads((DATA / "phonology.toml").read_text(encoding="utf-8"))
VOWELS: dict[str, str] = _RULES["vowels"]
_SOUNDS = {letter: sound for sound, letters in _RULES["sounds"].items() for letter in letters}
_PIECE = re.compile(r"\((.)\)|(.)")


class Sound(NamedTuple):
    """How a stem ends, as far as the next suffix cares."""

    harmony: str
    last: str
    # What must follow: `vowel` after kitab-, `consonant` or the end after kitap, `y` after di-,
    # `letter` after an apostrophe. Empty if anything may.
    needs: str = ""
    marks: frozenset[str] = frozenset()

    def allows(self, letter: str) -> bool:
        """Whether the letter may come next. The empty string is the end of the word."""
        if self.needs == "consonant":
            return letter not in VOWELS
        if self.needs == "vowel":
            return letter in VOWELS
        return {"": True, "letter": letter != "", "y": letter == "y"}[self.needs]


ANY_SOUND = tuple(
    Sound(*pair) for pair in product(sorted(set(VOWELS.values())), ("vowel", "voiced", "voiceless"))
)


def sound_after(letters: str, harmony: str = "front") -> Sound:
    """`harmony` counts if the letters have no vowel."""
    vowels = [letter for letter in letters if letter in VOWELS]
    return Sound(VOWELS[vowels[-1]] if vowels else harmony, _SOUNDS.get(letters[-1], "voiced"))


def fronted(sound: Sound) -> Sound:
    return sound._replace(harmony=_RULES["fronted"].get(sound.harmony, sound.harmony))


def softened(stem: str) -> str:
    """`kitap` before a vowel: `kitab`."""
    for hard in sorted(_RULES["softening"], key=len, reverse=True):
        if stem.endswith(hard):
            return stem.removesuffix(hard) + str(_RULES["softening"][hard])
    return stem


def spell(suffix: str, sound: Sound) -> Iterator[tuple[str, Sound]]:
    """Each way to write a suffix after a stem, with the sound that it leaves."""
    letters, after = "", sound
    for optional, piece in _PIECE.findall(suffix):
        letter = _letter(optional or piece, after)
        if not optional or (letter in VOWELS) != (after.last == "vowel"):
            letters += letter
            after = sound_after(letter, after.harmony)
    if letters and not sound.allows(letters[0]):
        return
    if suffix.endswith("'"):
        yield from ((letters, free._replace(needs="letter")) for free in ANY_SOUND)
    elif suffix.endswith("K"):
        yield letters, after._replace(needs="consonant")
        yield letters[:-1] + softened("k"), after._replace(last="voiced", needs="vowel")
    else:
        yield letters, after


def clitics() -> set[str]:
    return {
        letters
        for clitic, sound in product(_RULES["typing"]["clitics"], ANY_SOUND)
        for letters, _ in spell(clitic, sound)
    }


def _letter(piece: str, sound: Sound) -> str:
    if piece in _RULES["harmony"]:
        return str(_RULES["harmony"][piece][sound.harmony])
    if choices := _RULES["assimilation"].get(piece):
        return str(choices.get(sound.last, choices["otherwise"]))
    return piece.lower()
