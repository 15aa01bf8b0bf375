"""The one reader behind every command and `flekta.read`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeAlias, cast

from flekta.datasets.batching import joined, with_metadata
from flekta.datasets.language import ReaderLanguage, warn_of_other_language
from flekta.datasets.options import ReadOptions, ReadRequest
from flekta.datasets.parts import STANDARD_INPUT, InputPart, parts_of
from flekta.datasets.summary import Summary
from flekta.datasets.validation import FileBatch, OutputGuard, Screen, with_corrections
from flekta.errors import FlektaError
from flekta.text.batch import Batch, Metadata

if TYPE_CHECKING:
    from flekta.datasets.source import Source
    from flekta.formats.excerpt import Excerpt

Sources: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


def read(
    sources: Sources | InputPart,
    language: ReaderLanguage,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    labelled: bool = False,
    keep_unlabelled: bool = False,
    labels_optional: bool = False,
    model_columns: Sequence[str] = (),
    model_label: str = "",
    excerpt: Excerpt | None = None,
) -> Iterator[Batch]:
    """Stream the documents of files, folders and `-`, in order. Every document gets an id.

    With `labelled`, rows without text or label are left out and reported, and a corpus without
    any is an error. `ReadRequest` explains the other keywords. What was read is logged at the end.
    """
    request = ReadRequest(
        options,
        language.files,
        labelled=labelled,
        keep_unlabelled=keep_unlabelled or labels_optional,
        labels_optional=labels_optional,
        model_columns=model_columns,
        model_label=model_label,
        excerpt=excerpt,
    )
    if isinstance(sources, InputPart):
        return _batches([sources], sources.shown, request, language)
    given = [sources] if isinstance(sources, str | os.PathLike) else sources or ()
    paths = [Path(source) for source in given]
    if not paths and not options.texts:
        raise FlektaError('Nothing to read. Name a file, a folder or -, or pass --text "...".')
    name = ", ".join(STANDARD_INPUT if str(path) == "-" else str(path) for path in paths[:3])
    return _batches(parts_of(paths, labelled), name or "--text", request, language)


def _batches(
    parts: Sequence[InputPart], name: str, request: ReadRequest, language: ReaderLanguage
) -> Iterator[Batch]:
    summary, screen = Summary(request), Screen(name, request)
    may_pause = len(parts) == 1 and not request.labelled
    of_files = chain.from_iterable(
        _read_part(part, number, request, summary, may_pause) for number, part in enumerate(parts)
    )
    found = screen.passed(chain(_given_texts(request.options.texts), of_files))
    if len(parts) > 1:
        found = with_corrections(found) if request.labelled else OutputGuard(parts).passed(found)
    batches = joined(each.batch for each in found)
    if parts:
        batches = warn_of_other_language(batches, language, name)
    yield from batches
    summary.report()
    screen.report()


def _given_texts(texts: Sequence[str]) -> Iterator[FileBatch]:
    if texts:
        ids = [str(number) for number in range(1, len(texts) + 1)]
        yield FileBatch(Batch(texts, Metadata(ids)), file=-1, is_own_output=False)


def _read_part(
    part: InputPart, number: int, request: ReadRequest, summary: Summary, may_pause: bool
) -> Iterator[FileBatch]:
    from flekta.text.decoding import NotTextError

    request = replace(
        request,
        several_inputs=part.several_inputs,
        in_folder=bool(part.folder),
        folder_label=part.folder_label,
    )
    count = 0
    try:
        with _opened(part, request, may_pause) as source:
            for batch in _named_batches(source, part):
                count += len(batch.texts)
                yield FileBatch(batch, number, source.findings.is_own_output)
    except NotTextError as error:
        if not part.folder:
            raise
        summary.add_unread(part, str(error))
    else:
        summary.add(part, source, count)


@contextmanager
def _opened(part: InputPart, request: ReadRequest, may_pause: bool) -> Iterator[Source]:
    # The readers are imported only now, since texts that are given directly need none.
    from flekta.datasets.pipe import Pipe, is_pipe
    from flekta.datasets.source import Source

    if not part.is_standard_input:
        with part.path.open("rb") as file:
            yield Source(part.shown, file, request)
    elif may_pause and is_pipe(sys.stdin.buffer):
        pipe = Pipe(sys.stdin.buffer, request.options)
        options = replace(request.options, format=pipe.format or request.options.format)
        yield Source(part.shown, cast(BinaryIO, pipe), replace(request, options=options))
    else:
        yield Source(part.shown, sys.stdin.buffer, request)


def _named_batches(source: Source, part: InputPart) -> Iterator[Batch]:
    """A document without an id gets its file's name, its number there, or both."""
    from flekta.datasets.detection import read_source

    prefix = f"{part.name}:" if part.several_inputs or part.folder else ""
    count = 0
    for batch in read_source(source):
        if batch.ends_burst:
            yield batch
            continue
        given = batch.metadata.ids or [""] * len(batch.texts)
        if given == [source.name]:
            given = [part.name]
        ids = [own or f"{prefix}{number}" for number, own in enumerate(given, count + 1)]
        count += len(ids)
        labels, table = batch.metadata.labels, batch.metadata.table
        if labels is None and part.folder_label:
            labels = [(part.folder_label,)] * len(ids)
            table = table and {"label": [part.folder_label] * len(ids), **table}
        yield with_metadata(batch, ids=ids, labels=labels, table=table)
