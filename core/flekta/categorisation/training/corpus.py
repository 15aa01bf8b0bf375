"""The documents that a model is to learn from."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from flekta.arrays.ragged import Column, Flags, Indices
from flekta.categorisation.targets import Targets
from flekta.datasets.batching import selected
from flekta.text.batch import Batch, duplicate_key

_OPENING_WORDS = 10
# Finding each one's neighbours costs the square of their number, and more would add little.
MOST_UNLABELLED = 6_000


class UnlabelledSample:
    """Distinct unlabelled texts. Which are kept does not depend on the order in which they come."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.total = 0  # Of all that were added.
        self._by_key: dict[bytes, str] = {}
        self.add(texts)

    def add(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.total += 1
            self._by_key.setdefault(duplicate_key(text), text)
            if len(self._by_key) > 2 * MOST_UNLABELLED:
                self._by_key = dict(self._lowest())

    def texts(self, labelled: Iterable[str] = ()) -> list[str]:
        """Without copies of the `labelled` texts."""
        known = set(map(duplicate_key, labelled))
        return [text for key, text in self._lowest() if key not in known and text.strip()]

    def _lowest(self) -> list[tuple[bytes, str]]:
        """A key is a hash, so the lowest keys are a random sample."""
        return sorted(self._by_key.items())[:MOST_UNLABELLED]


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    """The arrays have an item for each labelled document."""

    batches: deque[Batch]  # The labelled documents. Training empties it.
    targets: Targets
    duplicates: Indices  # A number that a document shares with its copies.
    groups: Indices | None  # The user's, if there are any.
    characters: int
    text_columns: tuple[str, ...] = ()
    label_column: str = ""
    descriptions: Mapping[str, str] = field(default_factory=dict)  # By label, of some or all.
    unlabelled: UnlabelledSample = field(default_factory=UnlabelledSample)

    @staticmethod
    def of(
        batches: Iterable[Batch], targets: Targets, groups: Iterable[object] | None = None
    ) -> TrainingCorpus:
        """`groups` has a value for each document. A blank one makes a group of its own."""
        held = deque(batches)
        texts = [text for batch in held for text in batch.texts]
        group_ids = None if groups is None else Column.of(map(_group_name, groups)).ids
        characters = sum(map(len, texts))
        return TrainingCorpus(held, targets, duplicate_groups(texts), group_ids, characters)

    @staticmethod
    def read(
        batches: Iterable[Batch],
        group_column: str | None = None,
        descriptions: Mapping[str, str] | None = None,
    ) -> TrainingCorpus:
        """From batches as the reader gives them. A described label needs no document."""
        labelled, unlabelled = [], UnlabelledSample()
        text_columns: tuple[str, ...] | None = None
        label_column = ""
        for batch in batches:
            text_columns = batch.metadata.text_columns if text_columns is None else text_columns
            label_column = label_column or batch.metadata.label_column
            lacks_label = batch.metadata.unlabelled or [False] * len(batch.texts)
            unlabelled.add(compress(batch.texts, lacks_label))
            if rows := [row for row, lacks in enumerate(lacks_label) if not lacks]:
                labelled.append(selected(batch, rows))

        labels = [own for batch in labelled for own in batch.metadata.labels or ()]
        groups = None
        if group_column is not None:
            groups = [cell for batch in labelled for cell in batch.column(group_column)]
        return replace(
            TrainingCorpus.of(labelled, Targets.of(labels, descriptions or ()), groups),
            text_columns=tuple(text_columns or ()),
            label_column=label_column,
            descriptions=descriptions or {},
            unlabelled=unlabelled,
        )

    @property
    def texts(self) -> list[str]:
        """The labelled ones, until they are drained."""
        return [text for batch in self.batches for text in batch.texts]

    @property
    def held_together(self) -> Indices:
        """A number that a document shares with those that must be in the same fold."""
        return self.duplicates if self.groups is None else self.groups

    @property
    def originals(self) -> Flags:
        """Whether a document is the first of its copies."""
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


def words_in_name(label: str) -> str:
    """The description of a label that was given none: `kultura_a_umění` is `kultura a umění`."""
    return re.sub(r"[_/-]", " ", label)


def _opening(text: str) -> str:
    return " ".join(text.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])


def _group_name(cell: object) -> object:
    name = "" if cell is None else str(cell).strip()
    return name or object()
