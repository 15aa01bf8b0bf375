"""What is known of a language without its plugin: its name, and its speakers' habits."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from flekta.text.conventions import FileHabits


@cache
def _tables() -> Mapping[str, Mapping[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def name_of(code: str) -> str:
    """`Hungarian` for `hu`, and `Portuguese BR` for `pt-br`."""
    base, *variety = re.split("[-_]", code)
    return " ".join([_tables()["names"].get(base, base), *map(str.upper, variety)])


def code_named(name: str) -> str | None:
    """`hu` for `hungarian`."""
    codes = {own.lower(): code for code, own in _tables()["names"].items()}
    return codes.get(name.lower())


def file_habits_of(code: str) -> FileHabits:
    return FileHabits(
        encodings=_encodings_of(code),
        text_columns=_habit(code, "text"),
        label_columns=_habit(code, "label"),
        id_columns=_habit(code, "id"),
        missing_values=_habit(code, "missing"),
    )


def all_file_habits() -> list[FileHabits]:
    codes = " ".join([*_tables()["encodings"].values(), *_tables()["habits"]]).split()
    return list(map(file_habits_of, dict.fromkeys(codes)))


def domains_of(code: str) -> tuple[str, ...]:
    """`de`, `at` and `ch` for `de`."""
    return _habit(code, "domains")


def _encodings_of(code: str) -> tuple[str, ...]:
    """The commonest first."""
    for encodings, codes in _tables()["encodings"].items():
        if _without_variety(code) in codes.split():
            return tuple(encodings.split())
    return ()


def _habit(code: str, name: str) -> tuple[str, ...]:
    habits = _tables()["habits"].get(_without_variety(code), {})
    return tuple(habits.get(name, "").split())


def _without_variety(code: str) -> str:
    return re.split("[-_]", code)[0]
