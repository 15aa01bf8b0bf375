"""Plain text: a whole file, a line at a time, or fastText's labelled lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from flekta.datasets.readers.tables import ROWS_AT_A_TIME
from flekta.datasets.source import Source
from flekta.text.batch import Batch, Metadata

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s?")


def read_text(source: Source) -> Iterator[Batch]:
    yield Batch([source.text()], Metadata(ids=[source.name]))


def read_lines(source: Source) -> Iterator[Batch]:
    """An empty line is an empty document, so that the results line up with the file."""
    lines = source.lines()
    while part := list(islice(lines, ROWS_AT_A_TIME)):
        yield Batch(part)


def read_fasttext(source: Source) -> Iterator[Batch]:
    lines = filter(str.strip, source.lines())
    while part := list(islice(lines, ROWS_AT_A_TIME)):
        labels = [tuple(FASTTEXT_LABEL.findall(line)) for line in part]
        texts = [FASTTEXT_LABEL.sub("", line).strip() for line in part]
        yield Batch(texts, Metadata(labels=labels))
