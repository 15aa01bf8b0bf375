"""Sentences as the user has cut them, one to a line."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from flekta.arrays.ragged import code_points, lengths, offsets_of, owners
from flekta.text.documents import Documents

_LINE_BREAKS = [ord(character) for character in "\n\r\x85\u2028\u2029"]


def with_a_sentence_per_line(tokens: Documents) -> Documents:
    """The same tokens, where every line break ends a sentence and nothing else does."""
    joined = code_points("\n".join(tokens.texts))
    text_starts = offsets_of(lengths(tokens.texts) + 1)
    places = tokens.starts + text_starts.take(owners(tokens.token_offsets))
    lines = np.flatnonzero(np.isin(joined, _LINE_BREAKS)).searchsorted(places)
    firsts = np.flatnonzero(np.diff(lines, prepend=-1))
    return replace(
        tokens,
        sentence_offsets=np.append(firsts, len(lines)).astype(np.int32),
        document_offsets=firsts.searchsorted(tokens.token_offsets).astype(np.int32),
    )
