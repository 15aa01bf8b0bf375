"""Which analyser made something, so that stored analyses and models are never mixed up."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Identity:
    language: str
    backend: str
    version: str
    model: str = ""  # The checksum of a user's own analyser model, or a published model's name.
    dictionary: str = ""  # The checksum of a user's dictionary.

    def differs_only_in_version(self, other: Identity) -> bool:
        return replace(self, version=other.version) == other


def checksum_of(*files: Path) -> str:
    """A checksum that tells a model from any other, whatever its files' names and folder.

    Parameters
    ----------
    *files : Path

    Returns
    -------
    str
        The SHA-256 of their content, in hexadecimal.

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.plugin import checksum_of
    >>> _ = Path("model.txt").write_text("abc")
    >>> checksum_of(Path("model.txt"))[:8]
    'ba7816bf'
    """
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
