"""Bytes into text, a piece at a time."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from flekta.errors import FlektaError
from flekta.text.unpacking import Contents

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


class NotTextError(FlektaError):
    """A picture, a PDF or the like. In a folder it is left out and reported."""


def read_text(path: Path, legacy: Sequence[str] = (), encoding: str | None = None) -> str:
    """The whole of a file that a user wrote, such as a study or a treebank."""
    with path.open("rb") as file:
        pieces = Decoder(str(path), legacy, encoding).decode(Contents(file, str(path)).chunks)
        return plain_line_ends("".join(pieces))


class Decoder:
    """`encoding` is the one that was given, or the one found in what has been read so far."""

    def __init__(self, name: str, legacy: Sequence[str], encoding: str | None) -> None:
        self._name, self._legacy, self.encoding = name, legacy, encoding
        self._is_given = encoding is not None

    @property
    def has_guessed(self) -> bool:
        """Unicode proves itself. A legacy encoding is only the likeliest."""
        return not self._is_given and (self.encoding or "ascii").lower() not in _UNICODE

    def decode(self, chunks: Iterable[bytes], remedy: str = "Save it as UTF-8.") -> Iterator[str]:
        decoder = _incremental(self.encoding or "ascii")
        line, mark = 1, "\ufeff"
        try:
            for chunk in chunks:
                # ASCII says nothing about the letters that follow it.
                if not self._is_given and self.encoding in (None, "ascii"):
                    self.encoding = self._detected(chunk)
                    decoder = _incremental(self.encoding)
                yield decoder.decode(chunk).removeprefix(mark)
                line, mark = line + chunk.count(b"\n"), ""
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            problem = f"{self._name}, line {line}: this is not {self.encoding} text."
            raise FlektaError(f"{problem} {remedy}") from error

    def _detected(self, data: bytes) -> str:
        import chardet

        found = chardet.detect(
            data,
            max_bytes=len(data) + 1,
            include_encodings=[*_UNICODE, *self._legacy],
            no_match_encoding="utf-8",
            prefer_superset=True,
        )
        if found["encoding"] is None:
            raise NotTextError(f"{self._name} is not text, nor in a format that flekta reads.")
        return found["encoding"]


def _incremental(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Refuses codecs such as `zip`, which do not give text.
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise FlektaError(
            f"There is no encoding {encoding!r}. Some that exist: utf-8, utf-16, windows-1250."
        ) from None


def plain_line_ends(text: str) -> str:
    # `\r\r\n` is what Python's csv module leaves on Windows without `newline=""`.
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
