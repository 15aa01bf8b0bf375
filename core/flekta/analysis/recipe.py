"""What a model stores about its analyser, and getting that very analyser back."""

from __future__ import annotations

import atexit
import hashlib
import logging
import os
import shutil
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path, PureWindowsPath
from tempfile import mkdtemp
from typing import Any

from flekta.analysis.analyser import Analyser
from flekta.analysis.discovery import how_to_get, registry
from flekta.analysis.loading import analyser_for
from flekta.analysis.trainable.backend import TRAINED
from flekta.errors import FlektaError
from flekta.runtime.output import atomic_output
from flekta.text.identity import Identity

_CHECKSUM_SHOWN = 24  # Characters.
_PACK_NAME = "language.pack"


def recipe_of(analyser: Analyser) -> dict[str, Any]:
    """Plain JSON data, with the user's dictionary whole, and of a back end's file only the name."""
    language, identity = analyser.language, analyser.identity
    offers_backend = registry().backend(language, analyser.backend.name).distribution
    file = file_of(analyser)
    return {
        "identity": {
            "language": identity.language,
            "backend": identity.backend,
            "version": identity.version,
            "model": identity.model,
            "dictionary": identity.dictionary,
        },
        "backend": _option(analyser.backend.name, file.name if file else analyser.model),
        "dictionary": analyser.dictionary.entries if analyser.dictionary else None,
        "distributions": sorted({offers_backend, *registry().distributions_of(language)}),
    }


def backend_option(analyser: Analyser) -> str:
    """The `--backend` that loads this analyser on this machine, from any folder."""
    return _option(analyser.backend.name, file_of(analyser) or analyser.model)


def file_of(analyser: Analyser) -> Path | None:
    """The back end's own file or folder. A published model has a name instead."""
    if not analyser.model:
        return None
    path = Path(analyser.model).expanduser()
    if path.is_absolute() or path.exists():
        return Path(os.path.normpath(path.absolute()))
    return None


def pack_of(analyser: Analyser) -> bytes | None:
    """The content of the pack of `trained:FILE`, which travels with a model."""
    if analyser.backend.name != TRAINED.name:
        return None
    path = file_of(analyser)
    content = path.read_bytes() if path and path.is_file() else b""
    if not hashlib.sha256(content).hexdigest().startswith(analyser.identity.model):
        raise FlektaError(
            f"The language pack {analyser.model} has been changed or removed since it was loaded, "
            "so it cannot be stored in the model. Put the original back."
        )
    return content


def restore(
    recipe: Mapping[str, Any],
    backend: str | None = None,
    pack: bytes | None = None,
    folders: Sequence[Path] = (),
) -> Analyser:
    """The analyser of a recipe.

    The back end's own file is the one that `backend` names, or else `pack`, or else the first with
    the right name and checksum in `folders` and the current folder.
    """
    stored = recipe["identity"]
    wanted = Identity(
        stored["language"],
        stored["backend"],
        stored["version"],
        stored["model"],
        stored["dictionary"],
    )
    trained = f"This model was trained for '{wanted.language}' with --backend {recipe['backend']}"
    if absent := set(recipe["distributions"]) - registry().distributions:
        raise FlektaError(f"{trained}. {how_to_get(absent)}")
    language = registry().language(wanted.language, False, among=recipe["distributions"])
    entries = list(recipe["dictionary"] or ())  # Never a string, which would name a file to read.
    options = [backend] if backend else _options_to_try(recipe["backend"], pack, folders)
    problems = []
    for option in options:
        try:
            analyser = analyser_for(language, option, entries)
        except FlektaError as error:
            problems.append(str(error))
            continue
        found = analyser.identity
        if found.differs_only_in_version(wanted):
            if found != wanted:
                logging.getLogger("flekta").warning(
                    "%s, version %s. Version %s is installed, so some labels may differ.",
                    trained,
                    wanted.version,
                    found.version,
                )
            return analyser
        problems.append(
            f"That was {_describe(wanted)}, and {option} is another one ({_describe(found)})."
        )
    remedy = (
        " Put the original beside the model, or name it with --backend." if wanted.model else ""
    )
    raise FlektaError(f"{trained}. {problems[0]}{remedy}")


def _options_to_try(stored: str, pack: bytes | None, folders: Sequence[Path]) -> list[str]:
    backend, _, model = stored.partition(":")
    if pack is not None:
        return [_option(backend, _unpacked(pack))]
    if not model:
        return [stored]
    # Format 1 holds a whole path, perhaps from another system. Windows knows both separators.
    name = PureWindowsPath(model).name
    places = [Path(model)] if name != model else []
    places += [folder / name for folder in (*folders, Path())]
    files = dict.fromkeys(place.absolute() for place in places if place.exists())
    return [*(_option(backend, file) for file in files), stored]


def _unpacked(pack: bytes) -> Path:
    """A back end reads its model from a file. This one lasts as long as the process."""
    folder = _scratch_folder(os.getpid()) / hashlib.sha256(pack).hexdigest()
    folder.mkdir(exist_ok=True)
    path = folder / _PACK_NAME
    if not path.exists():
        with atomic_output(path) as file:
            file.write(pack)
    return path


@cache
def _scratch_folder(process: int) -> Path:
    """Each process has its own, so that a forked child does not remove its parent's on exit."""
    folder = Path(mkdtemp(prefix="flekta-"))

    def remove() -> None:
        if os.getpid() == process:
            shutil.rmtree(folder, ignore_errors=True)

    atexit.register(remove)
    return folder


def _option(backend: str, model: Path | str | None) -> str:
    return f"{backend}:{model}" if model else backend


def _describe(identity: Identity) -> str:
    return f"{identity.backend} {identity.model[:_CHECKSUM_SHOWN]}".strip()
