"""Analysed documents as the objects of spaCy and NLTK."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from itertools import groupby
from types import ModuleType
from typing import Any

from flekta.errors import FlektaError
from flekta.text.documents import Documents
from flekta.text.tokens import Document, Sentence, Token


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
    return [[(token.form, token.upos) for token in sentence] for sentence in document.sentences]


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
    trees = []
    for sentence in document.sentences:
        trees.append(tree("S", []))
        for kind, _, tokens in _runs(sentence):
            leaves = [(token.form, token.upos) for token in tokens]
            trees[-1].extend([tree(kind, leaves)] if kind else leaves)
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
    docs = []
    for document in documents:
        words, spaces = spacy.util.get_words_and_spaces([t.form for t in document], document.text)
        doc = spacy.tokens.Doc(vocab, words, spaces)
        firsts = {sentence[0].start for sentence in document.sentences[1:]}
        for token in doc:
            token.is_sent_start = token.i == 0 or token.idx in firsts
        docs.append(fill(doc, document))
    return docs


def fill(doc: Any, document: Document) -> Any:
    """Copy analyses and chunks to a `Doc` that has the same tokens, and perhaps white space.

    The parts of a verb group with a gap are spans with the same `id_`.
    """
    by_start = {token.idx: token for token in doc}
    for token in document:
        theirs, analysis = by_start[token.start], token.analysis
        theirs.lemma_, theirs.pos_ = analysis.lemma, analysis.upos
        theirs.set_morph(analysis.feats)
    span = _library("spacy").tokens.Span
    doc.spans["chunks"] = [
        span(doc, by_start[run[0].start].i, by_start[run[-1].start].i + 1, kind, span_id=name)
        for sentence in document.sentences
        for kind, name, run in _runs(sentence)
        if kind
    ]
    return doc


def _runs(sentence: Sentence) -> Iterator[tuple[str, str, list[Token]]]:
    """Neighbouring tokens of one chunk, or of none, with the chunk's kind and a name for it."""
    chunk_of = {
        token.index: (chunk.kind, f"{chunk.kind}:{chunk.tokens[0].start}")
        for chunk in sentence.chunks
        for token in chunk.tokens
    }
    for (kind, name), tokens in groupby(sentence, lambda t: chunk_of.get(t.index, ("", ""))):
        yield kind, name, list(tokens)


def _library(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise FlektaError(f"{name} is not installed. Run: pip install {name}") from error
