"""`flekta language list` and `flekta language install`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from flekta.cli import console
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.analysis.declarations import Backend, Language


def list_languages(
    code: Annotated[
        str | None, typer.Argument(metavar="[CODE]", help="One language, even without a plugin.")
    ] = None,
) -> None:
    """Show each language's back ends, their hooks, and how to get a missing one."""
    from flekta.analysis.discovery import registry

    codes = [code] if code else sorted({offer.item.code for offer in registry().languages})
    for each in codes:
        try:
            _describe(registry().language(each, plugin_needed=False))
        except FlektaError as error:
            if code:
                raise
            console.say(str(error))
    if not code:
        print("For a language without a plugin, such as Finnish: flekta language list fi")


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
    title = f"{language.code}: {language.name if default else 'no plugin'}"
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


def install(
    code: Annotated[str, typer.Argument(metavar="CODE", help="The language, such as cs.")],
    backend: Annotated[
        str, typer.Option(metavar="NAME[:MODEL]", help="Whose model: stanza or udpipe.")
    ],
) -> None:
    """Download a back end's official model once. After that it works offline.

    Example: flekta language install cs --backend stanza
    """
    from flekta.analysis.discovery import registry
    from flekta.analysis.loading import find_backend

    language = registry().language(code, plugin_needed=False)
    declared, model = find_backend(language, backend)
    if declared.download is None:
        offered = ", ".join(o.item.name for o in registry().backends(language) if o.item.download)
        raise FlektaError(f"'{declared.name}' has no model to download. These have: {offered}.")
    console.say(declared.licence)
    try:
        path = declared.download(language, model)
    except OSError as error:
        raise FlektaError(
            f"The download failed, and nothing was installed: {error}. Run the command again, or "
            f"name a model that you already have: --backend {declared.name}:PATH"
        ) from error
    console.say(f"The model is in {path}. Use it with: --lang {language.code} --backend {backend}")
