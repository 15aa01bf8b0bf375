"""The files that a user's inputs stand for, and the labels that their folders give them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from flekta.errors import FlektaError

STANDARD_INPUT = "standard input"

# What systems, editors and data tools leave beside people's files.
_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|thumbs\.db|ehthumbs\.db|desktop\.ini|__macosx|icon\r|.*:zone\.identifier"
    r"|_success|_metadata|_common_metadata|\$recycle\.bin|@eadir",
    re.IGNORECASE | re.DOTALL,
)
_SPLITS = {"train", "training", "test", "testing", "dev", "val", "valid", "validation"}


@dataclass(frozen=True)
class InputPart:
    """One file of the input. Read alone, it gets the ids and labels that it gets in the whole."""

    path: Path  # Absolute, or `-`.
    name: str  # Its document's id, or what its documents' ids start with: `sport/1.txt`.
    shown: str  # In messages.
    several_inputs: bool  # Whether the user named more than one file or folder.
    folder: str = ""  # The named folder that it is in.
    folder_label: str = ""

    @property
    def is_standard_input(self) -> bool:
        return str(self.path) == "-"


def parts_of(paths: Sequence[Path], labelled: bool = False) -> list[InputPart]:
    """Every file to be read, in order. With `labelled`, a folder of splits is refused."""
    parts, several = [], len(paths) > 1
    for path in paths:
        if str(path) == "-":
            parts.append(InputPart(path, "-", STANDARD_INPUT, several))
        elif not os.path.exists(path):  # noqa: PTH110 (never raises)
            raise FlektaError(f"There is no file or folder {str(path)[:300]!r}.")
        elif path.is_dir():
            parts += _parts_in(path, several, labelled)
        else:
            parts.append(InputPart(path.absolute(), _storable(str(path)), str(path), several))
    return parts


def _parts_in(folder: Path, several: bool, labelled: bool) -> Iterator[InputPart]:
    files = list(_files_in(folder))
    if labelled:
        _check_is_one_corpus(folder, files)
    # In `train sport/ kultura/`, the folders that were named are the labels.
    own_label = folder.resolve().name if several else ""
    here = Path.cwd()
    for path in files:
        inside = path.parts[len(folder.parts) :]
        name = path.as_posix() if several else "/".join(inside)
        label = inside[0] if len(inside) > 1 else own_label
        yield InputPart(here / path, _storable(name), str(path), several, str(folder), label)


def _storable(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()


def _files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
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
            yield from _files_in(folder / entry.name, above | {real})
        elif entry.is_file() or not Path(entry).exists():  # A dead link must not pass unnoticed.
            yield folder / entry.name


def _check_is_one_corpus(folder: Path, files: list[Path]) -> None:
    """`news/train/sport/1.txt` is not labelled `train`."""
    nested = {parts[0] for file in files if len(parts := file.relative_to(folder).parts) > 2}
    if nested and {name.lower() for name in nested} <= _SPLITS:
        raise FlektaError(
            f"The subfolders of {folder} look like splits, not labels. "
            f"Name the one that you mean, such as {folder / max(nested)}."
        )
