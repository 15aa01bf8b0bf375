"""What the builder takes from texts: their words, and some of their sentences."""

from __future__ import annotations

import heapq
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from flekta.analysis.pipeline import Analyser
from flekta.categorisation.privacy import WORD, kinds_of
from flekta.text.batch import Batch
from flekta.text.columns import owners
from flekta.text.documents import Depth, Documents

_MOST_SENTENCES = 20_000
_FEWEST_TOKENS, _MOST_TOKENS = 5, 60


@dataclass(frozen=True)
class Sample:
    counts: Counter[str]  # By spelling.
    sentences: list[str]


def sample_of(analyser: Analyser, batches: Iterable[Batch]) -> Sample:
    counts: Counter[str] = Counter()
    sentences: list[str] = []
    for documents in analyser.stream(batches, Depth.TOKENS):
        forms, totals = np.unique_counts(documents.forms.ids[kinds_of(documents) == WORD])
        for form, total in zip(forms.tolist(), totals.tolist(), strict=True):
            counts[documents.spellings[form]] += total
        sentences = heapq.nsmallest(_MOST_SENTENCES, {*sentences, *_sentences(documents)}, _lot)
    return Sample(counts, sentences)


def _lot(sentence: str) -> tuple[int, str]:
    """A draw that does not depend on the order of the files."""
    return zlib.crc32(sentence.encode(errors="replace")), sentence


def _sentences(documents: Documents) -> Iterator[str]:
    offsets, ends = documents.sentence_offsets.tolist(), documents.ends
    for sentence, document in enumerate(owners(documents.document_offsets).tolist()):
        first, last = offsets[sentence : sentence + 2]
        if _FEWEST_TOKENS <= last - first <= _MOST_TOKENS:
            yield documents.texts[document][documents.starts[first] : ends[last - 1]]
