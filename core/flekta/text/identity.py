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
    """Tells a model from any other by its files' content, whatever their names and folder."""
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
