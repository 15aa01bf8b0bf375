"""What is known of a language without its plugin: its name and its legacy encodings."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def _tables() -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def name_of(code: str) -> str:
    """`Hungarian` for `hu`, and `Portuguese BR` for `pt-br`."""
    base, *variety = re.split("[-_]", code)
    return " ".join([_tables()["names"].get(base, base), *map(str.upper, variety)])


def code_named(name: str) -> str | None:
    """`hu` for `hungarian`."""
    codes = {own.lower(): code for code, own in _tables()["names"].items()}
    return codes.get(name.lower())


def encodings_of(code: str) -> tuple[str, ...]:
    """The commonest first."""
    base = re.split("[-_]", code)[0]
    for encodings, codes in _tables()["encodings"].items():
        if base in codes.split():
            return tuple(encodings.split())
    return ()


def all_encodings() -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(_tables()["encodings"]).split()))
