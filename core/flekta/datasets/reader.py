"""The one reader behind every command and `flekta.read`."""

from __future__ import annotations

import logging
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

from flekta.datasets.batching import joined
from flekta.datasets.columns import ColumnNames, listing
from flekta.datasets.detection import read_source
from flekta.datasets.folders import check_is_one_corpus, files_in
from flekta.datasets.options import ReadOptions
from flekta.datasets.source import Source
from flekta.datasets.validation import screened
from flekta.errors import FlektaError
from flekta.text.batch import Batch, Metadata
from flekta.text.conventions import FileHabits
from flekta.text.decoding import NotTextError

Sources: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None

_STANDARD_INPUT = "standard input"


def read(
    sources: Sources,
    language: Any,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    labelled: bool = False,
    keep_unlabelled: bool = False,
    labels_optional: bool = False,
    model_columns: Sequence[str] = (),
    model_label: str = "",
) -> Iterator[Batch]:
    """Stream the documents of files, folders and `-`, in order. Every document gets an id.

    With `labelled`, rows without text or label are left out and reported, and a corpus without
    any is an error. `model_columns` are the text columns that a model was trained on.
    """
    habits: FileHabits = getattr(language, "files", language)
    given = [sources] if isinstance(sources, str | os.PathLike) else sources or ()
    paths = [Path(source) for source in given]
    if not paths and not options.texts:
        raise FlektaError('Nothing to read. Name a file, a folder or -, or pass --text "...".')
    for path in paths:
        if str(path) != "-" and not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise FlektaError(f"There is no file or folder {str(path)[:300]!r}.")
    inputs = _Inputs(ColumnNames(options, habits, model_columns), len(paths) > 1, labelled)
    name = ", ".join(_STANDARD_INPUT if str(path) == "-" else str(path) for path in paths[:3])
    return screened(joined(inputs.batches(paths)), name or "--text", options, labelled)


class _Inputs:
    def __init__(self, names: ColumnNames, several: bool, labelled: bool) -> None:
        self._names, self._several, self._labelled = names, several, labelled
        self._has_named_encoding = False

    def batches(self, paths: Sequence[Path]) -> Iterator[Batch]:
        if texts := self._names.options.texts:
            yield Batch(texts, Metadata(ids=[str(number + 1) for number in range(len(texts))]))
        for path in paths:
            if str(path) == "-":
                yield from self._stream(sys.stdin.buffer, _STANDARD_INPUT, "-", self._several)
            elif path.is_dir():
                yield from self._folder(path)
            else:
                with path.open("rb") as file:
                    yield from self._stream(file, str(path), str(path), self._several)

    def _folder(self, folder: Path) -> Iterator[Batch]:
        files, unread = list(files_in(folder)), []
        if self._labelled:
            check_is_one_corpus(folder, files)
        for path in files:
            parts = path.parts[len(folder.parts) :]
            # In `train sport/ kultura/`, the folders that were named are the labels.
            label = parts[0] if len(parts) > 1 else folder.resolve().name * self._several
            name = path.as_posix() if self._several else "/".join(parts)
            try:
                with path.open("rb") as file:
                    for batch in self._stream(file, str(path), name, qualify=True):
                        unlabelled = label and batch.metadata.labels is None
                        labels = [(label,)] * len(batch.texts)
                        yield _with(batch, labels=labels) if unlabelled else batch
            except NotTextError:
                unread.append(name)
        if unread:
            logging.getLogger("flekta").warning(
                "Files in %s that are not text, left out: %d (%s).",
                *(folder, len(unread), listing(unread)),
            )

    def _stream(self, file: BinaryIO, name: str, short: str, qualify: bool) -> Iterator[Batch]:
        """A document without an id gets its file's name, its number there, or both."""
        short = short.encode(errors="replace").decode()
        prefix, count = f"{short}:" if qualify else "", 0
        source = Source(name, file, self._names)
        for batch in read_source(source):
            given = batch.metadata.ids or [""] * len(batch.texts)
            if given == [name]:
                given = [short]
            yield _with(batch, ids=[x or f"{prefix}{n}" for n, x in enumerate(given, count + 1)])
            count += len(batch.texts)
        if source.decoder.has_guessed and not self._has_named_encoding:
            self._has_named_encoding = True
            logging.getLogger("flekta").warning(
                "Read %s as %s, since it is not UTF-8. If that is wrong, pass --encoding.",
                *(name, source.decoder.encoding),
            )


def _with(batch: Batch, **changes: Any) -> Batch:
    return replace(batch, metadata=replace(batch.metadata, **changes))
