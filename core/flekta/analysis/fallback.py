"""The prefix fallback, which ends every back end."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Column, compact
from flekta.hookspecs import hookimpl
from flekta.text.conventions import Orthography
from flekta.text.documents import Documents
from flekta.text.shapes import Shape, shape_of

_LETTERS = 5


class PrefixFallback:
    """A word without a lemma gets its first five letters; any other token stands for itself."""

    source = "fallback"

    def __init__(self, orthography: Orthography) -> None:
        self._orthography = orthography

    @hookimpl
    def lemmatise(self, tokens: Documents) -> Column[str | None] | None:
        analyses, analysis_ids = tokens.analysed()
        is_open = (analyses["lemma"] == "").take(analysis_ids)
        if not is_open.any():
            return None
        forms, renumbered = compact(tokens.forms.ids[is_open], len(tokens.spellings))
        ids = np.zeros(len(is_open), np.int32)
        ids[is_open] = renumbered + 1
        return Column([None, *(self._prefix(tokens.spellings[f]) for f in forms.tolist())], ids)

    def _prefix(self, spelling: str) -> str:
        base = self._orthography.without_ending(spelling)
        return self._orthography.fold(base)[:_LETTERS] if shape_of(base) is Shape.WORD else base
