"""A treebank made ready for training, and its division into parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from flekta.analysis.trainable.lexicon.words import NUMBER, STAND_INS, Words, outline_of
from flekta.analysis.trainable.training.examples import Entry
from flekta.arrays.ragged import Array, Column, Ints, lengths, offsets_of
from flekta.text.analyses import Analysis
from flekta.text.spelling import normalise

Sentence = Sequence[tuple[str, Analysis]]

# Treebanks have few headlines, so every so many sentences come once more in capitals.
_SHOUTING = 50
# Sentences are dealt out in runs, so that a text's names and terms stay unknown to other parts.
_RUNS_PER_PART = 3
# With these, every stand-in and every letter case has a class, whatever the treebank lacks.
_LAST_RESORTS = dict.fromkeys(
    [
        *((mark, Analysis(mark, upos)) for mark, upos in STAND_INS.items()),
        *(("\4xx", Analysis(f"\4{name}", "PROPN")) for name in ("Xx", "XX")),
        ("\4xx", Analysis("\4xx", "X")),
    ]
)


@dataclass(frozen=True, eq=False)
class Part:
    words: Words
    form_ids: Ints
    entries: Array  # Per token: its entry in the corpus, or -1.
    sentence_offsets: Ints
    counts: Array  # Per entry in the corpus.


@dataclass(frozen=True, eq=False)
class Corpus:
    forms: Sequence[Sequence[str]]
    token_entries: Sequence[Array]
    entries: Sequence[Entry]
    counts: Array  # Per entry. Marks have one more than their tokens, so no part lacks them.
    marks: frozenset[str]
    fold: Callable[[str], str]

    @staticmethod
    def of(sentences: Sequence[Sentence], fold: Callable[[str], str]) -> Corpus:
        forms = [[normalise(form) for form, _ in sentence] for sentence in sentences]
        column = Column.of(form for sentence in forms for form in sentence)
        analyses = [analysis for sentence in sentences for _, analysis in sentence]
        outlines = Counter(compress(column.map(outline_of), (a.lemma for a in analyses)))
        marks = frozenset(mark for mark, count in outlines.items() if mark and count >= 5)
        words = Words.of(column.values, fold, marks)
        numbers = {entry: number for number, entry in enumerate(_LAST_RESORTS)}
        ids = np.full(len(column), -1)
        for token, (form, analysis) in enumerate(zip(column.ids.tolist(), analyses, strict=True)):
            if analysis.lemma:
                folded = words.folded[form]
                lemma = folded if words.shapes[form] >= NUMBER else normalise(analysis.lemma)
                stem = "" if analysis.stem == analysis.lemma else analysis.stem
                entry = folded, Analysis(lemma, analysis.upos, analysis.feats, stem)
                ids[token] = numbers.setdefault(entry, len(numbers))
        counts = np.bincount(ids[ids >= 0], minlength=len(numbers))
        counts += [entry in _LAST_RESORTS or entry[0] in marks for entry in numbers]
        token_entries = np.split(ids, offsets_of(lengths(forms))[1:-1])
        return Corpus(forms, token_entries, list(numbers), counts, marks, fold)

    def parts(self, count: int) -> Iterator[Part]:
        homes = np.arange(len(self.forms)) * count * _RUNS_PER_PART // len(self.forms) % count
        for home in np.unique(homes):
            numbers = (homes == home).nonzero()[0].tolist()
            plain = [self.forms[number] for number in numbers]
            loud = [list(map(self._upper, forms)) for forms in plain[::_SHOUTING]]
            column = Column.of(form for sentence in plain + loud for form in sentence)
            entries = np.concatenate(
                [self.token_entries[n] for n in numbers + numbers[::_SHOUTING]]
            )
            own = entries[: sum(map(len, plain))]
            yield Part(
                Words.of(column.values, self.fold, self.marks),
                column.ids,
                entries,
                offsets_of(lengths(plain + loud)),
                np.bincount(own[own >= 0], minlength=len(self.entries)),
            )

    def _upper(self, form: str) -> str:
        upper = form.upper()
        return upper if self.fold(upper) == self.fold(form) else form
