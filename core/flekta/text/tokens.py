"""Documents, sentences and tokens as objects: views into the columns, made on demand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import TYPE_CHECKING

import numpy as np

from flekta.text.analyses import Analysis

if TYPE_CHECKING:
    from flekta.text.documents import Documents, Word

CHUNK_KINDS = ("NG", "PG", "VG")


@dataclass(slots=True, unsafe_hash=True)  # A frozen one takes three times as long to make.
class Token:
    """`text[token.start : token.end]` is its `form`. What is not known is an empty string."""

    batch: Documents
    index: int

    def __repr__(self) -> str:
        return f"<Token {self.form!r}: {self.lemma!r} {self.upos}>"

    @property
    def form(self) -> str:
        return self.batch._strings("form")[self.index]

    @property
    def start(self) -> int:
        return self.batch.starts.item(self.index)

    @property
    def end(self) -> int:
        return self.start + len(self.form)

    @property
    def analysis(self) -> Analysis:
        if self.batch.analyses is None or self.batch.analysis_ids is None or self.batch.lemmas_only:
            return Analysis(self.lemma)
        return self.batch.analyses.row(self.batch.analysis_ids.item(self.index))

    @property
    def lemma(self) -> str:
        return self.batch._strings("lemma")[self.index]

    @property
    def stem(self) -> str:
        return self.batch._strings("stem")[self.index]

    @property
    def upos(self) -> str:
        return self.batch._strings("upos")[self.index]

    @property
    def source(self) -> str:
        return self.batch._strings("source")[self.index]

    @property
    def feats(self) -> dict[str, str]:
        feats = self.batch._strings("feats")[self.index]
        pairs = (pair.partition("=") for pair in feats.split("|") if pair)
        return {name: value for name, _, value in pairs}

    @property
    def extras(self) -> dict[str, str]:
        return dict(self.analysis.extras)

    @property
    def words(self) -> tuple[Word, ...]:
        """The parts of a multi-word token, where an adapter or a file gave them."""
        return self.batch.words.get(self.index, ())

    @property
    def candidates(self) -> list[Analysis]:
        """Every analysis of the form, if `analyze` was asked to keep them."""
        if self.batch.candidates is None:
            return []
        return self.batch.candidates[self.batch.forms.ids[self.index]]


@dataclass(frozen=True)
class Chunk:
    kind: str
    tokens: tuple[Token, ...]


@dataclass(frozen=True)
class Sentence:
    batch: Documents
    indices: range

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: int) -> Token:
        return Token(self.batch, self.indices[index])

    def __iter__(self) -> Iterator[Token]:
        return map(Token, repeat(self.batch), self.indices)

    def __repr__(self) -> str:
        return f"<Sentence {[token.form for token in self]}>"

    @property
    def chunks(self) -> list[Chunk]:
        chunks = self.batch.chunks
        if chunks is None:
            return []
        groups: dict[int, list[Token]] = {}
        for index in np.flatnonzero(chunks.ids[self.indices] >= 0).tolist():
            groups.setdefault(chunks.ids[self.indices[index]], []).append(self[index])
        return [Chunk(CHUNK_KINDS[chunks.kinds[n]], tuple(group)) for n, group in groups.items()]


@dataclass(frozen=True)
class Document:
    batch: Documents
    index: int

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, index: int) -> Token:
        return Token(self.batch, self._tokens[index])

    def __iter__(self) -> Iterator[Token]:
        return map(Token, repeat(self.batch), self._tokens)

    def __repr__(self) -> str:
        return f"<Document {self.text[:40]!r}: {len(self)} tokens>"

    @property
    def text(self) -> str:
        return self.batch.texts[self.index]

    @property
    def sentences(self) -> list[Sentence]:
        first, end = self.batch.document_offsets[self.index : self.index + 2]
        offsets = self.batch.sentence_offsets[first : end + 1].tolist()
        return [Sentence(self.batch, range(*pair)) for pair in pairwise(offsets)]

    @property
    def _tokens(self) -> range:
        sentences, tokens = self.batch.document_offsets, self.batch.sentence_offsets
        first = tokens.item(sentences.item(self.index))
        return range(first, tokens.item(sentences.item(self.index + 1)))
