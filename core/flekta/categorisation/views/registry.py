"""The feature views, and the specification that names them: `lemma+prefix5`, `chars:bare`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from flekta.analysis.declarations import Language, View
from flekta.analysis.discovery import registry
from flekta.categorisation.views import terms
from flekta.categorisation.views.chunks import chunk_terms, kinds_named
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.edges import edge_terms
from flekta.categorisation.views.style import style_terms
from flekta.categorisation.views.terms import Terms
from flekta.categorisation.views.word_table import ALL_LETTERS
from flekta.categorisation.views.words import PreparedBatch
from flekta.errors import FlektaError
from flekta.text.documents import Depth


@dataclass(frozen=True)
class TermView:
    """A way to find terms in a batch that is analysed to `depth`."""

    name: str
    depth: Depth
    terms: Callable[[PreparedBatch], Terms]
    needs_tags: bool = False


AnyView: TypeAlias = TermView | DenseView

_LEAD_WORDS = 30
_IN_FOLDER = "embedding:./"


def _single(layer: str, letters: int, bare: bool, batch: PreparedBatch) -> Terms:
    return terms.singles(batch.words(layer, bare, letters), batch.is_content, batch.offsets)


def _lead(bare: bool, batch: PreparedBatch) -> Terms:
    """A news article names its subject in the headline and the first sentence."""
    return terms.singles(batch.words("lemma", bare), batch.is_content, batch.offsets, _LEAD_WORDS)


def _tagged(layer: str, letters: int, tag: str, bare: bool, batch: PreparedBatch) -> Terms:
    words = terms.joined(batch.words(layer, bare, letters), batch.tags(tag))
    return terms.singles(words, batch.is_content, batch.offsets)


def _bigrams(layer: str, bare: bool, batch: PreparedBatch) -> Terms:
    return terms.token_ngrams(batch.words(layer, bare), batch.offsets, 2, 2)


def _characters(bare: bool, batch: PreparedBatch) -> Terms:
    return terms.character_ngrams(batch.word_ids("spelling", bare))


def _tag_sequences(batch: PreparedBatch) -> Terms:
    return terms.token_ngrams(batch.tags("upos"), batch.offsets, 1, 3)


class _WordView(NamedTuple):
    """A view that also comes as `NAME:bare`, without diacritics."""

    depth: Depth
    terms: Callable[[bool, PreparedBatch], Terms]
    needs_tags: bool = False


def _with_tag(layer: str, letters: int, tag: str) -> _WordView:
    return _WordView(Depth.ANALYSES, partial(_tagged, layer, letters, tag), needs_tags=True)


_WORD_VIEWS = {
    "word": _WordView(Depth.TOKENS, partial(_single, "spelling", ALL_LETTERS)),
    "lemma": _WordView(Depth.LEMMAS, partial(_single, "lemma", ALL_LETTERS)),
    "stem": _WordView(Depth.ANALYSES, partial(_single, "stem", ALL_LETTERS)),
    **{f"prefix{n}": _WordView(Depth.TOKENS, partial(_single, "spelling", n)) for n in range(4, 8)},
    "stem-stemtag": _with_tag("stem", ALL_LETTERS, "StemTag"),
    "stem-wordtag": _with_tag("stem", ALL_LETTERS, "WordTag"),
    "prefix5-stemtag": _with_tag("spelling", 5, "StemTag"),
    "prefix5-wordtag": _with_tag("spelling", 5, "WordTag"),
    "lead": _WordView(Depth.LEMMAS, _lead),
    "edges": _WordView(Depth.TOKENS, edge_terms),
    "bigram": _WordView(Depth.TOKENS, partial(_bigrams, "spelling")),
    "lemma-bigram": _WordView(Depth.LEMMAS, partial(_bigrams, "lemma")),
    "chars": _WordView(Depth.TOKENS, _characters),
}
_OTHER_VIEWS = {
    "tags": TermView("tags", Depth.ANALYSES, _tag_sequences, needs_tags=True),
    "style": TermView("style", Depth.TOKENS, style_terms),
}


def parse_views(specification: str, language: Language) -> tuple[AnyView, ...]:
    """The views of a specification, each once."""
    return tuple(view_named(name, language) for name in names_in(specification))


def names_in(specification: str) -> list[str]:
    """`lemma + chars` is `lemma` and `chars`."""
    return list(dict.fromkeys(name.strip() for name in specification.split("+")))


def without_path(name: str) -> str:
    """A view's name as a model file holds it: `embedding:/home/eva/e5` is `embedding:./e5`."""
    base, _, model = name.partition(":")
    if base == "embedding" and model and (folder := Path(model).expanduser()).is_dir():
        return f"{_IN_FOLDER}{folder.resolve().name}"
    return name


def located(name: str, folders: Sequence[Path]) -> str:
    """The reverse of `without_path`. It looks in `folders`, and then in the current folder."""
    if not name.startswith(_IN_FOLDER):
        return name
    wanted = name.removeprefix(_IN_FOLDER)
    for folder in (*folders, Path()):
        if (folder / wanted).is_dir():
            return f"embedding:{(folder / wanted).absolute()}"
    raise FlektaError(
        f"This model was trained with the sentence transformer in a folder called '{wanted}'. "
        "Put that folder, or a link to it, beside the model or in the current folder."
    )


def view_named(name: str, language: Language) -> AnyView:
    """One view, such as `chars:bare`."""
    base, _, argument = name.partition(":")
    if base in _WORD_VIEWS:
        if argument not in ("", "bare"):
            raise FlektaError(f"There is no view '{name}'. Ask for {base} or {base}:bare.")
        depth, find, needs_tags = _WORD_VIEWS[base]
        return TermView(name, depth, partial(find, bool(argument)), needs_tags)
    if base == "chunk":
        return TermView(name, Depth.CHUNKS, partial(chunk_terms, kinds_named(argument)), True)
    if name in _OTHER_VIEWS:
        return _OTHER_VIEWS[name]
    if name == "meaning":
        from flekta.categorisation.views.meaning import meaning_view

        return meaning_view(language)
    if base == "embedding":
        from flekta.categorisation.views.embedding import embedding_view

        return embedding_view(argument or None)
    offered = registry().views()
    if name in offered:
        return TermView(name, offered[name].depth, partial(_plugin_terms, offered[name]))
    known = ", ".join([*_WORD_VIEWS, "chunk", *_OTHER_VIEWS, "meaning", "embedding", *offered])
    raise FlektaError(f"There is no view '{name}'. Join any of these with '+': {known}.")


def _plugin_terms(view: View, batch: PreparedBatch) -> Terms:
    column = view.terms(batch.documents.compacted())
    if len(column) != len(batch.kinds):
        raise FlektaError(
            f"The view '{view.name}' gave {len(column)} terms for {len(batch.kinds)} tokens. "
            "It must give one for each, or None for no term."
        )
    has_term = np.array([term is not None for term in column.values], np.bool_)[column.ids]
    words = batch.strings(column.map(lambda term: term or ""))
    return terms.singles(words, has_term, batch.offsets)
