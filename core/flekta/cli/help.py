"""What `--help` shows. The manual's reference of commands is made from the same rows."""

from __future__ import annotations

import inspect
from collections import defaultdict
from typing import Any, NamedTuple

from typer.core import TyperCommand, TyperOption


class HelpRow(NamedTuple):
    usage: str  # `-o, --output FILE`
    meaning: str


class PlainHelpCommand(TyperCommand):
    """A command whose help names values as users know them, where typer names Python's types."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        shown: list[Any] = [param for param in self.params if not getattr(param, "hidden", False)]
        arguments = [param for param in shown if not isinstance(param, TyperOption)]
        return ["[OPTIONS]", *map(_usage_of_argument, arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for title, rows in help_sections(self.get_params(ctx)).items():
            with formatter.section(title):
                formatter.write_dl(rows)


def help_sections(params: list[Any]) -> dict[str, list[HelpRow]]:
    """A command's arguments and options, under the headings that they were declared with."""
    sections: dict[str, list[HelpRow]] = defaultdict(list)
    for param in params:
        if param.hidden:
            continue
        if isinstance(param, TyperOption):
            title, usage = param.rich_help_panel or "Options", _usage_of_option(param)
        else:
            title, usage = "Arguments", _usage_of_argument(param)
        sections[title].append(HelpRow(usage, _meaning(param)))
    return sections


def _usage_of_argument(argument: Any) -> str:
    name = str(argument.metavar or argument.name.upper()).strip("[].")
    if argument.nargs != 1:
        name += "..."
    return name if argument.required else f"[{name}]"


def _usage_of_option(option: TyperOption) -> str:
    names = ", ".join(sorted([*option.opts, *option.secondary_opts], key=len))
    if option.is_flag:
        return names
    return f"{names} {option.metavar or _choices(option) or str(option.name).upper()}"


def _choices(option: Any) -> str:
    return "|".join(str(choice) for choice in option.type_descriptor.choices or ())


def _meaning(param: Any) -> str:
    meaning = inspect.cleandoc(param.help or "")
    if isinstance(param, TyperOption) and param.required:
        return f"{meaning} Required."
    if param.default and param.show_default:
        return f"{meaning} Default: {param.default}."
    return meaning
