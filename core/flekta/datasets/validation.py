"""What holds for documents from any format: clean labels, limits, and no row lost in silence."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from flekta.datasets.batching import selected
from flekta.datasets.columns import listing
from flekta.datasets.labels import LabelCleaner
from flekta.datasets.options import ReadOptions
from flekta.errors import FlektaError
from flekta.runtime import limits
from flekta.text.batch import Batch


@dataclass
class _Tally:
    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, ids: Sequence[str]) -> None:
        self.count += len(ids)
        self.examples += ids[: 5 - len(self.examples)]

    def report(self, what: str) -> None:
        if self.count:
            ids = listing(self.examples) + ", ..." * (self.count > len(self.examples))
            logging.getLogger("flekta").warning("Documents %s: %d (%s).", what, self.count, ids)


def screened(
    batches: Iterable[Batch], name: str, options: ReadOptions, labelled: bool
) -> Iterator[Batch]:
    clean = LabelCleaner(options.label_separator)
    no_text, no_label = _Tally(), _Tally()
    kept = 0
    columns: dict[str, None] = {}
    for batch in batches:
        ids, labels = batch.metadata.ids or (), batch.metadata.labels
        if labels is not None:
            labels = list(map(clean, labels))
            batch = replace(batch, metadata=replace(batch.metadata, labels=labels))
        for id_, text in zip(ids, batch.texts, strict=True):
            limits.check_document(f"The document {id_[:80]!r}", len(text))
        blank = [not text or text.isspace() for text in batch.texts]
        no_text.add([id_ for id_, is_blank in zip(ids, blank, strict=True) if is_blank])
        if labelled:
            columns.update(dict.fromkeys(batch.metadata.table or batch.metadata.columns))
            filled = [row for row, is_blank in enumerate(blank) if not is_blank]
            no_label.add([ids[row] for row in filled if not (labels and labels[row])])
            usable = [row for row in filled if labels and labels[row]]
            batch = batch if len(usable) == len(ids) else selected(batch, usable)
        kept += len(batch.texts)
        if batch.texts:
            yield _with_metadata_stored(batch)
    if labelled:
        if not kept:
            raise FlektaError(_why_unusable(name, no_label.count > 0, list(columns)))
        clean.check_not_joined()
        clean.report_look_alikes()
    elif not kept:
        logging.getLogger("flekta").warning("There are no documents in %s.", name)
    no_text.report("without text, left out" if labelled else "without text")
    no_label.report("without a label, left out")


def _with_metadata_stored(batch: Batch) -> Batch:
    if batch.stored is None:
        return batch
    return replace(batch, stored=replace(batch.stored, metadata=batch.metadata))


def _why_unusable(name: str, has_text: bool, columns: Sequence[str]) -> str:
    if not has_text:
        return f"The corpus is empty: there is no document with text in {name}."
    if columns:
        return (
            f"There are no labels in {name}. Its columns: {listing(columns)}. "
            "Name the one that holds the labels with --label-column."
        )
    return (
        f"There are no labels in {name}. Give a table with a column of labels, "
        "a folder with a subfolder per label, or fastText's __label__ lines. "
        "In a table without a header, give the numbers: --label-column 1 --text-column 2."
    )
