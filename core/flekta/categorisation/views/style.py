"""The view `style`: how a text is punctuated and laid out, with its words taken out."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np

from flekta.arrays.ragged import Array, Column, lengths, offsets_of
from flekta.categorisation.views.privacy import glued_to_previous
from flekta.categorisation.views.terms import Terms, token_ngrams
from flekta.categorisation.views.words import PreparedBatch
from flekta.text.documents import Documents
from flekta.text.spelling import APOSTROPHES, normalise

# What stands before a token: a space, nothing, a line break, the start of its document.
_GAPS = ("", "~", "¶", "^")
_LINE_BREAK = re.compile("[\n\r\x85\u2028\u2029]")
_LETTERS, _DIGITS = re.compile(r"[^\W\d]+"), re.compile(r"\d+")
_APOSTROPHE = re.compile(f"([{APOSTROPHES}])")


def style_terms(passage: PreparedBatch) -> Terms:
    """Runs of up to four tokens. `Prší, mrzne` is `^a ~, a`.

    Capitals are left out, or a text typed in them would look like no author's.
    """
    documents = passage.documents
    outlines = Column.of("a" if f.isalpha() else _outline(f) for f in documents.forms.values)
    marked = [gap + outline for gap in _GAPS for outline in outlines.values]
    ids = outlines.ids[documents.forms.ids] + _gaps(documents) * len(outlines.values)
    return token_ngrams(passage.words(Column(marked, ids)), passage.offsets, (1, 2, 3, 4))


@lru_cache(1 << 16)
def _outline(form: str) -> str:
    """`18:45’te` is `0:0’a`. The shape of an apostrophe is a habit too, so it stays as typed."""
    parts = _APOSTROPHE.split(form)
    parts[::2] = map(normalise, parts[::2])
    return _DIGITS.sub("0", _LETTERS.sub("a", "".join(parts)))


def _gaps(documents: Documents) -> Array:
    """Per token, an index into `_GAPS`."""
    offsets, forms = documents.token_offsets, documents.forms
    gaps = glued_to_previous(documents).astype(np.int32)
    breaks = [match.start() for match in _LINE_BREAK.finditer("".join(documents.texts))]
    if breaks:
        shifts = offsets_of(lengths(documents.texts))[:-1].repeat(np.diff(offsets))
        tokens = (documents.starts + shifts).searchsorted(breaks)
        tokens = tokens[tokens < len(gaps)]
        # A line that begins with a small letter was only wrapped.
        wrapped = [forms.values[form][:1].islower() for form in forms.ids[tokens].tolist()]
        gaps[tokens[~np.array(wrapped, np.bool_)]] = _GAPS.index("¶")
    gaps[offsets[offsets < len(gaps)]] = _GAPS.index("^")
    return gaps
