"""Documents that the caller has cut into tokens already."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from flekta.errors import FlektaError
from flekta.text.batch import checked_texts
from flekta.text.documents import Documents

Tokenised: TypeAlias = Sequence[str] | Sequence[Sequence[str]]  # Tokens, or sentences of them.

_LISTS = (list, tuple)


def is_tokenised(documents: Iterable[object]) -> bool:
    """Whether the first document is a list, and not a text."""
    return isinstance(next(iter(documents), None), _LISTS)


def documents_of_tokens(documents: Iterable[Any]) -> Documents:
    """A document's text is its tokens, parted by spaces. A flat list is one sentence."""
    texts, spans = [], []
    for document in documents:
        sentences = _sentences(document)
        texts.append(" ".join(token for sentence in sentences for token in sentence))
        spans.append(_spans(sentences))
    return Documents.from_spans(checked_texts(texts), spans)


def _sentences(document: object) -> list[Sequence[str]]:
    if not isinstance(document, _LISTS):
        raise FlektaError(
            f"Expected a list of tokens, as the first document is, and got {document!r:.60}"
        )
    sentences = document if is_tokenised(document) else [document]
    for sentence in sentences:
        if not isinstance(sentence, _LISTS) or not all(map(_is_token, sentence)):
            raise FlektaError(
                f"Expected a list of tokens, each a string that is not blank: {sentence!r:.60}"
            )
    return [sentence for sentence in sentences if sentence]


def _is_token(token: object) -> bool:
    return isinstance(token, str) and bool(token.strip())


def _spans(sentences: list[Sequence[str]]) -> list[list[tuple[int, int]]]:
    spans: list[list[tuple[int, int]]] = []
    start = 0
    for sentence in sentences:
        spans.append([])
        for token in sentence:
            spans[-1].append((start, start + len(token)))
            start += len(token) + 1
    return spans
