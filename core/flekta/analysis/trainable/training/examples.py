"""Training data from every source, as rows of a form, an edit and perhaps a tag."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon.edits import casing_in
from flekta.analysis.trainable.lexicon.lexicon import DICTIONARY, LISTED, SEEN
from flekta.analysis.trainable.training.compounds import without_compound_marks
from flekta.analysis.trainable.training.edit_learning import NO_EDIT, learn_edits, learn_prefixes
from flekta.analysis.trainable.training.tagset_learning import learn_tagset, lexical_features
from flekta.arrays.ragged import Array, Column, Ints
from flekta.arrays.spans import Spans
from flekta.text.analyses import Analysis

Entry = tuple[str, Analysis]  # A form, and one way to read it.


@dataclass(frozen=True, eq=False)
class Rows:
    """Forms and lemmas are folded. The other columns are int64, since seeds are made of them."""

    forms: Spans
    lemmas: Spans
    form_keys: Array
    lemma_keys: Array
    edits: Array
    classes: Array
    tags: Array
    sources: Array
    counts: Array

    def __len__(self) -> int:
        return len(self.edits)

    def take(self, rows: Array) -> Rows:
        """`rows` are numbers or a mask."""
        keys = self.form_keys, self.lemma_keys
        columns = *keys, self.edits, self.classes, self.tags, self.sources, self.counts
        return Rows(
            self.forms.take(rows), self.lemmas.take(rows), *(column[rows] for column in columns)
        )

    def joined(self, other: Rows) -> Rows:
        """Both must come from the same examples, whose letters they share."""

        def both(name: str) -> Array:
            return np.concatenate([getattr(self, name), getattr(other, name)])

        def both_spans(first: Spans, second: Spans) -> Spans:
            starts = np.concatenate([first.starts, second.starts])
            return Spans(first.codes, starts, np.concatenate([first.ends, second.ends]))

        names = "form_keys", "lemma_keys", "edits", "classes", "tags", "sources", "counts"
        forms, lemmas = both_spans(self.forms, other.forms), both_spans(self.lemmas, other.lemmas)
        return Rows(forms, lemmas, *map(both, names))


@dataclass(frozen=True, eq=False)
class WordExamples:
    prefixes: Sequence[str]
    endings: Sequence[str]
    tags: Sequence[tuple[str, str]]
    classes: Ints
    seen: Rows  # The treebank's entries, in the order given.
    outside: Rows  # The listed forms, and those of the dictionary.
    derived: Spans  # Lemmas whose stem is another word,
    derivations: Array  # and the edits that give it.


def gather_examples(
    seen: Sequence[Entry],
    seen_counts: Array,
    listed: Mapping[Entry, int],
    dictionary: tuple[Sequence[str], Sequence[str]],
    fold: Callable[[str], str],
) -> WordExamples:
    analyses = [analysis for _, analysis in (*seen, *listed)]
    derived = sorted({(a.lemma, a.stem) for a in analyses if a.stem not in ("", a.lemma)})
    tagged_count, bare_count = len(analyses), len(dictionary[0])
    row_count = tagged_count + bare_count

    # A derived lemma and its stem are one more pair for which an edit is needed.
    unfolded = [*(form for form, _ in listed), *dictionary[0], *(lemma for lemma, _ in derived)]
    forms = Spans.of([*(form for form, _ in seen), *folded(unfolded, fold)])
    distinct = Column.of(
        [
            *(analysis.lemma for _, analysis in seen),
            *(without_compound_marks(analysis.lemma, form) for form, analysis in listed),
            *map(without_compound_marks, dictionary[1], dictionary[0]),
            *(stem for _, stem in derived),
        ]
    )
    distinct_lemmas = Spans.of(folded(distinct.values, fold))
    lemmas = distinct_lemmas.take(distinct.ids)
    casings = np.array([casing_in(lemma) for lemma in distinct.values], np.int64)[distinct.ids]

    tagged = np.arange(tagged_count)
    prefixes = learn_prefixes(forms.take(tagged), lemmas.take(tagged))
    endings, edits = learn_edits(forms, lemmas, casings, prefixes)
    tagset = learn_tagset(analyses, casings[tagged], lexical_features(analyses[: len(seen)]))

    words = np.arange(row_count)
    listed_counts = np.fromiter(listed.values(), np.int64, len(listed))
    rows = Rows(
        forms.take(words),
        lemmas.take(words),
        forms.take(words).keys(),
        distinct_lemmas.keys()[distinct.ids[words]],
        edits[words],
        np.pad(tagset.class_ids, (0, bare_count)).astype(np.int64),
        np.pad(tagset.tag_ids, (0, bare_count)).astype(np.int64),
        np.repeat(np.array([SEEN, LISTED, DICTIONARY]), [len(seen), len(listed), bare_count]),
        np.concatenate([seen_counts, listed_counts, np.ones(bare_count, np.int64)]),
    )
    is_usable = (rows.edits != NO_EDIT) & (rows.counts > 0)
    stems = np.arange(row_count, len(edits))
    stems = stems[edits[stems] != NO_EDIT]
    return WordExamples(
        prefixes,
        endings,
        tagset.tags,
        tagset.classes,
        rows.take(rows.sources == SEEN),
        rows.take((rows.sources != SEEN) & is_usable),
        forms.take(stems),
        edits[stems],
    )


def folded(words: Sequence[str], fold: Callable[[str], str]) -> list[str]:
    """One call of `fold` for a million words."""
    lines = fold("\n".join(words)).split("\n")
    return lines if len(lines) == len(words) else list(map(fold, words))
