"""Training data from every source, as rows of a form, an edit and perhaps a tag."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon import edits
from flekta.analysis.trainable.lexicon.edits import Affixes
from flekta.analysis.trainable.lexicon.lexicon import EVIDENCE, LISTED, SEEN
from flekta.analysis.trainable.lexicon.tagset import Tagset, learn_tagset, lexical_features
from flekta.arrays.ragged import Array, Column
from flekta.arrays.spans import Spans
from flekta.text.analyses import Analysis

Entry = tuple[str, Analysis]  # A folded form, and one way to read it.


@dataclass(frozen=True, eq=False)
class Rows:
    forms: Spans
    lemmas: Spans
    edits: Array
    classes: Array
    tags: Array
    sources: Array
    counts: Array

    def take(self, rows: Array) -> Rows:
        columns = self.edits, self.classes, self.tags, self.sources, self.counts
        return Rows(
            self.forms.take(rows), self.lemmas.take(rows), *(column[rows] for column in columns)
        )

    def of_sources(self, *sources: int) -> Rows:
        return self.take(np.isin(self.sources, sources).nonzero()[0])


@dataclass(frozen=True, eq=False)
class Examples:
    affixes: Affixes
    tagset: Tagset
    rows: Rows  # The treebank's entries in the order given, then the listed, then the evidence.
    derived: Spans  # Lemmas whose stem is another word,
    derivations: Array  # and the edits that give it.


def gather_examples(
    seen: Sequence[Entry],
    listed: Mapping[Entry, int],
    evidence: tuple[Sequence[str], Sequence[str]],
    fold: Callable[[str], str],
) -> Examples:
    """The treebank's counts are left at zero, since each round of training fills in its own."""
    analyses = [analysis for _, analysis in (*seen, *listed)]
    derived = sorted({(a.lemma, a.stem) for a in analyses if a.stem not in ("", a.lemma)})
    known, evident = len(analyses), len(evidence[0])
    sources = np.repeat([SEEN, LISTED, EVIDENCE], [len(seen), len(listed), evident])
    forms = Spans.of(
        [
            *(form for form, _ in (*seen, *listed)),
            *_folded(evidence[0], fold),
            *(fold(lemma) for lemma, _ in derived),
        ]
    )
    lemmas = Column.of([*(a.lemma for a in analyses), *evidence[1], *(stem for _, stem in derived)])
    targets = Spans.of(_folded(lemmas.values, fold)).take(lemmas.ids)
    casings = edits.casings(lemmas.values)[lemmas.ids]
    prefixes = edits.learn_prefixes(forms.take(np.arange(known)), targets.take(np.arange(known)))
    affixes, changes = edits.learn_edits(forms, targets, casings, prefixes)
    tagset, tags, classes = learn_tagset(
        analyses, casings[:known], lexical_features(analyses[: len(seen)])
    )
    counts = np.concatenate([np.zeros(len(seen)), list(listed.values()), np.ones(evident)])
    words, rest = np.arange(len(sources)), np.arange(len(sources), len(changes))
    rows = Rows(
        forms.take(words),
        targets.take(words),
        changes[words],
        np.pad(classes, (0, evident)),
        np.pad(tags, (0, evident)),
        sources,
        counts,
    )
    rest = rest[changes[rest] >= 0]
    return Examples(affixes, tagset, rows, forms.take(rest), changes[rest])


def _folded(words: Sequence[str], fold: Callable[[str], str]) -> list[str]:
    # One call for a million words. None has a line break, as they come from the lines of files.
    return fold("\n".join(words)).split("\n") if words else []
