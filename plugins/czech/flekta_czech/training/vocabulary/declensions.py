"""The declensions of `declensions.txt`, for the nouns and names that the dictionary lacks."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from flekta_czech.training.conventions import rows_of
from flekta_czech.training.vocabulary.lexemes import softened

_CASES = 7
# After any other letter, `ě` is written `e`.
_BEFORE_HOOKED_E = tuple("bdfmnptv")


@dataclass(frozen=True)
class Declension:
    gender: str
    lemma_end: re.Pattern[str]
    stem_end: str
    endings: Sequence[tuple[str, str]]  # Each with its tag.

    @cached_property
    def _plain_endings(self) -> set[str]:
        return {ending for ending, _ in self.endings if ending.isalpha()}

    def gives_any(self, lemma: str, forms: Container[str]) -> bool:
        """Whether one of the forms is the stem with an ending that leaves it unchanged."""
        stem = self.lemma_end.sub(self.stem_end, lemma)
        return any(stem + ending in forms for ending in self._plain_endings)

    def decline(self, lemma: str) -> Iterator[tuple[str, str]]:
        """Forms and their tags."""
        stem = self.lemma_end.sub(self.stem_end, lemma)
        for ending, tag in self.endings:
            yield lemma if ending == "=" else _form(stem, ending), tag


def _form(stem: str, ending: str) -> str:
    if ending == "~":
        return f"{stem[:-1]}e{stem[-1]}".replace("ďe", "dě").replace("ňe", "ně")
    if ending.startswith("'"):
        stem, ending = softened(stem), ending[1:]
    if ending == "ě" and not stem.endswith(_BEFORE_HOOKED_E):
        ending = "e"
    if stem.endswith("ň") and ending.startswith("i"):
        stem = stem[:-1] + "n"
    return stem + ending.strip("0")


@cache
def declensions() -> list[Declension]:
    found = []
    for gender, lemma_end, stem_end, *cells in rows_of("declensions.txt"):
        endings = [
            (ending, f"k1g{gender}n{'SP'[place // _CASES]}c{place % _CASES + 1}")
            for place, cell in enumerate(cells)
            for ending in cell.split("/")
            if ending != "-"
        ]
        found.append(Declension(gender, re.compile(lemma_end), stem_end.strip("0"), endings))
    return found


@cache
def _by_last_letters(letters: str) -> list[Declension]:
    return [declension for declension in declensions() if declension.lemma_end.search(letters)]


def declensions_for(lemma: str) -> list[Declension]:
    """Those that fit the lemma's end, in the order of the file."""
    return _by_last_letters(lemma[-5:])
