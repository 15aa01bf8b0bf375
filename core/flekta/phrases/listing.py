"""A corpus's terms in order, as people will read them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Array
from flekta.datasets.dates import months_of
from flekta.errors import FlektaError
from flekta.phrases import ranking
from flekta.phrases.citation import Citations
from flekta.phrases.corpus import Grouping, by_month, count_corpus_terms
from flekta.text.batch import Batch

ORDERS = ("score", "count")
_DECIMALS = 2


@dataclass(frozen=True)
class Term:
    term: str
    count: int
    documents: int
    score: float
    group: str | None = None  # The value of `by`, or with `per_document` the document's id.
    log_ratio: float | None = None  # With `by`: 1 is twice as common as in the rest, 2 four times.


@dataclass(frozen=True)
class TermOptions:
    kind: str = "lemma"
    top: int | None = None  # Per group. `None` lists every term.
    order: str = "score"
    all_words: bool = False
    per_document: bool = False

    def __post_init__(self) -> None:
        if self.order not in ORDERS:
            raise FlektaError(f"Cannot sort by {self.order!r}. Choose from: {', '.join(ORDERS)}.")
        if self.top is not None and self.top < 1:
            raise FlektaError(f"top must be 1 or more, or None for all terms, not {self.top}.")
        if self.all_words and self.kind != "lemma":
            raise FlektaError("--all-words is for lemmas. Leave it out, or use --kind lemma.")


def list_terms(
    analyser: Analyser,
    batches: Iterable[Batch],
    options: TermOptions,
    grouping: Grouping | None = None,
    jobs: int | None = None,
) -> Iterator[Term]:
    """The best first. With groups, one group's after another's."""
    if grouping and options.per_document:
        raise FlektaError("Choose one of --by and --per-document.")
    corpus = count_corpus_terms(
        analyser,
        batches,
        options.kind,
        grouping=grouping,
        per_document=options.per_document,
        all_words=options.all_words,
        jobs=jobs,
    )
    if options.per_document:
        scored = ranking.document_scores(corpus)
    elif grouping:
        if months := months_of(corpus.group_names):
            corpus = by_month(corpus, months)
        if len(corpus.group_names) < 2:
            raise FlektaError("--by needs two groups or more, to set each against the rest.")
        scored = ranking.group_scores(corpus)
    else:
        scored = ranking.corpus_scores(corpus)
    citations = Citations(analyser, corpus)
    is_grouped = grouping or options.per_document
    names: list[str | None] = [*corpus.group_names] if is_grouped else [None]
    by_group = scored.counts.groups.argsort(kind="stable")
    bounds = scored.counts.groups[by_group].searchsorted(np.arange(1, len(names)))
    groups = list(zip(names, np.split(by_group, bounds), strict=False))
    if grouping:
        groups.sort(key=lambda group: group[0] or "")
    for name, rows in groups:
        yield from _best_terms(scored, rows, name, citations, options)


def _best_terms(
    scored: ranking.ScoredTerms,
    rows: Array,
    group: str | None,
    citations: Citations,
    options: TermOptions,
) -> list[Term]:
    counts = scored.counts
    measure = counts.counts if options.order == "count" else scored.scores
    # Hashes settle a tie for the last places, so that only the terms shown need be cited.
    rows = rows[np.lexsort((counts.terms[rows], -measure[rows]))[: options.top]]
    terms = {
        row: Term(
            citations.of(counts.terms.item(row)),
            counts.counts.item(row),
            counts.documents.item(row),
            round(scored.scores.item(row), _DECIMALS),
            group,
            None if scored.log_ratios is None else round(scored.log_ratios.item(row), _DECIMALS),
        )
        for row in rows.tolist()
    }
    return [terms[row] for row in sorted(terms, key=lambda row: (-measure[row], terms[row].term))]
