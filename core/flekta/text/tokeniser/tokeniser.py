"""The one tokeniser. It cuts each distinct piece of text once, and only ids are per token."""

from __future__ import annotations

import threading
from collections.abc import Sequence

import numpy as np
import regex

from flekta.arrays.cache import RaggedBuffer, Runs
from flekta.arrays.ragged import (
    Column,
    code_points,
    compact,
    lengths,
    objects,
    offsets_of,
    select_runs,
)
from flekta.hookspecs import hookimpl
from flekta.text.conventions import Orthography
from flekta.text.documents import Documents
from flekta.text.spelling import normalise
from flekta.text.tokeniser.interning import PieceNumbers, Pieces
from flekta.text.tokeniser.patterns import token_pattern
from flekta.text.tokeniser.sentences import SentenceSplitter

_CAPACITY = 9_000_000  # Characters of distinct pieces: some 750,000 words.


class Tokeniser:
    def __init__(self, orthography: Orthography) -> None:
        self._pattern = regex.compile(token_pattern(orthography))
        self._splitter = SentenceSplitter(orthography)
        self._lock = threading.Lock()
        self._forget()

    @hookimpl
    def tokenise(self, texts: Sequence[str]) -> Documents:
        pieces, cuts, forms = self._learn(" ".join(texts))
        piece_offsets, rows = select_runs(cuts.offsets, pieces.ids)
        known_ids = cuts.columns["form"].take(rows)
        # In the cache's order, which is that of their strings and analyses in memory.
        vocabulary, form_ids = compact(known_ids, len(forms.offsets))
        gaps = np.zeros(len(rows), np.uint8)
        gaps[piece_offsets[:-1]] = pieces.gaps
        starts = pieces.starts.repeat(np.diff(piece_offsets)) + cuts.columns["start"].take(rows)

        text_offsets = offsets_of(lengths(texts) + 1)
        token_offsets = starts.searchsorted(text_offsets).astype(np.int32)
        starts -= text_offsets[:-1].repeat(np.diff(token_offsets))
        flags = forms.columns["flags"].take(known_ids)
        begins = self._splitter.beginnings(flags, gaps, token_offsets)
        sentence_offsets = np.append(begins, True).nonzero()[0].astype(np.int32)
        return Documents(
            texts,
            Column(forms.columns["form"].take(vocabulary).tolist(), form_ids),
            forms.columns["spelling"].take(vocabulary).tolist(),
            starts,
            sentence_offsets,
            sentence_offsets.searchsorted(token_offsets).astype(np.int32),
        )

    def _forget(self) -> None:
        self._piece_numbers, self._cuts = PieceNumbers(), RaggedBuffer()
        self._form_numbers, self._forms = PieceNumbers(), RaggedBuffer()

    def _learn(self, text: str) -> tuple[Pieces, Runs, Runs]:
        """The text's pieces, every known piece's tokens, and every known form."""
        with self._lock:
            # The counts differ if an interrupt came in the middle of the last call.
            intact = self._piece_numbers.count == self._cuts.size
            if self._piece_numbers.characters > _CAPACITY or not intact:
                self._forget()
            pieces, unseen = self._piece_numbers.split(text)
            if unseen or not self._cuts.size:
                self._cuts.extend(self._cut(unseen))
            return pieces, self._cuts.snapshot(), self._forms.snapshot()

    def _cut(self, pieces: str) -> Runs:
        """Each piece's tokens: their forms, and where in the piece they start."""
        found = self._pattern.findall(pieces, concurrent=False)
        tokens, unseen = self._form_numbers.split(" ".join(found))
        self._forms.extend(self._describe(unseen.split()))
        # Positions here count the characters outside white space, which the two texts share.
        starts = tokens.starts - np.arange(len(tokens.ids), dtype=np.int32)
        spaces = (code_points(f" {pieces}") == ord(" ")).nonzero()[0]
        piece_starts = (spaces - np.arange(len(spaces))).astype(np.int32)
        offsets = starts.searchsorted(piece_starts).astype(np.int32)
        starts -= piece_starts[:-1].repeat(np.diff(offsets))
        return Runs(offsets, {"form": tokens.ids, "start": starts})

    def _describe(self, forms: list[str]) -> Runs:
        spellings = list(map(normalise, forms))
        flags = np.fromiter(map(self._splitter.flags, spellings), np.int16, len(forms))
        columns = {"form": objects(forms), "spelling": objects(spellings), "flags": flags}
        return Runs(np.arange(len(forms) + 1, dtype=np.int32), columns)
