"""The view `style`: how a text is written, with what it is about taken out."""

from __future__ import annotations

import numpy as np

from flekta.categorisation.privacy import glued_to_previous
from flekta.categorisation.terms import Terms, token_ngrams
from flekta.categorisation.words import Passage
from flekta.text.columns import Column


def _outline(spelling: str) -> str:
    if len(spelling) <= 3:
        return spelling
    return ("X" if spelling[0].isupper() else "x") + spelling[-2:].lower()


def style_terms(passage: Passage) -> Terms:
    """Runs of up to two tokens. Marks and short words stay; others keep a capital and an ending."""
    documents = passage.documents
    outlines = list(map(_outline, documents.spellings))
    attached = glued_to_previous(documents)
    ids = documents.forms.ids + attached * np.int32(len(outlines))
    words = passage.words(
        Column(outlines + ["~" + o for o in outlines], ids), bare=True, fold=False
    )
    return token_ngrams(words, passage.offsets, (1, 2))
