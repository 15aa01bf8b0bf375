"""What readers yield: some documents' texts, and what their file says about them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flekta.text.documents import Documents

# Large enough that forms repeat, small enough that both cores have work and memory stays flat.
BATCH_CHARACTERS = 3_000_000


@dataclass(frozen=True)
class Metadata:
    """One item per document in each sequence. None of it ever becomes a feature."""

    ids: Sequence[str] | None = None
    labels: Sequence[tuple[str, ...]] | None = None  # An unlabelled document has `()`.
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # The file's other columns.


@dataclass(frozen=True)
class Batch:
    texts: Sequence[str]
    metadata: Metadata = Metadata()
    stored: Documents | None = None  # The tokens and analyses that CoNLL-U or Parquet held.
