"""The tokens of a batch as case-folded strings, prepared once for all views."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from flekta.arrays.ragged import Array, Column, Ints, code_points, compact, text_of
from flekta.categorisation.features.keys import Substrings
from flekta.categorisation.views.privacy import PLACEHOLDERS, PUNCTUATION, URL, kinds_of
from flekta.text.documents import Documents
from flekta.text.spelling import strip_diacritics

_LATIN_END = 0x250


@dataclass(frozen=True, eq=False)
class Words:
    """A string per token. String `i` is `codes[starts[i]:ends[i]]`, with a space on each side.

    The last strings are the placeholders, and hidden tokens have those.
    """

    codes: Ints
    starts: Array
    ends: Array
    ids: Ints  # Per token.
    substrings: Substrings
    keys: Array  # Per string.

    def spell(self) -> Callable[[Array, Array], list[str]]:
        """A function from spans to their text, which keeps little else in memory."""
        codes = self.codes

        def spelt(starts: Array, ends: Array) -> list[str]:
            text = text_of(codes)
            return [text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

        return spelt


class PreparedBatch:
    """A batch of documents on its way through the views."""

    def __init__(self, documents: Documents, fold: Callable[[str], str]) -> None:
        self.documents = documents = documents.compacted()
        self.offsets = documents.token_offsets
        self.kinds = kinds_of(documents)
        self.hidden = self.kinds >= URL
        self.content = (self.kinds != PUNCTUATION).nonzero()[0]  # The tokens that are not marks.
        self._fold = fold
        self._layers: dict[tuple[str, bool], Words] = {}

    def layer(self, name: str, bare: bool = False) -> Words:
        """The `form`, or a layer of the analyses; `bare` strips diacritics."""
        if (name, bare) not in self._layers:
            self._layers[name, bare] = self.words(self.column(name), bare=bare)
        return self._layers[name, bare]

    def column(self, name: str) -> Column[str]:
        documents = self.documents
        if name == "form":
            return Column(documents.spellings, documents.forms.ids)
        if documents.analyses is None or documents.analysis_ids is None:
            return documents.layer(name)
        # Where an analyser has no tags of its own, such as the Turkish `StemTag`, UPOS serves.
        values = documents.analyses.columns.get(name, documents.analyses["upos"])
        rows, ids = compact(documents.analysis_ids, len(values))
        return Column(values[rows].tolist(), ids)

    def words(self, column: Column[str], *, bare: bool = False, fold: bool = True) -> Words:
        text = _lines([*column.values, *PLACEHOLDERS])
        codes = code_points(self._fold(text) if fold else text)
        breaks = (codes == ord("\n")).nonzero()[0]
        codes = _bare(codes) if bare else codes.copy()
        codes[breaks] = ord(" ")
        ids = column.ids.copy()
        ids[self.hidden] = self.kinds[self.hidden].astype(np.int32) + (len(column.values) - URL)
        starts, ends = breaks[:-1] + 1, breaks[1:]
        substrings = Substrings(codes)
        return Words(codes, starts, ends, ids, substrings, substrings.keys(starts, ends))


def _lines(strings: Sequence[str]) -> str:
    """One call then folds all the strings, whatever that does to their lengths."""
    text = "\n".join(strings)
    if text.count("\n") >= len(strings):
        text = "\n".join(string.replace("\n", " ") for string in strings)
    return f"\n{text}\n"


def _bare(codes: Ints) -> Ints:
    return np.where(codes < _LATIN_END, _bare_letters().take(codes, mode="clip"), codes)


@cache
def _bare_letters() -> Ints:
    return code_points(strip_diacritics("".join(map(chr, range(_LATIN_END)))))
