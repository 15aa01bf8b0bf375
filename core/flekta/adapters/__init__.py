"""The back ends that serve many languages. Each one's module is imported on use."""

from __future__ import annotations

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from flekta.analysis.trainable.backend import TRAINED
from flekta.plugin import Backend, Language, Steps, hookimpl


def _on_use(name: str) -> Callable[[Language, str | None], Any]:
    return lambda language, model: resolve_name(f"{__name__}.{name}")(language, model)


_TAGGER = ("tokenise", "disambiguate")
# Each command names the libraries, since an index may hold a stranger's package called flekta.
_BACKENDS = [
    TRAINED,
    Backend(
        "prefix",
        lambda *_: Steps([]),  # The fallback that ends every back end is all of this one.
        ("lemmatise",),
        summary="The first five letters",
        gives_tags=False,
    ),
    Backend(
        "simplemma",
        _on_use("simplemma:load"),
        ("morph_analyse",),
        version="2",
        summary="Dictionary lemmas without context",
        gives_tags=False,
    ),
    Backend(
        "snowball",
        _on_use("snowball:load"),
        ("morph_analyse",),
        summary="Snowball stems",
        requires=("nltk", "Stemmer"),
        install='pip install "nltk>=3.9.1" "PyStemmer>=3.1"',
        gives_tags=False,
    ),
    Backend(
        "udpipe",
        _on_use("udpipe:load"),
        _TAGGER,
        summary="UDPipe 1",
        takes_model=True,
        requires=("ufal.udpipe", "tqdm"),
        install='pip install "ufal.udpipe>=1.3.1.1" "tqdm>=4.66"',
        download=_on_use("udpipe:download"),
        licence="UDPipe's models are under CC BY-NC-SA 4.0, which forbids commercial use.",
    ),
    Backend(
        "stanza",
        _on_use("stanza_models:load"),
        _TAGGER,
        summary="Stanza's neural pipeline",
        takes_model=True,
        requires=("stanza",),
        install='pip install "stanza>=1.15"',
        download=_on_use("stanza_models:download"),
        licence="Stanza's models are trained on Universal Dependencies treebanks, and many of "
        "these forbid commercial use. See your treebank's licence at universaldependencies.org.",
    ),
    Backend(
        "spacy",
        _on_use("spacy:load"),
        _TAGGER,
        summary="Any spaCy pipeline",
        takes_model=True,
        requires=("spacy",),
        install='pip install "spacy>=3.8"',
    ),
]


@hookimpl
def backends() -> list[Backend]:
    return _BACKENDS
