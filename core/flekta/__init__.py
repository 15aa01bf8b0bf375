"""Analyse text in inflected languages, and categorise documents by what it finds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.analysis.loading import load
    from flekta.analysis.pipeline import Analyser
    from flekta.categorisation.estimators import Categoriser, Vectoriser
    from flekta.reading import read
    from flekta.text.documents import Depth, Documents

# Each name's module is imported on first use, so that `flekta --help` waits for none of them.
_HOMES = {
    "Analyser": "flekta.analysis.pipeline",
    "Categoriser": "flekta.categorisation.estimators",
    "Depth": "flekta.text.documents",
    "Documents": "flekta.text.documents",
    "Vectoriser": "flekta.categorisation.estimators",
    "load": "flekta.analysis.loading",
    "read": "flekta.reading",
}

__all__ = [
    "Analyser",
    "Categoriser",
    "Depth",
    "Documents",
    "FlektaError",
    "Vectoriser",
    "load",
    "read",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'flekta' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
