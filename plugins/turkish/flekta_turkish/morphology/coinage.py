"""Headwords that no dictionary lists, because anyone can coin them: `çaycılık`, `zafersiz`."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import pairwise

from flekta_turkish.morphology.alphabet import plain
from flekta_turkish.morphology.phonology import Sound, fronted, sound_after, spell

_BASES = ("Noun", "Adj")
_SUFFIXES = {
    "Adj+With": "lI", "Adj+Without": "sIz", "Adj+FitFor": "lIK", "Noun+Ness": "lIK",
    "Adj+Agt": "CI", "Noun+Agt": "CI", "Verb+Become": "lAş", "Verb+Acquire": "lAn",
}  # fmt: skip


def coined_suffixes(steps: tuple[str, ...]) -> tuple[str, ...]:
    """One per derivation that follows the root, for as long as they coin words."""
    suffixes: list[str] = []
    for before, step in pairwise(steps):
        if not before.startswith(_BASES) or (step not in _SUFFIXES and step != "Noun+Zero"):
            break
        suffixes.append(_SUFFIXES.get(step, ""))
    return tuple(suffixes[: -1 if suffixes[-1:] == [""] else None])


@lru_cache(1 << 15)
def coin(stem: str, is_fronted: bool, suffixes: tuple[str, ...]) -> str:
    sound = sound_after(plain(stem))
    return stem + _ending(fronted(sound) if is_fronted else sound, suffixes)


@cache
def _ending(sound: Sound, suffixes: tuple[str, ...]) -> str:
    if not suffixes:
        return ""
    letters, after = next(spell(suffixes[0], sound))
    return letters + _ending(after, suffixes[1:])
