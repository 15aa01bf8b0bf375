"""Standard input that another program writes a line at a time, waiting for each answer."""

from __future__ import annotations

import json
import os
import stat
import threading
from contextlib import suppress
from queue import Empty, Queue
from typing import BinaryIO

from flekta.datasets.options import ReadOptions

_READ_BYTES = 1 << 16
_READS_AHEAD = 16
# A writer that has just filled the pipe is about to go on, and is given this long to do so.
_FLOOD_BYTES, _SECONDS_FOR_FLOOD = 1 << 15, 0.05


def is_pipe(file: BinaryIO) -> bool:
    """Whether reading may have to wait for a writer, as it does with a terminal too."""
    with suppress(OSError, ValueError):
        return not stat.S_ISREG(os.fstat(file.fileno()).st_mode)
    return False


class Pipe:
    """If each line is a document, `read` gives the lines that are waiting, however few.

    Any other input is read like a file. A thread does the reading, since Windows cannot be asked
    whether a pipe holds anything.
    """

    def __init__(self, file: BinaryIO, options: ReadOptions) -> None:
        self._queue: Queue[bytes | OSError] = Queue(_READS_AHEAD)
        self._held = bytearray()
        self._has_ended = False
        self._since_pause = 0  # Bytes.
        self.is_dry = False  # The last read took all that was waiting, and more may come.
        threading.Thread(target=self._fetch, args=(file.fileno(),), daemon=True).start()
        self._wait_for_line(_READ_BYTES * _READS_AHEAD)
        self.format = _format_by_line(bytes(self._held).partition(b"\n")[0], options)

    def _fetch(self, descriptor: int) -> None:
        try:
            while data := os.read(descriptor, _READ_BYTES):
                self._queue.put(data)
            self._queue.put(b"")
        except OSError as error:
            self._queue.put(error)

    def _take(self, seconds: float | None) -> bytes:
        """What comes within so long, or at all for `None`."""
        try:
            data = self._queue.get(timeout=seconds)
        except Empty:
            return b""
        if isinstance(data, OSError):
            raise data
        self._held += data
        self._since_pause += len(data)
        self._has_ended = not data
        return data

    def _wait_for_line(self, limit: int) -> None:
        has_line = b"\n" in self._held
        while not has_line and not self._has_ended and len(self._held) < limit:
            has_line = b"\n" in self._take(None)

    def read(self, size: int) -> bytes:
        self.is_dry = False
        if self.format:
            self._wait_for_line(size)
        while len(self._held) < size and not self._has_ended and not self.is_dry:
            patience = _SECONDS_FOR_FLOOD if self._since_pause >= _FLOOD_BYTES else 0
            data = self._take(patience if self.format else None)
            self.is_dry = not data and not self._has_ended
        end = size
        if self.is_dry:
            end, self._since_pause = self._held.rfind(b"\n") + 1, 0
        data = bytes(self._held[:end])
        del self._held[:end]
        return data

    def seekable(self) -> bool:
        return False


def _format_by_line(first: bytes, options: ReadOptions) -> str | None:
    """`text` or `jsonl`, if the options or the first line show that each line is a document."""
    is_packed_or_wide = first.startswith((b"\x1f\x8b", b"\xff\xfe", b"\xfe\xff")) or b"\0" in first
    if is_packed_or_wide:
        return None
    if options.format == "jsonl":
        return "jsonl"
    if options.lines and options.format in (None, "text"):
        return "text"
    record = None
    with suppress(ValueError, RecursionError):
        record = json.loads(first.decode("utf-8-sig", "replace"), strict=False)
    if options.format:
        return None
    if not isinstance(record, dict):
        # A first record that is broken, and not the start of one that goes on in the next line.
        is_broken = first.startswith(b'{"') and not first.rstrip().endswith((b"{", b"[", b","))
        return "jsonl" if is_broken and options.skipped is not None else None
    # A whole JSON file may stand on one line, too. It wraps its records in a list.
    values = record.values()
    wraps = any(isinstance(v, list) and v and isinstance(v[0], dict | list) for v in values)
    is_record = any(isinstance(value, str) for value in values) and (not wraps or "text" in record)
    return "jsonl" if is_record else None
