"""The bytes that a file or stream holds, gzipped or not."""

from __future__ import annotations

import io
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from flekta.errors import FlektaError
from flekta.runtime import limits

_CHUNK_BYTES = 1 << 18


class Contents:
    """`head` may be looked at freely. The whole can be taken once, as `chunks` or `seekable`."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        start = file.read(_CHUNK_BYTES)
        self._file, self._is_packed = file, start.startswith(b"\x1f\x8b")
        stored = chain([start], iter(partial(file.read, _CHUNK_BYTES), b""))
        chunks = _unpacked(stored, name) if self._is_packed else stored
        self.head = next(chunks)
        self.chunks = chain([self.head], chunks)

    def seekable(self) -> BinaryIO:
        """For formats whose index stands at the end."""
        if self._is_packed or not self._file.seekable():
            return io.BytesIO(b"".join(self.chunks))
        self._file.seek(0)
        return self._file


def _unpacked(chunks: Iterable[bytes], name: str) -> Iterator[bytes]:
    # The gzip module works 8 kB at a time, and would wait for the GIL after each.
    member, packed, size, held = zlib.decompressobj(zlib.MAX_WBITS | 16), 0, 0, bytearray()
    try:
        for data in chunks:
            packed += len(data)
            while data := data.lstrip(b"\0") if member.eof else data:
                member = zlib.decompressobj(zlib.MAX_WBITS | 16) if member.eof else member
                held += member.decompress(data, _CHUNK_BYTES - len(held))
                data = member.unused_data or member.unconsumed_tail
                if len(held) == _CHUNK_BYTES:
                    size += len(held)
                    limits.check_expansion(name, packed, size)
                    yield bytes(held)
                    held.clear()
        if not member.eof:
            raise zlib.error("its end is missing")
    except zlib.error as error:
        raise FlektaError(f"{name} is a damaged or cut-off gzip file: {error}.") from error
    yield bytes(held)
