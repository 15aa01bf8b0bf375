"""Where a table starts in a grid of cells: below a header, below titles, or in the first row.

A row is weighed against the rows below it. Each of its cells is some times likelier in a header
than in that column's data, or some times less likely, and the product of these is the row's odds.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from flekta.datasets.cells import PROSE, CellShape, cell_text, shape_of
from flekta.datasets.columns import words_of
from flekta.datasets.source import Source
from flekta.errors import FlektaError, listed
from flekta.text.batch import column_key

# Roughly what share of the cells of headers have each shape.
_SHARE_IN_HEADERS = {
    CellShape.WORD: 0.6,
    CellShape.NAME: 0.25,
    CellShape.PHRASE: 0.08,
    CellShape.CODE: 0.1,
    CellShape.QUESTION: 0.05,
    CellShape.NUMBER: 0.02,
    CellShape.SENTENCE: 0.01,
    CellShape.DATE: 0.002,
    CellShape.ADDRESS: 0.002,
}
# The odds of a cell that...
_RECURS = 0.005  # stands again further down its column, as a label does;
_UNNAMED = 0.3  # is empty above a full column;
_UNLIKE = 20  # is unlike all below it. This is the most, so that one rare label is no header;
_USUAL = 50  # is such a cell and also a usual name;
_CERTAIN = 1000  # is a name that the user gave, or `text` or `label`.
# The odds of a row in which some cells open with a capital and some do not: `Super`, `kladná`.
_MIXED_CASE = 0.2

# Between these odds, a row is refused as ambiguous.
_IS_DATA, _IS_HEADER = 0.5, 5
# The odds that a header without usual names needs to make titles of full rows right above it.
_IS_HEADER_BELOW_FULL_ROW = 100
MOST_TITLE_ROWS = 30
_MOST_TITLES_OF_ONE_COLUMN = 3
# Orange writes each column's type under its name, and under that its role.
_ORANGE_TYPE = re.compile("d|discrete|s|string|c|continuous|t|time|text|basket|")
_ORANGE_ROLE = re.compile(r"(?:\s*(?:class|c|meta|m|ignore|i|weight|w|\w+=\S+))*")


class Row(NamedTuple):
    number: int  # Its line in a text file, or its row in a sheet.
    cells: Sequence[Any]
    lines: int = 1  # In a text file, a cell in quotes may span several.


class Start(NamedTuple):
    """Places among the filled rows."""

    header: int | None
    data: int


def find_start(rows: Sequence[Row], source: Source) -> Start:
    """`rows` are the grid's first filled rows."""
    asked = source.options.header_row
    if asked is None:
        return _Grid(rows, source).start()
    if asked == 0:
        return Start(None, 0)
    for place, row in enumerate(rows):
        if row.number == asked:
            return Start(place, place + 1)
    raise FlektaError(f"{source.name} has no header in row {asked}. Give another --header-row.")


