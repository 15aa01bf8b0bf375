"""Forms as the tables see them: folded, with stand-ins for numbers, addresses and odd marks."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon.edits import CAPITALISED, casings
from flekta.arrays.ragged import Array
from flekta.arrays.spans import Spans
from flekta.text.shapes import Shape, shape_of

# A word's shape is its letter case, as in `edits`, or one of these.
INITIAL, ALPHANUMERIC, NUMBER, MARK = 3, 4, 5, 6

# What stands for a token that is no word, with the UPOS that it has if the treebank does not say.
STAND_INS = {"0": "NUM", "\1": "PUNCT", "\2": "SYM", "\3": "X"}
_BY_SHAPE = {
    Shape.NUMBER: "0",
    Shape.PUNCTUATION: "\1",
    Shape.SYMBOL: "\2",
    Shape.URL: "\2",
    Shape.EMAIL: "\2",
    Shape.HASHTAG: "\3",
    Shape.MENTION: "\3",
}
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, eq=False)
class Words:
    typed: Sequence[str]
    folded: Sequence[str]
    spans: Spans  # Of `folded`.
    shapes: Array

    @staticmethod
    def of(forms: Sequence[str], fold: Callable[[str], str], marks: Container[str]) -> Words:
        """`marks` are the outlines that the treebank has, such as `,` and `0.`."""
        folded, shapes = list(map(fold, forms)), casings(forms)
        alphabetic = np.fromiter(map(str.isalpha, forms), np.bool_, len(forms))
        for row in (~alphabetic).nonzero()[0].tolist():
            if (outline := outline_of(forms[row])) is not None:
                stand_in = _stand_in(forms[row], outline)
                folded[row] = outline if outline in marks else stand_in
                shapes[row] = NUMBER if stand_in == "0" else MARK
            elif _DIGITS.search(forms[row]):
                shapes[row] = ALPHANUMERIC
        spans = Spans.of(folded)
        shapes[(shapes == CAPITALISED) & (spans.sizes == 1)] = INITIAL
        return Words(forms, folded, spans, shapes)

    def __len__(self) -> int:
        return len(self.shapes)


def _stand_in(form: str, outline: str) -> str:
    if outline.startswith("0"):
        return "0"
    return _BY_SHAPE.get(shape_of(form), "0" if "0" in outline else "\2")


def outline_of(form: str) -> str | None:
    """`0:0` for `18:45`; empty for an address; `None` for a word, even with digits in it."""
    if not any(map(str.isalpha, form)):
        return _DIGITS.sub("0", form)
    return None if shape_of(form) in (Shape.WORD, Shape.NUMBER) else ""
