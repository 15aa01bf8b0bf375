"""What a model stores about its analyser, and getting that very analyser back."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flekta.analysis.analyser import Analyser
from flekta.analysis.discovery import registry
from flekta.analysis.loading import load
from flekta.errors import FlektaError
from flekta.text.identity import Identity


def recipe_of(analyser: Analyser) -> dict[str, Any]:
    """Plain JSON data. It carries the user's dictionary whole."""
    language, model = analyser.language, analyser.model
    if model and Path(model).exists():
        model = str(Path(model).resolve())
    offers = [offer for offer in registry().languages if offer.item == language]
    backend = registry().backend(language, analyser.backend.name)
    return {
        "identity": asdict(analyser.identity),
        "backend": analyser.backend.name + (f":{model}" if model else ""),
        "dictionary": analyser.dictionary.entries if analyser.dictionary else None,
        "distributions": sorted({backend.distribution, *(offer.distribution for offer in offers)}),
    }


def restore(recipe: Mapping[str, Any], backend: str | None = None) -> Analyser:
    """The analyser of a recipe. `backend` says where its model is now, if it has moved."""
    wanted = Identity(**recipe["identity"])
    trained = f"This model was trained for '{wanted.language}' with --backend {recipe['backend']}"
    if absent := sorted(set(recipe["distributions"]) - registry().distributions):
        raise FlektaError(f"{trained}. It needs a plugin: install the package {', '.join(absent)}.")
    entries = list(recipe["dictionary"] or ())  # Never a string, which would name a file to read.
    try:
        analyser = load(wanted.language, backend or recipe["backend"], entries)
    except FlektaError as error:
        moved = " If its file has moved, name it with --backend." if wanted.model else ""
        raise FlektaError(f"{trained}. {error}{moved}") from error
    found = analyser.identity
    if not found.differs_only_in_version(wanted):
        raise FlektaError(
            f"{trained} ({_describe(wanted)}), and this is another one ({_describe(found)}). "
            "Name the original with --backend, or train again."
        )
    if found != wanted:
        logging.getLogger("flekta").warning(
            "%s, version %s. Version %s is installed, so some labels may differ.",
            trained,
            wanted.version,
            found.version,
        )
    return analyser


def _describe(identity: Identity) -> str:
    return f"{identity.backend} {identity.model[:24]}".strip()
