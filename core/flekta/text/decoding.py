"""A file's bytes, gzipped or not, into text, a piece at a time."""

from __future__ import annotations

import codecs
import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from flekta.errors import FlektaError
from flekta.runtime import limits

CHUNK_BYTES = 1 << 18
_GZIP = zlib.MAX_WBITS | 16
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# chardet is surer than this of most real legacy text, and less sure of UTF-8 with a broken byte.
_SURE_OF_LEGACY = 0.2
# ftfy finds mojibake at one in three accented letters of misread UTF-8, and next to none elsewhere.
_LETTERS_PER_MOJIBAKE = 20


class NotTextError(FlektaError):
    """A picture, or a format that is not read. In a folder it is left out and reported."""


def read_text(path: Path, legacy: Sequence[str] = (), encoding: str | None = None) -> str:
    """The whole of a file that a user wrote, such as a study or a treebank."""
    with path.open("rb") as file:
        pieces = Decoder(str(path), legacy, encoding).decode(Contents(file, str(path)).chunks)
        return plain_line_ends("".join(pieces))


class Contents:
    """The bytes that a file or stream holds, unpacked if it is gzipped.

    `head` may be looked at freely. The whole can be taken as `chunks`, once, or as `seekable`.
    """

    def __init__(self, file: BinaryIO, name: str) -> None:
        start = file.read(CHUNK_BYTES)
        self._file, self._name = file, name
        self._is_packed = start.startswith(b"\x1f\x8b")
        self._copy: BinaryIO | None = None
        self.packed_bytes = 0  # Of a gzipped file, how much has been unpacked.
        stored = chain([start], iter(partial(file.read, CHUNK_BYTES), b""))
        chunks = self._within_limit(self._unpacked(stored)) if self._is_packed else stored
        self.head = next(chunks)
        self.chunks = chain([self.head], chunks)

    def seekable(self) -> BinaryIO:
        """For formats whose index stands at the end."""
        if self._copy is None and (self._is_packed or not self._file.seekable()):
            self._copy = io.BytesIO(b"".join(self.chunks))
        file = self._copy or self._file
        file.seek(0)
        return file

    def check_rows(self, rows: int) -> None:
        """For a format whose rows are not lines."""
        if self._is_packed:
            limits.check_expansion(self._name, self.packed_bytes, limits.BYTES_PER_ROW * rows)

    def _unpacked(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        # The gzip module works 8 kB at a time, and would wait for the GIL after each.
        member, held = zlib.decompressobj(_GZIP), bytearray()
        try:
            for data in chunks:
                while data:
                    if member.eof:  # Files may be joined end to end, and padded with zeros.
                        data = data.lstrip(b"\0")
                        member = zlib.decompressobj(_GZIP) if data else member
                        continue
                    held += member.decompress(data, CHUNK_BYTES - len(held))
                    rest = member.unused_data or member.unconsumed_tail
                    self.packed_bytes += len(data) - len(rest)
                    data = rest
                    if len(held) == CHUNK_BYTES:
                        yield bytes(held)
                        held.clear()
            if not member.eof:
                raise zlib.error("its end is missing")
        except zlib.error as error:
            problem = f"{self._name} is a damaged or cut-off gzip file: {error}."
            raise FlektaError(problem) from error
        yield bytes(held)

    def _within_limit(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Holds back what may yet pass the limit, so that a refusal does not wait for any work."""
        held: list[bytes] = []
        size = 0
        for chunk in chunks:
            lines = chunk.count(b"\n") or chunk.count(b"\r")
            size += len(chunk) + limits.BYTES_PER_ROW * lines
            limits.check_expansion(self._name, self.packed_bytes, size)
            held.append(chunk)
            if size <= limits.EXPANSION_RATIO * self.packed_bytes:
                yield from held
                held.clear()
        yield from held


class Decoder:
    """`encoding` is the one that was given, or the one found in what has been read so far."""

    def __init__(
        self, name: str, legacy: Sequence[str], encoding: str | None, errors: str = "strict"
    ) -> None:
        self._errors = errors
        self._name, self._legacy, self.encoding = name, legacy, encoding
        self._is_given = encoding is not None

    @property
    def has_guessed(self) -> bool:
        """Unicode proves itself. A legacy encoding is only the likeliest."""
        return not self._is_given and (self.encoding or "ascii").lower() not in _UNICODE

    def decode(self, chunks: Iterable[bytes], remedy: str = "Save it as UTF-8.") -> Iterator[str]:
        decoder = _incremental(self.encoding or "ascii", self._errors)
        line, mark = 1, "\ufeff"
        try:
            for chunk in chunks:
                # ASCII says nothing about the letters that follow it.
                if not self._is_given and self.encoding in (None, "ascii"):
                    self.encoding = self._detected(chunk)
                    decoder = _incremental(self.encoding, self._errors)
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
            prefer_superset=not data.isascii(),  # ASCII must not become Windows-1252.
        )
        if found["encoding"] is None:
            raise NotTextError(f"{self._name} is not text, nor in a format that flekta reads.")
        if found["encoding"].lower() in _UNICODE:
            return found["encoding"]
        # Short texts and capitals leave chardet unsure too, so its doubt alone is no refusal.
        is_unsure = found["confidence"] < _SURE_OF_LEGACY
        if data.startswith(codecs.BOM_UTF8) or (is_unsure and _is_garbled(data, found["encoding"])):
            return "utf-8"  # Decoding then stops at the broken byte.
        return found["encoding"]


def _is_garbled(data: bytes, encoding: str) -> bool:
    """Whether ftfy finds mojibake when the data is read in this legacy encoding."""
    from ftfy.badness import badness
    from ftfy.fixes import decode_inconsistent_utf8

    high_bytes = len(data) - len(data.decode("ascii", "ignore"))
    if badness(data.decode(encoding, "replace")) * _LETTERS_PER_MOJIBAKE > high_bytes:
        return True
    # `gĂłl` looks harmless to it, but it knows the same bytes as `gÃ³l`. Each letter mended is two.
    mended = len(data) - len(decode_inconsistent_utf8(data.decode("latin-1")))
    return 3 * mended >= high_bytes


def _incremental(encoding: str, errors: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Refuses codecs such as `zip`, which do not give text.
        return codecs.getincrementaldecoder(encoding)(errors)
    except (LookupError, ValueError):
        raise FlektaError(
            f"There is no encoding {encoding!r}. Some that exist: utf-8, utf-16, windows-1250."
        ) from None


def plain_line_ends(text: str) -> str:
    # `\r\r\n` is what Python's csv module leaves on Windows without `newline=""`.
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
