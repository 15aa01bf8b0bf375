"""Views that give each document a vector instead of terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flekta.arrays.ragged import Array
from flekta.categorisation.views.words import PreparedBatch
from flekta.text.documents import Depth


@dataclass(frozen=True)
class DenseView:
    """Both functions pass over the hidden tokens of a batch: addresses and long numbers."""

    name: str
    depth: Depth
    fingerprint: str  # Changes whenever the vectors do. A stored model checks it.
    # Document × dimension, float32: unit rows, or zeros where nothing is known.
    vectors: Callable[[PreparedBatch], Array]
    # Given a direction per document, each token's part in the product of vector and direction.
    shares: Callable[[PreparedBatch, Array], Array] | None = None
