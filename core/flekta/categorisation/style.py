"""The view `style`: how a text is punctuated, with its words taken out."""

from __future__ import annotations

import numpy as np

from flekta.categorisation.privacy import glued_to_previous
from flekta.categorisation.terms import Terms, token_ngrams
from flekta.categorisation.words import Passage
from flekta.text.columns import Column


def style_terms(passage: Passage) -> Terms:
    """Runs of up to four tokens. `Prší, mrzne` is `a ~, a`: a tilde stands where no space does.

    Capitals are left out, or a text typed in them would look like no author's.
    """
    documents = passage.documents
    outlines = Column.of(map(_outline, documents.spellings))
    glued = glued_to_previous(documents) * np.int32(len(outlines.values))
    marked = [*outlines.values, *(f"~{outline}" for outline in outlines.values)]
    words = passage.words(Column(marked, outlines.ids[documents.forms.ids] + glued))
    return token_ngrams(words, passage.offsets, (1, 2, 3, 4))


def _outline(spelling: str) -> str:
    return "a" if spelling[:1].isalpha() else "0" if spelling[:1].isdigit() else spelling
