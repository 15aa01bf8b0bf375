"""Guessing at the function words of a language that has neither tags nor a list of them."""

from __future__ import annotations

import numpy as np

from flekta.arrays.ragged import Array, lengths
from flekta.phrases.citation import Citations
from flekta.phrases.corpus import CountedCorpus
from flekta.phrases.ranking import residual_idf

_MOST_LETTERS = 4
_LEAST_SHARE, _LEAST_COUNT = 0.0007, 5  # Of all the corpus's words.
_MOST_RESIDUAL_IDF = 0.5


def likely_function_words(corpus: CountedCorpus, citations: Citations) -> Array:
    """The terms that are short, common and evenly spread, as `the` is and `kraj` is not."""
    counts = corpus.totals.counts
    is_common = counts >= max(_LEAST_SHARE * counts.sum(), _LEAST_COUNT)
    terms = corpus.totals.terms[is_common & (residual_idf(corpus) < _MOST_RESIDUAL_IDF)]
    return np.asarray(terms[lengths(citations.of(terms)) <= _MOST_LETTERS])
