"""The view `embedding[:MODEL]`: each document as a sentence transformer reads it."""

from __future__ import annotations

from functools import cache, partial
from itertools import compress, pairwise

import numpy as np

from flekta.arrays.ragged import Array, Flags
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.privacy import URL
from flekta.categorisation.views.teacher import DEFAULT_TEACHER, Teacher
from flekta.categorisation.views.words import PreparedBatch
from flekta.text.documents import Depth, Documents

_MOST_TOKENS = 4096  # A model cuts its input short, but only after tokenising all of it.
_teacher = cache(Teacher)


def embedding_view(model: str | None = None) -> DenseView:
    teacher = _teacher(model or DEFAULT_TEACHER)
    name = f"embedding:{model}" if model else "embedding"
    vectors = partial(_vectors, teacher)
    return DenseView(name, Depth.TOKENS, teacher.checksum(), vectors)


def _vectors(teacher: Teacher, batch: PreparedBatch) -> Array:
    texts = _texts(batch.documents, batch.kinds >= URL)
    # A model that tells cases apart knows few words in capitals.
    texts = [batch.fold(text) if text.isupper() else text for text in texts]
    worded = [any(map(str.isalpha, text)) for text in texts]
    encoded = teacher.encode(list(compress(texts, worded)))
    vectors = np.zeros((len(texts), teacher.width), np.float32)
    vectors[worded] = encoded / np.linalg.norm(encoded, axis=1, keepdims=True)
    return vectors


def _texts(documents: Documents, hidden: Flags) -> list[str]:
    """The documents in normalised spelling, with single spaces and no hidden tokens."""
    spaced = np.zeros(len(hidden), np.bool_)
    spaced[1:] = (documents.starts[1:] != documents.ends[:-1]) | hidden[:-1]
    spellings, texts = documents.layer("spelling"), []
    for first, last in pairwise(documents.token_offsets.tolist()):
        tokens = first + np.flatnonzero(~hidden[first : min(last, first + _MOST_TOKENS)])
        words = zip(spaced[tokens], spellings.values.take(spellings.ids[tokens]), strict=True)
        texts.append(
            "".join(f" {word}" if is_spaced else word for is_spaced, word in words).strip()
        )
    return texts
