"""From the teacher's readings of single words to vectors that add up well."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from flekta.arrays.ragged import Array, Column
from flekta.categorisation.views.word_vectors import Axes
from flekta.scaffolding.vectors.lexemes import Lexeme

DIMENSIONS = 256
_WHITENING = 0.25  # At 0 a few broad axes rule; at 0.5 all count alike, the noisy ones too.
_LEVELLING = 0.5  # At 0 a word weighs as far as it lies from the centre; at 1 all weigh alike.
_HALF_WEIGHT = 1e-3  # A word with this share of running text counts half.
_ENDING, _ENDING_DOUBT = 3, 20
_NEIGHBOURS, _WELL_KNOWN, _PULL = 20, 10_000, 1.0
_BLOCK = 1024


def principal_axes(readings: Array) -> Axes:
    """`readings` is word × layer × the teacher's dimension. Each layer gets the same say."""
    centre = readings.mean(axis=0)
    spreads = np.broadcast_to((readings - centre).std(axis=(0, 2))[:, None], centre.shape).ravel()
    scaled = (readings - centre).reshape(len(readings), -1) / spreads
    variances, directions = np.linalg.eigh(scaled.T @ scaled / len(scaled))
    kept = slice(-1, -1 - min(DIMENSIONS, len(readings) // 4 * 2), -1)
    projection = directions[:, kept] * variances[kept] ** -_WHITENING / spreads[:, None]
    return Axes(centre.ravel(), projection.astype(np.float16))


def word_vectors(readings: Array, axes: Axes, lexemes: Sequence[Lexeme]) -> Array:
    """A vector per lexeme, as long as the word should weigh."""
    vectors = (readings.reshape(len(readings), -1) - axes.centre) @ axes.projection
    vectors -= _of_endings(vectors, [lexeme.forms[0] for lexeme in lexemes])
    vectors += _PULL * _of_neighbours(vectors)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) ** _LEVELLING
    shares = np.array([lexeme.share for lexeme in lexemes])
    weighted: Array = vectors * (_HALF_WEIGHT / (_HALF_WEIGHT + shares))[:, None]
    return weighted


def _of_endings(vectors: Array, forms: Sequence[str]) -> Array:
    """What forms that end alike have in common is grammar, such as the plural in `evler`."""
    endings = Column.of(form[-_ENDING:] for form in forms)
    sums = np.zeros((len(endings.values), vectors.shape[1]), np.float32)
    np.add.at(sums, endings.ids, vectors - vectors.mean(axis=0))
    return (sums / (np.bincount(endings.ids) + _ENDING_DOUBT)[:, None])[endings.ids]


def _of_neighbours(vectors: Array) -> Array:
    """The mean of the nearest common words, in which one word's accidents cancel out."""
    known = vectors[:_WELL_KNOWN]
    directions = known / np.linalg.norm(known, axis=1, keepdims=True)
    count = min(_NEIGHBOURS, len(known))
    means = []
    for first in range(0, len(vectors), _BLOCK):
        closeness = vectors[first : first + _BLOCK] @ directions.T
        means.append(known[np.argpartition(closeness, -count)[:, -count:]].mean(axis=1))
    return np.concatenate(means)
