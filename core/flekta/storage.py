"""Writing files safely, and the archive that models and language packs are stored in."""

from __future__ import annotations

import io
import json
import os
import secrets
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from flekta.errors import FlektaError


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once it is whole."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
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
    members = {"manifest.json": json.dumps(manifest, ensure_ascii=False, indent=1).encode()}
    for name, array in archive.arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    with atomic_output(path) as file, zipfile.ZipFile(file, "w") as bundle:
        for name, content in members.items():
            bundle.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)


def read_archive(path: Path, kind: str, version: int) -> Archive:
    try:
        with zipfile.ZipFile(path) as bundle:
            manifest = json.loads(bundle.read("manifest.json"))
            arrays = {
                name.removesuffix(".npy"): np.load(io.BytesIO(bundle.read(name)))
                for name in bundle.namelist()
                if name.endswith(".npy")
            }
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise FlektaError(f"{path} is damaged or is not a {kind}: {error}.") from error
    if manifest.get("kind") != kind:
        raise FlektaError(f"{path} is not a {kind}.")
    if manifest["format"] > version:
        raise FlektaError(f"{path} was written by a newer flekta. Upgrade flekta to read it.")
    return Archive(manifest, arrays)
