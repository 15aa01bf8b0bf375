"""Analysed text as a table for people, one block per sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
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


class TokenTableWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    @staticmethod
    def encode(documents: Documents) -> bytes:
        lines = []
        for name, document in zip(documents.metadata.ids or (), documents, strict=True):
            lines.append(printable(f"# {name}"))
            for sentence in document.sentences:
                lines += [*_aligned([_HEADER, *_rows(sentence)]), ""]
        return "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")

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


def _aligned(rows: list[tuple[str, ...]]) -> Iterator[str]:
    columns = [
        list(map(printable, column)) for column in zip(*rows, strict=True) if any(column[1:])
    ]
    widths = [min(max(map(len, column)), _WIDEST) for column in columns]
    for row in zip(*columns, strict=True):
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
