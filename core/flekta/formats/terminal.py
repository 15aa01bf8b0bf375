"""Plain tables for people, and analysed text as one such table per sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:  # `flekta --help` imports this module, and must not wait for numpy.
    from flekta.text.analyses import Analysis
    from flekta.text.documents import Documents
    from flekta.text.tokens import Sentence, Token

_HEADER = ("form", "lemma", "upos", "chunk", "analysis")
_WIDEST = 40  # One long address must not push the whole sentence aside.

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


class TokenTableWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    @staticmethod
    def encode(documents: Documents) -> bytes:
        lines = []
        for name, document in zip(documents.metadata.ids or (), documents, strict=True):
            lines.append(printable(f"# {name}") + "\n")
            for sentence in document.sentences:
                columns = zip(_HEADER, zip(*_rows(sentence), strict=True), strict=True)
                filled = {heading: cells for heading, cells in columns if any(cells)}
                lines.append(AlignedColumns(_WIDEST).lines(filled) + "\n")
        return "".join(lines).encode(errors="backslashreplace")

    def write(self, encoded: bytes) -> None:
        self._file.write(encoded)

    def close(self) -> None:
        self._file.flush()


def _rows(sentence: Sentence) -> Iterator[tuple[str, ...]]:
    groups = {
        token.index: f"{chunk.kind}:{number}"
        for number, chunk in enumerate(sentence.chunks, 1)
        for token in chunk.tokens
    }
    for token in sentence:
        for line, (mark, analysis) in enumerate(_readings(token)):
            yield (
                "" if line else token.form,
                mark + analysis.lemma,
                analysis.upos,
                "" if line else groups.get(token.index, ""),
                dict(analysis.extras).get("Analysis", analysis.feats),
            )


def _readings(token: Token) -> list[tuple[str, Analysis]]:
    chosen = token.analysis
    if token.batch.candidates is None:
        return [("", chosen)]
    return [("* ", chosen), *(("  ", other) for other in token.candidates if other != chosen)]
