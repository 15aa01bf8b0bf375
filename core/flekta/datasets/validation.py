"""What holds for documents from any format: clean labels, limits, and no row lost or doubled."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from flekta.datasets.batching import selected, with_metadata
from flekta.datasets.labels import LabelCleaner
from flekta.datasets.options import ReadRequest
from flekta.datasets.parts import InputPart
from flekta.errors import FlektaError, listed
from flekta.runtime import limits
from flekta.text.batch import Batch

_log = logging.getLogger("flekta")
_IDS_NAMED = 5
_ROWS_COMPARED = 200  # Results keep the order of their input, so the first rows of each file tell.
_NONE_APPLIES = ((), ("[]",))  # An empty list, in JSON and in a cell.


class FileBatch(NamedTuple):
    """Documents of one file."""

    batch: Batch
    file: int  # Its place among the parts.
    is_own_output: bool


@dataclass
class _Tally:
    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, ids: Sequence[str]) -> None:
        self.count += len(ids)
        self.examples += ids[: _IDS_NAMED - len(self.examples)]

    def report(self, what: str) -> None:
        if self.count:
            more = ", ..." if self.count > len(self.examples) else ""
            _log.warning("%s: %s (%s%s).", what, f"{self.count:,}", listed(self.examples), more)


class Screen:
    """Cleans labels, and for a command that needs them leaves out the rows that it cannot use."""

    def __init__(self, name: str, request: ReadRequest) -> None:
        self._name, self._request = name, request
        self._clean = LabelCleaner(request.options.label_separator, request.habits.missing_values)
        self._no_text, self._no_label = _Tally(), _Tally()
        self._kept = self._labelled = 0
        self._columns: dict[str, None] = {}
        self._label_column = ""

    def passed(self, found: Iterable[FileBatch]) -> Iterator[FileBatch]:
        for each in found:
            if each.batch.ends_burst:
                yield each
                continue
            batch = self._screened(self._with_errors(each.batch))
            self._kept += len(batch.texts)
            if batch.texts:
                yield each._replace(batch=batch)

    def _with_errors(self, batch: Batch) -> Batch:
        """For `--on-error skip`: empties the texts past a limit, and reports each bad record."""
        skipped = self._request.options.skipped
        if skipped is None or batch.stored is not None:
            return batch
        texts = list(batch.texts)
        errors = list(batch.metadata.errors or [""] * len(texts))
        for row, id_ in enumerate(batch.metadata.ids or ()):
            try:
                limits.check_text(f"The document {id_[:80]!r}", texts[row])
            except FlektaError as error:
                texts[row], errors[row] = "", str(error)
            if errors[row]:
                skipped.append(errors[row])
                _log.warning("Skipped: %s", errors[row])
        return with_metadata(Batch(texts, batch.metadata), errors=errors)

    def _screened(self, batch: Batch) -> Batch:
        ids, typed = batch.metadata.ids or (), batch.metadata.labels
        blank, errors = [], batch.metadata.errors
        for row, text in enumerate(batch.texts):
            if len(text) > limits.DOCUMENT_CHARACTERS:
                limits.check_document(f"The document {ids[row][:80]!r}", len(text))
            if not text or text.isspace():
                blank.append(row)
        self._no_text.add([ids[row] for row in blank if not (errors and errors[row])])
        if typed is not None:
            batch = with_metadata(batch, labels=list(map(self._clean, typed)))
        if not self._request.labelled:
            return batch
        self._columns.update(dict.fromkeys(batch.metadata.table or batch.metadata.columns))
        self._label_column = self._label_column or batch.metadata.label_column
        labels = batch.metadata.labels or [()] * len(ids)
        filled = sorted(set(range(len(ids))).difference(blank))
        self._labelled += sum(bool(labels[row]) for row in filled)
        if self._request.keep_unlabelled:
            # Stored analyses do not tell an empty list from none.
            said = typed if typed is not None and batch.stored is None else [("",)] * len(ids)
            unlabelled = [
                not own and raw not in _NONE_APPLIES for own, raw in zip(labels, said, strict=True)
            ]
            return selected(with_metadata(batch, labels=labels, unlabelled=unlabelled), filled)
        self._no_label.add([ids[row] for row in filled if not labels[row]])
        return selected(batch, [row for row in filled if labels[row]])

    def report(self) -> None:
        """Call it once all is read. A labelled corpus that is of no use is refused here."""
        request = self._request
        if not request.labelled:
            if not self._kept:
                _log.warning("There are no documents in %s.", self._name)
            self._no_text.report("Documents without text")
            return
        if not self._kept and not self._no_label.count:
            raise FlektaError(f"The corpus is empty: no document in {self._name} has any text.")
        if not self._labelled and not request.labels_optional:
            raise FlektaError(f"There are no labels in {self._name}. {self._where_labels_go()}")
        self._clean.check_not_joined()
        self._clean.report_look_alikes()
        self._no_text.report("Documents without text, left out")
        self._no_label.report("Documents without a label, left out")

    def _where_labels_go(self) -> str:
        if not self._columns:
            return (
                "Give a table with a column of labels, a folder with a subfolder per label, "
                "or fastText's __label__ lines. For a table in a text file, pass --from csv."
            )
        empty = ""
        if self._label_column:
            empty = f"The column {self._label_column!r} is empty in every row that has a text. "
        return (
            f"{empty}Its columns: {listed(self._columns, 20)}. "
            "Name the one that holds the labels with --label-column."
        )


def with_corrections(found: Iterable[FileBatch]) -> Iterator[FileBatch]:
    """A labelled row replaces the rows of earlier files that have its id and its text.

    What `classify` wrote replaces by the text alone, since it may have had no ids to pass on.
    """
    held = list(found)
    _check_guesses([each.batch for each in held])
    last_file: dict[tuple[str | None, int], int] = {}
    for batch, file, is_own_output in held:
        unlabelled = batch.metadata.unlabelled or [False] * len(batch.texts)
        is_correction = is_own_output and batch.stored is None and bool(batch.metadata.table)
        for id_, text, skip in zip(batch.metadata.ids or (), batch.texts, unlabelled, strict=True):
            if not skip:
                last_file[None if is_correction else id_, _text_key(text)] = file
    replaced = _Tally()
    held.reverse()
    while held:
        each = held.pop()
        ids, kept = each.batch.metadata.ids or (), []
        for row, key in enumerate(map(_text_key, each.batch.texts)):
            if max(last_file.get((ids[row], key), -1), last_file.get((None, key), -1)) > each.file:
                replaced.add([ids[row]])
            else:
                kept.append(row)
        if kept:
            yield each._replace(batch=selected(each.batch, kept))
    replaced.report("Rows that a later file has again, where the later label wins")


def _check_guesses(batches: Sequence[Batch]) -> None:
    """Beside a labelled file, a column of sources in an unlabelled one must not pass for labels."""
    named: set[str] = set()
    guessed: dict[str, set[str]] = {}
    for metadata in (batch.metadata for batch in batches):
        column = metadata.label_column
        labels = guessed.setdefault(column, set()) if column in metadata.columns else named
        labels.update(chain.from_iterable(metadata.labels or ()))
    for column, labels in guessed.items():
        others = named.union(*(own for name, own in guessed.items() if name != column))
        if labels and others and labels.isdisjoint(others):
            raise FlektaError(
                f"The column {column!r} looks like labels ({listed(sorted(labels), 3)}), but the "
                f"other files have none of them ({listed(sorted(others), 3)}). Name the column of "
                "labels with --label-column, and give it that name in each labelled file."
            )


def _text_key(text: str) -> int:
    """Saving a text in a table may change its line ends and the space around it."""
    return hash(text.replace("\r", "").strip())


class OutputGuard:
    """Refuses a folder that holds documents and also flekta's results for them."""

    def __init__(self, parts: Sequence[InputPart]) -> None:
        self._parts = parts
        self._outputs: dict[int, int] = {}  # By a text's key, the file.
        self._originals: set[int] = set()
        self._rows: Counter[int] = Counter()  # By file.

    def passed(self, found: Iterable[FileBatch]) -> Iterator[FileBatch]:
        for each in found:
            is_in_folder = each.file >= 0 and self._parts[each.file].folder
            if is_in_folder and self._rows[each.file] < _ROWS_COMPARED:
                self._rows[each.file] += len(each.batch.texts)
                self._check(each)
            yield each

    def _check(self, each: FileBatch) -> None:
        keys = {_text_key(text) for text in each.batch.texts if text}
        if each.is_own_output:
            self._outputs.update(dict.fromkeys(keys, each.file))
            repeated = keys & self._originals
        else:
            self._originals |= keys
            repeated = keys & self._outputs.keys()
        if repeated:
            output = self._parts[self._outputs[repeated.pop()]]
            raise FlektaError(
                f"{output.shown} is flekta's own output for other files in {output.folder}, whose "
                "documents would count twice. Move it out of the folder, or name the files to read."
            )
