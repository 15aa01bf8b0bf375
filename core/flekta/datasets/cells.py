"""What a cell of a table holds, and what a column of such cells holds."""

from __future__ import annotations

import datetime
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from typing import Any

# Enough rows to tell what a column holds, and few enough to take a millisecond.
SAMPLE_ROWS = 256

_SHORT = 200  # Characters. Anything longer is prose or an address, and its start tells which.
_NUMBER = re.compile(r"[-+−(]?\d[\d\s.,]*(?:[eE][-+]?\d+)?[%)]?")
_DATE = re.compile(r"\d{1,4}([-./]) ?\d{1,2}\1 ?\d{1,4}(?:[ T,]+\d\d?:\d\d.{0,20})?|\d\d?:[\d:]+")
_ADDRESS = re.compile(
    r"(?:\w+://|www\.|[a-z]:\\|\.{0,2}/\w|[\w.+-]+@[\w-]+\.)\S*"
    r"|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,6}/\S*"
    r"|(?:\S+ ){0,5}\S*\.(?:pdf|txt|docx?|xlsx?|odt|rtf|html?|xml|json|csv|eml|msg"
    r"|jpe?g|png|gif|tiff?|wav|mp[34]|zip)",
    re.IGNORECASE,
)
# What no name of a column has: a sentence's end (`Poř. č.` is none), a smiley, an emoji.
_SPOKEN = re.compile(
    r"(?:\w{3}|\W)\.$|[!…]|\?\?|[:;]-?[()DP]|^@|[\u2600-\u27bf\U0001f300-\U0001faff]"
)
_MOST_WORDS_IN_NAME = 3
_MOST_WORDS_IN_PHRASE = 8
_MOST_WORDS_IN_QUESTION = 25  # A survey heads its columns with its questions.


class CellShape(Enum):
    EMPTY = auto()
    NUMBER = auto()
    DATE = auto()
    ADDRESS = auto()  # A URL, an e-mail address, a path or a file's name.
    NESTED = auto()  # A JSON object, or a list of them.
    CODE = auto()  # `cs-01`
    WORD = auto()  # `Durum`
    NAME = auto()  # `Text recenze`
    PHRASE = auto()  # `Zboží přišlo v pořádku`
    QUESTION = auto()  # `Jak jste byli spokojeni?`
    SENTENCE = auto()  # `Zboží přišlo.`, and anything long


CLAUSES = frozenset({CellShape.PHRASE, CellShape.QUESTION, CellShape.SENTENCE})
PROSE = CLAUSES | {CellShape.NAME}


def cell_text(value: Any) -> str:
    """A cell as its user sees it: the number 12 is `12`, not `12.0`."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        return str(value.date())
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def cell_labels(value: Any) -> tuple[str, ...]:
    """The labels in a cell, as typed. An empty cell gives `("",)`, and an empty list `()`."""
    if isinstance(value, list):
        return tuple(map(cell_text, value))
    return (cell_text(value),)


def is_blank(cells: Iterable[Any]) -> bool:
    for cell in cells:  # noqa: SIM110 (runs for each row, and a generator doubles its time)
        if cell_text(cell).strip():
            return False
    return True


def is_paragraphs(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(part, str) for part in value)


def shape_of(value: Any) -> CellShape:
    if isinstance(value, list | dict | bytes) and not is_paragraphs(value):
        return CellShape.NESTED
    whole = _plain(value)
    text = whole[:_SHORT]
    if not text:
        return CellShape.EMPTY
    if _DATE.fullmatch(text):
        return CellShape.DATE
    if _NUMBER.fullmatch(text):
        return CellShape.NUMBER
    if _ADDRESS.fullmatch(text):
        return CellShape.ADDRESS
    words = len(text.split())
    if len(whole) > _SHORT or _SPOKEN.search(text):
        return CellShape.SENTENCE
    if words == 1:
        return CellShape.CODE if re.search(r"\d", text) else CellShape.WORD
    if words <= _MOST_WORDS_IN_NAME:
        return CellShape.NAME
    if text.endswith("?") and words <= _MOST_WORDS_IN_QUESTION:
        return CellShape.QUESTION
    return CellShape.PHRASE if words <= _MOST_WORDS_IN_PHRASE else CellShape.SENTENCE


def _plain(value: Any) -> str:
    return (" ".join(value) if is_paragraphs(value) else cell_text(value)).strip()


class Profile:
    """What a column holds, judged by some or all of its cells."""

    def __init__(self, cells: Sequence[Any]) -> None:
        self._cells = cells

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value occurs. Empty cells are not counted."""
        return Counter(filter(None, map(_plain, self._cells)))

    @cached_property
    def filled(self) -> int:
        return self.counts.total()

    @cached_property
    def rare(self) -> int:
        """How many values occur only once."""
        return sum(count == 1 for count in self.counts.values())

    @cached_property
    def _shapes(self) -> Counter[CellShape]:
        shapes = (shape for shape in map(shape_of, self._cells) if shape is not CellShape.EMPTY)
        return Counter(islice(shapes, SAMPLE_ROWS))

    def is_mostly(self, *shapes: CellShape) -> bool:
        return 2 * sum(self._shapes[shape] for shape in shapes) > self._shapes.total()

    @cached_property
    def prose(self) -> float:
        """How much prose there is, in words. What repeats counts once, a lone word next to nil."""
        if self.is_mostly(CellShape.NUMBER, CellShape.DATE, CellShape.ADDRESS, CellShape.NESTED):
            return 0
        return sum(text.count(" ") + 0.1 for text in self.counts)

    @property
    def is_categories(self) -> bool:
        """Whether it holds few values, each of them repeated, as labels are."""
        if not self.filled or not self._is_short:
            return False
        # 13 values among 48 rows are few, and so are 110 among 3,000.
        most = min(0.75 * self.filled, 2 * math.sqrt(self.filled))
        if not self.is_mostly(
            CellShape.NUMBER
        ):  # Many numbers are counts; many words may be intents.
            most = max(most, min(self.filled / 3, 5 * math.sqrt(self.filled)))
        return len(self.counts) <= most

    @property
    def is_counts(self) -> bool:
        """Whether it holds numbers with a long tail of rare ones, as a count of likes does."""
        most_grades = 10
        is_varied = len(self.counts) > most_grades and 3 * self.rare > len(self.counts)
        return is_varied and self.is_mostly(CellShape.NUMBER)

    @property
    def may_be_labels(self) -> bool:
        """Whether it holds labels, is waiting for them, or has too few values to tell."""
        too_few = 20
        if not self.filled or self.is_categories:
            return True
        is_text = self.is_mostly(*CLAUSES)
        return self.filled < too_few and self._is_short and not is_text

    @property
    def _is_short(self) -> bool:
        if self.is_mostly(CellShape.DATE, CellShape.ADDRESS, CellShape.NESTED):
            return False
        words = sum(text.count(" ") + 1 for text in self.counts)
        return words <= _MOST_WORDS_IN_PHRASE * len(self.counts)
