"""`flekta serve`."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from flekta.errors import FlektaError

_LIBRARIES = ("fastapi", "prometheus_client", "uvicorn")


def serve(
    models: Annotated[
        list[Path] | None,
        typer.Argument(metavar="MODEL", help="Model files. Each is named after its file."),
    ] = None,
    *,
    lang: Annotated[
        list[str] | None,
        typer.Option(
            "--lang", "-l", metavar="CODE", help="Also analyse this language. Can repeat."
        ),
    ] = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="Where to listen. Any but loopback needs FLEKTA_TOKEN to be set.",
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    allowed_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name that clients call it by. Can repeat."),
    ] = None,
    workers: Annotated[
        int,
        typer.Option(metavar="N", min=1, help="Processes, each with its own copy of the models."),
    ] = 1,
    backend: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[:MODEL]",
            help="The analyser for --lang. Without --lang: where the models' analyser is now.",
        ),
    ] = None,
) -> None:
    """Classify, analyse and lemmatise over HTTP.

    Example: flekta serve news.flekta
    """
    if not all(map(find_spec, _LIBRARIES)):
        raise FlektaError(
            'The service needs the extra `serve`. In a clone of flekta, run: pip install ".[serve]"'
        )
    from flekta.server import running
    from flekta.server.settings import ServiceSettings

    paths = [str(path) for path in models or ()]
    names = tuple(allowed_host or ())
    running.serve(ServiceSettings(paths, lang or [], backend, host, port, names, workers))
