"""Documents, sentences and tokens as objects: views into the columns, made on demand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from flekta.text.analyses import Analysis

if TYPE_CHECKING:
    from flekta.text.documents import Documents, Word

CHUNK_KINDS = ("NG", "PG", "VG")


@dataclass(frozen=True)
class Token:
    """`text[token.start : token.end]` is its `form`. What is not known is an empty string."""

    batch: Documents
    index: int

    def __repr__(self) -> str:
        return f"<Token {self.form!r}: {self.lemma!r} {self.upos}>"

    @property
    def form(self) -> str:
        return self.batch.forms[self.index]

    @property
    def start(self) -> int:
        return int(self.batch.starts[self.index])

    @property
    def end(self) -> int:
        return self.start + len(self.form)

    @property
    def analysis(self) -> Analysis:
        if self.batch.analyses is None or self.batch.analysis_ids is None:
            return Analysis()
        return self.batch.analyses.row(self.batch.analysis_ids[self.index])

    @property
    def lemma(self) -> str:
        return self.analysis.lemma

    @property
    def stem(self) -> str:
        return self.analysis.stem

    @property
    def upos(self) -> str:
        return self.analysis.upos

    @property
    def source(self) -> str:
        return self.analysis.source

    @property
    def feats(self) -> dict[str, str]:
        pairs = (pair.partition("=") for pair in self.analysis.feats.split("|") if pair)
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
        return (Token(self.batch, index) for index in self.indices)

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
        return self._tokens[index]

    def __iter__(self) -> Iterator[Token]:
        return iter(self._tokens)

    def __repr__(self) -> str:
        return f"<Document {self.text[:40]!r}: {len(self)} tokens>"

    @property
    def text(self) -> str:
        return self.batch.texts[self.index]

    @property
    def sentences(self) -> list[Sentence]:
        return [Sentence(self.batch, range(*pair)) for pair in pairwise(self._offsets.tolist())]

    @property
    def _offsets(self) -> np.ndarray:
        first, last = self.batch.document_offsets[self.index : self.index + 2]
        return self.batch.sentence_offsets[first : last + 1]

    @property
    def _tokens(self) -> Sentence:
        return Sentence(self.batch, range(self._offsets[0], self._offsets[-1]))
