"""What a user can say about a file when its contents do not settle it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

FORMATS = ("text", "csv", "tsv", "xlsx", "json", "jsonl", "parquet", "fasttext", "conllu")


@dataclass(frozen=True)
class ReadOptions:
    """The command line has an option for each field. See docs/guide/files.md."""

    texts: Sequence[str] = ()  # Documents given directly. They come before any file's.
    text_columns: Sequence[str] = ()  # Several are joined by a blank line.
    label_column: str | None = None
    id_column: str | None = None
    label_separator: str | None = None  # "none" keeps every label whole.
    sheet: str | None = None
    lines: bool = False
    encoding: str | None = None
    format: str | None = None  # One of FORMATS.
