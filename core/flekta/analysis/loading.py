"""From a language's code and a back end's name to an analyser."""

from __future__ import annotations

import copyreg
import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from flekta.analysis.analyser import Analyser
from flekta.analysis.declarations import Backend, Language, Steps
from flekta.analysis.dictionary import Dictionary, Entry, UserDictionary, entries_of
from flekta.analysis.discovery import how_to_get, registry
from flekta.errors import FlektaError
from flekta.text.identity import Identity


def load(
    lang: str,
    backend: str | None = None,
    dictionary: Dictionary | None = None,
) -> Analyser:
    """An analyser for a language. Its model is read at the first text.

    Parameters
    ----------
    lang : str
        The language's code, such as `cs` or `tr`.
    backend : str, optional
        `NAME` or `NAME:MODEL`, such as `simplemma` or `udpipe:lt.udpipe`. By default, the
        language's own.
    dictionary : path, mapping or rows, optional
        Your own lemmas, which win over the back end's: a file of form, lemma and optional UPOS,
        such rows, or a mapping from form to lemma.

    Returns
    -------
    Analyser

    Examples
    --------
    >>> flekta.load("cs", dictionary={"ajťáci": "ajťák"}).lemmatise("Ajťáci spali.")
    ['ajťák', 'spát']
    """
    language = registry().language(lang, plugin_needed=not backend)
    return analyser_for(language, backend, dictionary)


def analyser_for(
    language: Language, backend: str | None, dictionary: Dictionary | None = None
) -> Analyser:
    """Like `load`, where it is settled whose declaration of the language counts."""
    declared, model = find_backend(language, backend)
    entries = [] if dictionary is None else entries_of(dictionary, language.files)
    own = UserDictionary(entries, language.orthography) if entries else None
    steps = declared.load(language, model)
    if model and (path := Path(model).expanduser()).exists():
        model = str(path.absolute())  # A copy must find it from any folder.
    return Analyser(language, declared, steps, own, model)


def _reduce(analyser: Analyser) -> tuple[Any, ...]:
    """Locks, caches and outside libraries' models do not pickle, so a copy is loaded afresh."""
    backend = analyser.backend.name + (f":{analyser.model}" if analyser.model else "")
    entries = analyser.dictionary.entries if analyser.dictionary else []
    distributions = registry().distributions_of(analyser.language)
    return _load_again, (analyser.identity, backend, entries, distributions)


def _load_again(
    wanted: Identity, backend: str, entries: list[Entry], distributions: list[str] | None = None
) -> Analyser:
    if absent := set(distributions or ()) - registry().distributions:
        raise FlektaError(f"This analyser is for '{wanted.language}'. {how_to_get(absent)}")
    language = registry().language(wanted.language, plugin_needed=False, among=distributions)
    analyser = analyser_for(language, backend, entries)
    found = analyser.identity
    if not found.differs_only_in_version(wanted):
        raise FlektaError(f"The model of the back end {backend} has changed since it was loaded.")
    if found != wanted:
        message = "This was %s, version %s. Version %s is installed, so results may differ."
        logging.getLogger("flekta").warning(message, backend, wanted.version, found.version)
    return analyser


copyreg.pickle(Analyser, _reduce)


def steps_of(language: Language, backend: str | None = None) -> Steps:
    """Another back end's plugin objects, for a back end that builds on it.

    Parameters
    ----------
    language : Language
    backend : str, optional
        `NAME` or `NAME:MODEL`. By default, the language's own.

    Returns
    -------
    Steps

    Examples
    --------
    >>> from flekta.plugin import steps_of
    >>> [tagger] = steps_of(flekta.load("cs").language, "builtin").plugins
    >>> hasattr(tagger, "morph_analyse")
    True
    """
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
