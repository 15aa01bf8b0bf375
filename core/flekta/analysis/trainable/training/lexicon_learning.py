"""Counting examples into a lexicon, once for the pack and once for each held-out part."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from flekta.analysis.trainable.lexicon.edits import (
    Affixes,
    casing_of,
    cut_of,
    edit_of,
    ending_of,
    tail_of,
)
from flekta.analysis.trainable.lexicon.lexicon import (
    CLASS_BITS,
    EVIDENCE,
    LISTED,
    SEEN,
    Lexicon,
    class_seeds,
    lexeme_seeds,
    tag_seeds,
)
from flekta.analysis.trainable.lexicon.tables import Table, run_starts
from flekta.analysis.trainable.lexicon.words import outline_of
from flekta.analysis.trainable.training.endings import Growth, learn_endings
from flekta.analysis.trainable.training.examples import Examples, Rows
from flekta.arrays.ragged import Array
from flekta.arrays.spans import seeds_of

# A listed form is noisier than a treebank's, and bare lemmas come in whole paradigms.
_WEIGHTS = np.array([1.0, 0.35, 0.15])
_EVIDENCE_SAMPLE = 40_000
_EDITS = Growth(depth=7, support=1, floor=0.004)
_CLASSES = Growth(depth=5, support=1, floor=0.02)
_TAGS = Growth(depth=4, support=1, floor=0.01, smoothing=4)
_BASES = Growth(depth=30, support=0, floor=1, smoothing=0.01)


class LexiconLearner:
    def __init__(self, examples: Examples) -> None:
        self._examples = examples
        rows = examples.rows
        self._outside = rows.take(((rows.sources != SEEN) & (rows.edits >= 0)).nonzero()[0])
        self._forms = _form_table(self._outside)
        self._lemmas = _lemma_table(self._outside, examples.affixes)
        self._stems = _stem_table(self._outside, examples.affixes)
        self._finals = _final_keys(self._outside)
        # Past so many forms, more evidence teaches the guesser little and slows training.
        stride = 1 + (rows.sources == EVIDENCE).sum() // _EVIDENCE_SAMPLE
        self._teaching = (rows.sources != EVIDENCE) | (np.arange(len(rows.edits)) % stride == 0)
        # Marks and numbers are never guessed, and must not teach a word to be punctuation.
        self._is_word = np.ones(len(rows.edits), np.bool_)
        forms = rows.of_sources(SEEN).forms.strings()
        self._is_word[: len(forms)] = [outline_of(form) is None for form in forms]

    def learn(self, seen_counts: Array, *, whole: bool) -> Lexicon:
        """Unless `whole`, the lexicon lists only forms that occur somewhere in the treebank."""
        examples, affixes = self._examples, self._examples.affixes
        counts = np.concatenate([seen_counts, examples.rows.counts[len(seen_counts) :]])
        taught = self._teaching & (counts > 0) & (examples.rows.edits >= 0)
        counted = replace(examples.rows, counts=counts)
        rows, guessable = (
            counted.take(kept.nonzero()[0]) for kept in (taught, taught & self._is_word)
        )
        seen = rows.of_sources(SEEN)
        nothing = np.zeros(len(examples.derivations), np.int64)
        return Lexicon(
            affixes,
            examples.tagset,
            forms=_form_table(seen).joined(self._forms if whole else self._treebank_forms),
            lemmas=_lemma_table(seen, affixes).joined(self._lemmas),
            stems=_stem_table(seen, affixes).joined(self._stems),
            finals=_counted(np.concatenate([_final_keys(seen), self._finals])),
            seen_tags=_seen_tag_table(seen),
            edits=_edit_guesser(_per_lexeme(guessable), affixes),
            classes=_class_guesser(_per_lexeme(guessable.of_sources(SEEN, LISTED))),
            tags=_tag_guesser(rows.of_sources(SEEN, LISTED)),
            bases=learn_endings(
                examples.derived, nothing, nothing, examples.derivations, nothing + 1.0, _BASES
            ),
        )

    @cached_property
    def _treebank_forms(self) -> Table:
        forms = self._examples.rows.of_sources(SEEN).forms
        return self._forms.where(np.unique(self._forms.find(forms).entries))


def _groups(keys: Array, details: Array) -> tuple[Array, Array]:
    """One row of each distinct pair, ordered by both, and each row's pair."""
    order = np.lexsort((details, keys))
    first = run_starts(keys[order]) | run_starts(details[order])
    groups = np.empty(len(order), np.intp)
    groups[order] = first.cumsum() - 1
    return order[first], groups


