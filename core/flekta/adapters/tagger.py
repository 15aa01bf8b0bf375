"""The hooks of any outside tool that tokenises and tags in one pass.

Such a tool has two methods. `read` takes texts and gives each one's sentences of `Span`s. `tag`
takes sentences of ready-made words and gives each word's `Tagged`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import TypeAlias

from flekta.adapters.passages import Passage, spans_of_passages
from flekta.plugin import Analyses, Analysis, Column, Documents, Word, Workers, hookimpl

Tagged: TypeAlias = tuple[str, str, str, str]  # A word's form, lemma, UPOS and features.
Span: TypeAlias = tuple[int, int, tuple[Tagged, ...]]  # A token's start, end and words.

_OVERLOOKED: tuple[Tagged, ...] = (("", "", "", ""),)
_NOT_SPACE = re.compile(r"\S+")


class OutsideTagger:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    @hookimpl
    def tokenise(self, texts: Sequence[str]) -> Documents:
        spans = self._read(texts)
        tokens = Documents.from_spans(texts, [[[t[:2] for t in s] for s in d] for d in spans])
        tagged = Column.of(token[2] for document in spans for s in document for token in s)
        words = tagged.map(_words)
        return replace(
            tokens,
            analyses=Analyses.of([parts[0].analysis for parts in words.values]),
            analysis_ids=words.ids,
            words={token: parts for token, parts in enumerate(words) if len(parts) > 1},
        )

    @hookimpl
    def disambiguate(self, tokens: Documents) -> Column[Analysis | tuple[Word, ...] | None]:
        """Tag tokens that someone else has cut. A token is one word unless its words are given."""
        forms: list[tuple[str, ...]] = list(tokens.per_form(lambda form: (_legible(form),)))
        for token, parts in tokens.words.items():
            forms[token] = tuple(_legible(word.form) for word in parts)
        sentences = [
            [form for token in forms[first:last] for form in token]
            for first, last in pairwise(tokens.sentence_offsets.tolist())
        ]
        sizes = [sum(map(len, sentence)) for sentence in sentences]
        tagged = (word for s in self._workers.map("tag", sentences, sizes) for word in s)
        words = Column.of(tuple(islice(tagged, len(token))) for token in forms).map(_words)
        return words.map(lambda parts: parts if len(parts) > 1 else parts[0].analysis)

    def _read(self, texts: Sequence[str]) -> list[list[list[Span]]]:
        cuts = [(n, *span) for n, text in enumerate(texts) for span in spans_of_passages(text)]
        passages = [Passage.of(texts[n][start:end], start) for n, start, end in cuts]
        legible = [passage.text for passage in passages]
        found = self._workers.map("read", legible, list(map(len, legible)))
        documents: list[list[list[Span]]] = [[] for _ in texts]
        for (number, _, _), passage, sentences in zip(cuts, passages, found, strict=True):
            place = passage.in_original
            documents[number] += [[(place(a), place(b), w) for a, b, w in s] for s in sentences]
        return list(map(_complete, texts, documents))


def _complete(text: str, sentences: list[list[Span]]) -> list[list[Span]]:
    """Make tokens of whatever the tool did not see, such as control characters."""
    whole: list[list[Span]] = []
    done = 0
    for sentence in filter(None, sentences):
        whole.append([])
        for token in sentence:
            if token[0] > done and text[done : token[0]] != " ":
                whole[-1] += _overlooked(text, done, token[0])
            whole[-1].append(token)
            done = token[1]
    if rest := list(_overlooked(text, done, len(text))):
        if not whole:
            whole.append([])
        whole[-1] += rest
    return whole


def _overlooked(text: str, start: int, end: int) -> Iterator[Span]:
    return ((*match.span(), _OVERLOOKED) for match in _NOT_SPACE.finditer(text, start, end))


def _legible(form: str) -> str:
    return " ".join(Passage.of(form).text.split()) or "_"


def _words(tagged: tuple[Tagged, ...]) -> tuple[Word, ...]:
    """Tools write `_` for what they do not know. The fallback will give such a word its lemma."""
    known = ((form, *("" if value == "_" else value for value in rest)) for form, *rest in tagged)
    return tuple(
        Word(form, Analysis(lemma, upos, feats, source="adapter"))
        for form, lemma, upos, feats in known
    )
