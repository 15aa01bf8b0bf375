"""Which terms say most about a corpus, a group of its documents, or one document."""

from __future__ import annotations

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


def scores(corpus: CountedCorpus, is_grouped: bool) -> ScoredTerms:
    if corpus.per_document:
        return _document_scores(corpus)
    return _group_scores(corpus) if is_grouped else _corpus_scores(corpus)


def residual_idf(corpus: CountedCorpus) -> Array:
    """How much each term recurs within documents (Church and Gale, 1995).

    `rok` is spread almost as if at random, while a text that has `povodeň` once will have it again.
    """
    totals = corpus.totals
    documents_by_chance = corpus.documents * -np.expm1(-totals.counts / max(corpus.documents, 1))
    return np.asarray(np.log2(documents_by_chance / totals.documents).clip(0, _MOST_RESIDUAL_IDF))


def _corpus_scores(corpus: CountedCorpus) -> ScoredTerms:
    """TF-IDF over the whole corpus, raised for terms that recur within a document."""
    totals = corpus.totals
    idf = np.log((corpus.documents + 1) / totals.documents)
    # Neither a few long tables nor one line of boilerplate in every text should lead.
    frequency = totals.counts**_COUNT_SHARE * totals.documents ** (1 - _COUNT_SHARE)
    plain = frequency * idf * (_LEAST_WEIGHT + residual_idf(corpus))
    return ScoredTerms(totals, plain * _weights(corpus))


def _group_scores(corpus: CountedCorpus) -> ScoredTerms:
    """Each group against the rest, by log-likelihood (Dunning, 1993)."""
    counts, rows = corpus.by_group, _rows_in_totals(corpus)
    inside = counts.counts.astype(np.float64)
    outside = corpus.totals.counts[rows] - inside
    size_inside = np.bincount(counts.groups, inside)[counts.groups]
    size_outside = np.maximum(corpus.totals.counts.sum() - size_inside, 1)
    overall_rate = (inside + outside) / (size_inside + size_outside)
    log_likelihood = np.zeros(len(inside))
    for observed, size in ((inside, size_inside), (outside, size_outside)):
        log_likelihood += 2 * _deviance(observed, overall_rate * size)
        log_likelihood += 2 * _deviance(size - observed, (1 - overall_rate) * size)
    rate_inside = inside / size_inside
    log_ratios = np.log2(rate_inside * size_outside / np.maximum(outside, _HALF_AN_OCCURRENCE))
    overused = np.flatnonzero((rate_inside > overall_rate) & ~_are_demoted(corpus)[rows])
    return ScoredTerms(counts.take(overused), log_likelihood[overused], log_ratios[overused])


def _document_scores(corpus: CountedCorpus) -> ScoredTerms:
    """TF-IDF, weighed down for a term that is so rare in the corpus that it may be a slip."""
    counts, rows = corpus.by_group, _rows_in_totals(corpus)
    idf = np.log1p(corpus.documents / corpus.totals.documents[rows])
    overall = corpus.totals.counts[rows]
    plain = (1 + np.log(counts.counts)) * idf * overall / (overall + 1)
    return ScoredTerms(counts, plain * _weights(corpus)[rows])


def _weights(corpus: CountedCorpus) -> Array:
    return np.where(_are_demoted(corpus), _DEMOTED_WEIGHT, 1.0)


def _are_demoted(corpus: CountedCorpus) -> Flags:
    return np.isin(corpus.totals.terms, corpus.demoted, assume_unique=True)


def _rows_in_totals(corpus: CountedCorpus) -> Array:
    return corpus.totals.terms.searchsorted(corpus.by_group.terms)


def _deviance(observed: Array, expected: Array) -> Array:
    """Nothing observed adds nothing."""
    ratios = np.divide(observed, expected, out=np.ones_like(observed), where=observed > 0)
    return np.asarray(observed * np.log(ratios))
