"""Choosing the documents that are most worth labelling by hand."""

from __future__ import annotations

import math
import re
import zlib
from collections import Counter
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
# One vague label would else take most places. It gets at most so many even shares of them.
_MOST_SHARES, _FEWEST_PLACES = 2, 5


class _Rank(NamedTuple):
    is_labelled: bool
    margin: float


class _Candidate(NamedTuple):
    batch: Batch  # Of this one document.
    prediction: Prediction
    rank: _Rank


def least_sure(
    results: Iterable[tuple[Batch, list[Prediction]]], count: int
) -> list[tuple[Batch, list[Prediction]]]:
    """The most doubtful documents first, one to a batch, without blanks or duplicates.

    Some are taken only if the others run out: one that is much like a more doubtful one, one whose
    predicted label has had its share, and last of all one that has been labelled.
    """
    pool = _most_doubtful(results, max(_POOL_PER_DOCUMENT * count, _SMALLEST_POOL))
    chosen: list[_Candidate] = []
    for is_labelled in (False, True):
        candidates = [each for each in pool if each.rank.is_labelled == is_labelled]
        chosen += [candidates[place] for place in _varied(candidates, count - len(chosen))]
    return [(candidate.batch, [candidate.prediction]) for candidate in chosen]


def _most_doubtful(
    results: Iterable[tuple[Batch, list[Prediction]]], size: int
) -> list[_Candidate]:
    pool: dict[bytes, _Candidate] = {}
    worst = _Rank(True, math.inf)
    widest_margin = math.inf
    for whole, predictions in results:
        batch = Batch(whole.texts, whole.metadata)  # Stored analyses are of no more use.
        for row, is_labelled in enumerate(_have_labels(batch)):
            text, prediction = batch.texts[row], predictions[row]
            # A labelled row that would not enter the pool may still be a copy of one in it.
            if prediction.margin > widest_margin or not text.strip():
                continue
            key, rank = duplicate_key(text), _Rank(is_labelled, prediction.margin)
            if key in pool and is_labelled:
                pool[key] = pool[key]._replace(rank=rank)
            elif key not in pool and rank < worst:
                pool[key] = _Candidate(selected(batch, [row]), prediction, rank)
        pool = dict(sorted(pool.items(), key=lambda item: item[1].rank)[:size])
        if len(pool) == size:
            worst = next(reversed(pool.values())).rank
            widest_margin = math.inf if worst.is_labelled else worst.margin
    return list(pool.values())


def _have_labels(batch: Batch) -> list[bool]:
    metadata = batch.metadata
    if metadata.labels is not None and metadata.label_column not in metadata.columns:
        return list(map(bool, metadata.labels))
    # A column that only looks like labels may be one of branches. An earlier round has its own.
    cells = metadata.table.get("label", [None] * len(batch.texts))
    return [cell not in (None, "") for cell in cells]


def _varied(candidates: Sequence[_Candidate], count: int) -> list[int]:
    """The places of the candidates to take, which are in order of preference."""
    labels = ["".join(label for label, _ in each.prediction.labels[:1]) for each in candidates]
    most_of_label = max(_MOST_SHARES * count / (len(set(labels)) or 1), _FEWEST_PLACES)
    taken: list[int] = []
    over_share: list[int] = []
    alike: list[int] = []
    sizes: Counter[str] = Counter()
    by_word: dict[int, list[set[int]]] = {}
    for place, label in enumerate(labels):
        if len(taken) == count:
            break
        text = candidates[place].batch.texts[0].lower()
        words = {zlib.crc32(word.encode()) for word in re.findall(r"[^\W\d_]+", text)}
        first_words = sorted(words)[:_WORDS_LOOKED_UP]
        rivals = (other for word in first_words for other in by_word.get(word, ()))
        if not words or any(len(words & other) >= _ALIKE * len(words | other) for other in rivals):
            alike.append(place)
            continue
        sizes[label] += 1
        (taken if sizes[label] <= most_of_label else over_share).append(place)
        for word in first_words:
            by_word.setdefault(word, []).append(words)
    return sorted([*taken, *over_share, *alike][:count])
