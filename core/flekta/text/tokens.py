"""Documents, sentences and tokens as objects: views into the columns, made on demand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, repeat
from typing import TYPE_CHECKING

from flekta.text.analyses import Analysis

if TYPE_CHECKING:
    from flekta.text.documents import Documents, Word

CHUNK_KINDS = ("NG", "PG", "VG")
_MOST_TAGS = 4096  # Czech has some 1,500.


@dataclass(slots=True, unsafe_hash=True)  # A frozen one takes three times as long to make.
class Token:
    """A word, number or mark of a document. What is not known of it is an empty string.

    Examples
    --------
    >>> token = flekta.load("cs").analyze(["Kočky spaly."])[0][0]
    >>> token.form, token.start, token.end, token.lemma, token.upos, token.feats["Number"]
    ('Kočky', 0, 5, 'kočka', 'NOUN', 'Plur')
    """

    batch: Documents
    index: int

    def __repr__(self) -> str:
        return f"<Token {self.form!r}: {self.lemma!r} {self.upos}>"

    @property
    def form(self) -> str:
        """The token as typed: `text[token.start : token.end]`."""
        return self.batch._strings("form")[self.index]

    @property
    def start(self) -> int:
        """The index of its first character in the document's text."""
        return self.batch.starts.item(self.index)

    @property
    def end(self) -> int:
        """The index after its last character."""
        return self.start + len(self.form)

    @property
    def analysis(self) -> Analysis:
        """Its lemma, tags and the rest as one value."""
        return self.batch._analysis(self.index)

    @property
    def lemma(self) -> str:
        """The dictionary form."""
        return self.batch._strings("lemma")[self.index]

    @property
    def stem(self) -> str:
        """The word that the lemma is derived from, or else the lemma."""
        return self.batch._strings("stem")[self.index]

    @property
    def upos(self) -> str:
        """The universal part of speech."""
        return self.batch._strings("upos")[self.index]

    @property
    def source(self) -> str:
        """Where the lemma came from: `lexicon`, `guesser`, `adapter`, `dictionary`, `fallback`."""
        return self.batch._strings("source")[self.index]

    @property
    def feats(self) -> dict[str, str]:
        """The features of Universal Dependencies, by name."""
        return _parsed_features(self.batch._strings("feats")[self.index]).copy()

    @property
    def extras(self) -> dict[str, str]:
        """The back end's own strings, by name."""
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


@lru_cache(_MOST_TAGS)
def _parsed_features(feats: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in feats.split("|") if pair)
    return {name: value for name, _, value in pairs}


@dataclass(frozen=True)
class Chunk:
    """A noun group (`NG`), a prepositional or postpositional group (`PG`) or a verb group (`VG`).

    Examples
    --------
    >>> chunk = flekta.load("cs").analyze(["Spí na starém gauči."])[0].sentences[0].chunks[-1]
    >>> chunk.kind, chunk.text, chunk.head.lemma
    ('PG', 'na starém gauči', 'gauč')
    """

    kind: str
    tokens: tuple[Token, ...]

    @property
    def start(self) -> int:
        """The index of its first character in the document's text."""
        return self.tokens[0].start

    @property
    def end(self) -> int:
        """The index after its last character."""
        return self.tokens[-1].end

    @property
    def text(self) -> str:
        """The text from `start` to `end`, with whatever stands in the gaps of a verb group."""
        first = self.tokens[0]
        return first.batch._text_around(first.index)[self.start : self.end]

    @property
    def head(self) -> Token:
        """The last full verb of a verb group, and the last noun of any other group."""
        tests = (_is_verb,) if self.kind == "VG" else (_is_noun, _stands_for_noun)
        found = (token for test in tests for token in reversed(self.tokens) if test(token))
        return next(found, self.tokens[-1])


def _is_verb(token: Token) -> bool:
    return token.upos == "VERB" or (token.upos == "ADJ" and token.feats.get("Voice") == "Pass")


def _is_noun(token: Token) -> bool:
    return token.upos in ("NOUN", "PROPN")


def _stands_for_noun(token: Token) -> bool:
    return token.upos in ("PRON", "NUM", "ADJ")


@dataclass(frozen=True)
class Sentence:
    """A sequence of tokens.

    Examples
    --------
    >>> flekta.load("cs").analyze(["Prší. Kočky spí."])[0].sentences[1]
    <Sentence ['Kočky', 'spí', '.']>
    """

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
        """Its noun, prepositional and verb groups, in order of their first token."""
        chunks = self.batch.chunks
        if chunks is None:
            return []
        groups: dict[int, list[Token]] = {}
        numbers = chunks.ids[self.indices.start : self.indices.stop].tolist()
        for index, number in zip(self.indices, numbers, strict=True):
            if number >= 0:
                groups.setdefault(number, []).append(Token(self.batch, index))
        kind_of = chunks.kinds.item
        return [Chunk(CHUNK_KINDS[kind_of(n)], tuple(group)) for n, group in groups.items()]


@dataclass(frozen=True)
class Document:
    """One analysed text: a sequence of tokens.

    Examples
    --------
    >>> document = flekta.load("cs").analyze(["Prší. Kočky spí."])[0]
    >>> len(document), len(document.sentences), document[2].lemma
    (5, 2, 'kočka')
    """

    batch: Documents
    index: int

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, index: int) -> Token:
        return Token(self.batch, self.indices[index])

    def __iter__(self) -> Iterator[Token]:
        return map(Token, repeat(self.batch), self.indices)

    def __repr__(self) -> str:
        return f"<Document {self.text[:40]!r}: {len(self)} tokens>"

    @property
    def text(self) -> str:
        """The text as it was given."""
        return self.batch.texts[self.index]

    @property
    def sentences(self) -> list[Sentence]:
        """Its sentences. An empty text has none."""
        first, end = self.batch.document_offsets[self.index : self.index + 2]
        offsets = self.batch.sentence_offsets[first : end + 1].tolist()
        return [Sentence(self.batch, range(*pair)) for pair in pairwise(offsets)]

    @property
    def indices(self) -> range:
        """The places of its tokens in the columns of the batch."""
        sentences, tokens = self.batch.document_offsets, self.batch.sentence_offsets
        first = tokens.item(sentences.item(self.index))
        return range(first, tokens.item(sentences.item(self.index + 1)))

    def layer(self, name: str) -> list[str]:
        """One string for each of its tokens, as in `Documents.layer`."""
        indices = self.indices
        return self.batch._strings(name)[indices.start : indices.stop]
