"""Forms as the tables see them: folded, with stand-ins for numbers, addresses and odd marks."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.lexicon.edits import CAPITALISED, casing_in
from flekta.arrays.ragged import Array, Ints, code_points
from flekta.text.shapes import Shape, shape_of

# A word's shape is its letter case, as in `edits`, or one of these.
INITIAL, ALPHANUMERIC, NUMBER, MARK = 3, 4, 5, 6

# What stands for a token that is no word, with the UPOS that it has if the treebank does not say.
ANY_NUMBER, ANY_PUNCTUATION, ANY_SYMBOL, ANY_HANDLE = "0", "\1", "\2", "\3"
STAND_INS = {ANY_NUMBER: "NUM", ANY_PUNCTUATION: "PUNCT", ANY_SYMBOL: "SYM", ANY_HANDLE: "X"}
_BY_SHAPE = {
    Shape.NUMBER: ANY_NUMBER,
    Shape.PUNCTUATION: ANY_PUNCTUATION,
    Shape.SYMBOL: ANY_SYMBOL,
    Shape.URL: ANY_SYMBOL,
    Shape.EMAIL: ANY_SYMBOL,
    Shape.HASHTAG: ANY_HANDLE,
    Shape.MENTION: ANY_HANDLE,
}
_DIGITS = re.compile(r"\d+")


class FoldedForms(NamedTuple):
    """String `2 * i` is form `i` as typed, and string `2 * i + 1` is the form to look up."""

    codes: Ints
    offsets: Array  # int64
    shapes: Array  # int64

    @staticmethod
    def of(forms: Sequence[str], fold: Callable[[str], str], marks: Container[str]) -> FoldedForms:
        strings: list[str] = []
        shapes = []
        for form in forms:
            folded, shape = fold_form(form, fold, marks)
            strings += form, folded
            shapes.append(shape)
        offsets = np.array([0, *accumulate(map(len, strings))], np.int64)
        return FoldedForms(code_points("".join(strings)), offsets, np.array(shapes, np.int64))


def fold_form(form: str, fold: Callable[[str], str], marks: Container[str]) -> tuple[str, int]:
    """The string to look up, and the shape. `marks` are the outlines that the treebank has."""
    if not form.isalpha():
        if (outline := outline_of(form)) is not None:
            stand_in = _stand_in(form, outline)
            shape = NUMBER if stand_in == ANY_NUMBER else MARK
            return (outline if outline in marks else stand_in), shape
        if _DIGITS.search(form):
            return fold(form), ALPHANUMERIC
    folded, casing = fold(form), casing_in(form)
    return folded, (INITIAL if casing == CAPITALISED and len(folded) == 1 else casing)


def _stand_in(form: str, outline: str) -> str:
    if outline.startswith("0"):
        return ANY_NUMBER
    return _BY_SHAPE.get(shape_of(form), ANY_NUMBER if "0" in outline else ANY_SYMBOL)


def outline_of(form: str) -> str | None:
    """`0:0` for `18:45`; empty for an address; `None` for a word, even with digits in it."""
    if not any(map(str.isalpha, form)):
        return _DIGITS.sub("0", form)
    return None if shape_of(form) in (Shape.WORD, Shape.NUMBER) else ""
