"""`flekta.terms` and `flekta.find`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from flekta.analysis.loading import load
from flekta.datasets.in_memory import numbered_batches
from flekta.errors import FlektaError
from flekta.phrases.concordance import CONTEXT, Match, concordance
from flekta.phrases.grouping import Grouping
from flekta.phrases.listing import Term, TermOptions, list_terms
from flekta.phrases.query import Query
from flekta.text.batch import Batch, checked_texts

_GROUP_COLUMN = "groups"


def terms(
    texts: Iterable[str] | Iterable[Batch],
    lang: str,
    *,
    kind: str = "lemma",
    by: str | Iterable[object] | None = None,
    per_document: bool = False,
    top: int | None = 100,
    sort: str = "score",
    all_words: bool = False,
    backend: str | None = None,
    dictionary: Any = None,
    jobs: int | None = None,
) -> list[Term]:
    """List the lemmas or noun phrases that say most about some texts, as `flekta terms` does.

    Parameters
    ----------
    texts
        The documents, or what `flekta.read` gives.
    lang
        The language's code, such as `cs`.
    kind
        `lemma` or `phrase`.
    by
        A group or a date for each text; after `flekta.read`, the name of a column. Each group's
        terms are then ranked against the rest.
    per_document
        List each document's own key terms.
    top
        How many terms to list, for each group or document. `None` lists them all.
    sort
        `score` puts telling terms first, and `count` common ones.
    all_words
        Also count function words and numbers.
    backend, dictionary
        As in `flekta.load`.
    jobs
        How many cores to use. By default, all.

    Returns
    -------
    list
        The terms, the best first. Each has `term`, `count`, `documents` and `score`. With `by` it
        also has `group` and `log_ratio`, and with `per_document` the document's id in `group`.

    Examples
    --------
    >>> texts = ["Žijeme v České republice.", "Zastupuje Českou republiku."]
    >>> [(own.term, own.count) for own in flekta.terms(texts, lang="cs", kind="phrase")]
    [('Česká republika', 2)]
    """
    options = TermOptions(kind, top, sort, all_words, per_document)
    column = by if isinstance(by, str) else _GROUP_COLUMN
    values = None if by is None or isinstance(by, str) else list(map(_cell, by))
    analyser = load(lang, backend, dictionary)
    grouping = None if by is None else Grouping(column, analyser.language.files)
    return list(list_terms(analyser, _batches(texts, values), options, grouping, jobs))


def find(
    query: str,
    texts: Iterable[str] | Iterable[Batch],
    lang: str,
    *,
    context: int = CONTEXT,
    backend: str | None = None,
    dictionary: Any = None,
    jobs: int | None = None,
) -> list[Match]:
    """Find a word or a phrase in any inflection, as `flekta find` does.

    Parameters
    ----------
    query
        Words, with or without diacritics, and tags such as `ADJ`.
    texts
        The documents, or what `flekta.read` gives.
    lang
        The language's code, such as `cs`.
    context
        How many characters to give on each side of a match.
    backend, dictionary
        As in `flekta.load`.
    jobs
        How many cores to use. By default, all.

    Returns
    -------
    list
        The matches in order, each with `id`, `left`, `match`, `right`, `start` and `end`. Plain
        texts have their positions as ids, from `"0"`.

    Examples
    --------
    >>> (found,) = flekta.find("vysoká daň", ["Bojují s vysokými daněmi."], lang="cs")
    >>> found.left, found.match, found.start
    ('Bojují s ', 'vysokými daněmi', 9)
    """
    parsed = Query(query, load(lang, backend, dictionary))
    return list(chain.from_iterable(concordance(parsed, _batches(texts), context, jobs)))


def _cell(value: object) -> object:
    """A data frame's missing values are empty cells, and a tuple or a set is several groups."""
    if isinstance(value, tuple | set):
        return list(value)
    return None if str(value) in ("<NA>", "NaT") else value


def _batches(texts: Iterable[Any], groups: list[object] | None = None) -> Iterator[Batch]:
    head = list(islice(texts, 1))
    if isinstance(texts, Iterator):  # It has lost the item that was looked at.
        texts = chain(head, texts)
    if not head or not isinstance(head[0], Batch):
        columns = {} if groups is None else {_GROUP_COLUMN: groups}
        return numbered_batches(checked_texts(texts), columns)
    if groups is not None:
        raise FlektaError("After flekta.read, give the name of a column as `by`.")
    return iter(texts)
