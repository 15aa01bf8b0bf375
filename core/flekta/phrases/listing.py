"""A corpus's terms in order, as people will read them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Array
from flekta.errors import FlektaError, listed
from flekta.phrases import ranking
from flekta.phrases.aliases import cited_alike
from flekta.phrases.citation import Citations
from flekta.phrases.corpus import CountedCorpus, count_corpus_terms, renamed
from flekta.phrases.function_words import likely_function_words
from flekta.phrases.grouping import Grouping
from flekta.phrases.ranking import ScoredTerms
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
        _check_groups(corpus)
    is_grouped = bool(grouping or options.per_document)
    citations = Citations(analyser.language, corpus)
    if not (analyser.gives_tags or corpus.words.stop_words or options.all_words):
        corpus = replace(corpus, demoted=likely_function_words(corpus, citations))
    # Two terms that would be shown alike are one, and joining them makes room for another.
    while True:
        best = [_best(scored, options) for scored in ranking.scores(corpus, is_grouped)]
        shown = np.unique(np.concatenate([scored.counts.terms for scored in best]))
        folded = list(map(analyser.language.orthography.fold, citations.of(shown)))
        aliases = cited_alike(shown, folded, corpus.totals)
        if not len(aliases.terms):
            break
        corpus = corpus.merged(aliases)
    names: Sequence[str | None] = corpus.group_names if is_grouped else [None]
    return chain.from_iterable(_in_order(scored, citations, names, options) for scored in best)


def _check_groups(corpus: CountedCorpus) -> None:
    has_rest = sum(part.counts.sum() for part in corpus.by_group) < corpus.totals.counts.sum()
    if len(corpus.group_names) + has_rest < 2:
        raise FlektaError(
            "--by sets each group against the rest, and the groups here are "
            f"{listed(corpus.group_names)}. Choose a column whose values differ."
        )


def _measure(scored: ScoredTerms, options: TermOptions) -> Array:
    return scored.counts.counts if options.order == "count" else scored.scores


def _best(scored: ScoredTerms, options: TermOptions) -> ScoredTerms:
    """The top of each group. Hashes settle a tie, so that only these terms need be cited."""
    if options.top is None:
        return scored
    counts, top = scored.counts, options.top
    order = np.lexsort((counts.terms, -_measure(scored, options), counts.groups))
    sorted_groups = counts.groups[order]
    is_among_best = np.ones(len(order), np.bool_)
    is_among_best[top:] = sorted_groups[top:] != sorted_groups[:-top]
    return scored.take(order[is_among_best])


def _in_order(
    scored: ScoredTerms, citations: Citations, names: Sequence[str | None], options: TermOptions
) -> Iterator[Term]:
    cited = citations.of(scored.counts.terms)
    order = np.lexsort((_ranks(cited), -_measure(scored, options), scored.counts.groups))
    counts, scores, log_ratios = scored.take(order)
    return map(
        Term,
        map(cited.__getitem__, order.tolist()),
        counts.counts.tolist(),
        counts.documents.tolist(),
        _rounded(scores),
        map(names.__getitem__, counts.groups.tolist()),
        repeat(None) if log_ratios is None else _rounded(log_ratios),
    )


def _ranks(strings: Sequence[str]) -> Array:
    """Each string's place in alphabetical order."""
    return np.array(sorted(range(len(strings)), key=strings.__getitem__), np.int64).argsort()


def _rounded(numbers: Array) -> list[float]:
    rounded: list[float] = numbers.round(_DECIMALS).tolist()
    return rounded
