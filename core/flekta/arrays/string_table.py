"""A table of distinct strings in one buffer of UTF-8, with no Python object for any of them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from flekta.arrays.cache import roomy_array
from flekta.arrays.ragged import Array, Bytes, Ints, code_points
from flekta.arrays.strings import Strings
from flekta.arrays.tables import Table
from flekta.runtime.kernels import kernel, subroutine
from flekta.runtime.locks import fork_safe_lock

EMPTY = 0  # The id of the empty string, in every table.

_LINE_FEED = 10
_MOST_BYTES_PER_CHARACTER = 4
_SIZE, _INDEXED, _HAS_SURROGATES = range(3)  # The items of `_Arrays.state`.


class _Arrays(NamedTuple):
    data: Bytes  # Each string is followed by a line feed.
    offsets: Ints  # Per string, and one more: where it starts in `data`.
    hashes: Ints  # Per string.
    slots: Ints  # A hash table of ids, at most half full. EMPTY marks a free slot.
    state: Ints


class StringTable(Table[str]):
    """Numbers strings in order of first appearance. Safe to share among threads."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = fork_safe_lock()
        self._size = 1  # What other threads may read, while the kernel adds more.
        self._arrays = _Arrays(
            data=np.full(4096, _LINE_FEED, np.uint8),
            offsets=np.minimum(np.arange(257, dtype=np.int32), 1),
            hashes=np.zeros(256, np.int32),
            slots=np.zeros(512, np.int32),
            state=np.array([1, 1, False], np.int32),
        )

    def __len__(self) -> int:
        return self._size

    @property
    def nbytes(self) -> int:
        size, arrays = len(self), self._arrays
        return super().nbytes + arrays.offsets.item(size) + 8 * size + arrays.slots.nbytes

    def add(self, strings: Sequence[str]) -> Ints:
        """Each string's id."""
        bounds = np.array(list(accumulate(map(len, strings), initial=0)), np.int32)
        spans = bounds.repeat(2)[1:-1].reshape(-1, 2)  # Each but the outer two ends and starts one.
        return self.add_spans(code_points("".join(strings)), spans)

    def add_spans(self, codes: Ints, spans: Ints) -> Ints:
        """The id of each string `codes[start:end]`, for rows of start and end."""
        ids = np.empty(len(spans), np.int32)
        intern = _intern.sized(12 * len(spans))
        with self._lock:
            done = intern(*self._arrays, codes, spans, 0, ids)
            while done < len(spans):
                self._grow(int(spans[done, 1] - spans[done, 0]))
                done = intern(*self._arrays, codes, spans, done, ids)
            self._size = self._arrays.state.item(_SIZE)
        return ids

    def take(self, ids: Array) -> list[str]:
        arrays = self._arrays
        data, offsets = arrays.data.data, arrays.offsets.data
        lines = [data[offsets[id_] : offsets[id_ + 1]] for id_ in ids.tolist()]
        strings = _split(b"".join(lines))
        if len(strings) > len(lines):  # Some string has a line feed of its own.
            return ["\n".join(_split(bytes(line))) for line in lines]
        return strings

    def _between(self, first: int, end: int) -> list[str]:
        arrays = self._arrays
        strings = _split(
            arrays.data[arrays.offsets.item(first) : arrays.offsets.item(end)].tobytes()
        )
        return strings if len(strings) == end - first else super()._between(first, end)

    def packed(self, ids: Array) -> Strings:
        data, offsets, _, _, state = self._arrays
        if state[_HAS_SURROGATES]:
            return super().packed(ids)
        starts, ends = offsets.take(ids), offsets[1:].take(ids) - 1
        return Strings(data, starts, ends, np.arange(len(ids))).compacted()

    def _grow(self, characters: int) -> None:
        """Make room for one more string of so many characters."""
        data, offsets, hashes, slots, state = self._arrays
        size, state = state.item(_SIZE), state.copy()
        used = offsets.item(size)
        wanted = used + _MOST_BYTES_PER_CHARACTER * characters + 1
        if wanted > len(data):
            data = _longer(data[:used], max(wanted, 3 * used))
        if size == len(hashes):
            offsets = _longer(offsets, 2 * size + 1)
            hashes = _longer(hashes, 2 * size)
            slots = roomy_array((4 * size,), np.int32)
            state[_INDEXED] = 1
        self._arrays = _Arrays(data, offsets, hashes, slots, state)


