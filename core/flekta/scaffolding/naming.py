"""What a new plugin, its package and its language are called."""

from __future__ import annotations

import re
from dataclasses import dataclass
from importlib.metadata import distribution
from importlib.util import find_spec

from flekta.analysis.discovery import checked_code
from flekta.analysis.known_languages import name_of
from flekta.errors import FlektaError
from flekta.text.spelling import normalise, strip_diacritics

_NAME = re.compile(r"(?!\d)\w[^\x00-\x1f\"\\<>`|]{0,59}")


@dataclass(frozen=True)
class PluginNames:
    code: str
    language: str
    slug: str  # The `north_sami` of the module `flekta_north_sami`.

    @staticmethod
    def of(code: str, name: str | None) -> PluginNames:
        code = checked_code(code)
        language = normalise(name).strip() if name else name_of(code)
        if not _NAME.fullmatch(language):
            raise FlektaError(f"{language!r} cannot be a name. Give one such as 'North Sami'.")
        slugs = [_slug(language), _slug(code), _slug(f"language {code}")]
        slug = next(slug for slug in slugs if slug and _is_free(slug))
        return PluginNames(code, language, slug)

    @property
    def module(self) -> str:
        return f"flekta_{self.slug}"

    @property
    def distribution(self) -> str:
        return self.module.replace("_", "-")


def _slug(name: str) -> str:
    return "_".join(re.findall("[a-z0-9]+", strip_diacritics(name).lower()))


def _is_free(slug: str) -> bool:
    """pip would write over a module of another distribution, such as flekta's own plugins."""
    if find_spec(f"flekta_{slug}") is None:
        return True
    try:
        return bool(distribution(f"flekta_{slug}"))  # An earlier version of this very plugin.
    except ModuleNotFoundError:
        return False
