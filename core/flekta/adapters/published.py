"""Published models: what they are called, and where they are kept once fetched."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from flekta.plugin import FlektaError, Language


@cache
def names() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))


def code_in(library: str, code: str) -> str:
    """What a library calls a language: simplemma's `hbs` for `hr`, and `pt` for `pt-br`."""
    base = re.split("[-_]", code)[0]
    return str(names().get(library, {}).get(base, base))


def cache_of(backend: str) -> Path:
    return user_cache_path("flekta") / backend


def not_downloaded(language: Language, backend: str, model: str | None) -> FlektaError:
    spec = f"{backend}:{model}" if model else backend
    return FlektaError(
        f"The model is not downloaded. Run: flekta language install {language.code} "
        f"--backend {spec}"
    )
