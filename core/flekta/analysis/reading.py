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
    header_row: int | None = None,
    sheet: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    format: str | None = None,
) -> Iterator[Batch]:
    """Read documents from files or folders, as every command does.

    The format, the encoding and the columns are found from the contents. What was chosen is
    logged, at the level INFO, to the logger `flekta`.

    Parameters
    ----------
    sources : path or list of paths
        Files, folders, or `-` for standard input.
    lang : str
        The language's code. It gives the usual names of columns and the legacy encodings.
    labelled : bool
        Leave out, and report, the rows without text or label. A corpus without labels is an error.
    text_columns : str or list of str
        The column of the text, by name or number. Several are joined by a blank line.
    label_column, id_column : str, optional
        The columns of the labels and of the ids.
    label_separator : str, optional
        What parts several labels in one cell, or `none`.
    header_row : int, optional
        The row of the header, counted from 1, or 0 if there is none.
    sheet : str, optional
        The sheet of a workbook.
    lines : bool
        Each line of a text file is a document.
    encoding : str, optional
        Such as `windows-1250`.
    format : str, optional
        Such as `csv`, `jsonl` or `text`.

    Returns
    -------
    iterator of Batch
        Each has `texts`, and `metadata` with `ids`, `labels` and the other `columns`.

    Examples
    --------
    >>> (batch,) = flekta.read("corpora/cs-sample.test.csv", "cs", labelled=True)
    >>> batch.metadata.ids[0], batch.metadata.labels[0], batch.texts[0][:11]
    ('cs-49', ('sport',), 'Útočník dal')
    """
    options = ReadOptions(
        text_columns=[text_columns] if isinstance(text_columns, str) else text_columns,
        label_column=label_column,
        id_column=id_column,
        label_separator=label_separator,
        header_row=header_row,
        sheet=sheet,
        lines=lines,
        encoding=encoding,
        format=format,
    )
    return reader.read(sources, registry().language(lang), options, labelled=labelled)
