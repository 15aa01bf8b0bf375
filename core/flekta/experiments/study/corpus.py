"""A study's documents, held in memory: those to train on, then those of a given test set."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from flekta.arrays.ragged import Array, Column, Flags
from flekta.text.batch import Batch, batches_of, duplicate_key


@dataclass(frozen=True, eq=False)
class StudyCorpus:
    batches: Sequence[Batch]
    ids: Sequence[str]
    labels: Sequence[tuple[str, ...]]
    given_test: Flags
    split_values: Sequence[Any] | None = None  # The group or the date by which the protocol splits.

    @staticmethod
    def of(
        train: Iterable[Batch], test: Iterable[Batch] = (), column: str | None = None
    ) -> StudyCorpus:
        batches = list(train)
        size = sum(len(batch.texts) for batch in batches)
        batches += test
        ids = [name for batch in batches for name in batch.metadata.ids or ()]
        labels = [own for batch in batches for own in batch.metadata.labels or ()]
        split_values = None
        if column:
            split_values = [value for batch in batches for value in batch.column(column)]
        return StudyCorpus(batches, ids, labels, np.arange(len(labels)) >= size, split_values)

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def texts(self) -> list[str]:
        return list(chain.from_iterable(batch.texts for batch in self.batches))

    @cached_property
    def text_ids(self) -> Array:
        """The same for texts that differ only in capitals, spaces or the encoding of accents."""
        return Column.of(map(duplicate_key, self.texts)).ids

    @property
    def checksum(self) -> str:
        digest = hashlib.sha256(self.given_test.tobytes())
        for item in (*self.texts, self.labels, self.split_values):
            digest.update(json.dumps(item, default=str).encode())
        return digest.hexdigest()

    def take(self, rows: Array) -> StudyCorpus:
        """`rows` ascend."""
        if len(rows) == len(self):
            return self  # With any analyses that its files held.
        return StudyCorpus(
            list(batches_of(self.texts[row] for row in rows)),
            [self.ids[row] for row in rows],
            [self.labels[row] for row in rows],
            self.given_test[rows],
            self.split_values and [self.split_values[row] for row in rows],
        )
