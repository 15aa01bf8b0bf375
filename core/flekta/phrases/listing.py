"""A corpus's terms in order, as people will read them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Array
from flekta.errors import FlektaError, listed
from flekta.phrases import ranking
from flekta.phrases.aliases import cited_alike
from flekta.phrases.citation import Citations
from flekta.phrases.corpus import count_corpus_terms, renamed
from flekta.phrases.counting import TermCounts
from flekta.phrases.function_words import likely_function_words
from flekta.phrases.grouping import Grouping
from flekta.text.batch import Batch

ORDERS = ("score", "count")
_DECIMALS = 2


@dataclass(frozen=True, slots=True)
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
    if grouping:
        corpus = renamed(corpus, grouping.final_names(corpus.group_names))
        has_rest = corpus.by_group.counts.sum() < corpus.totals.counts.sum()
        if len(corpus.group_names) + has_rest < 2:
            raise FlektaError(
                f"--by sets each group against the rest, and the groups here are "
                f"{listed(corpus.group_names)}. Choose a column whose values differ."
            )
    is_grouped = bool(grouping or options.per_document)
    citations = Citations(analyser.language, corpus)
    if not (analyser.gives_tags or analyser.language.stop_words or options.all_words):
        corpus = replace(corpus, demoted=likely_function_words(corpus, citations))
    while True:
        scored = ranking.scores(corpus, is_grouped)
        measure = scored.counts.counts if options.order == "count" else scored.scores
        rows = _best_rows(scored.counts, measure, options.top)
        shown = np.unique(scored.counts.terms[rows])
        folded = list(map(analyser.language.orthography.fold, citations.of(shown)))
        aliases = cited_alike(shown, folded, corpus.totals)
        if not len(aliases.terms):
            break
        corpus = corpus.merged(aliases)

    names: list[str | None] = [*corpus.group_names] if is_grouped else [None]
    counts = scored.counts.take(rows)
    cited = citations.of(counts.terms)
    order = np.lexsort((_ranks(cited), -measure[rows], counts.groups))
    rows, counts = rows[order], counts.take(order)
    return map(
        Term,
        map(cited.__getitem__, order.tolist()),
        counts.counts.tolist(),
        counts.documents.tolist(),
        _rounded(scored.scores[rows]),
        map(names.__getitem__, counts.groups.tolist()),
        repeat(None) if scored.log_ratios is None else _rounded(scored.log_ratios[rows]),
    )


def _best_rows(counts: TermCounts, measure: Array, top: int | None) -> Array:
    """The `top` rows of each group. Hashes settle a tie, so that only these need be cited."""
    if top is None:
        return np.arange(len(measure))
    order = np.lexsort((counts.terms, -measure, counts.groups))
    sorted_groups = counts.groups[order]
    is_among_best = np.ones(len(order), np.bool_)
    is_among_best[top:] = sorted_groups[top:] != sorted_groups[:-top]
    return np.asarray(order[is_among_best])


def _ranks(strings: Sequence[str]) -> Array:
    """Each string's place in alphabetical order."""
    return np.array(sorted(range(len(strings)), key=strings.__getitem__), np.int64).argsort()


def _rounded(numbers: Array) -> list[float]:
    rounded: list[float] = numbers.round(_DECIMALS).tolist()
    return rounded
