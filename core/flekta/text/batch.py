"""What readers yield: some documents' texts, and what their file says about them."""

from __future__ import annotations

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from flekta.errors import FlektaError, listed
from flekta.runtime.limits import check_document
from flekta.text.spelling import lower, normalise, strip_diacritics

if TYPE_CHECKING:
    from flekta.text.documents import Documents

# Large enough that forms repeat, small enough that both cores have work and memory stays flat.
BATCH_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Metadata:
    """One item per document in each sequence. None of it ever becomes a feature."""

    ids: Sequence[str] | None = None
    labels: Sequence[tuple[str, ...]] | None = None  # An unlabelled document has `()`.
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # The file's other columns.
    table: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # All its columns, as read.
    text_columns: tuple[str, ...] = ()  # Those that the texts came from.
    # The one that the labels came from. If only its contents said so, it is in `columns` too.
    label_column: str = ""
    # Only where training keeps rows without labels. It tells them from `[]`: "none applies".
    unlabelled: Sequence[bool] | None = None
    # With `--on-error skip`, what is wrong with each record, or "". A bad one has no text.
    errors: Sequence[str] | None = None


@dataclass(frozen=True)
class Batch:
    texts: Sequence[str]
    metadata: Metadata = Metadata()
    stored: Documents | None = None  # The tokens and analyses that CoNLL-U or Parquet held.
    ends_burst: bool = False  # No more input was waiting, so no answer should wait for more.

    def as_table(self) -> Mapping[str, Sequence[Any]]:
        """The user's own table, or the nearest thing to it for a file that is none."""
        if self.metadata.table:
            return self.metadata.table
        labels = list(map(labels_as_cell, self.metadata.labels or ()))
        known = {"id": self.metadata.ids, "label": labels, "text": self.texts}
        return {name: cells for name, cells in known.items() if cells} | dict(self.metadata.columns)

    def column(self, name: str) -> Sequence[Any]:
        """The cells of the column that a user names, in any letter case and without diacritics."""
        table = self.as_table()
        if name in table:
            return table[name]
        for own in table:
            if column_key(own) == column_key(name):
                return table[own]
        raise FlektaError(f"There is no column {name!r}. The columns are {listed(list(table))}.")


def labels_as_cell(labels: Sequence[str]) -> str:
    """Several labels are written as a list that is read back: `["sport", "politika"]`."""
    return json.dumps(list(labels), ensure_ascii=False) if len(labels) > 1 else "".join(labels)


def column_key(name: str) -> str:
    """The same for `İÇERİK`, `İçerik ` and `icerik`, which name one column."""
    return re.sub(r"[\s_-]+", "", strip_diacritics(lower(normalise(name))))


def duplicate_key(text: str) -> bytes:
    """The same for texts that differ only in capitals, spaces or the encoding of accents."""
    # Dotted and dotless i count as one, as which is whose capital depends on the language.
    folded = unicodedata.normalize("NFKC", text).replace("İ", "i").casefold().replace("ı", "i")
    return hashlib.sha1(" ".join(folded.split()).encode(errors="replace")).digest()


def batches_of(texts: Iterable[str]) -> Iterator[Batch]:
    """Group texts in order. No texts give no batch."""
    held: list[str] = []
    size = 0
    for text in texts:
        held.append(text)
        size += len(text) + 1
        if size >= BATCH_CHARACTERS:
            yield Batch(held)
            held, size = [], 0
    if held:
        yield Batch(held)


def bursts_of(batches: Iterable[Batch]) -> Iterator[Iterator[Batch]]:
    """Runs of batches that can be read ahead without waiting. Take each whole, in turn."""
    rest = iter(batches)

    def burst(batch: Batch | None) -> Iterator[Batch]:
        while batch is not None:
            yield batch
            batch = None if batch.ends_burst else next(rest, None)

    return map(burst, rest)


def checked_texts(texts: Iterable[object]) -> list[str]:
    """Texts from a list, an array or a data frame's column. A missing value is an empty text."""
    if isinstance(texts, str | bytes):
        raise FlektaError("Expected several texts and got one. Put it in a list: [text].")
    if len(getattr(texts, "shape", (0,))) != 1:
        raise FlektaError("Expected one column of texts and got a table. Pass the text column.")
    checked = [str(text) if isinstance(text, str) else _missing(text) for text in texts]
    check_document("A text", max(map(len, checked), default=0))
    return checked


def _missing(value: object) -> str:
    if value is None or str(value) in ("nan", "<NA>"):
        return ""
    raise FlektaError(f"Expected a text and got {type(value).__name__}: {value!r:.60}")
