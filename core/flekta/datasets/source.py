"""One file or stream being read: unpacked, decoded and cut at line ends, a piece at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from flekta.datasets.columns import Roles, usual_names
from flekta.datasets.options import ReadRequest
from flekta.errors import FlektaError
from flekta.runtime import limits
from flekta.text import decoding
from flekta.text.decoding import Contents, Decoder, plain_line_ends

_REMEDY = "If you know how it was saved, say so with --encoding; otherwise save it again as UTF-8."
_LONGEST_OPENING = 1 << 23
_UNDECODED = re.compile("[\udc80-\udcff]")


class BadRecord(NamedTuple):
    """Stands in the place of a record that `--on-error skip` passes over."""

    error: str


@dataclass
class ReadingChoices:
    """What the readers decided about a file, to be told to the user."""

    roles: Roles | None = None  # Only a table has them.
    sheet: str = ""  # Where there was a choice.
    sheet_member: str = ""  # In xlsx, the sheet's file in the zip archive.
    has_header: bool = True
    title_rows: int = 0
    is_own_output: bool = False
    records: int = 0  # Of JSON, so far.
    text_fields: set[str] | None = None  # Those of its first record that are named like a text.


class Source:
    """`head` and `opening` may be looked at freely; the contents can be taken once.

    The lines of a `Pipe` stop when it runs dry, and can be taken again until `has_ended`.
    """

    def __init__(self, name: str, file: BinaryIO, request: ReadRequest) -> None:
        self.name, self.request, self.options = name, request, request.options
        self.usual = usual_names(request.habits)
        # Only `records` looks for the bytes that this leaves undecoded.
        options = request.options
        is_by_line = options.lines or options.format == "jsonl" or ".jsonl" in name.lower()
        errors = "surrogateescape" if is_by_line and options.skipped is not None else "strict"
        self.decoder = Decoder(name, request.habits.encodings, options.encoding, errors)
        self.contents = Contents(file, name)
        self.head = self.contents.head
        self.findings = ReadingChoices()
        self._file = file
        self._lines_taken = 0
        self._is_opening_whole = False
        self.has_ended = True

    def bad_record(self, error: str) -> BadRecord:
        """Raises the error, unless the user asked to skip such records."""
        if self.options.skipped is None:
            raise FlektaError(error)
        return BadRecord(error)

    @cached_property
    def _rest(self) -> Iterator[str]:
        return self.decoder.decode(self.contents.chunks, _REMEDY)

    @cached_property
    def _first_pieces(self) -> list[str]:
        return [next(self._rest)]

    @cached_property
    def opening(self) -> str:
        """The start of the text, with plain line ends."""
        return plain_line_ends("".join(self._first_pieces))

    @property
    def is_opening_cut(self) -> bool:
        """Whether the text may go on after `opening`, perhaps in the middle of a row."""
        return not self._is_opening_whole and len(self.head) == decoding.CHUNK_BYTES

    def extend_opening(self) -> bool:
        """Doubles `opening`, unless it is the whole text or already very long."""
        if not self.is_opening_cut or len(self.opening) > _LONGEST_OPENING:
            return False
        wanted = len(self._first_pieces)
        more = list(islice(self._rest, wanted))
        self._is_opening_whole = len(more) < wanted
        self._first_pieces.extend(more)
        del self.opening
        return True

    def text(self) -> str:
        """The whole as one document, with its line ends as they are."""
        pieces, size = [], 0
        for piece in chain(self._first_pieces, self._rest):
            pieces.append(piece)
            size += len(piece)
            limits.check_document(self.name, size, "If each line is a document, pass --lines.")
        return "".join(pieces)

    def pieces(self) -> Iterator[str]:
        """The text cut anywhere, with every line ending in `\\n`."""
        held = ""
        for piece in chain(self._first_pieces, self._rest):
            piece, held = held + piece, ""
            if piece.endswith("\r"):  # Its `\n` may open the next piece.
                piece, held = piece[:-1], "\r"
            yield plain_line_ends(piece)
        yield plain_line_ends(held)

    def utf8(self) -> Iterator[bytes]:
        return (piece.encode(errors="replace") for piece in self.pieces())

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self._until_dry())

    def records(self) -> Iterator[tuple[int, str | BadRecord]]:
        """The numbered lines of a format in which each stands alone, so that one can be skipped."""
        skips = self.options.skipped is not None
        for line in self.lines():
            self._lines_taken += 1
            if skips and _UNDECODED.search(line):
                place = f"{self.name}, line {self._lines_taken}"
                yield self._lines_taken, BadRecord(f"{place}: this is not {self.decoder.encoding}.")
            else:
                yield self._lines_taken, line

    def _until_dry(self) -> Iterator[list[str]]:
        self.has_ended = True
        for lines in self._runs_of_lines:
            yield lines
            if getattr(self._file, "is_dry", False):
                self.has_ended = False
                return

    @cached_property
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
