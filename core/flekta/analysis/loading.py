"""From a language's code and a back end's name to an analyser."""

from __future__ import annotations

from importlib.util import find_spec

from flekta.analysis.analyser import Analyser
from flekta.analysis.declarations import Backend, Language, Steps
from flekta.analysis.dictionary import UserDictionary
from flekta.analysis.dictionary_rows import Dictionary, entries_of
from flekta.analysis.discovery import registry
from flekta.errors import FlektaError


def load(
    lang: str,
    backend: str | None = None,
    dictionary: Dictionary | None = None,
) -> Analyser:
    """An analyser for a language, such as `load("cs")` or `load("lt", "udpipe:lt.udpipe")`.

    `dictionary` is a file of form, lemma and optional UPOS, or such rows.
    """
    language = registry().language(lang, plugin_needed=not backend)
    declared, model = find_backend(language, backend)
    entries = [] if dictionary is None else entries_of(dictionary, language.files)
    own = UserDictionary(entries, language.orthography) if entries else None
    return Analyser(language, declared, declared.load(language, model), own, model)


def steps_of(language: Language, backend: str | None = None) -> Steps:
    """Another back end's plugin objects, for a back end that builds on it."""
    declared, model = find_backend(language, backend)
    return declared.load(language, model)


def is_installed(backend: Backend) -> bool:
    return all(map(_importable, backend.requires))


def _importable(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # The package of a dotted name is missing.
        return False


def find_backend(language: Language, spec: str | None) -> tuple[Backend, str | None]:
    name, _, model = (spec or language.default_backend).partition(":")
    backend = registry().backend(language, name.strip().lower()).item
    if model and not backend.takes_model:
        raise FlektaError(f"The back end '{name}' takes no model. Use --backend {name}")
    if not is_installed(backend):
        raise FlektaError(f"The back end '{name}' is not installed. Run: {backend.install}")
    return backend, model or None
