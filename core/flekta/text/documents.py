"""A batch of documents as columns, with no Python object per token."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from typing import TypeVar

import numpy as np

from flekta.arrays.ragged import Array, Column, Ints, lengths, offsets_of
from flekta.errors import FlektaError
from flekta.text.analyses import Analyses, Analysis, Candidates
from flekta.text.batch import Metadata
from flekta.text.identity import Identity
from flekta.text.spelling import normalise
from flekta.text.tokens import Document

T = TypeVar("T")


class Depth(IntEnum):
    """How far analysis goes. Each layer needs those before it."""

    TOKENS = 1
    ANALYSES = 2
    CHUNKS = 3


@dataclass(frozen=True, eq=False)
class Chunks:
    """Groups of tokens, numbered in order of their first token. None spans two sentences."""

    ids: Ints  # Per token: its group, or -1.
    kinds: Array  # Per group: an index into CHUNK_KINDS.


@dataclass(frozen=True)
class Word:
    """Part of a multi-word token: `kdybyste` is `když` and `byste`."""

    form: str
    analysis: Analysis = Analysis()


@dataclass(frozen=True, eq=False)
class Documents:
    """One batch with its own vocabulary. `documents[0]` iterates over the first one's tokens."""

    texts: Sequence[str]
    forms: Column[str]  # Per token, as typed. `forms.values` is the vocabulary, in any order.
    spellings: Sequence[str]  # Per vocabulary entry: the form after `normalise`.
    starts: Ints  # Per token: the index of its first character in its document's text.
    sentence_offsets: Ints  # Sentence `s` is tokens `sentence_offsets[s]:sentence_offsets[s + 1]`.
    document_offsets: Ints  # Likewise, each document's sentences. An empty one has none.
    analyses: Analyses | None = None
    analysis_ids: Ints | None = None  # Per token: its row in `analyses`.
    chunks: Chunks | None = None
    words: Mapping[int, tuple[Word, ...]] = field(default_factory=dict)  # By multi-word token.
    candidates: Candidates | None = None  # Per vocabulary entry; kept only on request.
    metadata: Metadata = Metadata()
    identity: Identity | None = None
    lines: Sequence[str] | None = None  # Per document: its CoNLL-U, if that held more than we do.

    @staticmethod
    def from_spans(
        texts: Sequence[str], spans: Sequence[Sequence[Sequence[tuple[int, int]]]]
    ) -> Documents:
        """Build from each text's sentences, each a list of tokens' `(start, end)`."""
        sentences = [sentence for document in spans for sentence in document]
        forms = Column.of(
            text[start:end]
            for text, document in zip(texts, spans, strict=True)
            for sentence in document
            for start, end in sentence
        )
        return Documents(
            texts,
            forms,
            list(map(normalise, forms.values)),
            np.array([start for sentence in sentences for start, _ in sentence], np.int32),
            offsets_of(lengths(sentences)),
            offsets_of(lengths(spans)),
        )

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: int) -> Document:
        return Document(self, range(len(self))[index])

    def __iter__(self) -> Iterator[Document]:
        return (Document(self, index) for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<Documents: {len(self)} documents, {len(self.forms)} tokens>"

    @property
    def depth(self) -> Depth:
        if self.analyses is None:
            return Depth.TOKENS
        return Depth.ANALYSES if self.chunks is None else Depth.CHUNKS

    @property
    def token_offsets(self) -> Ints:
        """Document `d` is tokens `token_offsets[d]:token_offsets[d + 1]`."""
        return self.sentence_offsets[self.document_offsets]

    @property
    def ends(self) -> Ints:
        return self.starts + lengths(self.forms.values)[self.forms.ids]

    def layer(self, name: str) -> Column[str]:
        """Each token's `lemma`, `upos`, `feats`, `stem`, `source` or extra; `""` where it has none.

        The values are the rows of `analyses`, so all layers share their ids, and values repeat.
        """
        analyses, ids = self.analysed()
        column = analyses.columns.get(name)
        return Column([""] * len(analyses) if column is None else column.tolist(), ids)

    def analysed(self) -> tuple[Analyses, Ints]:
        """`analyses` and `analysis_ids`; before analysis, all tokens share one empty row."""
        if self.analyses is None or self.analysis_ids is None:
            return Analyses.of([Analysis()]), np.zeros(len(self.forms), np.int32)
        return self.analyses, self.analysis_ids

    def compacted(self) -> Documents:
        """The same batch with only its own forms and analyses."""
        return self

    def per_form(self, function: Callable[[str], T]) -> Column[T]:
        """A value per token, from one call per distinct form. It sees the normalised spelling."""
        return Column(list(map(function, self.spellings)), self.forms.ids)

    def per_sentence(self, function: Callable[[list[str]], Iterable[T]]) -> Column[T]:
        """A hashable value per token, from one call per sentence with its normalised forms."""
        forms = list(Column(self.spellings, self.forms.ids))
        values: list[T] = []
        for first, last in pairwise(self.sentence_offsets.tolist()):
            values += function(forms[first:last])
            if len(values) != last:
                raise FlektaError(
                    f"{function!r} gave {len(values) - first} values for {last - first} tokens. "
                    "It must give one for each, or None to leave a token open."
                )
        return Column.of(values)
