"""Where sentences begin, decided from a few flags per form."""

from __future__ import annotations

import re
import unicodedata

from flekta.arrays.ragged import Ints
from flekta.runtime.kernels import subroutine
from flekta.text.conventions import Orthography
from flekta.text.decoding import read_text
from flekta.text.shapes import Shape, shape_of
from flekta.text.tokeniser.pieces import LINE, NOTHING, PARAGRAPH

LOWER = 1 << 0
CAPITAL = 1 << 1  # Or any other letter that is not lower case.
DIGIT = 1 << 2
STOP = 1 << 3
FINAL = 1 << 4  # Any mark that can end a sentence, the stop among them.
CLOSER = 1 << 5
OPENER = 1 << 6
PAUSE = 1 << 7  # A comma and its kind, which no sentence begins or ends with.
PICTURE = 1 << 8
ORDINAL = 1 << 9  # A stop after it may be an ordinal's.
NEVER_LAST = 1 << 10  # A stop after it ends no sentence: `Prof.`, `J.`
SOMETIMES_LAST = 1 << 11  # `atd.`
TITLE = 1 << 12  # Cased like a sentence's first word.

_MARKS = {
    ".": STOP | FINAL,
    **dict.fromkeys("!?…。؟।։", FINAL),
    **dict.fromkeys(",;:", PAUSE),
    **dict.fromkeys(")]}", CLOSER),
    **dict.fromkeys([*"([{„‚-–—•*¿¡", "--"], OPENER),
    **dict.fromkeys([*"\"'“”«»‹›", "''"], OPENER | CLOSER),
}
_MOST_OPENERS = 3
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?|(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})")


class SentenceSplitter:
    def __init__(self, orthography: Orthography) -> None:
        self._orthography = orthography
        self._abbreviations = _read_abbreviations(orthography)

    def flags(self, spelling: str) -> int:
        first = spelling[0]
        if first.islower():
            return LOWER | self._abbreviations.get(spelling, 0)
        if first.isalpha():
            flags = (CAPITAL | TITLE) if spelling[1:2].islower() else CAPITAL
            if len(spelling) == 1 and first.isupper():
                return flags | NEVER_LAST
            if first in "IVX" and _ORDINAL.fullmatch(spelling):
                return flags | ORDINAL
            return flags | self._abbreviations.get(spelling, 0)
        if first.isdigit():
            return (DIGIT | ORDINAL) if _ORDINAL.fullmatch(spelling) else DIGIT
        if spelling.startswith(".."):
            return FINAL
        if spelling in _MARKS:
            return _MARKS[spelling]
        pictured = first in ":;<" or unicodedata.category(first) == "So"
        return PICTURE if pictured and shape_of(spelling) is Shape.SYMBOL else 0


def _read_abbreviations(orthography: Orthography) -> dict[str, int]:
    """Each abbreviation without its stop: as listed, capitalised and in capitals."""
    if orthography.abbreviations is None:
        return {}
    flags = {}
    for line in read_text(orthography.abbreviations, encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            form, *marks = line.split()
            form = form.removesuffix(".")
            for variant in (form, form.capitalize(), form.upper()):
                flags[variant] = SOMETIMES_LAST if marks else NEVER_LAST
    return flags


@subroutine
def split_sentences(
    flags: Ints, gaps: Ints, first: int, end: int, ordinals_bind: bool, offsets: Ints, count: int
) -> int:
    """Add the sentences of the document with tokens `first:end` to `count` earlier ones.

    Writes each one's first token to `offsets`, and gives the new count.
    """
    if first == end:
        return count
    offsets[count] = first
    mark = -1  # The final mark that only closing quotes, brackets and emoji have followed.
    is_wrapped = False  # Whether this document's lines break in mid-sentence.
    for token in range(first + 1, end):
        flag, gap, before = flags[token], gaps[token], flags[token - 1]
        if before & FINAL:
            mark = token - 1
        closes = flag & CLOSER != 0 and gap == NOTHING
        trails = closes or flag & (PICTURE | FINAL) != 0
        if gap < LINE and (mark < 0 or trails):
            continue
        if gap == PARAGRAPH:
            begins = True
        elif mark >= 0:
            word = _next_word(flags, token, end)
            begins = _ends(flags, gaps, offsets[count], mark, token, flags[word], ordinals_bind)
        else:
            is_wrapped = is_wrapped or flag & LOWER != 0
            is_bound = before & PAUSE != 0 or flag & (PAUSE | FINAL) != 0
            begins = not is_wrapped and not is_bound
        mark = -1
        if begins:
            count += 1
            offsets[count] = token
    return count + 1


@subroutine
def _next_word(flags: Ints, token: int, end: int) -> int:
    """The first token from `token` on that is not an opening quote, bracket or dash."""
    word = token
    while flags[word] & OPENER and word < token + _MOST_OPENERS and word < end - 1:
        word += 1
    return word


@subroutine
def _ends(
    flags: Ints, gaps: Ints, first: int, mark: int, token: int, word: int, ordinals_bind: bool
) -> bool:
    """Whether the sentence from `first` ends before `token`; `word` flags the next word."""
    if word & PAUSE or flags[token] == CLOSER or mark == first:
        return False
    bare = token == mark + 1
    owner = flags[mark - 1] if flags[mark] & STOP and bare and gaps[mark] == NOTHING else 0
    if owner & NEVER_LAST:
        return False
    if gaps[token] == NOTHING:  # `geldi.Sonra`, but not `s.r.o.` or `G.Saray`
        return word & TITLE != 0 and owner & (ORDINAL | SOMETIMES_LAST) == 0
    if word & LOWER:  # Only those who began in lower case go on so.
        plain = owner & (ORDINAL | SOMETIMES_LAST) == 0
        return bare and plain and flags[first] & LOWER != 0
    if owner & ORDINAL:
        numbered = mark - 1 == first
        return gaps[token] == LINE or not (ordinals_bind or numbered or word & DIGIT)
    return word & CAPITAL != 0 or owner & SOMETIMES_LAST == 0
