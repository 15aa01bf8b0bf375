"""Writing files safely, and the archive that models and language packs are stored in."""

from __future__ import annotations

import errno
import gzip
import hashlib
import io
import json
import os
import secrets
import shutil
import stat
import sys
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np

from flekta.errors import FlektaError
from flekta.runtime import limits

_MANIFEST, _CHECKSUM = "manifest.json", "checksum"


def check_output(path: Path, inputs: Iterable[Path | None] | None = None) -> None:
    """Refuse, before any long work, a path that cannot be written or that is among the inputs."""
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
    path: Path | None, inputs: Iterable[Path | None] | None = None
) -> Iterator[BinaryIO]:
    """Standard output for `None` or `-`; otherwise a checked `atomic_output`, gzipped if `.gz`."""
    if path is not None and str(path) != "-" and not _is_open_as(1, path):
        check_output(path, inputs)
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
        temporary.replace(target)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            error.filename = str(path)
        raise
    finally:
        temporary.unlink(missing_ok=True)


@dataclass(frozen=True)
class Archive:
    """A JSON manifest and arrays of numbers. Reading one runs no code."""

    manifest: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]


def write_archive(path: Path, kind: str, version: int, archive: Archive) -> None:
    """The same archive always gives the same bytes."""
    manifest = {"kind": kind, "format": version, **archive.manifest}
    members = {_MANIFEST: json.dumps(manifest, ensure_ascii=False, indent=1).encode()}
    for name, array in archive.arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    packed = _packed(members, zipfile.ZIP_DEFLATED)
    if limits.expands_too_far(len(packed), sum(map(len, members.values()))):
        packed = _packed(members, zipfile.ZIP_STORED)
    with atomic_output(path) as file:
        file.write(packed)


def _packed(members: Mapping[str, bytes], compression: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        for name, content in members.items():
            bundle.writestr(zipfile.ZipInfo(name), content, compression, 1)
        bundle.writestr(zipfile.ZipInfo(_CHECKSUM), _checksum(bundle))
    return buffer.getvalue()


def _checksum(bundle: zipfile.ZipFile) -> bytes:
    """Reading a member checks its CRC, so a digest of the CRCs covers all at no further cost."""
    members = [m for m in bundle.infolist() if m.filename != _CHECKSUM]
    listed = sorted((member.filename, member.file_size, member.CRC) for member in members)
    return hashlib.sha256(json.dumps(listed).encode()).hexdigest().encode()


def read_archive(path: Path, kind: str, version: int) -> Archive:
    """Any format up to `version`. A file that is cut off, altered or newer is refused."""
    if not path.is_file():
        problem = "is not a file" if path.exists() else "does not exist"
        raise FlektaError(f"The {kind} {path} {problem}.")
    with path.open("rb") as file:
        if file.read(4) != b"PK\x03\x04":
            raise FlektaError(f"{path} is damaged or is not a {kind}: it does not begin like one.")
        if not zipfile.is_zipfile(file):
            raise FlektaError(f"{path} is damaged: it is cut off. Copy the {kind} again.")
        try:
            with zipfile.ZipFile(file) as bundle:
                return _unpacked(bundle, path, kind, version)
        except FlektaError:
            raise
        except Exception as error:  # Damage surfaces as any of a dozen kinds: zip, zlib, JSON, npy.
            raise FlektaError(f"{path} is damaged ({error}). Copy the {kind} again.") from error


def _unpacked(bundle: zipfile.ZipFile, path: Path, kind: str, version: int) -> Archive:
    names, size = bundle.namelist(), sum(member.file_size for member in bundle.infolist())
    limits.check_expansion(str(path), path.stat().st_size, size)
    manifest = json.loads(_member(bundle, _MANIFEST)) if _MANIFEST in names else {}
    if manifest.get("kind") != kind:
        raise FlektaError(f"{path} is not a {kind}.")
    if manifest["format"] > version:
        raise FlektaError(
            f"{path} has format {manifest['format']}, from a newer flekta; this one reads up to "
            f"{version}. Upgrade flekta to read it."
        )
    if _CHECKSUM not in names or _member(bundle, _CHECKSUM) != _checksum(bundle):
        raise FlektaError(f"{path} is damaged: it was altered after flekta wrote it.")
    arrays = {
        name.removesuffix(".npy"): _array(_member(bundle, name))
        for name in names
        if name.endswith(".npy")
    }
    return Archive(manifest, arrays)


def _array(content: bytes) -> np.ndarray:
    array: np.ndarray = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"an array holds {array.dtype}, not plain numbers")
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def _member(bundle: zipfile.ZipFile, name: str) -> bytes:
    """No more than the stated size is ever unpacked, whatever the member really holds."""
    member = bundle.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
        raise ValueError("unknown compression")
    with bundle.open(member) as file:
        return file.read(member.file_size + 1)
