"""From a language's code and a back end's name to an analyser."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from flekta.analysis.declarations import Backend, Language, Steps
from flekta.analysis.dictionary import UserDictionary, read_dictionary
from flekta.analysis.discovery import registry
from flekta.analysis.pipeline import Analyser
from flekta.errors import FlektaError


def load(
    lang: str,
    backend: str | None = None,
    dictionary: str | os.PathLike[str] | Iterable[Sequence[str]] | None = None,
) -> Analyser:
    """An analyser for a language, such as `load("cs")` or `load("lt", "udpipe:lt.udpipe")`.

    `dictionary` is a file of form, lemma and optional UPOS, or such rows.
    """
    language = registry().language(lang, plugin_needed=not backend)
    declared, model = _find_backend(language, backend)
    if isinstance(dictionary, str | os.PathLike):
        dictionary = read_dictionary(Path(dictionary), language)
    entries = None if dictionary is None else UserDictionary(dictionary, language.orthography)
    return Analyser(language, declared, declared.load(language, model), entries, model)


def steps_of(language: Language, backend: str | None = None) -> Steps:
    """Another back end's plugin objects, for a back end that builds on it."""
    declared, model = _find_backend(language, backend)
    return declared.load(language, model)


def is_installed(backend: Backend) -> bool:
    return all(map(_importable, backend.requires))


def _importable(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # The package of a dotted name is missing.
        return False


def _find_backend(language: Language, spec: str | None) -> tuple[Backend, str | None]:
    name, _, model = (spec or language.default_backend).partition(":")
    backend = registry().backend(language, name.strip().lower()).item
    if model and not backend.takes_model:
        raise FlektaError(f"The back end '{name}' takes no model. Use --backend {name}")
    if not is_installed(backend):
        raise FlektaError(f"The back end '{name}' is not installed. Run: {backend.install}")
    return backend, model or None
