"""A batch of documents as columns, with no Python object per token."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from flekta.arrays.ragged import (
    Array,
    Column,
    Flags,
    Ints,
    by_first_use,
    lengths,
    offsets_of,
    owners,
)
from flekta.arrays.string_table import StringTable
from flekta.arrays.tables import ListTable, Table, TableColumn
from flekta.errors import FlektaError
from flekta.text.analyses import FIELDS, Analyses, Analysis, Candidates
from flekta.text.batch import Metadata
from flekta.text.identity import Identity
from flekta.text.markup import PlainTexts
from flekta.text.shapes import are_punctuation
from flekta.text.spelling import normalise
from flekta.text.tokens import Document

T = TypeVar("T")


class Depth(IntEnum):
    """How far analysis goes. What lies beyond is neither loaded nor computed.

    Attributes
    ----------
    TOKENS
        Tokens and sentences.
    LEMMAS
        Lemmas too. Context is read only where a form's readings disagree on the lemma.
    ANALYSES
        Stems, tags and features too.
    CHUNKS
        Noun, prepositional and verb groups too.

    Examples
    --------
    >>> token = flekta.load("cs").analyze(["Kočky spaly."], flekta.Depth.LEMMAS)[0][0]
    >>> token.lemma, token.upos
    ('kočka', '')
    """

    TOKENS = 1
    LEMMAS = 2
    ANALYSES = 3
    CHUNKS = 4


@dataclass(frozen=True, eq=False)
class Chunks:
    """Groups of tokens, numbered in order of their first token. None spans two sentences.

    Parameters
    ----------
    ids : Ints
        Per token: its group, or -1.
    kinds : Array
        Per group: 0 for a noun group, 1 for a prepositional group, 2 for a verb group.

    Examples
    --------
    >>> chunks = flekta.load("cs").analyze(["Malé kočky spaly."]).chunks
    >>> chunks.ids.tolist(), chunks.kinds.tolist()
    ([0, 0, 1, -1], [0, 2])
    """

    ids: Ints
    kinds: Array


@dataclass(frozen=True)
class Word:
    """Part of a multi-word token: `kdybyste` is `když` and `byste`.

    Parameters
    ----------
    form : str
        The word as it would stand alone.
    analysis : Analysis
        Its own analysis.

    Examples
    --------
    >>> from flekta.plugin import Analysis, Word
    >>> Word("byste", Analysis("být", "AUX")).analysis.lemma
    'být'
    """

    form: str
    analysis: Analysis = Analysis()


@dataclass(frozen=True, eq=False)
class Documents:
    """A batch of analysed texts. `documents[0]` iterates over the first one's tokens.

    `Analyser.analyze` makes it, and a plugin's tokeniser uses `from_spans`. Its columns hold ids
    into tables of forms and analyses, which it may share with the analyser's other batches.

    Examples
    --------
    >>> documents = flekta.load("cs").analyze(["Kočky spaly.", "Prší."])
    >>> [token.lemma for token in documents[1]]
    ['pršet', '.']
    >>> list(documents.layer("upos"))
    ['NOUN', 'VERB', 'PUNCT', 'VERB', 'PUNCT']
    """

    texts: Sequence[str]
    forms: Column[str]  # Per token, as typed. `forms.values` is the vocabulary, and may hold more.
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
    lemmas_only: bool = False  # Whether `analysis_ids` were chosen for their lemmas alone.

    if TYPE_CHECKING:
        _typed: dict[str, TableColumn[str]] = field(init=False)
        _spelt: dict[str, Any] = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(_typed={}, _spelt={})

    @staticmethod
    def from_spans(
        texts: Sequence[str], spans: Sequence[Sequence[Sequence[tuple[int, int]]]]
    ) -> Documents:
        """Documents with the given tokens, not yet analysed.

        Parameters
        ----------
        texts : sequence of str
        spans : nested sequences
            For each text its sentences, and for each sentence its tokens' `(start, end)`.

        Returns
        -------
        Documents

        Examples
        --------
        >>> documents = flekta.Documents.from_spans(["Prší."], [[[(0, 4), (4, 5)]]])
        >>> [token.form for token in documents[0]]
        ['Prší', '.']
        """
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

    def __reduce__(self) -> tuple[Any, ...]:
        small = self.compacted()
        return Documents, tuple(getattr(small, field.name) for field in fields(self))

    @property
    def depth(self) -> Depth:
        """How far the documents have been analysed."""
        if self.analyses is None:
            return Depth.TOKENS
        if self.lemmas_only:
            return Depth.LEMMAS
        return Depth.ANALYSES if self.chunks is None else Depth.CHUNKS

    @property
    def token_offsets(self) -> Ints:
        """Document `d` is tokens `token_offsets[d]:token_offsets[d + 1]`."""
        return self.sentence_offsets.take(self.document_offsets)

    @property
    def ends(self) -> Ints:
        """Per token: the index after its last character in its document's text."""
        forms = self.layer("form")
        ends: Ints = self.starts + forms.values.derived(len, lengths).take(forms.ids)
        return ends

    @property
    def is_punctuation(self) -> Flags:
        """Per token: whether it is a punctuation mark, by its spelling."""
        spellings = self.layer("spelling")
        return spellings.values.derived(are_punctuation, are_punctuation).take(spellings.ids)

    def layer(self, name: str) -> TableColumn[str]:
        """One string for every token, without an object per token.

        Parameters
        ----------
        name : str
            `form`, `spelling` (the form after `normalise`), `lemma`, `upos`, `feats`, `stem`,
            `source`, or the capitalised name of one of the back end's extras.

        Returns
        -------
        Column of str
            `""` for a token that has no such string, or is not analysed so far.

        Examples
        --------
        >>> list(flekta.load("cs").analyze(["Kočky spaly."]).layer("lemma"))
        ['kočka', 'spát', '.']
        """
        if name in ("form", "spelling"):
            if name not in self._typed:
                values = self.forms.values if name == "form" else self.spellings
                self._typed[name] = TableColumn(Table.of(values), self.forms.ids)
            return self._typed[name]
        analyses, ids = self.analyses, self.analysis_ids
        if name not in FIELDS:
            _check_extra(name)
        if analyses is None or ids is None or (self.lemmas_only and name != "lemma"):
            return TableColumn(ListTable([""]), np.zeros(len(self.forms), np.int32))
        return analyses.layer(name, ids)

    def _strings(self, name: str) -> list[str]:
        """A layer for tokens to read from, spelt out at the first one's request."""
        strings: list[str] | None = self._spelt.get(name)
        if strings is None:
            strings = self._spelt[name] = self.layer(name).tolist()
        return strings

    def _analysis(self, token: int) -> Analysis:
        """Tokens with the same analysis share the object."""
        if self.analyses is None or self.analysis_ids is None or self.lemmas_only:
            return Analysis(self._strings("lemma")[token])
        known: dict[int, Analysis] = self._spelt.setdefault("analyses by row", {})
        row = self.analysis_ids.item(token)
        if row not in known:
            known[row] = self.analyses.row(row)
        return known[row]

    def _text_around(self, token: int) -> str:
        """The text of a token's document."""
        if "first tokens" not in self._spelt:
            self._spelt["first tokens"] = self.token_offsets.tolist()
        return self.texts[bisect_right(self._spelt["first tokens"], token) - 1]

    def analysed(self) -> tuple[Analyses, Ints]:
        """`analyses` and `analysis_ids`; before analysis, all tokens share one empty row."""
        if self.analyses is None or self.analysis_ids is None:
            return Analyses.of([Analysis()]), np.zeros(len(self.forms), np.int32)
        return self.analyses, self.analysis_ids

    def compacted(self) -> Documents:
        """The same batch with only its own forms and analyses, in order of first use."""
        forms, spellings = self.layer("form"), self.layer("spelling")
        used, form_ids = by_first_use(forms.ids, len(forms.values))
        small = updated(
            self,
            forms=Column(forms.values.take(used), form_ids),
            spellings=spellings.values.take(used),
            candidates=None if self.candidates is None else self.candidates.take(used),
        )
        if self.analyses is None or self.analysis_ids is None:
            return small
        rows, analysis_ids = by_first_use(self.analysis_ids, len(self.analyses))
        return updated(small, analyses=self.analyses.take(rows), analysis_ids=analysis_ids)

    def per_form(self, function: Callable[[str], T]) -> Column[T]:
        """A value per token, from one call per distinct form.

        Parameters
        ----------
        function : callable
            Takes a form's normalised spelling.

        Returns
        -------
        Column

        Examples
        --------
        >>> list(flekta.load("cs").analyze(["Kočky spaly."]).per_form(len))
        [5, 5, 1]
        """
        return self.layer("spelling").map(function)

    def per_sentence(self, function: Callable[[list[str]], Iterable[T]]) -> Column[T]:
        """A value per token, from one call per sentence.

        Parameters
        ----------
        function : callable
            Takes a sentence's normalised forms, and gives a hashable value for each.

        Returns
        -------
        Column

        Examples
        --------
        >>> documents = flekta.load("cs").analyze(["Prší. Kočky spí."])
        >>> list(documents.per_sentence(lambda forms: range(len(forms))))
        [0, 1, 0, 1, 2]
        """
        forms = self.layer("spelling").tolist()
        values: list[T] = []
        for first, last in pairwise(self.sentence_offsets.tolist()):
            values += function(forms[first:last])
            if len(values) != last:
                raise FlektaError(
                    f"{function!r} gave {len(values) - first} values for {last - first} tokens. "
                    "It must give one for each, or None to leave a token open."
                )
        return Column.of(values)


