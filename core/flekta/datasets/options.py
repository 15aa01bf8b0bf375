"""What a user says about the input, and what a command needs from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flekta.formats.excerpt import Excerpt
    from flekta.text.conventions import FileHabits

FORMATS = (
    *("text", "csv", "tsv", "xlsx", "xls", "ods", "json", "jsonl", "parquet", "fasttext"),
    *("conllu", "eml", "html", "docx", "pdf"),
)


@dataclass(frozen=True)
class ReadOptions:
    """What settles an ambiguous file. The command line has an option for each field."""

    texts: Sequence[str] = ()  # Documents given directly. They come before any file's.
    text_columns: Sequence[str] = ()  # Several are joined by a blank line.
    label_column: str | None = None
    id_column: str | None = None
    label_separator: str | None = None  # "none" keeps every label whole.
    header_row: int | None = None  # Counted from 1. With 0 there is no header.
    sheet: str | None = None
    lines: bool = False
    encoding: str | None = None
    format: str | None = None  # One of FORMATS.
    # With `--on-error skip`, a list that gains the message of each bad record.
    skipped: list[str] | None = None


@dataclass(frozen=True)
class ReadRequest:
    """All that bears on how one file is read, apart from its contents."""

    options: ReadOptions
    habits: FileHabits
    labelled: bool = False  # The command needs labels.
    keep_unlabelled: bool = False  # It also has a use for the rows that have none.
    labels_optional: bool = False  # It can do without any.
    model_columns: Sequence[str] = ()  # The text columns that a model was trained on.
    model_label: str = ""  # And the label column.
    excerpt: Excerpt | None = None  # How much of stored analyses the command needs, if not all.
    several_inputs: bool = False
    in_folder: bool = False
    folder_label: str = ""  # What the file's place in its folder says of it.
