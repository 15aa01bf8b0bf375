"""Plain tables for people. `flekta --help` imports this module, so it imports next to nothing."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot steer the terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


class AlignedColumns:
    """A plain table of any length, written a part at a time. Columns widen when they must."""

    def __init__(self, widest: int | None = None) -> None:
        self._widest = widest  # A longer cell pushes only its own row aside.
        self._widths: list[int] = []

    def lines(self, columns: Mapping[str, Sequence[str]]) -> str:
        """The rows of these columns, under their names if they are the first."""
        is_first = not self._widths
        self._widths = self._widths or [0] * len(columns)
        shown = []
        for number, (name, cells) in enumerate(columns.items()):
            column = list(map(printable, [name, *cells] if is_first else cells))
            needed = max(map(len, column), default=0)
            self._widths[number] = max(self._widths[number], min(needed, self._widest or needed))
            shown.append(column)
        rows = ("  ".join(map(str.ljust, row, self._widths)) for row in zip(*shown, strict=True))
        return "".join(row.rstrip() + "\n" for row in rows)