class _Grid:
    def __init__(self, rows: Sequence[Row], source: Source) -> None:
        self._rows, self._source, self._usual = rows, source, source.usual
        width = max(len(row.cells) for row in rows)
        texts = [[cell_text(cell).strip() for cell in row.cells] for row in rows]
        self._texts = [row + [""] * (width - len(row)) for row in texts]
        self._shapes = [list(map(shape_of, row)) for row in self._texts]
        self._columns = [n for n in range(width) if any(row[n] for row in self._texts)]
        # The lower rows show what the data is like, since titles would vouch for each other.
        self._body = min(len(rows) // 2, 10)
        lower = self._texts[self._body :]
        self._full = [n for n in self._columns if 2 * sum(bool(r[n]) for r in lower) > len(lower)]
        options, request = source.options, source.request
        given = [*options.text_columns, options.label_column, options.id_column]
        given += [*request.model_columns, request.model_label, "text", "label", "predicted_label"]
        self._certain = {column_key(name) for name in given if name and not name.isdecimal()}
        self._longest_certain = 2 * max(map(len, self._certain))

    def start(self) -> Start:
        if len(self._columns) == 1:
            return self._start_of_one_column()
        odds = {place: self._odds(place) for place in self._candidates()}
        best = max(reversed(odds), key=odds.__getitem__, default=None)
        if best is None or (odds[best] < _IS_DATA and not self._is_all_names(best)):
            return Start(None, self._titles())
        if odds[best] < _IS_HEADER:
            if any(name.isdecimal() for name in self._source.options.text_columns):
                return Start(None, self._titles())  # Numbers are what such a table is read by.
            raise self._doubt(best)
        if not self._names_in(best) and self._follows_rival(best, odds):
            raise self._doubt(best)
        if any(self._is_data(place) and self._has_recurring(place) for place in range(best)):
            raise self._doubt(best)
        return Start(best, best + 1 + self._further_header_rows(best))

    def _candidates(self) -> list[int]:
        """The rows down to the first of data, and any later one with several names."""
        places, is_above_data = [], True
        for place in range(min(MOST_TITLE_ROWS, len(self._rows))):
            names = self._names_in(place)
            is_wide = len(self._filled(place)) > 1
            is_repeat = self._texts[place] in self._texts[:place]
            if not is_repeat and (names > 1 or (is_above_data and (names or is_wide))):
                places.append(place)
            is_above_data = is_above_data and not self._is_data(place)
        return places

    def _is_all_names(self, place: int) -> bool:
        """Whether nothing in the row speaks against a header, however like the others it is."""
        shapes = {self._shapes[place][column] for column in self._full}
        return shapes <= {CellShape.WORD, CellShape.NAME} and not self._has_recurring(place)

    def _follows_rival(self, place: int, odds: dict[int, float]) -> bool:
        """Whether the row right above is as full, and so could be the header or data."""
        if not place or self._is_set_apart(place):
            return False
        if len(self._filled(place - 1)) < len(self._filled(place)):
            return False
        return odds[place] < _IS_HEADER_BELOW_FULL_ROW or odds.get(place - 1, 0) >= odds[place]

    def _odds(self, place: int) -> float:
        texts = self._texts[place]
        if _is_numbered([text for text in texts if text]):
            return _CERTAIN
        odds = math.prod(self._cell_odds(place, column) for column in self._columns)
        capitals = {text[0].isupper() for text in texts if text[:1].isalpha()}
        return odds * _MIXED_CASE if len(capitals) > 1 and not self._names_in(place) else odds

    def _cell_odds(self, place: int, column: int) -> float:
        text, shape = self._texts[place][column], self._shapes[place][column]
        if not text:
            return _UNNAMED if column in self._full else 1
        if self._recurs(place, column) and not self._is_own_number(place, column):
            return _RECURS
        below = len(self._rows) - place - 1
        share_in_data = (self._alike(column, shape, place + 1) + 0.5) / (below + 1)
        odds = _SHARE_IN_HEADERS[shape] / share_in_data
        if self._is_name(place, column):
            return (
                max(odds, 1) * _CERTAIN if self._is_certain(text) else min(odds * _UNLIKE, _USUAL)
            )
        return 1 if self._is_own_number(place, column) else min(odds, _UNLIKE)

    def _is_own_number(self, place: int, column: int) -> bool:
        """`classify` heads the columns that had no name by their numbers."""
        texts = self._texts[place]
        return texts[column] == str(column + 1) and "confidence" in texts

    def _alike(self, column: int, shape: CellShape, first: int) -> int:
        """How many cells have this shape. Labels that repeat say nothing of a new word."""
        places = range(first, len(self._rows))
        found = Counter(self._texts[n][column] for n in places if self._shapes[n][column] is shape)
        if shape in (CellShape.WORD, CellShape.NAME, CellShape.CODE):
            return sum(count == 1 for count in found.values())
        return found.total()

    def _recurs(self, place: int, column: int) -> bool:
        row = self._texts[place]
        others = [other for other in self._texts[place + 1 :] if other[column] == row[column]]
        if not others or not row[column]:
            return False
        # Files joined end to end repeat their header.
        is_named = any(self._usual.is_usual(text) or self._is_certain(text) for text in row)
        return not is_named or any(other != row for other in others)

    def _has_recurring(self, place: int) -> bool:
        return any(self._recurs(place, column) for column in self._columns)

    def _is_certain(self, text: str) -> bool:
        return len(text) <= self._longest_certain and column_key(text) in self._certain

    def _is_name(self, place: int, column: int) -> bool:
        text = self._texts[place][column]
        if not self._is_certain(text) and not self._usual.is_usual(text):
            return False
        # Above single words and beside prose, `recenze` is one of the words.
        if self._usual.is_text(text) and not PROSE.isdisjoint(self._shapes[place]):
            below = {row[column] for row in self._shapes[place + 1 :]} - {CellShape.EMPTY}
            if below <= {CellShape.WORD}:
                return False
        return not self._recurs(place, column)

    def _names_in(self, place: int) -> int:
        return sum(self._is_name(place, column) for column in self._filled(place))

    def _filled(self, place: int) -> list[int]:
        return [column for column in self._columns if self._texts[place][column]]

    def _fits(self, place: int, column: int) -> bool:
        first = max(self._body, place + 1)
        shape = self._shapes[place][column]
        return self._recurs(place, column) or self._alike(column, shape, first) > 0

    def _is_data(self, place: int) -> bool:
        filled = self._filled(place)
        if len(filled) < 2 or not set(self._full) <= set(filled):
            return False
        return self._has_recurring(place) or all(self._fits(place, column) for column in filled)

    def _is_set_apart(self, place: int) -> bool:
        """Whether an empty row stands above."""
        above = self._rows[place - 1]
        return self._rows[place].number > above.number + above.lines

    def _titles(self) -> int:
        """Above a table without a header: lone cells that are set apart or unlike their column."""
        if len(self._full) < 2:
            return 0
        titles = 0
        for place in range(min(MOST_TITLE_ROWS, len(self._rows) - 1)):
            column, *others = self._filled(place)
            if others:
                break
            is_unlike = titles == place and not self._fits(place, column)
            if is_unlike or self._is_set_apart(place + 1):
                titles = place + 1
        return titles

    def _further_header_rows(self, header: int) -> int:
        below = [[row[n] for n in self._columns] for row in self._texts[header + 1 : header + 3]]
        if not below or below[0] == [self._texts[header][n] for n in self._columns]:
            return 0
        is_types = all(map(_ORANGE_TYPE.fullmatch, below[0]))
        if is_types and {"discrete", "string", "d", "s"} & set(below[0]):
            return 2 if all(map(_ORANGE_ROLE.fullmatch, below[-1])) else 1
        return 1 if self._names_in(header + 1) > 1 else 0  # The names in a second language.

    def _start_of_one_column(self) -> Start:
        """Any row could be a text, and one text too many does little harm. So doubt means data."""
        (column,) = self._columns
        self._check_is_split(self._texts[0][column])
        for place in range(min(_MOST_TITLES_OF_ONE_COLUMN + 1, len(self._rows))):
            if not self._is_name(place, column):
                continue
            if self._is_title_of_next(place, column):
                continue
            is_certain = self._is_certain(self._texts[place][column])
            is_unlike = not any(self._fits(above, column) for above in range(place))
            if place == 0 or self._is_set_apart(place) or (is_certain and is_unlike):
                return Start(place, place + 1)
            if is_certain:
                raise self._doubt(place)
        first, *below = (row[column] for row in self._shapes)
        words = words_of(self._texts[0][column])
        is_hinted = first is CellShape.NAME and any(map(self._usual.is_text, words))
        is_unlike = first not in below and len(below) > 2 and PROSE.issuperset(below[:3])
        is_header = is_unlike and (is_hinted or first is CellShape.WORD)
        return Start(0, 1) if is_header else Start(None, 0)

    def _is_title_of_next(self, place: int, column: int) -> bool:
        """`Recenze`, an empty row, and then `text`."""
        following = place + 1
        if following == len(self._rows):
            return False
        return self._is_set_apart(following) and self._is_name(following, column)

    def _check_is_split(self, first: str) -> None:
        """Excel puts a whole line into one cell when it expects another separator."""
        parts = re.split("[,;\t|]", first[:200])
        if sum(self._usual.is_usual(part.strip('"')) for part in parts) > 1 and " " not in first:
            raise FlektaError(
                f"{self._source.name} has a single column, headed {first[:60]!r}, so each row "
                "stands whole in one cell. Give the original file, or split it into columns."
            )

    def _doubt(self, place: int) -> FlektaError:
        number = self._rows[place].number
        cells = listed([text for text in self._texts[place] if text], 4)
        other = "the header's row" if place else "0 if there is no header"
        return FlektaError(
            f"Cannot tell whether row {number} of {self._source.name} ({cells}) is the header. "
            f"Pass --header-row {number} if so, or else {other}."
        )


def _is_numbered(names: Sequence[str]) -> bool:
    """Whether a program named the columns: `0`, `1`, `2`, or `Sloupec1`, `Sloupec2`."""
    stem = names[0].rstrip("01")
    first = 1 if stem and names[0].endswith("1") else 0
    numbered = [f"{stem}{number}" for number in range(first, first + len(names))]
    return len(names) > 1 and list(names) == numbered
