"""The file that models and language packs are stored in: a zip of JSON and numpy arrays."""

from __future__ import annotations

import hashlib
import io
import json
import math
import mmap
import re
import struct
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np

from flekta.errors import FlektaError
from flekta.runtime import limits
from flekta.runtime.output import OutputKind, atomic_output

_MANIFEST, _CHECKSUM = "manifest.json", "checksum"

# A member's own header in a zip file: 26 bytes, then the lengths of its name and extra field.
_MEMBER_HEADER = struct.Struct("<26xHH")
_EXTRA_HEADER = struct.Struct("<HH")  # The field's kind and length.
_PADDING_FIELD = 0xD935  # The kind that Android's zipalign uses, and every reader skips.
_ALIGNMENT = 64  # numpy pads an array's header to this too, so its numbers are aligned.
_CHUNK_BYTES = 1 << 18


@dataclass(frozen=True)
class Archive:
    """A JSON manifest and arrays of numbers. Reading one runs no code.

    Parameters
    ----------
    manifest : mapping
        Anything that JSON can hold. Reading adds the keys `kind` and `format`.
    arrays : mapping of str to numpy.ndarray
        Arrays of booleans, integers or floats.

    Examples
    --------
    >>> import numpy as np
    >>> from flekta.plugin import Archive
    >>> Archive({"language": "cs"}, {"weights": np.zeros(3)}).manifest["language"]
    'cs'
    """

    manifest: Mapping[str, Any]
    arrays: Mapping[str, np.ndarray]


def archive_kind(kind: str) -> OutputKind:
    """Archives of this kind, and those too damaged to tell, may be replaced by a new one."""
    whole = rb'\A\{\s*"kind": ' + re.escape(json.dumps(kind, ensure_ascii=False).encode())
    damaged = rb"\APK\x03\x04(?s:.{26})manifest\.json"
    return OutputKind(f"a {kind}", whole + b"|" + damaged)


def write_archive(
    path: Path, kind: str, version: int, archive: Archive, mapped: bool = False
) -> None:
    """Store an archive. The same archive always gives the same bytes.

    Parameters
    ----------
    path : pathlib.Path
        The file, which is replaced only once the new one is whole.
    kind : str
        What the file is, as error messages should call it.
    version : int
        The number of your format.
    archive : Archive
        What to store.
    mapped : bool, default False
        Leave the arrays uncompressed, so that `read_archive` can map them into memory.

    Examples
    --------
    >>> from pathlib import Path
    >>> import numpy as np
    >>> from flekta.plugin import Archive, write_archive
    >>> write_archive(Path("stems.bin"), "stem table", 1, Archive({}, {"lengths": np.arange(3)}))
    """
    manifest = {"kind": kind, "format": version, **archive.manifest}
    members = {_MANIFEST: json.dumps(manifest, ensure_ascii=False, indent=1).encode()}
    for name, array in archive.arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    packed = _packed(members, compressed=not mapped)
    if limits.expands_too_far(len(packed), sum(map(len, members.values()))):
        packed = _packed(members, compressed=False)
    with atomic_output(path) as file:
        file.write(packed)


def _packed(members: Mapping[str, bytes], compressed: bool) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        for name, content in members.items():
            if compressed:
                bundle.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
            else:
                bundle.writestr(_aligned_member(name, buffer.tell()), content)
        bundle.writestr(zipfile.ZipInfo(_CHECKSUM), _checksum(bundle))
    return buffer.getvalue()


def _aligned_member(name: str, position: int) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    start = position + _MEMBER_HEADER.size + len(name.encode()) + _EXTRA_HEADER.size
    padding = -start % _ALIGNMENT
    member.extra = _EXTRA_HEADER.pack(_PADDING_FIELD, padding) + bytes(padding)
    return member


def _checksum(bundle: zipfile.ZipFile) -> bytes:
    """Reading a member checks its CRC, so a digest of the CRCs covers all at no further cost."""
    members = [m for m in bundle.infolist() if m.filename != _CHECKSUM]
    listed = sorted((member.filename, member.file_size, member.CRC) for member in members)
    return hashlib.sha256(json.dumps(listed).encode()).hexdigest().encode()


