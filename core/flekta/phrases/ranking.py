"""Which terms say most about a corpus, a group of its documents, or one document."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import Array, Flags
from flekta.phrases.corpus import CountedCorpus
from flekta.phrases.counting import TermCounts

_COUNT_SHARE = 0.25  # In the geometric mean of a term's count and its documents.
_MOST_RESIDUAL_IDF = 1.0  # Above it are the entries of tables, repeated in every row.
_LEAST_WEIGHT = 0.15  # Of a term that is spread at random.
_DEMOTED_WEIGHT = 0.1
_HALF_AN_OCCURRENCE = 0.5  # Stands in for a count of 0 in the log ratio, after Hardie (2014).


class ScoredTerms(NamedTuple):
    """The arrays have an item for each row of `counts`."""

    counts: TermCounts
    scores: Array
    log_ratios: Array | None = None

    def take(self, rows: Array) -> ScoredTerms:
        log_ratios = None if self.log_ratios is None else self.log_ratios[rows]
        return ScoredTerms(self.counts.take(rows), self.scores[rows], log_ratios)


def scores(corpus: CountedCorpus, is_grouped: bool) -> Iterator[ScoredTerms]:
    """In parts, each with all the terms of its groups."""
    # Left to choose, numpy 2.0 may take a method that overflows on 64-bit hashes.
    is_demoted = np.isin(corpus.totals.terms, corpus.demoted, assume_unique=True, kind="sort")
    if not is_grouped:
        yield _corpus_scores(corpus, is_demoted)
        return
    for counts in corpus.by_group:
        rows = corpus.totals.terms.searchsorted(counts.terms)
        score = _document_scores if corpus.per_document else _group_scores
        yield score(corpus, counts, corpus.totals.take(rows), is_demoted[rows])


def residual_idf(corpus: CountedCorpus) -> Array:
    """How much each term recurs within documents (Church and Gale, 1995).

    `rok` is spread almost as if at random, while a text that has `povodeň` once will have it again.
    """
    totals = corpus.totals
    documents_by_chance = corpus.documents * -np.expm1(-totals.counts / max(corpus.documents, 1))
    return np.asarray(np.log2(documents_by_chance / totals.documents).clip(0, _MOST_RESIDUAL_IDF))


def _corpus_scores(corpus: CountedCorpus, is_demoted: Flags) -> ScoredTerms:
    """TF-IDF over the whole corpus, raised for terms that recur within a document."""
    totals = corpus.totals
    idf = np.log((corpus.documents + 1) / totals.documents)
    # Neither a few long tables nor one line of boilerplate in every text should lead.
    frequency = totals.counts**_COUNT_SHARE * totals.documents ** (1 - _COUNT_SHARE)
    plain = frequency * idf * (_LEAST_WEIGHT + residual_idf(corpus))
    return ScoredTerms(totals, plain * np.where(is_demoted, _DEMOTED_WEIGHT, 1))


def _group_scores(
    corpus: CountedCorpus, counts: TermCounts, overall: TermCounts, is_demoted: Flags
) -> ScoredTerms:
    """Each group against the rest, by log-likelihood (Dunning, 1993)."""
    inside = counts.counts.astype(np.float64)
    outside = overall.counts - inside
    size_inside = np.bincount(counts.groups, inside)[counts.groups]
    size_outside = np.maximum(corpus.totals.counts.sum() - size_inside, 1)
    overall_rate = (inside + outside) / (size_inside + size_outside)
    log_likelihood = np.zeros(len(inside))
    for observed, size in ((inside, size_inside), (outside, size_outside)):
        log_likelihood += 2 * _deviance(observed, overall_rate * size)
        log_likelihood += 2 * _deviance(size - observed, (1 - overall_rate) * size)
    rate_inside = inside / size_inside
    log_ratios = np.log2(rate_inside * size_outside / np.maximum(outside, _HALF_AN_OCCURRENCE))
    overused = np.flatnonzero((rate_inside > overall_rate) & ~is_demoted)
    return ScoredTerms(counts, log_likelihood, log_ratios).take(overused)


def _document_scores(
    corpus: CountedCorpus, counts: TermCounts, overall: TermCounts, is_demoted: Flags
) -> ScoredTerms:
    """TF-IDF, weighed down for a term that is so rare in the corpus that it may be a slip."""
    idf = np.log1p(corpus.documents / overall.documents)
    plain = (1 + np.log(counts.counts)) * idf * overall.counts / (overall.counts + 1)
    return ScoredTerms(counts, plain * np.where(is_demoted, _DEMOTED_WEIGHT, 1))


def _deviance(observed: Array, expected: Array) -> Array:
    """Nothing observed adds nothing."""
    ratios = np.divide(observed, expected, out=np.ones_like(observed), where=observed > 0)
    return np.asarray(observed * np.log(ratios))
