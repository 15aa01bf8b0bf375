"""The feature views, and the specification that names them: `lemma+prefix5`, `chars:bare`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from flekta.analysis.declarations import Language, View
from flekta.analysis.discovery import registry
from flekta.categorisation.views import terms
from flekta.categorisation.views.chunks import chunk_terms, kinds_named
from flekta.categorisation.views.dense import DenseView
from flekta.categorisation.views.style import style_terms
from flekta.categorisation.views.terms import Terms
from flekta.categorisation.views.words import PreparedBatch
from flekta.errors import FlektaError
from flekta.text.documents import Depth


@dataclass(frozen=True)
class TermView:
    name: str
    depth: Depth
    terms: Callable[[PreparedBatch], Terms]
    needs_tags: bool = False


AnyView: TypeAlias = TermView | DenseView

_LEAD_WORDS = 30
_IN_FOLDER = "embedding:./"


def _single(layer: str, letters: int | None, bare: bool, passage: PreparedBatch) -> Terms:
    return terms.singles(passage.layer(layer, bare), passage.content, letters)


def _lead(bare: bool, passage: PreparedBatch) -> Terms:
    """A news article names its subject in the headline and the first sentence."""
    content = passage.content
    firsts = content.searchsorted(passage.offsets)
    places = np.arange(len(content)) - firsts[:-1].repeat(firsts[1:] - firsts[:-1])
    return terms.singles(passage.layer("lemma", bare), content[places < _LEAD_WORDS])


def _tagged(layer: str, letters: int | None, tag: str, bare: bool, passage: PreparedBatch) -> Terms:
    tags = passage.words(passage.column(tag), fold=False)
    return terms.joined(
        _single(layer, letters, bare, passage), terms.singles(tags, passage.content)
    )


def _bigrams(layer: str, bare: bool, passage: PreparedBatch) -> Terms:
    return terms.token_ngrams(passage.layer(layer, bare), passage.offsets, (2,))


def _characters(bare: bool, passage: PreparedBatch) -> Terms:
    return terms.character_ngrams(passage.layer("form", bare), 2, 5)


def _tag_sequences(passage: PreparedBatch) -> Terms:
    tags = passage.words(passage.column("upos"), fold=False)
    return terms.token_ngrams(tags, passage.offsets, (1, 2, 3))


# Each of these takes the argument `bare`: its depth, its terms, and whether it needs tags.
_SPELT: dict[str, tuple[Depth, Callable[[bool, PreparedBatch], Terms], bool]] = {
    "word": (Depth.TOKENS, partial(_single, "form", None), False),
    "lemma": (Depth.ANALYSES, partial(_single, "lemma", None), False),
    "stem": (Depth.ANALYSES, partial(_single, "stem", None), False),
    **{f"prefix{n}": (Depth.TOKENS, partial(_single, "form", n), False) for n in range(4, 8)},
    **{
        f"{name}-{tag.lower()}": (Depth.ANALYSES, partial(_tagged, layer, letters, tag), True)
        for name, layer, letters in (("stem", "stem", None), ("prefix5", "form", 5))
        for tag in ("StemTag", "WordTag")
    },
    "lead": (Depth.ANALYSES, _lead, False),
    "bigram": (Depth.TOKENS, partial(_bigrams, "form"), False),
    "lemma-bigram": (Depth.ANALYSES, partial(_bigrams, "lemma"), False),
    "chars": (Depth.TOKENS, _characters, False),
}
_PLAIN = {
    "tags": TermView("tags", Depth.ANALYSES, _tag_sequences, needs_tags=True),
    "style": TermView("style", Depth.TOKENS, style_terms),
}


def parse_views(specification: str, language: Language) -> tuple[AnyView, ...]:
    """The views of a specification, each once."""
    return tuple(view_named(name, language) for name in names_in(specification))


def names_in(specification: str) -> list[str]:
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
    base, _, argument = name.partition(":")
    if base in _SPELT:
        if argument not in ("", "bare"):
            raise FlektaError(f"There is no view '{name}'. Ask for {base} or {base}:bare.")
        depth, find, needs_tags = _SPELT[base]
        return TermView(name, depth, partial(find, bool(argument)), needs_tags)
    if base == "chunk":
        return TermView(name, Depth.CHUNKS, partial(chunk_terms, kinds_named(argument)), True)
    if name in _PLAIN:
        return _PLAIN[name]
    if name == "meaning":
        from flekta.categorisation.views.meaning import meaning_view

        return meaning_view(language)
    if base == "embedding":
        from flekta.categorisation.views.embedding import embedding_view

        return embedding_view(language, argument or None)
    offered = registry().views()
    if name in offered:
        return TermView(name, offered[name].depth, partial(_plugin_terms, offered[name]))
    known = ", ".join([*_SPELT, "chunk", *_PLAIN, "meaning", "embedding", *offered])
    raise FlektaError(f"There is no view '{name}'. Join any of these with '+': {known}.")


def _plugin_terms(view: View, passage: PreparedBatch) -> Terms:
    column = view.terms(passage.documents)
    if len(column) != len(passage.kinds):
        raise FlektaError(
            f"The view '{view.name}' gave {len(column)} terms for {len(passage.kinds)} tokens. "
            "It must give one for each, or None for no term."
        )
    has_term = np.array([term is not None for term in column.values], np.bool_)[column.ids]
    words = passage.words(column.map(lambda term: term or ""), fold=False)
    return terms.singles(words, has_term.nonzero()[0])
