"""A line per document: its lemmas, parted by spaces, without punctuation."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Array, offsets_of
from flekta.arrays.strings import Strings, side_by_side
from flekta.formats.escapes import presentable, rewritten
from flekta.formats.layers import LineWriter, packed, repeated
from flekta.text.documents import Documents


class LemmaWriter(LineWriter):
    @staticmethod
    def encode(documents: Documents) -> list[bytes | Array]:
        is_word = ~documents.is_punctuation
        layer = documents.layer("lemma")
        lemmas = rewritten(packed(layer.values, layer.ids[is_word]), presentable).strings
        offsets = offsets_of(is_word).take(documents.token_offsets)
        follows_another = np.ones(offsets[-1] + 1, np.bool_)
        follows_another[offsets] = False
        lines = side_by_side(Strings.where(follows_another[:-1], " "), lemmas, runs=offsets)
        return [side_by_side(lines, repeated("\n", len(documents))).data]
