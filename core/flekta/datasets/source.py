"""One file or stream being read: unpacked, decoded and cut at line ends, a piece at a time."""

from __future__ import annotations

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import chain
from typing import BinaryIO

from flekta.datasets.decoding import decode
from flekta.datasets.roles import ColumnNames
from flekta.errors import FlektaError
from flekta.text import limits

_CHUNK_BYTES = 1 << 20


class Source:
    """`head` and `opening` may be looked at freely; the contents can be taken once."""

    def __init__(self, name: str, file: BinaryIO, names: ColumnNames) -> None:
        self.name, self.options, self.names = name, names.options, names
        self._file = file
        self.head, self._chunks = _peek(iter(partial(file.read, _CHUNK_BYTES), b""))
        self._packed = self.head.startswith(b"\x1f\x8b")
        if self._packed:
            self.head, self._chunks = _peek(self._unpack(self._chunks))

    def _unpack(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        packed, size = _Stream(chunks), 0
        try:
            with gzip.GzipFile(fileobj=packed) as file:
                while chunk := file.read(_CHUNK_BYTES):
                    size += len(chunk)
                    limits.check_expansion(self.name, packed.position, size)
                    yield chunk
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise FlektaError(f"{self.name} is a damaged or cut-off gzip file: {error}.") from error

    def seekable(self) -> BinaryIO:
        """For formats whose index stands at the end."""
        if self._packed or not self._file.seekable():
            return io.BytesIO(b"".join(self._chunks))
        self._file.seek(0)
        return self._file

    @cached_property
    def _decoded(self) -> tuple[str, Iterator[str]]:
        pieces = decode(self._chunks, self.name, self.options.encoding, self.names.habits.encodings)
        first = next(pieces, "")
        return first, chain([first], pieces)

    @property
    def opening(self) -> str:
        """Up to a megabyte of the text, with plain line ends."""
        return _plain_line_ends(self._decoded[0])

    def text(self) -> str:
        """The whole as one document, with its line ends as they are."""
        pieces, size = [], 0
        for piece in self._decoded[1]:
            pieces.append(piece)
            size += len(piece)
            limits.check_document(self.name, size, "If each line is a document, pass --lines.")
        return "".join(pieces)

    def pieces(self) -> Iterator[str]:
        """The text cut anywhere, with every line ending in `\\n`."""
        held = ""
        for piece in self._decoded[1]:
            piece, held = held + piece, ""
            if piece.endswith("\r"):  # Its `\n` may open the next piece.
                piece, held = piece[:-1], "\r"
            yield _plain_line_ends(piece)
        yield _plain_line_ends(held)

    def utf8(self) -> Iterator[bytes]:
        return (piece.encode(errors="replace") for piece in self.pieces())

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self._runs_of_lines())

    def _runs_of_lines(self) -> Iterator[list[str]]:
        unfinished: list[str] = []
        for piece in self.pieces():
            *lines, rest = piece.split("\n")
            if lines:
                lines[0], unfinished = "".join([*unfinished, lines[0]]), []
            unfinished.append(rest)
            limits.check_document(f"A line of {self.name}", sum(map(len, unfinished)))
            yield lines
        # DOS programs end a file with Ctrl-Z.
        if last := "".join(unfinished).removesuffix("\x1a"):
            yield [last]


class _Stream(io.RawIOBase):
    """Chunks as a file again, counting the bytes that were taken."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._current = io.BytesIO()
        self.position = 0

    def read(self, size: int = -1) -> bytes:
        data = self._current.read(size)
        if len(data) < size:
            self._current = io.BytesIO(next(self._chunks, b""))
            data += self._current.read(size - len(data))
        self.position += len(data)
        return data


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = next(chunks, b"")
    return head, chain([head], chunks)


def _plain_line_ends(text: str) -> str:
    # `\r\r\n` is what Python's csv module leaves on Windows without `newline=""`.
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
