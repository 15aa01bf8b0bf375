"""Which analyser made something, so that stored analyses and models are never mixed up."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Identity:
    language: str
    backend: str
    version: str
    model: str = ""  # The checksum of a user's own analyser model, or a published model's name.
    dictionary: str = ""  # The checksum of a user's dictionary.

    def differs_only_in_version(self, other: Identity) -> bool:
        return replace(self, version=other.version) == other
