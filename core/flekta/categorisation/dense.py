"""Views that give each document a vector instead of terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from flekta.text.columns import Array, Flags
from flekta.text.documents import Depth, Documents


@dataclass(frozen=True)
class DenseView:
    """Both functions get a flag per token: set for an address or long number, to be passed over."""

    name: str
    depth: Depth
    fingerprint: str  # Changes whenever the vectors do. A stored model checks it.
    # Document × dimension, float32: unit rows, or zeros where nothing is known.
    vectors: Callable[[Documents, Flags], Array]
    # Given a direction per document, each token's part in the product of vector and direction.
    shares: Callable[[Documents, Flags, Array], Array] | None = None
