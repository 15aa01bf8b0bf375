"""Writes the reference pages from the code's own help and docstrings: python -m tools.reference"""

import inspect
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import typer

import flekta
import flekta.plugin
import flekta.testing
from flekta import hookspecs
from flekta.cli.app import app
from flekta.cli.help import HelpRow, help_sections

FOLDER = Path(__file__).parent.parent / "docs" / "reference"
_NOTICE = "<!-- Generated from the code by `make docs`. Edit the docstrings, not this page. -->"
_SHARED_SECTION = "Reading files"
_NUMPYDOC_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_LISTED_SECTIONS = ("Parameters", "Attributes", "Returns", "Yields", "Raises")
_LONGEST_SIGNATURE = 90


def pages() -> dict[Path, str]:
    blocks = {"commands.md": _commands(), "python.md": _python(), "hooks.md": _hooks()}
    texts = {FOLDER / name: "\n\n".join([_NOTICE, *own]) + "\n" for name, own in blocks.items()}
    return {path: _formatted(path, text) for path, text in texts.items()}


def _formatted(path: Path, text: str) -> str:
    """The page with its code laid out as the project's format check expects."""
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(path)]
    return subprocess.check_output(command, input=text, encoding="utf-8")


def _commands() -> Iterator[str]:
    yield "# Commands"
    yield "Every command takes `--help`. Bad input ends it with a message and exit status 2."
    shared: list[HelpRow] = []
    for name, command in _leaves("flekta", typer.main.get_command(app)):
        yield f"## `{name}`"
        summary, _, example = inspect.cleandoc(command.help).partition("Example:")
        yield summary.strip()
        usage = " ".join([name, *command.collect_usage_pieces(None)])
        yield _code("console", "\n".join(filter(None, [usage, " ".join(example.split())])))
        for title, rows in help_sections(command.params).items():
            if title == _SHARED_SECTION:
                shared = rows
                yield "It also takes the options for [reading files](#reading-files)."
            else:
                yield _options_table(title, rows)
    yield f"## {_SHARED_SECTION}"
    yield _options_table("Options", shared)


def _leaves(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
        return
    for own_name, subcommand in command.commands.items():
        yield from _leaves(f"{name} {own_name}", subcommand)


def _options_table(title: str, rows: Iterable[HelpRow]) -> str:
    lines = [f"| {title} | Meaning |", "| --- | --- |"]
    for row in rows:
        # A bar would end the cell, and the two Markdown dialects disagree on how to escape one.
        usage = f"<code>{row.usage.replace('|', '&#124;')}</code>"
        lines.append(f"| {usage} | {' '.join(row.meaning.split()).replace('|', '&#124;')} |")
    return "\n".join(lines)


def _python() -> Iterator[str]:
    yield "# Python"
    yield "The examples assume `import flekta`, and the folder `corpora/` of a clone."
    for name in sorted(flekta.__all__, key=lambda name: (name[0].isupper(), name)):
        yield from _entry(f"flekta.{name}", getattr(flekta, name), level=2)


def _hooks() -> Iterator[str]:
    yield "# Hooks and plugin API"
    yield "[Write a plugin](../guide/plugins.md) shows these in use."
    yield inspect.getdoc(hookspecs) or ""
    for title, specs in (
        ("Analyser hooks", hookspecs.AnalyserHooks),
        ("Declaration hooks", hookspecs.DeclarationHooks),
    ):
        yield f"## {title}"
        for name, hook in public_members(specs):
            yield from _entry(name, hook, level=3)
    yield "## `flekta.plugin`"
    undescribed = []
    for name in sorted(flekta.plugin.__all__, key=str.lower):
        value = getattr(flekta.plugin, name)
        if name in flekta.__all__:
            yield f"### `{name}`\n\nSee [`flekta.{name}`](python.md#flekta{name.lower()})."
        elif is_ours(value):
            yield from _entry(name, value, level=3)
        else:
            undescribed.append(f"`{name}`")
    yield f"### Constants, markers and type aliases\n\n{', '.join(undescribed)}."
    yield "## `flekta.testing`"
    yield "### `BackendContract`"
    yield from _docstring(flekta.testing.BackendContract)
    yield from _entry("lemma_accuracy", flekta.testing.lemma_accuracy, level=3)


def is_ours(value: object) -> bool:
    """Whether it is a class or function that flekta defines."""
    is_definition = inspect.isclass(value) or inspect.isroutine(value)
    return is_definition and value.__module__.startswith("flekta")


def public_members(owner: type) -> Iterator[tuple[str, Any]]:
    """The documented methods and properties that a class has from flekta's own code."""
    members: dict[str, Any] = {}
    for base in reversed(owner.__mro__):
        if is_ours(base):
            members |= vars(base)
    for name, member in members.items():
        is_member = inspect.isroutine(member) or isinstance(member, property | cached_property)
        if is_member and not name.startswith("_") and member.__doc__ and not _is_generated(name):
            yield name, getattr(owner, name)


def _is_generated(name: str) -> bool:
    """scikit-learn adds `set_fit_request` and its like to every estimator."""
    return name.startswith("set_") and name.endswith("_request")


def _entry(name: str, value: Any, level: int) -> Iterator[str]:
    yield f"{'#' * level} `{name}`"
    is_function = inspect.isroutine(value) and not isinstance(value, cached_property)
    if is_function or "Parameters\n" in (value.__doc__ or ""):
        yield _code("py", _signature(name, value))
    yield from _docstring(value)
    if inspect.isclass(value):
        for member_name, member in public_members(value):
            yield from _entry(f"{value.__name__}.{member_name}", member, level + 1)


def _signature(name: str, function: Any) -> str:
    """Without annotations, which name types that users need not know."""
    declared = inspect.signature(function).parameters.values()
    parameters = [own.replace(annotation=own.empty) for own in declared if own.name != "self"]
    text = name + str(inspect.Signature(parameters))
    text = re.sub(r"<([\w.]+): \S+>", r"\1", text)  # A member of an enum.
    text = re.sub(r"<function (\w+) at \w+>", r"\1", text)
    text = re.sub(r"=(Orthography|FileHabits)\((?:[^()]|\(\))*\)", r"=\1()", text)
    return textwrap.fill(text, _LONGEST_SIGNATURE, subsequent_indent="    ")


def _docstring(value: Any) -> Iterator[str]:
    summary, *sections = _NUMPYDOC_HEADING.split(inspect.getdoc(value) or "")
    yield from _prose(summary)
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        if heading in _LISTED_SECTIONS:
            yield f"**{heading}**"
            yield "\n".join(_list_items(body))
        else:
            yield from _prose(body)


def _prose(text: str) -> Iterator[str]:
    for paragraph in filter(None, text.strip().split("\n\n")):
        yield _code("pycon", paragraph) if paragraph.startswith(">>>") else paragraph


def _list_items(body: str) -> Iterator[str]:
    """Each item is a line with a name, and an indented description."""
    for item in re.split(r"\n(?=\S)", body.strip()):
        name, _, description = item.partition("\n")
        if description.strip():
            yield f"- `{name.strip()}`: {' '.join(description.split())}"
        else:
            yield f"- {name.strip()}"


def _code(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```"


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
