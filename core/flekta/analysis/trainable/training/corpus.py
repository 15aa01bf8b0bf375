"""A treebank made ready for training, and its division into parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon.words import (
    ANY_SYMBOL,
    NUMBER,
    STAND_INS,
    FoldedForms,
    fold_form,
    outline_of,
)
from flekta.analysis.trainable.training.compounds import without_compound_marks
from flekta.analysis.trainable.training.examples import Entry
from flekta.arrays.ragged import Array, Column, Ints, lengths, offsets_of, select_runs
from flekta.text.analyses import Analysis
from flekta.text.spelling import normalise, strip_diacritics

Sentence = Sequence[tuple[str, Analysis]]

NO_ENTRY = -1
# Treebanks have few headlines and nothing typed in a hurry. So some sentences come once more in
# capitals, and up to so many of each part come once more without diacritics.
_SHOUTED_ONE_IN, _MOST_STRIPPED = 50, 1500
# Sentences are dealt out in runs, so that a text's names and terms stay unknown to other parts.
_RUNS_PER_PART = 3
# A number or mark has entries of its own if the treebank has its outline so often.
_LEAST_MARK_COUNT = 5
# With these, every stand-in and every letter case has a class, whatever the treebank lacks.
_LAST_RESORTS = dict.fromkeys(
    [
        *((mark, Analysis(mark, upos)) for mark, upos in STAND_INS.items()),
        *(("\4xx", Analysis(f"\4{name}", "PROPN")) for name in ("Xx", "XX")),
        ("\4xx", Analysis("\4xx", "X")),
    ]
)


@dataclass(frozen=True, eq=False)
class HeldOutPart:
    """Some sentences, and then their copies."""

    words: FoldedForms
    form_ids: Ints  # Per token.
    entries: Array  # Per token: its entry in the corpus, or `NO_ENTRY`.
    is_stripped: Array  # Per token: whether its sentence is a copy without diacritics.
    sentence_offsets: Ints
    counts: Array  # Per entry in the corpus, without the copies.


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    forms: Column[str]  # Per token.
    token_entries: Array
    sentence_offsets: Ints
    entries: Sequence[Entry]  # Their forms are folded.
    counts: Array  # Per entry. Marks have one more than their tokens, so no part lacks them.
    marks: frozenset[str]
    fold: Callable[[str], str]

    @staticmethod
    def of(sentences: Sequence[Sentence], fold: Callable[[str], str]) -> TrainingCorpus:
        tokens = Column.of((form, analysis) for words in sentences for form, analysis in words)
        distinct = [(normalise(form), analysis) for form, analysis in tokens.values]
        outlines: Counter[str | None] = Counter()
        for (form, analysis), count in zip(distinct, np.bincount(tokens.ids), strict=True):
            if analysis.lemma and not form.isalpha():
                outlines[outline_of(form)] += count
        marks = frozenset(m for m, count in outlines.items() if m and count >= _LEAST_MARK_COUNT)

        numbers = {entry: number for number, entry in enumerate(_LAST_RESORTS)}
        entry_ids = np.full(len(distinct), NO_ENTRY)
        for row, (form, analysis) in enumerate(distinct):
            if analysis.lemma:
                entry = _entry(form, analysis, fold, marks)
                entry_ids[row] = numbers.setdefault(entry, len(numbers))
        token_entries = entry_ids[tokens.ids]
        counts = np.bincount(token_entries[token_entries != NO_ENTRY], minlength=len(numbers))
        counts += [entry in _LAST_RESORTS or entry[0] in marks for entry in numbers]

        forms = Column([form for form, _ in distinct], tokens.ids).distinct()
        offsets = offsets_of(lengths(sentences))
        return TrainingCorpus(forms, token_entries, offsets, list(numbers), counts, marks, fold)

    def parts(self, count: int) -> Iterator[HeldOutPart]:
        sentence_count = len(self.sentence_offsets) - 1
        homes = np.arange(sentence_count) * count * _RUNS_PER_PART // sentence_count % count
        for home in np.unique(homes):
            yield self._part((homes == home).nonzero()[0])

    def _part(self, sentences: Array) -> HeldOutPart:
        shouted = sentences[::_SHOUTED_ONE_IN]
        stripped = sentences[:: 1 + len(sentences) // _MOST_STRIPPED]
        stripped = stripped[self._has_diacritics(stripped)]
        offsets, tokens = select_runs(
            self.sentence_offsets, np.concatenate([sentences, shouted, stripped])
        )
        first_shouted, first_stripped = offsets[[len(sentences), len(sentences) + len(shouted)]]
        forms = list(Column(self.forms.values, self.forms.ids[tokens]))
        forms[first_shouted:first_stripped] = map(self._upper, forms[first_shouted:first_stripped])
        forms[first_stripped:] = Column.of(forms[first_stripped:]).map(_stripped)
        column, entries = Column.of(forms), self.token_entries[tokens]
        own = entries[:first_shouted]
        return HeldOutPart(
            FoldedForms.of(column.values, self.fold, self.marks),
            column.ids,
            entries,
            np.arange(len(tokens)) >= first_stripped,
            offsets,
            np.bincount(own[own != NO_ENTRY], minlength=len(self.entries)),
        )

    def _has_diacritics(self, sentences: Array) -> Array:
        offsets, tokens = select_runs(self.sentence_offsets, sentences)
        forms = Column.of(Column(self.forms.values, self.forms.ids[tokens]))
        is_accented = np.array([_stripped(form) != form for form in forms.values], np.bool_)
        has_diacritics: Array = np.diff(offsets_of(is_accented[forms.ids])[offsets]) > 0
        return has_diacritics

    def _upper(self, form: str) -> str:
        upper = form.upper()
        return upper if self.fold(upper) == self.fold(form) else form


def _stripped(form: str) -> str:
    return strip_diacritics(form) or form


def _entry(
    form: str, analysis: Analysis, fold: Callable[[str], str], marks: frozenset[str]
) -> Entry:
    folded, shape = fold_form(form, fold, marks)
    if folded == ANY_SYMBOL:  # Whatever a treebank's own odd signs are, an emoji is a symbol.
        return folded, Analysis(folded, STAND_INS[ANY_SYMBOL])
    lemma = folded if shape >= NUMBER else without_compound_marks(normalise(analysis.lemma), form)
    stem = "" if analysis.stem == analysis.lemma else analysis.stem
    return folded, Analysis(lemma, analysis.upos, analysis.feats, stem)
