"""Where the words, sentences and comments of some CoNLL-U lie, found by array operations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np

from flekta.arrays.ragged import Array, offsets_of
from flekta.errors import FlektaError
from flekta.formats import arrow
from flekta.formats.conllu.treebank import WORD_ID, parse_treebank

# A line's first eight bytes are compared as one number.
_USUAL_COMMENTS = [int.from_bytes(start, "little") for start in (b"# text =", b"# sent_i")]


class Lines:
    """A row is a line of ten columns other than an empty node. `data` ends with a blank line."""

    def __init__(self, data: bytes, name: str, first_line: int) -> None:
        self._name, self._first_line = name, first_line
        self._mark(data)
        if (self._bytes[self._ends - 1] == ord(" ")).any():  # Editors leave `SpaceAfter=No `.
            self._mark(b"\n".join([line.rstrip(b" ") for line in data.split(b"\n")]))
        self.starts = np.append(0, self._ends[:-1] + 1)
        initials = self._bytes[self.starts]
        is_blank = initials == ord("\n")
        for line in np.flatnonzero((initials == ord(" ")) | (initials == ord("\t"))).tolist():
            is_blank[line] = self.line(line).isspace()
        self._comments = np.flatnonzero(initials == ord("#"))
        self.rows = np.flatnonzero(~is_blank & (initials != ord("#")))
        self._first_tabs = np.searchsorted(self._tabs, self.starts[self.rows])
        if (np.searchsorted(self._tabs, self._ends[self.rows]) - self._first_tabs != 9).any():
            self._refuse()
        self._read_ids(is_blank.cumsum())

    def _mark(self, data: bytes) -> None:
        self.data, self._bytes = data, np.frombuffer(data, np.uint8)
        marks = np.flatnonzero(self._bytes <= ord("\n"))
        found = self._bytes[marks]
        self._ends, self._tabs = marks[found == ord("\n")], marks[found == ord("\t")]

    def __len__(self) -> int:
        return len(self._ends)

    def line(self, number: int) -> str:
        return self.data[self.starts[number] : self._ends[number]].decode()

    def place(self, number: int) -> str:
        return f"{self._name}, line {self._first_line + number}"

    def cells(self, first: int, last: int, rows: Array | slice = slice(None)) -> Any:
        """Columns `first` to `last`, counted from 0, as one Arrow string for each of the rows."""
        tabs, lines = self._first_tabs[rows], self.rows[rows]
        starts = self._tabs[tabs + first - 1] + 1 if first else self.starts[lines]
        ends = self._tabs[tabs + last] if last < 9 else self._ends[lines]
        return arrow.from_spans(self._bytes, starts, ends)

    def unusual_comments(self) -> Iterator[tuple[int, int]]:
        """The line and sentence of each comment but `text` and `sent_id`."""
        window = np.minimum(self.starts[self._comments, None] + np.arange(8), len(self.data) - 1)
        lines = self._comments[~np.isin(self._bytes[window].view("<i8")[:, 0], _USUAL_COMMENTS)]
        sentences = np.searchsorted(self.last_lines, lines)
        return zip(lines.tolist(), sentences.tolist(), strict=True)

    def _read_ids(self, paragraphs: Array) -> None:
        """Find the tokens and sentences. `paragraphs` numbers each line's run of filled lines."""
        ids = arrow.interned(self.cells(0, 0))
        matches = [WORD_ID.fullmatch(id_) or self._refuse() for id_ in ids.values]
        is_empty_node = np.array([match[2] == "." for match in matches], np.bool_)[ids.ids]
        self.has_empty_nodes = bool(is_empty_node.any())
        self.rows, self._first_tabs = self.rows[~is_empty_node], self._first_tabs[~is_empty_node]
        kept = ids.ids[~is_empty_node]
        is_word = np.array([match[2] is None for match in matches], np.bool_)[kept]
        firsts = np.array([int(match[1]) for match in matches], np.int64)[kept]
        lasts = np.array([int(match[3] or match[1]) for match in matches], np.int64)[kept]

        opens = np.diff(paragraphs[self.rows], prepend=-1) > 0
        bounds = np.append(np.flatnonzero(opens), len(opens))
        words_before = offsets_of(is_word)
        expected = words_before[:-1] + 1 - words_before[bounds[:-1]].repeat(np.diff(bounds))
        has_empty_form = np.diff(self._tabs)[self._first_tabs] == 1
        if (firsts != expected).any() or has_empty_form.any():
            self._refuse()

        is_token = np.ones(len(is_word), np.bool_)
        self.ranges: dict[int, int] = {}  # By a multi-word token's row: how many words follow it.
        for row in np.flatnonzero(~is_word).tolist():
            size = self.ranges[row] = int(lasts[row] - firsts[row]) + 1
            words = slice(row + 1, row + 1 + size)
            if size < 1 or (is_word[words] & ~opens[words]).sum() != size:
                self._refuse()
            is_token[words] = False
        self.tokens = np.flatnonzero(is_token)
        # Each token's first word.
        self.word_rows = np.where(is_word[self.tokens], self.tokens, self.tokens + 1)
        self.sentence_offsets = offsets_of(is_token)[bounds]
        self.last_lines = self.rows[bounds[1:] - 1]

    def _refuse(self) -> NoReturn:
        """The plain reader finds the line and says what is wrong with it."""
        list(parse_treebank(self.data.decode().split("\n"), self._name, self._first_line))
        raise FlektaError(f"{self.place(0)}: what follows is not well-formed CoNLL-U.")
