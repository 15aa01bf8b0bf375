"""Writing files safely: whole or not at all, and never over something else of the user's."""

from __future__ import annotations

import errno
import gzip
import os
import re
import secrets
import shutil
import stat
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import BinaryIO, cast

from flekta.errors import FlektaError

_SAMPLE_BYTES = 1 << 16
_LONGEST_LINE_BYTES = 1 << 28  # A line of JSON holds a whole document.
# The members that tell what a zip file is: an archive's manifest, and a workbook's first cells.
_TELLING_MEMBER = re.compile(r"manifest\.json|xl/sharedStrings\.xml|xl/worksheets/[^/]+\.xml")


@dataclass(frozen=True)
class OutputKind:
    """What a command writes, and so the only kind of file that it may replace.

    In `flekta train -o *.csv`, with the model's name forgotten, the shell makes a corpus the
    output.
    """

    name: str  # Completes "out.csv is not ...", as in "a model".
    # Searched for in the file's beginning. A gzip file, a workbook or an archive is unpacked for
    # that, and of Parquet the footer is taken.
    pattern: bytes

    def describes(self, path: Path) -> bool:
        return re.search(self.pattern, _sample_of(path)) is not None


def _sample_of(path: Path) -> bytes:
    with path.open("rb") as file:
        head = file.read(_SAMPLE_BYTES)
        if head.startswith(b"PAR1"):
            file.seek(max(0, path.stat().st_size - _SAMPLE_BYTES))
            return b"PAR1" + file.read()
        rest_of_line = file.readline(_LONGEST_LINE_BYTES)
    with suppress(Exception):  # A damaged file fails in many ways, and is then taken as it lies.
        if head.startswith(b"\x1f\x8b"):
            with gzip.open(path) as unpacked:
                return unpacked.read(_SAMPLE_BYTES) + unpacked.readline(_LONGEST_LINE_BYTES)
        if head.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(path) as bundle:
                names = filter(_TELLING_MEMBER.fullmatch, bundle.namelist())
                return b"".join(bundle.open(name).read(_SAMPLE_BYTES) for name in names) or head
    return head + rest_of_line


def check_output(
    path: Path, inputs: Iterable[Path | None] | None = None, kind: OutputKind | None = None
) -> None:
    """Refuse, before any long work, a path that cannot be written or must not be replaced."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise FlektaError(f"{path} is a folder. Name a file to write.")
    if not path.exists() and not target.parent.is_dir():
        raise FlektaError(f"Cannot write {path}: there is no folder {target.parent}.")
    if path.exists() and not path.is_file():
        return
    if not os.access(target.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise FlektaError(f"Cannot write {path}: it or its folder is read-only.")
    if path.exists() and any(_is_or_holds(source, path) for source in inputs or () if source):
        raise FlektaError(f"{path} is one of the inputs. Write the output to another file.")
    if kind and path.exists() and path.stat().st_size and not kind.describes(path):
        raise FlektaError(
            f"{path} exists and is not {kind.name}, so it is left alone. "
            "Name another file with -o, or delete this one first."
        )


def _is_or_holds(source: Path, path: Path) -> bool:
    if str(source) == "-":
        return _is_open_as(0, path)
    if source.is_dir():
        places = (path.resolve(), path.parent.resolve() / path.name)
        return any(place.is_relative_to(source.resolve()) for place in places)
    return source.exists() and source.samefile(path)


def _is_open_as(descriptor: int, path: Path) -> bool:
    with suppress(OSError):
        return os.path.samestat(os.fstat(descriptor), path.stat())
    return False


@contextmanager
def open_output(
    path: Path | None, inputs: Iterable[Path | None] | None = None, kind: OutputKind | None = None
) -> Iterator[BinaryIO]:
    """Standard output for `None` or `-`; otherwise a checked `atomic_output`, gzipped if `.gz`."""
    if path is not None and str(path) != "-" and not _is_open_as(1, path):
        check_output(path, inputs, kind)
        with atomic_output(path) as file:
            if path.suffix.lower() != ".gz":
                yield file
                return
            with gzip.GzipFile("", "wb", 1, file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        return
    for source in inputs or ():
        if source and source.is_file() and _is_open_as(1, source):
            raise FlektaError(f"{source} is both an input and the output. Write to another file.")
    sys.stdout.flush()
    yield sys.stdout.buffer
    sys.stdout.buffer.flush()


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once it is whole.

    A link stays a link, a private file stays private, and a device or pipe is simply written to.
    """
    check_output(path)
    if path.exists() and not stat.S_ISREG(path.stat().st_mode):
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, temporary)
            yield file
            file.flush()
            if target.exists():  # Or a power cut might leave neither the old file nor the new.
                os.fsync(file.fileno())
    except BaseException as error:
        temporary.unlink(missing_ok=True)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            error.filename = str(path)
        raise
    try:
        temporary.replace(target)
    except OSError as error:  # Windows cannot replace a file that Excel has open.
        raise FlektaError(
            f"Cannot replace {path} ({error.strerror}). Is it open in another program? "
            f"The result is kept in {_kept_beside(target, temporary)}."
        ) from error


def is_temporary(path: Path) -> bool:
    """Whether this is a file that `atomic_output` has not finished."""
    return re.fullmatch(r"\..+\.[0-9a-f]{8}\.tmp", path.name) is not None


def _kept_beside(target: Path, temporary: Path) -> Path:
    """Give a finished file a free name, such as `out (2).xlsx`, that opens as the target would."""
    names = (target.with_stem(f"{target.stem} ({number})") for number in count(2))
    with suppress(OSError):
        return temporary.rename(next(name for name in names if not name.exists()))
    return temporary
