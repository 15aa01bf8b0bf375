"""The documents that a model is to learn from."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.arrays.ragged import Column, Flags, Indices
from flekta.categorisation.targets import Targets
from flekta.text.batch import Batch, duplicate_key

_OPENING_WORDS = 10


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    batches: deque[Batch]  # Training empties it.
    targets: Targets
    duplicates: Indices  # Per document: a number that it shares with its copies.
    groups: Indices | None  # Per document: the user's group, if there are any.
    characters: int
    text_columns: tuple[str, ...] = ()
    label_column: str = ""

    @staticmethod
    def of(
        batches: Iterable[Batch], targets: Targets, groups: Iterable[object] | None = None
    ) -> TrainingCorpus:
        """`groups` has a value for each document. A blank one makes a group of its own."""
        held = deque(batches)
        texts = [text for batch in held for text in batch.texts]
        return TrainingCorpus(
            held,
            targets,
            duplicate_groups(texts),
            None if groups is None else Column.of(map(_group_name, groups)).ids,
            sum(map(len, texts)),
            next((tuple(b.metadata.text_columns) for b in held), ()),
            next((b.metadata.label_column for b in held if b.metadata.label_column), ""),
        )

    @staticmethod
    def read(batches: Iterable[Batch], group_column: str | None = None) -> TrainingCorpus:
        """From labelled batches, as the reader gives them."""
        held = list(batches)
        targets = Targets.of([labels for batch in held for labels in batch.metadata.labels or ()])
        groups = None
        if group_column is not None:
            groups = [cell for batch in held for cell in batch.column(group_column)]
        return TrainingCorpus.of(held, targets, groups)

    @property
    def held_together(self) -> Indices:
        """Per document: a number that it shares with those that must be in the same fold."""
        return self.duplicates if self.groups is None else self.groups

    @property
    def originals(self) -> Flags:
        """Per document: whether it is the first of its copies."""
        originals = np.zeros(len(self.duplicates), np.bool_)
        originals[np.unique(self.duplicates, return_index=True)[1]] = True
        return originals

    def drain(self, advance: Callable[[int], None]) -> Iterator[Batch]:
        """Yield the batches and forget them, so that texts are freed once they are counted."""
        while self.batches:
            advance(len(self.batches[0].texts))
            yield self.batches.popleft()


def duplicate_groups(texts: Sequence[str]) -> Indices:
    """Per text: a number that it shares with those of the same `duplicate_key`."""
    # Most texts differ in their first words, which spares reading them to the end.
    openings = [duplicate_key(_opening(text)) for text in texts]
    sharing = Counter(openings)
    keys = (
        duplicate_key(text) if sharing[opening] > 1 else opening
        for text, opening in zip(texts, openings, strict=True)
    )
    return Column.of(keys).ids


def _opening(text: str) -> str:
    return " ".join(text.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])


def _group_name(cell: object) -> object:
    name = "" if cell is None else str(cell).strip()
    return name or object()
