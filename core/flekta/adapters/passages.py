"""Text as an outside tokeniser can take it, and its offsets brought back to the user's text."""

from __future__ import annotations

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from flekta.text.spelling import INVISIBLE

# A long text is cut at blank lines, so that all cores share it. Past the second size it is cut at
# the best place that there is, so that no tool runs out of memory.
_ENOUGH, _MOST = 10_000, 200_000
_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n")
_LAST_RESORTS = [regex.compile(f"(?r){end}") for end in (r"[.!?]\s*\n", r"[.!?]\s", r"\s", ".")]

_LETTER = rf"[^\s\p{{Cc}}{INVISIBLE}]"
_UNUSUAL = regex.compile(rf"[\p{{M}}{INVISIBLE}]")
_DECORATED = regex.compile(
    rf"(?<![{INVISIBLE}])[{INVISIBLE}]++{_LETTER}[\p{{M}}{INVISIBLE}]*+"
    rf"|{_LETTER}[\p{{M}}{INVISIBLE}]++"
)
_VISIBLE = dict.fromkeys(map(ord, INVISIBLE))
# NUL would end the text in a C library, and half a surrogate pair cannot be encoded.
_UNREADABLE = regex.compile(rf"[^\P{{Cc}}\t\n\r]|[\p{{Cs}}\u2028\u2029{INVISIBLE}]")
# Such a run is no word, and Stanza takes quadratic time over it. Some scripts have no spaces.
_SPACED_SCRIPT = r"[^\s\p{Line_Break=ID}\p{Line_Break=SA}\p{Tibetan}]"
_ENDLESS = regex.compile(rf"(?<!{_SPACED_SCRIPT}){_SPACED_SCRIPT}{{500,}}+")


@dataclass(frozen=True)
class Passage:
    """Part of a text, with accents composed, and spaces for what a tool must not see."""

    text: str
    # From each of `places` in `text` on, the user's text is ahead by the matching shift.
    places: list[int]
    shifts: list[int]

    @staticmethod
    def of(original: str, start: int = 0) -> Passage:
        places, shifts = [0], [start]

        def compose(match: regex.Match[str]) -> str:
            letter = unicodedata.normalize("NFC", match[0].translate(_VISIBLE))
            shifts.append(shifts[-1] + len(match[0]) - len(letter))
            places.append(start + match.end() - shifts[-1])
            return letter

        text = _DECORATED.sub(compose, original) if _UNUSUAL.search(original) else original
        text = _ENDLESS.sub(lambda match: " " * len(match[0]), _UNREADABLE.sub(" ", text))
        return Passage(text, places, shifts)

    def in_original(self, place: int) -> int:
        return place + self.shifts[bisect_right(self.places, place) - 1]


def spans_of_passages(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        limit = start + _MOST
        cut = _BLANK_LINE.search(text, start + _ENOUGH, limit)
        if cut is None and limit < len(text):
            cuts = (pattern.search(text, start + _ENOUGH, limit) for pattern in _LAST_RESORTS)
            cut = next(filter(None, cuts))
        end = cut.end() if cut else len(text)
        yield start, end
        start = end
