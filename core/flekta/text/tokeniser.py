"""The one tokeniser. It cuts each distinct piece of text once, and only ids are per token."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import regex

from flekta.hookspecs import hookimpl
from flekta.text.columns import Column, lengths, objects, offsets_of, select_runs
from flekta.text.conventions import Orthography
from flekta.text.documents import Documents
from flekta.text.memo import Memo, Runs
from flekta.text.patterns import token_pattern
from flekta.text.pieces import split_pieces
from flekta.text.sentences import SentenceSplitter
from flekta.text.spelling import normalise


class Tokeniser:
    def __init__(self, orthography: Orthography) -> None:
        self._pattern = regex.compile(token_pattern(orthography))
        self._splitter = SentenceSplitter(orthography)
        self._cuts = Memo(self._cut)
        self._descriptions = Memo(self._describe)

    @hookimpl
    def tokenise(self, texts: Sequence[str]) -> Documents:
        pieces = split_pieces(" ".join(texts))
        cuts = self._cuts(pieces.texts.values)
        vocabulary = Column.of(cuts.columns["form"].tolist())
        described = self._descriptions(vocabulary.values).columns

        piece_offsets, rows = select_runs(cuts.offsets, pieces.texts.ids)
        form_ids = vocabulary.ids.take(rows)
        gaps = np.zeros(len(rows), np.uint8)
        gaps[piece_offsets[:-1]] = pieces.gaps
        starts = pieces.starts.repeat(np.diff(piece_offsets)) + cuts.columns["start"].take(rows)

        text_offsets = offsets_of(lengths(texts) + 1)
        token_offsets = starts.searchsorted(text_offsets).astype(np.int32)
        starts -= text_offsets[:-1].repeat(np.diff(token_offsets))
        begins = self._splitter.beginnings(described["flags"].take(form_ids), gaps, token_offsets)
        sentence_offsets = np.append(begins, True).nonzero()[0].astype(np.int32)
        return Documents(
            texts,
            Column(vocabulary.values, form_ids),
            described["spelling"].tolist(),
            starts,
            sentence_offsets,
            sentence_offsets.searchsorted(token_offsets).astype(np.int32),
        )

    def _cut(self, pieces: list[str]) -> Runs:
        """Each piece's tokens, and where in the piece they start."""
        matches = self._pattern.findall(" ".join([*pieces, ""]), concurrent=False)
        forms = objects(matches)
        is_token = forms != " "
        offsets = np.append(0, offsets_of(is_token)[:-1][~is_token]).astype(np.int32)
        piece_starts = offsets_of(lengths(pieces) + 1)[:-1].repeat(np.diff(offsets))
        starts = offsets_of(lengths(matches))[:-1][is_token] - piece_starts
        return Runs(offsets, {"form": forms[is_token], "start": starts})

    def _describe(self, forms: list[str]) -> Runs:
        spellings = list(map(normalise, forms))
        flags = np.fromiter(map(self._splitter.flags, spellings), np.int16, len(forms))
        offsets = np.arange(len(forms) + 1, dtype=np.int32)
        return Runs(offsets, {"spelling": objects(spellings), "flags": flags})
