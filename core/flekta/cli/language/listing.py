"""`flekta language list`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flekta.cli import console
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.analysis.declarations import Backend, Language
    from flekta.analysis.discovery import Offer, Provider

_UNKNOWN = "-"
_HEADER = ("Code", "Language", "From", "Lemmas right", "Size", "Licence")
_FIGURES = (3, 4)


def list_languages(
    code: Annotated[
        str | None, typer.Argument(metavar="[CODE]", help="Show this language's back ends.")
    ] = None,
) -> None:
    """Show the languages that are ready and those that can be installed.

    With a code, it shows that language's back ends, their hooks, and how to get a missing one.
    """
    from flekta.analysis.discovery import registry

    if code:
        _describe(registry().language(code, plugin_needed=False))
        return
    ready = sorted({offer.item.code for offer in registry().languages})
    _print_ready(ready)
    _print_finished(ready)
    print()
    _print_installable(ready)
    print("\nThese are trained on your machine, which gives their accuracy and size.")
    print("To install any language: flekta language install CODE")
    print("For the back ends of any language: flekta language list CODE")


def _print_ready(codes: list[str]) -> None:
    from flekta.analysis.discovery import registry

    rows = []
    for code in codes:
        try:
            if offer := registry().offer(code):
                rows.append(_ready_row(offer))
        except FlektaError as error:  # Two plugins declare it.
            console.say(str(error))
    console.print_table(_HEADER, rows, "Ready", right=_FIGURES)


def _print_finished(ready: list[str]) -> None:
    from flekta.analysis.known_languages import name_of
    from flekta.analysis.treebank_catalogue import finished_plugins

    rows = []
    for code, plugin in finished_plugins().items():
        if code not in ready:
            figures = _percentage(plugin.lemma_accuracy), f"{plugin.megabytes:.1f} MB"
            rows.append((code, name_of(code), plugin.folder, *figures, plugin.licence))
    if rows:
        print()
        console.print_table(_HEADER, rows, "Finished plugins, for pip to install", right=_FIGURES)


def _percentage(accuracy: float | None) -> str:
    return _UNKNOWN if accuracy is None else f"{accuracy:.1f}%"


def _ready_row(offer: Offer[Language]) -> tuple[str, ...]:
    from flekta.analysis.discovery import Precedence

    language, provider = offer.item, offer.provider
    sources = {Precedence.BUILT_IN: "built in", Precedence.INSTALLED: "installed"}
    return (
        language.code,
        language.name,
        sources.get(provider.precedence, provider.distribution),
        _percentage(language.lemma_accuracy),
        _size(provider),
        _licence(provider),
    )


def _size(provider: Provider) -> str:
    from importlib.util import find_spec

    if isinstance(provider.origin, Path):
        folders = [provider.origin]
    elif (spec := find_spec(provider.origin.module)) and spec.submodule_search_locations:
        folders = list(map(Path, spec.submodule_search_locations))
    else:
        return _UNKNOWN
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    size = sum(file.stat().st_size for file in files if "__pycache__" not in file.parts)
    return f"{size / 1e6:.1f} MB"


def _licence(provider: Provider) -> str:
    from flekta.analysis.installed import Manifest

    if isinstance(provider.origin, Path):
        return Manifest.load(provider.origin).licence
    if provider.origin.dist is None:
        return _UNKNOWN
    stated = provider.origin.dist.metadata.get_all("License-Expression") or [_UNKNOWN]
    return str(stated[0])


def _print_installable(ready: list[str]) -> None:
    from flekta.analysis.discovery import registry
    from flekta.analysis.treebank_catalogue import catalogue

    rows = []
    for code, treebank in sorted(catalogue().items()):
        if code in ready:
            continue
        language = registry().language(code, plugin_needed=False)
        licence = treebank.licence + (", non-commercial" if treebank.is_non_commercial else "")
        stand_in = language.default_backend or _UNKNOWN
        rows.append((code, language.name, treebank.name, licence, stand_in))
    header = ("Code", "Language", "From", "Licence", "Until then")
    console.print_table(header, rows, "Can be installed")


def _describe(language: Language) -> None:
    from flekta.analysis.discovery import registry

    default = language.default_backend.partition(":")[0]
    backends = [offer.item for offer in registry().backends(language)]
    backends.sort(key=lambda backend: backend.name != default)
    rows, notes = [], []
    for backend in backends:
        is_default = backend.name == default
        state = "default" if is_default else "ready"
        if obstacle := _obstacle(language, None if is_default else backend.name):
            state = "see below"
            notes.append(f"{backend.name}: {obstacle}")
        rows.append((backend.name, state, " ".join(_hooks(language, backend)), backend.summary))
    title = f"{language.code}: {language.name}"
    console.print_table(("Back end", "State", "Hooks", "What it is"), rows, title)
    # Outside the table, so that a command is never folded and can be copied.
    print("", *map(console.printable, notes), "", sep="\n")


def _hooks(language: Language, backend: Backend) -> list[str]:
    chunks = ["chunk"] if language.grammar and backend.gives_tags else []
    return list(dict.fromkeys([*backend.hooks, *chunks]))


def _obstacle(language: Language, spec: str | None) -> str:
    """Loading reads no heavy data, and its error says what is missing."""
    from flekta.analysis.loading import steps_of

    try:
        steps_of(language, spec)
    except FlektaError as error:
        return str(error)
    return ""
