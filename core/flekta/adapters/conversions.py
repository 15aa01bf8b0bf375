"""Analysed documents as the objects of spaCy and NLTK."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from itertools import pairwise
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Ints
from flekta.errors import FlektaError
from flekta.text.documents import Documents
from flekta.text.tokens import CHUNK_KINDS, Document


class _ChunkPart(NamedTuple):
    """Neighbouring tokens of one chunk, by their places in the document."""

    first: int
    end: int
    kind: str
    chunk_start: int  # Of the whole chunk, in characters.


def to_nltk_tagged(document: Document) -> list[list[tuple[str, str]]]:
    """A document as NLTK's taggers give one. NLTK need not be installed.

    Parameters
    ----------
    document : Document
        One item of what `Analyser.analyze` gives.

    Returns
    -------
    list of list of (str, str)
        For each sentence, its tokens' forms and universal parts of speech.

    Examples
    --------
    >>> flekta.to_nltk_tagged(flekta.load("cs").analyze(["Kočky spaly."])[0])
    [[('Kočky', 'NOUN'), ('spaly', 'VERB'), ('.', 'PUNCT')]]
    """
    tagged = _tagged(document)
    return [tagged[first:end] for first, end in pairwise(_sentence_offsets(document).tolist())]


def to_nltk_trees(document: Document) -> list[Any]:
    """A document's chunks as NLTK's trees. It needs the extra `nltk`.

    Parameters
    ----------
    document : Document
        One item of what `Analyser.analyze` gives.

    Returns
    -------
    list of nltk.Tree
        A tree per sentence. A verb group with a gap becomes a subtree for each part.

    Examples
    --------
    >>> (tree,) = flekta.to_nltk_trees(flekta.load("cs").analyze(["Malé kočky spaly."])[0])
    >>> print(tree)
    (S (NG Malé/ADJ kočky/NOUN) (VG spaly/VERB) ./PUNCT)
    """
    tree = _library("nltk").Tree
    leaves = _tagged(document)
    parts = {part.first: part for part in _chunk_parts(document)}
    trees = []
    for place, end in pairwise(_sentence_offsets(document).tolist()):
        children: list[Any] = []
        while place < end:
            part = parts.get(place)
            children.append(tree(part.kind, leaves[place : part.end]) if part else leaves[place])
            place = part.end if part else place + 1
        trees.append(tree("S", children))
    return trees


def to_spacy(documents: Documents, vocab: Any = None) -> list[Any]:
    """Analysed documents as spaCy's, with flekta's tokens. It needs the extra `spacy`.

    Parameters
    ----------
    documents : Documents
        What `Analyser.analyze` gives.
    vocab : spacy.Vocab, optional
        Give `nlp.vocab` to use the result in that pipeline.

    Returns
    -------
    list of spacy.tokens.Doc
        Each has the document's text, lemmas, tags, features and `spans["chunks"]`.

    Examples
    --------
    >>> (doc,) = flekta.to_spacy(flekta.load("cs").analyze(["Kočky spaly."]))  # doctest: +SKIP
    >>> [token.lemma_ for token in doc]  # doctest: +SKIP
    ['kočka', 'spát', '.']
    """
    spacy = _library("spacy")
    vocab = spacy.Vocab() if vocab is None else vocab
    filler = DocFiller(vocab)
    docs = []
    for document in documents:
        doc = spacy.tokens.Doc(vocab, *_words_and_spaces(document))
        set_sentences(doc, document)
        docs.append(filler.fill(doc, document))
    return docs


def set_sentences(doc: Any, document: Document) -> None:
    """Start a `Doc`'s sentences where the document's start, or at the next token after that."""
    later_starts = _starts(document)[_sentence_offsets(document)[1:-1]]
    opens_sentence = np.full(len(doc) + 1, -1)
    opens_sentence[[0, *_places_in(doc, later_starts)]] = 1
    # Setting `is_sent_start` looks through the whole `Doc` for each token.
    doc.from_array(["SENT_START"], opens_sentence[:-1].astype(np.uint64))


class DocFiller:
    """Copies analyses and chunks to `Doc`s that have the same tokens, and perhaps white space."""

    def __init__(self, vocab: Any) -> None:
        spacy = _library("spacy")
        self._span = spacy.tokens.Span
        self._codes: dict[str, Callable[[str], int]] = {
            "lemma": cache(vocab.strings.add),
            "upos": lambda tag: spacy.parts_of_speech.IDS.get(tag, 0),
            "feats": cache(vocab.morphology.add),
        }

    def fill(self, doc: Any, document: Document) -> Any:
        """The parts of a verb group with a gap are spans with the same `id_`."""
        attributes = ["LEMMA", "POS", "MORPH"]
        places, table = _places_in(doc, _starts(document)), doc.to_array(attributes)
        for column, (layer, code) in enumerate(self._codes.items()):
            table[places, column] = np.fromiter(map(code, document.layer(layer)), np.uint64)
        doc.from_array(attributes, table)
        theirs = places.tolist()
        doc.spans["chunks"] = [
            self._span(doc, theirs[first], theirs[end - 1] + 1, kind, span_id=f"{kind}:{start}")
            for first, end, kind, start in _chunk_parts(document)
        ]
        return doc


def _words_and_spaces(document: Document) -> tuple[Sequence[str], Sequence[bool]]:
    """As in spaCy, a token owns one space after it, and the rest of a gap is a token too."""
    text, end = document.text, 0
    words: list[str] = []
    spaces: list[bool] = []
    for form, start in zip(document.layer("form"), _starts(document).tolist(), strict=True):
        if start > end:
            words.append(text[end:start])
            spaces.append(False)
        end = start + len(form)
        words.append(form)
        spaces.append(text.startswith(" ", end))
        end += spaces[-1]
    if end < len(text):
        words.append(text[end:])
        spaces.append(False)
    return words, spaces


def _places_in(doc: Any, starts: Ints) -> Array:
    """For each character offset, the first token of a `Doc` that starts there or later."""
    places: Array = doc.to_array("IDX").astype(np.int64).searchsorted(starts)
    return places


def _tagged(document: Document) -> list[tuple[str, str]]:
    return list(zip(document.layer("form"), document.layer("upos"), strict=True))


def _starts(document: Document) -> Ints:
    indices = document.indices
    return document.batch.starts[indices.start : indices.stop]


def _sentence_offsets(document: Document) -> Ints:
    """Counted from the document's first token."""
    first, last = document.batch.document_offsets[document.index : document.index + 2]
    offsets: Ints = document.batch.sentence_offsets[first : last + 1] - document.indices.start
    return offsets


def _chunk_parts(document: Document) -> list[_ChunkPart]:
    chunks, indices = document.batch.chunks, document.indices
    if chunks is None:
        return []
    ids = chunks.ids[indices.start : indices.stop]
    bounds = np.flatnonzero(np.diff(ids, prepend=-1, append=-1))
    is_part = ids[bounds[:-1]] >= 0
    firsts, ends = bounds[:-1][is_part], bounds[1:][is_part]
    kinds = map(CHUNK_KINDS.__getitem__, chunks.kinds[ids[firsts]].tolist())
    # Chunks are numbered by their first token, so the highest number rises at each first part.
    first_parts = np.maximum.accumulate(ids[firsts]).searchsorted(ids[firsts])
    chunk_starts = _starts(document)[firsts[first_parts]]
    return list(map(_ChunkPart, firsts.tolist(), ends.tolist(), kinds, chunk_starts.tolist()))


def _library(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise FlektaError(f"{name} is not installed. Run: pip install {name}") from error
