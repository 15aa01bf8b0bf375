"""Options that several commands share."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from flekta.errors import FlektaError

F = TypeVar("F", bound=StrEnum)

Lang = Annotated[
    str,
    typer.Option("--lang", "-l", metavar="CODE", help="The language; see: flekta language list."),
]
DetectedLang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        "-l",
        metavar="CODE",
        help="The language; see: flekta language list. Default: detected.",
    ),
]
BackendName = Annotated[
    str | None,
    typer.Option(
        "--backend",
        metavar="NAME[:MODEL]",
        help="An analyser other than the language's default, such as stanza or udpipe:FILE.",
    ),
]
Dictionary = Annotated[
    Path | None,
    typer.Option(
        "--dictionary",
        metavar="FILE",
        help="Your own lemmas, which win over the back end: form, lemma and optional UPOS.",
    ),
]
ModelFile = Annotated[
    Path,
    typer.Argument(metavar="MODEL", help="A file written by flekta train.", show_default=False),
]
MovedBackend = Annotated[
    str | None,
    typer.Option(
        "--backend",
        metavar="NAME:MODEL",
        help="Where the analyser's own model is now, if it has moved since training.",
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="N", min=1, help="Cores to use. By default, all."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", help="Do the work on this Dask scheduler's workers."
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]


def analyser_files(backend: str | None, dictionary: Path | None = None) -> list[Path]:
    """What `--backend` and `--dictionary` may name, which no output may replace."""
    model = (backend or "").partition(":")[2]
    return [Path(name) for name in (model, dictionary) if name]


def output_format(asked: F | None, output: Path | None, default: F) -> F:
    """What `--to` says, or else the extension of `-o`."""
    if asked is not None:
        return asked
    extension = Path(output.name.lower().removesuffix(".gz")).suffix[1:] if output else ""
    formats = type(default)
    if extension in ("", "txt"):
        return default
    if extension not in list(formats):
        raise FlektaError(
            f"Cannot tell the format from the name {output}. Give --to {'|'.join(formats)}."
        )
    return formats(extension)
