"""Plain text: a whole file, a line at a time, or fastText's labelled lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from flekta.datasets.readers.tables import ROWS_AT_A_TIME
from flekta.datasets.source import Source
from flekta.text.batch import Batch, Metadata

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)(?:\s,(?=\s))?\s?")
# Written from a table, as `__label__olumlu,Ürün güzel`.
_LABEL_IN_CELL = re.compile(r"(?<![^\s,;])__label__([^\s,;]+)\s?[,;]?\s?")


def read_text(source: Source) -> Iterator[Batch]:
    yield Batch([source.text()], Metadata(ids=[source.name]))


def read_lines(source: Source) -> Iterator[Batch]:
    """An empty line is an empty document, so that the results line up with the file."""
    lines = (line for _, line in source.records())
    while part := list(islice(lines, ROWS_AT_A_TIME)):
        texts = [line if isinstance(line, str) else "" for line in part]
        errors = ["" if isinstance(line, str) else line.error for line in part]
        yield Batch(texts, Metadata(errors=errors if any(errors) else None))


def read_fasttext(source: Source) -> Iterator[Batch]:
    label = _LABEL_IN_CELL if _has_marks_after_labels(source.opening) else FASTTEXT_LABEL
    lines = filter(str.strip, source.lines())
    while part := list(islice(lines, ROWS_AT_A_TIME)):
        labels = [tuple(label.findall(line)) or ("",) for line in part]
        texts = [label.sub("", line).strip() for line in part]
        if label is _LABEL_IN_CELL:
            texts = list(map(_unquoted, texts))
        yield Batch(texts, Metadata(labels=labels))


def _unquoted(cell: str) -> str:
    is_quoted = re.fullmatch(r'"(?:[^"]|"")*+"', cell)
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _has_marks_after_labels(opening: str) -> bool:
    """Whether a comma ends the labels, and is not part of them as in `Baar,_Jindřich`."""
    labels = FASTTEXT_LABEL.findall(opening)
    marked = [label for label in labels if re.search("[,;](?!_[^_])", label)]
    return 2 * len(marked) > len(labels) or any("__label__" in label for label in marked)
