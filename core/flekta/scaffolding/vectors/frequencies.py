"""Which words a language has, and how common they are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.analysis.trainable.training.evidence import WORDFREQ_CREDIT, wordfreq_frequencies
from flekta.categorisation.views.privacy import WORD, kinds_of
from flekta.categorisation.views.teacher import INSTALL
from flekta.errors import FlektaError
from flekta.text.batch import Batch
from flekta.text.conventions import Orthography
from flekta.text.documents import Depth

_MOST_FORMS = 200_000
_LONGEST_FORM = 40


@dataclass(frozen=True)
class Frequencies:
    shares: Mapping[str, float]  # Of running text, by case-folded form, the commonest first.
    sources: tuple[str, ...]


def gather(analyser: Analyser, batches: Iterable[Batch]) -> Frequencies:
    """The forms that wordfreq lists for the language, and then those of the texts."""
    language = analyser.language
    listed = _of_words(_listed(language.code), language.orthography)
    counts = _of_words(_counted(analyser, batches), language.orthography)
    if not listed and not counts:
        raise FlektaError(
            f"There are no words to build on: wordfreq has no list for '{language.code}'. "
            "Name files with texts in the language, such as a treebank or your own corpus."
        )
    # A form that the list lacks is rarer than any on it, however common in a few texts.
    ceiling, total = min(listed.values(), default=1.0), sum(counts.values())
    shares = {form: min(count / total, ceiling) for form, count in counts.items()}
    shares = listed | {form: share for form, share in shares.items() if form not in listed}
    sources = (WORDFREQ_CREDIT,) if listed else ()
    return Frequencies(dict(islice(shares.items(), _MOST_FORMS)), sources)


def _listed(code: str) -> Mapping[str, float]:
    if find_spec("wordfreq") is None:
        raise FlektaError(f"Building word vectors needs wordfreq. Run: {INSTALL}")
    return wordfreq_frequencies(code)


def _counted(analyser: Analyser, batches: Iterable[Batch]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for documents in analyser.stream(batches, Depth.TOKENS):
        forms, totals = np.unique_counts(documents.forms.ids[kinds_of(documents) == WORD])
        spellings = documents.layer("spelling").values.take(forms)
        for spelling, total in zip(spellings, totals.tolist(), strict=True):
            counts[spelling] += total
    return counts


def _of_words(amounts: Mapping[str, float], orthography: Orthography) -> dict[str, float]:
    words: dict[str, float] = {}
    for spelling, amount in amounts.items():
        word = orthography.fold(orthography.without_ending(spelling))
        if word.isalpha() and len(word) <= _LONGEST_FORM:
            words[word] = words.get(word, 0.0) + amount
    return dict(sorted(words.items(), key=lambda item: -item[1]))