def _split(lines: bytes) -> list[str]:
    strings = lines.decode("utf-8", "surrogatepass").split("\n")
    strings.pop()
    return strings


def _longer(array: Array, size: int) -> Array:
    longer = roomy_array((size,), array.dtype)
    longer[: len(array)] = array
    return longer


@kernel
def _intern(
    data: Bytes, offsets: Ints, hashes: Ints, slots: Ints, state: Ints,
    codes: Ints, spans: Ints, first: int, ids: Ints,
) -> int:  # fmt: skip
    """Find or add the spans from `first` on. Gives the first for which there was no room."""
    mask = len(slots) - 1
    for old in range(state[_INDEXED], state[_SIZE]):
        slot = hashes[old] & mask
        while slots[slot] != EMPTY:
            slot = (slot + 1) & mask
        slots[slot] = old
    state[_INDEXED] = state[_SIZE]

    for span in range(first, len(spans)):
        start, end = spans[span, 0], spans[span, 1]
        if start == end:
            ids[span] = EMPTY
            continue
        if span >= 2 and start == spans[span - 2, 0] and end == spans[span - 2, 1]:
            ids[span] = ids[span - 2]  # Lemmas and stems take turns, and readings share them.
            continue
        new = state[_SIZE]
        tail = offsets[new] + 0  # Widened, so that the subroutines are compiled only once.
        if new == len(hashes) or tail + _MOST_BYTES_PER_CHARACTER * (end - start) >= len(data):
            return span
        # The string is spelt where it will lie if it turns out to be new.
        place, digest = tail, 0
        for position in range(start, end):
            code = codes[position]
            digest = (digest * 1_000_003 + code + 1) & 0x7FFFFFFF
            if code < 0x800:  # One byte or two, without a branch that accents would make a guess.
                is_wide = int(code >= 0x80)
                data[place] = code + is_wide * ((0xC0 | code >> 6) - code)
                data[place + 1] = 0x80 | code & 0x3F
                place += 1 + is_wide
            else:
                place = _encode(code, data, place, state)
        digest = (digest * 0x9E3779B1 >> 24) & 0x7FFFFFFF

        slot = digest & mask
        while slots[slot] != EMPTY and not _is_equal(data, offsets, slots[slot], tail, place):
            slot = (slot + 1) & mask
        if slots[slot] == EMPTY:
            data[place] = _LINE_FEED
            offsets[new + 1] = place + 1
            hashes[new] = digest
            state[_SIZE] = new + 1
            slots[slot] = new
            state[_INDEXED] = new + 1
        ids[span] = slots[slot]
    return len(spans)


@subroutine
def _encode(code: int, data: Bytes, place: int, state: Ints) -> int:
    """Write a character of three or four bytes as UTF-8, and give the place after it."""
    size = 4 if code >= 0x10000 else 3
    if 0xD800 <= code < 0xE000:
        state[_HAS_SURROGATES] = 1
    rest = code
    for byte in range(size - 1, 0, -1):
        data[place + byte] = 0x80 | rest & 0x3F
        rest >>= 6
    data[place] = (0xF00 >> size) & 0xFF | rest
    return place + size


@subroutine
def _is_equal(data: Bytes, offsets: Ints, id_: int, start: int, end: int) -> bool:
    """Whether a stored string is `data[start:end]`."""
    stored = offsets[id_]
    if offsets[id_ + 1] - 1 - stored != end - start:
        return False
    step = 0
    while start + step < end and data[stored + step] == data[start + step]:
        step += 1
    return start + step == end
