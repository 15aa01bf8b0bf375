"""The kind of a token, told from its spelling alone."""

from __future__ import annotations

import unicodedata
from enum import StrEnum

import numpy as np
import regex

from flekta.arrays.ragged import Flags


class Shape(StrEnum):
    """What `shape_of` gives: `WORD`, `NUMBER`, `PUNCTUATION`, `SYMBOL`, `URL`, `EMAIL`, `HASHTAG`
    or `MENTION`.

    Examples
    --------
    >>> from flekta.plugin import Shape, shape_of
    >>> shape_of("#volby") is Shape.HASHTAG
    True
    """

    WORD = "word"
    NUMBER = "number"  # Also dates and times, and `1990'larda`.
    PUNCTUATION = "punctuation"
    SYMBOL = "symbol"  # Also emoji and emoticons.
    URL = "url"
    EMAIL = "email"
    HASHTAG = "hashtag"
    MENTION = "mention"


# Looser than the tokeniser's patterns, because other tools cut tokens too.
_SHAPES = regex.compile(
    r"(?P<number>[+−-]?\p{N}[\p{N}.,:/ -]*+(?:'\p{L}*+)?$)"
    r"|(?P<symbol>(?:[:;]-?(?:\)++|\(++|[DPp]++)|<3++|[%‰§&#@])$)"
    r"|(?P<email>[^@/]++@[^@.]++\.)"
    r"|(?P<hashtag>#\w)"
    r"|(?P<mention>@\w)"
    r"|(?P<url>(?i:[a-z]++://|www\.)|[\w-]++(?:\.[\w-]++){0,5}?\.[a-z]{2,12}+(?:[/:']|$))"
    r"|(?P<word>[^\p{L}\p{N}]*+.)"
)
_SILENT = frozenset(("Cc", "Cf", "Cs", "Pc", "Pd", "Ps", "Pe", "Pi", "Pf", "Po"))


def shape_of(spelling: str) -> Shape:
    """The kind of a token, told from its spelling alone.

    Parameters
    ----------
    spelling : str
        A form after `normalise`.

    Returns
    -------
    Shape

    Examples
    --------
    >>> from flekta.plugin import shape_of
    >>> [str(shape_of(form)) for form in ("kočka", "18:45'te", "idnes.cz", ":-)")]
    ['word', 'number', 'url', 'symbol']
    """
    if spelling.isalpha():
        return Shape.WORD
    if match := _SHAPES.match(spelling, concurrent=False):
        return Shape(match.lastgroup)
    silent = all(unicodedata.category(character) in _SILENT for character in spelling)
    return Shape.PUNCTUATION if silent else Shape.SYMBOL


def are_punctuation(spellings: list[str]) -> Flags:
    marks = [not text.isalnum() and shape_of(text) is Shape.PUNCTUATION for text in spellings]
    return np.array(marks, np.bool_)
