"""The view `embedding[:MODEL]`: each document as a sentence transformer reads it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from itertools import compress, pairwise

import numpy as np

from flekta.analysis.declarations import Language
from flekta.arrays.ragged import Array, Flags
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.teacher import DEFAULT_TEACHER, Teacher
from flekta.categorisation.views.words import PreparedBatch
from flekta.text.documents import Depth, Documents

_MOST_TOKENS = 4096  # A model cuts its input short, but only after tokenising all of it.
_teacher = cache(Teacher)


def embedding_view(language: Language, model: str | None = None) -> DenseView:
    teacher = _teacher(model or DEFAULT_TEACHER)
    name = f"embedding:{model}" if model else "embedding"
    vectors = partial(_vectors, teacher, language.orthography.fold)
    return DenseView(name, Depth.TOKENS, teacher.checksum(), vectors)


def _vectors(teacher: Teacher, fold: Callable[[str], str], passage: PreparedBatch) -> Array:
    texts = _texts(passage.documents, passage.hidden)
    # A model that tells cases apart knows few words in capitals.
    texts = [fold(text) if text.isupper() else text for text in texts]
    worded = [any(map(str.isalpha, text)) for text in texts]
    encoded = teacher.encode(list(compress(texts, worded)))
    vectors = np.zeros((len(texts), teacher.width), np.float32)
    vectors[worded] = encoded / np.linalg.norm(encoded, axis=1, keepdims=True)
    return vectors


def _texts(documents: Documents, hidden: Flags) -> list[str]:
    """The documents in normalised spelling, with single spaces and no hidden tokens."""
    spaced = np.zeros(len(hidden), np.bool_)
    spaced[1:] = (documents.starts[1:] != documents.ends[:-1]) | hidden[:-1]
    texts = []
    for first, last in pairwise(documents.token_offsets.tolist()):
        tokens = first + np.flatnonzero(~hidden[first : min(last, first + _MOST_TOKENS)])
        pairs = zip(spaced[tokens].tolist(), documents.forms.ids[tokens].tolist(), strict=True)
        texts.append("".join(" " * gap + documents.spellings[form] for gap, form in pairs).strip())
    return texts
