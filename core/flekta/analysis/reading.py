"""`flekta.read`: the command line's reader, for Python."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from flekta.analysis.discovery import registry
from flekta.datasets import reader
from flekta.datasets.options import ReadOptions
from flekta.text.batch import Batch


def read(
    sources: reader.Sources,
    lang: str,
    *,
    labelled: bool = False,
    text_columns: str | Sequence[str] = (),
    label_column: str | None = None,
    id_column: str | None = None,
    label_separator: str | None = None,
    sheet: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    format: str | None = None,
) -> Iterator[Batch]:
    """Stream files or folders as batches, each with `.texts`, `.metadata.ids` and so on.

    With `labelled`, rows without text or label are left out and reported. See docs/guide/files.md.
    """
    options = ReadOptions(
        text_columns=[text_columns] if isinstance(text_columns, str) else text_columns,
        label_column=label_column,
        id_column=id_column,
        label_separator=label_separator,
        sheet=sheet,
        lines=lines,
        encoding=encoding,
        format=format,
    )
    return reader.read(sources, registry().language(lang).files, options, labelled=labelled)
