"""Analyse text in inflected languages, and categorise documents by what it finds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.adapters.conversions import to_nltk_tagged, to_nltk_trees, to_spacy
    from flekta.analysis.analyser import Analyser
    from flekta.analysis.loading import load
    from flekta.analysis.reading import read
    from flekta.categorisation.auditing.api import audit
    from flekta.categorisation.estimators.categoriser import Categoriser
    from flekta.categorisation.estimators.vectoriser import Vectoriser
    from flekta.categorisation.export.inventory import list_chunks
    from flekta.categorisation.export.matrix_files import write_matrix
    from flekta.experiments.api import compare
    from flekta.phrases.api import find, terms
    from flekta.text.documents import Depth, Documents

# Each name's module is imported on first use, so that `flekta --help` waits for none of them.
_HOMES = {
    "Analyser": "flekta.analysis.analyser",
    "Categoriser": "flekta.categorisation.estimators.categoriser",
    "Depth": "flekta.text.documents",
    "Documents": "flekta.text.documents",
    "Vectoriser": "flekta.categorisation.estimators.vectoriser",
    "audit": "flekta.categorisation.auditing.api",
    "compare": "flekta.experiments.api",
    "find": "flekta.phrases.api",
    "list_chunks": "flekta.categorisation.export.inventory",
    "load": "flekta.analysis.loading",
    "read": "flekta.analysis.reading",
    "terms": "flekta.phrases.api",
    "to_nltk_tagged": "flekta.adapters.conversions",
    "to_nltk_trees": "flekta.adapters.conversions",
    "to_spacy": "flekta.adapters.conversions",
    "write_matrix": "flekta.categorisation.export.matrix_files",
}

__all__ = [
    "Analyser",
    "Categoriser",
    "Depth",
    "Documents",
    "FlektaError",
    "Vectoriser",
    "audit",
    "compare",
    "find",
    "list_chunks",
    "load",
    "read",
    "terms",
    "to_nltk_tagged",
    "to_nltk_trees",
    "to_spacy",
    "write_matrix",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'flekta' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