def read_archive(path: Path, kind: str, version: int, mapped: bool = False) -> Archive:
    """Read what `write_archive` stored. A file that is cut off, altered or newer is refused.

    Parameters
    ----------
    path : pathlib.Path
        The file.
    kind : str
        The kind that it must be.
    version : int
        The newest format that you can read.
    mapped : bool, default False
        Map uncompressed arrays into memory, so that only the pages in use are loaded and
        processes share them. Only for files that nobody overwrites while they are in use, such
        as those inside an installed package.

    Returns
    -------
    Archive
        Its arrays can be written to, which never changes the file.

    Examples
    --------
    >>> from pathlib import Path
    >>> import numpy as np
    >>> from flekta.plugin import Archive, read_archive, write_archive
    >>> write_archive(Path("stems.bin"), "stem table", 1, Archive({}, {"lengths": np.arange(3)}))
    >>> read_archive(Path("stems.bin"), "stem table", 1).arrays["lengths"].tolist()
    [0, 1, 2]
    """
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
                manifest = _checked_manifest(bundle, path, kind, version)
                mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY) if mapped else None
                arrays = {
                    member.filename.removesuffix(".npy"): _read_array(bundle, member, file, mapping)
                    for member in bundle.infolist()
                    if member.filename.endswith(".npy")
                }
                return Archive(manifest, arrays)
        except FlektaError:
            raise
        except Exception as error:  # Damage surfaces as any of a dozen kinds: zip, zlib, JSON, npy.
            raise FlektaError(f"{path} is damaged ({error}). Copy the {kind} again.") from error


def _checked_manifest(
    bundle: zipfile.ZipFile, path: Path, kind: str, version: int
) -> dict[str, Any]:
    names, size = bundle.namelist(), sum(member.file_size for member in bundle.infolist())
    limits.check_expansion(str(path), path.stat().st_size, size)
    manifest: dict[str, Any] = (
        json.loads(_read_member(bundle, _MANIFEST)) if _MANIFEST in names else {}
    )
    if manifest.get("kind") != kind:
        raise FlektaError(f"{path} is not a {kind}.")
    if manifest["format"] > version:
        raise FlektaError(
            f"{path} has format {manifest['format']}, from a newer flekta; this one reads up to "
            f"{version}. Upgrade flekta to read it."
        )
    if _CHECKSUM not in names or _read_member(bundle, _CHECKSUM) != _checksum(bundle):
        raise FlektaError(f"{path} is damaged: it was altered after flekta wrote it.")
    return manifest


def _read_array(
    bundle: zipfile.ZipFile, member: zipfile.ZipInfo, file: BinaryIO, mapping: mmap.mmap | None
) -> np.ndarray:
    with _opened(bundle, member) as content:
        version = np.lib.format.read_magic(content)
        if version != (1, 0):
            raise ValueError(f"an array has numpy's format {version}")
        shape, is_by_column, dtype = np.lib.format.read_array_header_1_0(content)
        if dtype.kind not in "biuf":
            raise ValueError(f"an array holds {dtype}, not plain numbers")
        header_size, size = content.tell(), math.prod(shape) * dtype.itemsize
        if header_size + size != member.file_size:
            raise ValueError("an array does not fill its member")
        if mapping is not None and member.compress_type == zipfile.ZIP_STORED:
            while content.read(_CHUNK_BYTES):  # Checks the CRC, and leaves no page in memory.
                pass
            start = _start_of(member, file) + header_size
            data = np.frombuffer(mapping, np.uint8, size, start)
        else:
            data = np.empty(size, np.uint8)
            for start in range(0, size, _CHUNK_BYTES):
                data.data[start : start + _CHUNK_BYTES] = content.read(_CHUNK_BYTES)
    array = data.view(dtype).reshape(shape, order="F" if is_by_column else "C")
    return np.require(array, dtype.newbyteorder("="), ["ALIGNED"])


def _start_of(member: zipfile.ZipInfo, file: BinaryIO) -> int:
    file.seek(member.header_offset)
    name_size, extra_size = _MEMBER_HEADER.unpack(file.read(_MEMBER_HEADER.size))
    return int(member.header_offset + _MEMBER_HEADER.size + name_size + extra_size)


def _read_member(bundle: zipfile.ZipFile, name: str) -> bytes:
    """No more than the stated size is ever unpacked, whatever the member really holds."""
    member = bundle.getinfo(name)
    with _opened(bundle, member) as content:
        return content.read(member.file_size + 1)


def _opened(bundle: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type not in (zipfile.ZIP_DEFLATED, zipfile.ZIP_STORED):
        raise ValueError("unknown compression")
    return bundle.open(member)
