"""A regular expression by which a reader can pass over the sentences that a query cannot match."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain

from flekta.text.spelling import normalise, strip_diacritics

# Latin, Greek, Cyrillic and punctuation, whose characters are looked at one by one.
_FAMILIAR = (range(0x20, 0x2B0), range(0x370, 0x530), range(0x2010, 0x2130))
_SYMBOLS = (range(0x2190, 0x2C00), range(0x1F000, 0x1FB00))  # These stand only for themselves.
_MARKUP = "<&"
_LETTERS_COMPARED = 20


def sieve_pattern(words: Iterable[str], fold: Callable[[str], str]) -> str:
    """Finds every way of typing the words, whatever the capitals and diacritics, and a little more.

    It gives a token the benefit of the doubt from the first character that may not stand for one
    letter, such as a soft hyphen, a combining accent or the start of an HTML entity.
    """
    spellings, doubtful = _alphabet(fold)
    patterns = []
    for word in sorted({_plain(word, fold) for word in words}):
        pattern = f"{doubtful}|$" if len(word) <= _LETTERS_COMPARED else ""
        for letter in reversed(word[:_LETTERS_COMPARED]):
            pattern = f"{doubtful}|{_one_of(letter + spellings.get(letter, ''))}(?:{pattern})"
        patterns.append(pattern)
    return f"^(?:{'|'.join(patterns)})"


@cache
def _alphabet(fold: Callable[[str], str]) -> tuple[dict[str, str], str]:
    """The characters that stand for each plain letter, and a pattern for the doubtful ones."""
    spellings: dict[str, str] = defaultdict(str)
    for character in map(chr, chain(*_FAMILIAR)):
        # By itself, a soft hyphen would stay.
        spellings[_plain(f"x{character}", fold)[1:]] += character
    irregular = _MARKUP + "".join(own for letter, own in spellings.items() if len(letter) != 1)
    known = "".join(f"{_code(own[0])}-{_code(own[-1])}" for own in _FAMILIAR + _SYMBOLS)
    return spellings, f"[^{known}]|{_one_of(irregular)}"


def _plain(text: str, fold: Callable[[str], str]) -> str:
    return strip_diacritics(fold(normalise(text))).casefold()


def _one_of(characters: str) -> str:
    return f"[{''.join(_code(ord(character)) for character in characters)}]"


def _code(code_point: int) -> str:
    return f"\\x{{{code_point:X}}}"