def updated(documents: Documents, **changes: Any) -> Documents:
    """`dataclasses.replace` in a fifth of its time, which counts for one short text."""
    copy = object.__new__(Documents)
    vars(copy).update(vars(documents), _typed={}, _spelt={}, **changes)
    return copy


def in_originals(documents: Documents, plain: PlainTexts, originals: Sequence[str]) -> Documents:
    """Move the tokens of plain texts to their places in the texts with markup."""
    token_offsets, plain_ends = documents.token_offsets, documents.ends
    starts, ends = plain.original_spans(token_offsets, documents.starts, plain_ends)
    changed = (ends - starts != plain_ends - documents.starts).nonzero()[0]
    places = owners(token_offsets)[changed], starts[changed], ends[changed]
    spans = zip(*(column.tolist() for column in places), strict=True)
    typed = Column.of(originals[document][start:end] for document, start, end in spans)

    forms, spellings, ids = documents.forms.values, documents.spellings, documents.forms.ids.copy()
    if isinstance(forms, StringTable):  # The tokeniser's own, whose spellings follow by themselves.
        ids[changed] = forms.add(typed.values).take(typed.ids)
    else:
        ids[changed] = len(forms) + typed.ids
        forms, spellings = [*forms, *typed.values], [*spellings, *map(normalise, typed.values)]
    return updated(
        documents,
        texts=originals,
        forms=replace(documents.forms, values=forms, ids=ids),
        spellings=spellings,
        starts=starts.astype(np.int32),
    )


def _check_extra(name: str) -> None:
    """Whether any token has an extra may depend on the batch, so a capitalised name passes."""
    layers = ("form", "spelling", *FIELDS)
    if not name[:1].isupper() or name.lower() in layers:
        raise FlektaError(
            f"There is no layer {name!r}. The layers are {', '.join(layers)}, "
            "and the capitalised names in a token's `extras`."
        )
