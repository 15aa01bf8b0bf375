"""Bytes into text."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator, Sequence

from flekta.errors import FlektaError

_UNICODE = ("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_REMEDY = "If you know how it was saved, say so with --encoding; otherwise save it again as UTF-8."


class NotTextError(FlektaError):
    """A picture, a PDF or the like. In a folder it is left out and reported."""


def decode(
    chunks: Iterable[bytes], name: str, encoding: str | None, legacy: Sequence[str]
) -> Iterator[str]:
    """The first chunk that is not plain ASCII decides the encoding, however late it comes."""
    decoder = _decoder(encoding) if encoding else None
    line, at_start = 1, True
    try:
        for chunk in chunks:
            if decoder is None and not (chunk.isascii() and b"\0" not in chunk):
                encoding = _encoding_of(chunk, name, legacy)
                decoder = _decoder(encoding)
            text = decoder.decode(chunk) if decoder else chunk.decode("ascii")
            yield text.removeprefix("\ufeff") if at_start else text
            line, at_start = line + chunk.count(b"\n"), False
        if decoder:
            yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise FlektaError(f"{name}, line {line}: this is not {encoding} text. {_REMEDY}") from error


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Refuses codecs such as `zip`, which do not give text.
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise FlektaError(
            f"There is no encoding {encoding!r}. Some that exist: utf-8, utf-16, windows-1250."
        ) from None


def _encoding_of(data: bytes, name: str, legacy: Sequence[str]) -> str:
    if b"\0" not in data and _is_mostly_utf8(data):
        return "utf-8"
    import chardet

    found = chardet.detect(
        data, include_encodings=[*_UNICODE, *legacy], max_bytes=len(data), no_match_encoding="utf-8"
    )
    if found["encoding"] is None:
        if data.count(b"\0") * 20 < len(data) and _is_mostly_utf8(data):
            return "utf-8"  # Text with a stray control character, as scraping leaves.
        raise NotTextError(f"{name} is not text, nor in a format that flekta reads.")
    return found["encoding"]


def _is_mostly_utf8(data: bytes) -> bool:
    """UTF-8 with a few bad bytes must be refused: as a legacy encoding, `ř` would become `Ĺ™`."""
    text, used = codecs.utf_8_decode(data, "ignore", False)
    bad = used - len(text.encode())
    good = len(text) - len(text.encode("ascii", "ignore"))
    if not bad:
        return good > 0 or used == len(data)
    return good > bad or (good > 3 and good * 3 > bad)