def _lexemes(rows: Rows, keys: Array) -> tuple[Array, Array]:
    """One row for all the tags that a form has within one lexeme, by key, and their total."""
    first, groups = _groups(keys, (rows.edits << CLASS_BITS | rows.classes) * 4 + rows.sources)
    return first, np.bincount(groups, rows.counts, len(first))


def _per_lexeme(rows: Rows) -> Rows:
    return rows.take(_lexemes(rows, rows.forms.keys())[0])


def _capped(counts: Array) -> Array:
    capped: Array = np.minimum(counts, 65535).astype(np.uint16)
    return capped


def _form_table(rows: Rows) -> Table:
    keys = rows.forms.keys()
    first, counts = _lexemes(rows, keys)
    columns = {"edit": rows.edits, "lexeme_class": rows.classes, "source": rows.sources}
    return Table(
        keys[first], {name: columns[name][first] for name in columns} | {"count": _capped(counts)}
    )


def _lemma_table(rows: Rows, affixes: Affixes) -> Table:
    stems, seeds = affixes.lemma_parts(rows.forms, rows.edits)
    keys, casings = stems.keys(seeds), casing_of(rows.edits)
    first, groups = _groups(keys, (rows.classes * 4 + casings) * 4 + rows.sources)
    columns = {"lexeme_class": rows.classes, "casing": casings, "source": rows.sources}
    counts = _capped(np.bincount(groups, rows.counts, len(first)))
    return Table(keys[first], {**{name: columns[name][first] for name in columns}, "count": counts})


def _stem_table(rows: Rows, affixes: Affixes) -> Table:
    stems = affixes.lemma_parts(rows.forms, rows.edits)[0]
    keys, edits = stems.keys(), edit_of(ending_of(rows.edits), 0, 0, casing_of(rows.edits))
    # One sort does for two here, and a rare clash costs only a guess.
    first = np.unique(keys + (edits << 32), return_index=True)[1]
    first = first[stems.sizes[first] >= 3]
    return Table.of(keys[first], edit=edits[first])


def _final_keys(rows: Rows) -> Array:
    """The keys of every short ending of every distinct lemma."""
    lemmas = rows.lemmas.take(np.unique(rows.lemmas.starts, return_index=True)[1])
    finals = (lemmas.take((lemmas.sizes >= size).nonzero()[0]).last(size) for size in range(7))
    return np.concatenate([spans.keys() for spans in finals])


def _counted(keys: Array) -> Table:
    distinct, counts = np.unique(keys, return_counts=True)
    return Table(distinct, {"count": _capped(counts)})


def _seen_tag_table(rows: Rows) -> Table:
    keys = rows.forms.keys(lexeme_seeds(rows.edits, rows.classes))
    first, groups = _groups(keys, rows.tags)
    counts = _capped(np.bincount(groups, rows.counts, len(first)))
    return Table(keys[first], {"tag": rows.tags[first], "count": counts})


def _edit_guesser(rows: Rows, affixes: Affixes) -> Table:
    return learn_endings(
        affixes.unprefixed(rows.forms, rows.edits),
        seeds_of(casing_of(rows.edits)),
        np.zeros(len(rows.edits), np.int32),
        tail_of(rows.edits),
        _WEIGHTS[rows.sources],
        _EDITS,
        needed=cut_of(rows.edits),
    )


def _class_guesser(rows: Rows) -> Table:
    seeds = [class_seeds(rows.edits, exact) for exact in (True, False)]
    return _guesser(rows, seeds, rows.classes, _WEIGHTS[rows.sources], _CLASSES)


def _tag_guesser(rows: Rows) -> Table:
    seeds = [tag_seeds(rows.edits, rows.classes, attempt) for attempt in range(3)]
    weights = _WEIGHTS[rows.sources] * (1 + np.log(rows.counts) / 2)
    return _guesser(rows, seeds, rows.tags, weights, _TAGS)


def _guesser(
    rows: Rows, seeds: list[Array], outcomes: Array, weights: Array, growth: Growth
) -> Table:
    """The first seeds name the edit, so their endings start where it cuts. The rest are coarser."""
    cuts = cut_of(rows.edits)
    table = learn_endings(rows.forms, seeds[0], cuts, outcomes, weights, growth)
    for coarse, depth in zip(seeds[1:], (4, 0), strict=False):
        shallow = replace(growth, depth=depth, support=max(1, weights.sum() / 10_000))
        table = table.joined(
            learn_endings(rows.forms, coarse, 0 * cuts, outcomes, weights, shallow)
        )
    return table
