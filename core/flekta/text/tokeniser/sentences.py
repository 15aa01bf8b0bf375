"""Where sentences begin, decided from a few flags per form."""

from __future__ import annotations

import re
import unicodedata

import numpy as np

from flekta.arrays.ragged import Ints
from flekta.runtime.kernels import subroutine
from flekta.text.conventions import Orthography
from flekta.text.decoding import read_text
from flekta.text.shapes import Shape, shape_of
from flekta.text.tokeniser.pieces import LINE, NOTHING, PARAGRAPH, SPACE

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
ACRONYM = 1 << 13  # Two or more letters, all capitals.
NEVER_FIRST = 1 << 14  # It has a capital, but belongs to what stands before it: `Kč`, `USD`.
AFTER_ORDINAL = 1 << 15  # Likelier part of a numbered name than a sentence's first word.
PUNCTUATION = 1 << 16  # By its shape. It has no bearing on sentences.
SPACED_CLOSER = 1 << 17  # French and Greek write `« Oui ? »`.

_MARKS = {
    ".": STOP | FINAL,
    **dict.fromkeys("!?…。؟।։", FINAL),
    **dict.fromkeys(",;:", PAUSE),
    **dict.fromkeys(")]}", CLOSER),
    **dict.fromkeys([*"([{„‚-–—•*¿¡", "--"], OPENER),
    **dict.fromkeys([*"\"'“”«‹›", "''"], OPENER | CLOSER),
    "»": OPENER | CLOSER | SPACED_CLOSER,
}
# Those that stand after `2 mil.` in any language.
_CURRENCIES = "USD EUR Eur GBP CHF JPY CNY RUB CZK SKK PLN HUF TRY TL SEK NOK DKK CAD AUD"
_MOST_OPENERS = 3
_LONGEST_LIST_ITEM = 30  # In tokens. It keeps time linear.
_INITIALS = re.compile(r"\w(?:\.\w)+")  # `J.R.R`, where stops join.
_ORDINAL = re.compile(r"\d{1,3}|\d\d?\.\d\d?|(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})")


class SentenceSplitter:
    def __init__(self, orthography: Orthography) -> None:
        self._endings = orthography.endings_after_ordinals
        self._listed = dict.fromkeys(_CURRENCIES.split(), NEVER_FIRST)
        self._marks = (_MARKS | {";": FINAL}) if orthography.semicolon_asks else _MARKS
        self._listed |= _read_abbreviations(orthography)

    def flags(self, spellings: list[str]) -> Ints:
        """What matters about each form to the end of a sentence."""
        return np.array(list(map(self._flags, spellings)), np.int32)

    def _flags(self, spelling: str) -> int:
        first = spelling[:1] or " "
        if first.islower():
            return LOWER | self._listed.get(spelling, 0)
        if first.isalpha():
            return CAPITAL | self._capital_flags(spelling)
        if first.isdigit():
            return (DIGIT | ORDINAL) if _ORDINAL.fullmatch(spelling) else DIGIT
        shape = shape_of(spelling)
        punctuation = PUNCTUATION if shape is Shape.PUNCTUATION else 0
        if spelling.startswith(".."):
            return punctuation | FINAL
        if spelling in self._marks:
            return punctuation | self._marks[spelling]
        pictured = first in ":;<" or unicodedata.category(first) == "So"
        return PICTURE if pictured and shape is Shape.SYMBOL else punctuation

    def _capital_flags(self, spelling: str) -> int:
        listed = self._listed.get(spelling, 0)
        if spelling[1:2].islower():
            return listed | TITLE | (AFTER_ORDINAL if spelling.endswith(self._endings) else 0)
        if not spelling.isupper():
            return listed
        if len(spelling) == 1:
            return NEVER_LAST
        if spelling[1] == "." and _INITIALS.fullmatch(spelling):
            return listed or NEVER_LAST
        return ORDINAL if _ORDINAL.fullmatch(spelling) else listed | ACRONYM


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
            if marks and form[0].isupper():
                flags[form] |= NEVER_FIRST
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
        if flag & SPACED_CLOSER and gap == SPACE:  # But the `»` of `»Ja«` opens.
            last = token + 1 == end
            closes = last or gaps[token + 1] != NOTHING or flags[token + 1] & (FINAL | PAUSE) != 0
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
    only_closes = flags[token] & (OPENER | CLOSER) == CLOSER  # A bracket, and not a quote.
    if word & PAUSE or only_closes or mark == first:
        return False
    is_bare = token == mark + 1  # No quote or bracket has closed after the mark.
    is_attached_stop = flags[mark] & STOP != 0 and gaps[mark] == NOTHING
    owner = flags[mark - 1] if is_attached_stop and is_bare else 0  # The word that the stop is on.
    if owner & NEVER_LAST:
        return False
    may_be_owned = owner & (ORDINAL | SOMETIMES_LAST) != 0
    if gaps[token] == NOTHING:  # `geldi.Sonra`, but not `s.r.o.` or `G.Saray`
        return word & TITLE != 0 and not may_be_owned
    if word & LOWER:  # Only those who began in lower case go on so.
        return is_bare and not may_be_owned and flags[first] & LOWER != 0
    if owner & ORDINAL:
        if gaps[token] == LINE:
            return True
        return not ordinals_bind and not _is_ordinal(flags, gaps, first, mark - 1, word)
    if owner & SOMETIMES_LAST:
        return word & CAPITAL != 0 and word & NEVER_FIRST == 0
    return True


@subroutine
def _is_ordinal(flags: Ints, gaps: Ints, first: int, number: int, word: int) -> bool:
    """Whether a number with a stop is an ordinal, though a word with a capital follows it."""
    if number == first or word & (DIGIT | AFTER_ORDINAL):  # `1. Úvod`, `12. 8.`, `42. Pražský`
        return True
    before = flags[number - 1]
    if before & OPENER and gaps[number - 1] != NOTHING and gaps[number] == NOTHING:
        return True  # `(17. Horák`, but not `COVID-19. Vláda`
    if before & PAUSE and number - 1 > first and flags[number - 2] & DIGIT == 0:
        return True  # `Pořadí: 1. Novák`
    if before & (PAUSE | OPENER):  # `1. Novák 483, 2. Horák`, but not `12 - 15. Pak`
        return gaps[number] != NOTHING and _follows_ordinal(flags, first, number)
    return word & ACRONYM != 0 and before & LOWER != 0  # `na 2. ZŠ`, but not `v Praze 8. ODS`


@subroutine
def _follows_ordinal(flags: Ints, first: int, token: int) -> bool:
    """Whether an earlier item of a numbered list stands shortly before the token."""
    stop = token - 2
    while stop > first and stop > token - _LONGEST_LIST_ITEM:
        if flags[stop] & STOP and flags[stop - 1] & ORDINAL:
            return True
        stop -= 1
    return False
