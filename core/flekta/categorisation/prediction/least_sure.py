"""Choosing the documents that are most worth labelling by hand."""

from __future__ import annotations

import math
import re
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flekta.categorisation.prediction.results import Prediction
from flekta.datasets.batching import selected
from flekta.text.batch import Batch, duplicate_key

# The varied documents are chosen from so many of the most doubtful.
_POOL_PER_DOCUMENT, _SMALLEST_POOL = 10, 2_000
# Two texts are alike if they share so much of their words, as two fillings of one form do.
_ALIKE = 0.6
# Texts that are alike nearly always share one of their first few words in any fixed order.
_WORDS_LOOKED_UP = 4


class _Candidate(NamedTuple):
    batch: Batch  # Of this one document.
    prediction: Prediction


def least_sure(
    results: Iterable[tuple[Batch, list[Prediction]]], count: int
) -> list[tuple[Batch, list[Prediction]]]:
    """The most doubtful documents first, one to a batch, without blanks or duplicates.

    One that is much like a more doubtful one is taken only if the others run out.
    """
    pool = _most_doubtful(results, max(_POOL_PER_DOCUMENT * count, _SMALLEST_POOL))
    chosen = _varied([candidate.batch.texts[0] for candidate in pool], count)
    return [(pool[place].batch, [pool[place].prediction]) for place in chosen]


def _most_doubtful(
    results: Iterable[tuple[Batch, list[Prediction]]], size: int
) -> list[_Candidate]:
    pool: dict[bytes, _Candidate] = {}
    widest_margin = math.inf
    for whole, predictions in results:
        batch = Batch(whole.texts, whole.metadata)  # Stored analyses are of no more use.
        for row, (text, prediction) in enumerate(zip(batch.texts, predictions, strict=True)):
            if prediction.margin >= widest_margin or not text.strip():
                continue
            if (key := duplicate_key(text)) not in pool:
                pool[key] = _Candidate(selected(batch, [row]), prediction)
        pool = dict(sorted(pool.items(), key=lambda item: item[1].prediction.margin)[:size])
        if len(pool) == size:
            widest_margin = next(reversed(pool.values())).prediction.margin
    return list(pool.values())


def _varied(texts: Sequence[str], count: int) -> list[int]:
    """The places of the texts to take, which are in order of preference."""
    taken: list[int] = []
    passed_over: list[int] = []
    by_word: dict[int, list[set[int]]] = {}
    for place, text in enumerate(texts):
        if len(taken) == count:
            break
        words = {zlib.crc32(word.encode()) for word in re.findall(r"[^\W\d_]+", text.lower())}
        first_words = sorted(words)[:_WORDS_LOOKED_UP]
        rivals = (other for word in first_words for other in by_word.get(word, ()))
        if not words or any(len(words & other) >= _ALIKE * len(words | other) for other in rivals):
            passed_over.append(place)
            continue
        taken.append(place)
        for word in first_words:
            by_word.setdefault(word, []).append(words)
    return sorted(taken + passed_over[: count - len(taken)])
