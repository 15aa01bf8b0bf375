"""The languages that `flekta language install` keeps in the user's data folder.

Each is a folder of data, named by its code. None holds code.
"""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from flekta.analysis.declarations import Backend, Language
from flekta.analysis.known_languages import domains_of, file_habits_of, name_of
from flekta.analysis.trainable.backend import pack_backend
from flekta.errors import FlektaError
from flekta.hookspecs import hookimpl
from flekta.text.conventions import Orthography

MANIFEST = "language.json"
PACK = "analyser.pack"
ABBREVIATIONS = "abbreviations.txt"
GRAMMAR = "chunks.txt"
STOP_WORDS = "stop-words.txt"
VECTORS = "meaning.vectors"
BACKEND = "installed"
_FORMAT = 1


def languages_folder() -> Path:
    chosen = os.environ.get("FLEKTA_LANGUAGES")
    return Path(chosen).expanduser() if chosen else user_data_path("flekta") / "languages"


def installed_folders() -> list[Path]:
    """A hidden folder is one that is being moved in or out."""
    manifests = languages_folder().glob(f"[!.]*/{MANIFEST}")
    return sorted(manifest.parent for manifest in manifests)


@dataclass(frozen=True)
class Manifest:
    """What an installed language has beside its files."""

    licence: str
    orthography: dict[str, bool | list[str]]  # Fields of `Orthography`.
    dependents_follow: bool
    version: str = ""  # The start of the pack's checksum.
    lemma_accuracy: float | None = None

    def language_in(self, folder: Path) -> Language:
        learnt: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in self.orthography.items()
        }
        orthography = Orthography(folder / ABBREVIATIONS, domains=domains_of(folder.name), **learnt)
        return Language(
            folder.name,
            name_of(folder.name),
            default_backend=BACKEND,
            orthography=orthography,
            files=file_habits_of(folder.name),
            grammar=folder / GRAMMAR,
            vectors=folder / VECTORS if (folder / VECTORS).exists() else None,
            stop_words=folder / STOP_WORDS,
            dependents_follow=self.dependents_follow,
            lemma_accuracy=self.lemma_accuracy,
        )

    def save(self, folder: Path) -> None:
        content = json.dumps({"format": _FORMAT, **asdict(self)}, ensure_ascii=False, indent=2)
        (folder / MANIFEST).write_text(content + "\n", encoding="utf-8")

    @staticmethod
    def load(folder: Path) -> Manifest:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields.pop("format") != _FORMAT:
            raise ValueError("another version of flekta installed it")
        return Manifest(**fields)


class InstalledLanguage:
    """The plugin object of one such folder."""

    def __init__(self, folder: Path) -> None:
        try:
            manifest = Manifest.load(folder)
            self.language = manifest.language_in(folder)
            for name in PACK, ABBREVIATIONS, GRAMMAR, STOP_WORDS:
                (folder / name).stat()
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise FlektaError(
                f"{folder} cannot be read ({error}). "
                f"Run again: flekta language install {folder.name}"
            ) from error
        self.backend = pack_backend(folder / PACK, name=BACKEND, version=manifest.version)

    @hookimpl
    def languages(self) -> list[Language]:
        return [self.language]

    @hookimpl
    def backends(self, language: Language) -> list[Backend]:
        return [self.backend] if language.code == self.language.code else []
