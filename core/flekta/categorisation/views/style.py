"""The view `style`: how a text is punctuated and laid out, with its words taken out."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np

from flekta.arrays.ragged import Ints, code_points
from flekta.arrays.tables import ListTable, TableColumn
from flekta.categorisation.views.terms import Terms, token_ngrams
from flekta.categorisation.views.word_table import Folding
from flekta.categorisation.views.words import PreparedBatch
from flekta.runtime.kernels import kernel, subroutine
from flekta.text.markup import may_have_markup, without_markup
from flekta.text.spelling import APOSTROPHES, normalise

# What stands before a token, and its sign in a term. Markup is then found to be one of the others.
_SPACE, _NOTHING, _LINE_BREAK, _START, _MARKUP = range(5)
_SIGNS = ("", "~", "¶", "^")
_MOST_TOKENS = 4
_BYTES_PER_STRING = 100

_LINE_ENDS = tuple(map(ord, "\n\r\x85\u2028\u2029"))
_TAG_START, _ENTITY_START = ord("<"), ord("&")
_LETTERS, _DIGITS = re.compile(r"[^\W\d]+"), re.compile(r"\d+")
_APOSTROPHE = re.compile(f"([{APOSTROPHES}])")


def style_terms(batch: PreparedBatch) -> Terms:
    """Runs of up to four tokens. `Prší, mrzne` is `^a ~, a`.

    Capitals are left out, or a text typed in them would look like no author's.
    """
    forms = batch.documents.layer("form")
    outlines = forms.values.attached(_Outlines, _Outlines)
    ids = forms.values.derived(outlines, outlines.number).take(forms.ids)
    ids += _gaps(batch)
    words = batch.ids_of(TableColumn(outlines.signed, ids), Folding(batch.fold)).words
    return token_ngrams(words, batch.offsets, 1, _MOST_TOKENS)


class _Outlines:
    """The distinct outlines of a table's forms. Each stands in `signed` once after each sign."""

    def __init__(self) -> None:
        self._strings: list[str] = []
        self._firsts: dict[str, int] = {}
        self.signed = ListTable(self._strings)

    @property
    def nbytes(self) -> int:
        return self.signed.nbytes + _BYTES_PER_STRING * len(self._strings)

    def number(self, forms: list[str]) -> Ints:
        """For each form, the first of its outline's places in `signed`."""
        firsts = []
        for form in forms:
            outline = "a" if form.isalpha() else _outline(form)
            if outline not in self._firsts:
                self._firsts[outline] = len(self._strings)
                self._strings += [sign + outline for sign in _SIGNS]
            firsts.append(self._firsts[outline])
        return np.array(firsts, np.int32)


def _outline(form: str) -> str:
    """`18:45’te` is `0:0’a`. The shape of an apostrophe is a habit too, so it stays as typed."""
    parts = _APOSTROPHE.split(without_markup(form) if may_have_markup(form) else form)
    parts[::2] = map(normalise, parts[::2])
    return _DIGITS.sub("0", _LETTERS.sub("a", "".join(parts)))


def _gaps(batch: PreparedBatch) -> Ints:
    """Per token: what stands before it."""
    documents, offsets, ends = batch.documents, batch.offsets, batch.ends
    texts, starts = documents.texts, documents.starts
    codes, sizes = code_points("".join(texts)), np.array(list(map(len, texts)), np.int32)
    gaps = np.empty(len(starts), np.int32)
    unsettled = _find_gaps.sized(4 * len(gaps))(codes, sizes, offsets, starts, ends, gaps)
    if not unsettled:
        return gaps
    for token in (gaps == _MARKUP).nonzero()[0].tolist():
        text = texts[offsets.searchsorted(token, "right") - 1]
        gaps[token] = _gap_of_markup(text[ends[token - 1] : starts[token]])
    # A line that begins with a small letter was only wrapped.
    forms, after_breaks = documents.layer("spelling"), (gaps == _LINE_BREAK).nonzero()[0]
    is_small = [form[:1].islower() for form in forms.values.take(forms.ids[after_breaks])]
    gaps[after_breaks[np.array(is_small, np.bool_)]] = _SPACE
    return gaps


@lru_cache(1024)
def _gap_of_markup(markup: str) -> int:
    """`</b>` is nothing, `&nbsp;` a space, and `<br>` a line break."""
    plain = without_markup(markup)
    if not plain:
        return _NOTHING
    return _LINE_BREAK if any(_is_line_end(ord(letter)) for letter in plain) else _SPACE


@kernel
def _find_gaps(
    codes: Ints, sizes: Ints, offsets: Ints, starts: Ints, ends: Ints, gaps: Ints
) -> int:
    """`codes` are the texts end to end. Returns how many gaps are line breaks or markup."""
    shift = unsettled = 0
    for document in range(len(sizes)):
        for token in range(offsets[document], offsets[document + 1]):
            if token == offsets[document]:
                gaps[token] = _START
                continue
            gap = _NOTHING if starts[token] == ends[token - 1] else _SPACE
            for position in range(shift + ends[token - 1], shift + starts[token]):
                if codes[position] == _TAG_START or codes[position] == _ENTITY_START:
                    gap = _MARKUP
                    break
                if _is_line_end(codes[position]):
                    gap = _LINE_BREAK
            gaps[token] = gap
            if gap in (_LINE_BREAK, _MARKUP):
                unsettled += 1
        shift += sizes[document]
    return unsettled


@subroutine
def _is_line_end(code: int) -> bool:
    return code in _LINE_ENDS
