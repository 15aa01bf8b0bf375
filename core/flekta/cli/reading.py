"""The options for reading files, which every command that reads documents shares."""

import functools
import inspect
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from flekta.cli.options import DetectedLang, Lang
from flekta.datasets.options import FORMATS, ReadOptions
from flekta.errors import FlektaError

Inputs = Annotated[
    list[Path] | None,
    typer.Argument(help="Files, folders, or - for standard input.", show_default=False),
]


def _option(kind: Any, flag: str, metavar: str | None, help: str) -> Any:
    panel = "Reading files"
    option = typer.Option(
        flag, metavar=metavar, help=help, rich_help_panel=panel, show_default=False
    )
    return Annotated[kind, option]


class _OnError(StrEnum):
    STOP = "stop"
    SKIP = "skip"


_ONE, _MANY = str | None, list[str] | None
# By field of ReadOptions.
_OPTIONS = {
    "texts": _option(_MANY, "--text", "TEXT", "A document given directly. Can repeat."),
    "text_columns": _option(
        _MANY, "--text-column", "NAME", "The column of the text. Repeat it for title and body."
    ),
    "label_column": _option(_ONE, "--label-column", "NAME", "The column of the labels."),
    "id_column": _option(_ONE, "--id-column", "NAME", "The column of the ids."),
    "label_separator": _option(
        _ONE, "--label-separator", "MARK", "What parts several labels in one cell, or none."
    ),
    "header_row": _option(
        int | None, "--header-row", "N", "The row of the header, or 0 if there is none."
    ),
    "sheet": _option(_ONE, "--sheet", "NAME", "The sheet of a workbook."),
    "lines": _option(bool, "--lines", None, "Each line of a text file is a document."),
    "encoding": _option(_ONE, "--encoding", "NAME", "Such as windows-1250. Default: detected."),
    "format": _option(_ONE, "--from", "FORMAT", f"{', '.join(FORMATS)}. Default: detected."),
    "skipped": _option(
        _OnError | None,
        "--on-error",
        "stop|skip",
        "With skip, a bad line gets an error in its place, and the status is 2. Default: stop.",
    ),
}


def as_arguments(options: ReadOptions) -> list[str]:
    """The words that give these options to another command."""
    words = []
    for field, annotation in _OPTIONS.items():
        flag, value = annotation.__metadata__[0].default, getattr(options, field)
        if field == "skipped":
            words += [] if value is None else [f"{flag}=skip"]
        elif value is True:
            words.append(flag)
        elif type(value) is int:
            words.append(f"{flag}={value}")
        elif value:
            words += [f"{flag}={item}" for item in ([value] if isinstance(value, str) else value)]
    return words


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's parameter `reading: ReadOptions` to typer as one option per field.

    If the command has `lang: Lang`, that becomes optional, and is told from its `Inputs`.
    """
    signature = inspect.signature(command, eval_str=True, locals={"ReadOptions": ReadOptions})
    parameters = [p for p in signature.parameters.values() if p.name != "reading"]
    inputs = next((p.name for p in parameters if p.annotation == Inputs), None)
    detects = any(p.annotation == Lang for p in parameters)
    if inputs and detects:
        parameters = [
            p.replace(annotation=DetectedLang, default=None) if p.annotation == Lang else p
            for p in parameters
        ]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {field: arguments.pop(f"reading_{field}") for field in _OPTIONS}
        given = {field: value for field, value in given.items() if value not in (None, "")}
        skipped: list[str] | None = [] if given.pop("skipped", None) == _OnError.SKIP else None
        if skipped is not None and arguments.get("scheduler"):
            raise FlektaError(
                "--on-error skip cannot count bad records on a cluster. Omit --scheduler."
            )
        reading = ReadOptions(**given, skipped=skipped)
        if inputs and detects and arguments["lang"] is None:
            from flekta.cli.detection import detected_language

            arguments["lang"] = detected_language(arguments[inputs] or [], reading)
        command(**arguments, reading=reading)
        if skipped:
            raise FlektaError(f"Bad records were skipped: {len(skipped):,}. The rest is written.")

    for field, annotation in _OPTIONS.items():
        default = getattr(ReadOptions, field)
        parameters.append(
            inspect.Parameter(
                f"reading_{field}",
                inspect.Parameter.KEYWORD_ONLY,
                default=None if default == () else default,
                annotation=annotation,
            )
        )
    wrapper.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
