"""Reading the project's own word lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from flekta.plugin import Analysis

_DATA = Path(__file__).parent / "data"
_COUNT = 2000  # About that of a common word in the vocabulary.


def read_function_words() -> Counter[tuple[str, Analysis]]:
    words: Counter[tuple[str, Analysis]] = Counter()
    for heading, item in _items("words.txt"):
        upos, _, feats = heading.partition(" ")
        forms, _, lemma = item.partition("/")
        for form in forms.split(","):
            words[form, Analysis(lemma or form, upos, feats)] = _COUNT
    return words


def read_genders() -> dict[str, str]:
    return {noun: gender for gender, noun in _items("genders.txt")}


@cache
def read_participles() -> dict[str, str]:
    pairs = (item.split("/") for _, item in _items("participles.txt"))
    return dict(pairs)


def _items(name: str) -> Iterator[tuple[str, str]]:
    """Each word of a file, with the `[heading]` above it."""
    heading = ""
    for line in (_DATA / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif not line.startswith("#"):
            yield from ((heading, item) for item in line.split())
