"""The files in a folder, and the labels that its subfolders stand for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from flekta.errors import FlektaError

# What systems, editors and data tools leave beside people's files.
_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|thumbs\.db|ehthumbs\.db|desktop\.ini|__macosx|icon\r|.*:zone\.identifier"
    r"|_success|_metadata|_common_metadata|\$recycle\.bin|@eadir",
    re.IGNORECASE | re.DOTALL,
)
_SPLITS = {"train", "training", "test", "testing", "dev", "val", "valid", "validation"}


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """In the same order on every system. Links are followed, but not round in a circle."""
    real = folder.resolve()
    if real in above:
        return
    with os.scandir(folder) as scan:
        entries = sorted(scan, key=lambda entry: entry.name)
    for entry in entries:
        if _CLUTTER.fullmatch(entry.name):
            continue
        if entry.is_dir():
            yield from files_in(folder / entry.name, above | {real})
        elif entry.is_file() or not Path(entry).exists():  # A dead link must not pass unnoticed.
            yield folder / entry.name


def check_is_one_corpus(folder: Path, files: list[Path]) -> None:
    """`news/train/sport/1.txt` is not labelled `train`."""
    nested = {parts[0] for file in files if len(parts := file.relative_to(folder).parts) > 2}
    if nested and {name.lower() for name in nested} <= _SPLITS:
        raise FlektaError(
            f"The subfolders of {folder} look like splits, not labels. "
            f"Name the one that you mean, such as {folder / max(nested)}."
        )
