"""Counting examples into a lexicon, once for the pack and once for each held-out part."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from flekta.analysis.trainable.candidates.ranker import Ranker
from flekta.analysis.trainable.lexicon import lexicon
from flekta.analysis.trainable.lexicon.edits import Affixes, casing_of, cut_of, edit_of, ending_of
from flekta.analysis.trainable.lexicon.lexicon import DICTIONARY, LISTED, PackLexicon, lexeme_seed
from flekta.analysis.trainable.lexicon.packing import KeyedRows, concatenate, pack_table, run_starts
from flekta.analysis.trainable.lexicon.tables import Tables
from flekta.analysis.trainable.lexicon.tagset import traits_of
from flekta.analysis.trainable.lexicon.words import outline_of
from flekta.analysis.trainable.training import guessers
from flekta.analysis.trainable.training.edit_learning import NO_EDIT, stems_of
from flekta.analysis.trainable.training.examples import Rows, WordExamples
from flekta.analysis.trainable.training.pruning import is_predictable
from flekta.analysis.trainable.training.spelling_learning import SpellingTables
from flekta.arrays.ragged import Array
from flekta.arrays.spans import seed_of

# The bits of a key that a stored table checks: the more harm a false hit does, the more.
_CHECK_BITS = {
    lexicon.FORMS: 22,
    lexicon.LEMMAS: 19,
    lexicon.SEEN_TAGS: 15,
    lexicon.STEMS: 15,
    lexicon.SPELLINGS: 15,
    lexicon.STEM_SPELLINGS: 14,
    lexicon.LEMMA_ENDINGS: 12,
}
_USUAL_CHECK_BITS = 19
# Past so many forms of a source, more teach the guessers little and slow training.
_TEACHING_FORMS = {LISTED: 120_000, DICTIONARY: 60_000}
_COMMON_TEACHING_FORMS = 5000
# The commonest listed forms are stored even if they are predictable: a look-up is quicker.
_COMMON_FORMS = 40_000
# One in so many of the lemmas that only the word lists have is hidden from a held-out part. New
# text has more unknown words than a treebank, and the ranker needs examples of them.
_HIDDEN_ONE_IN = 4
# A form that is seen at most so often needs no tag stored, if so many like it agree so well.
_RARE_COUNT, _LEAST_ALIKE, _OBVIOUS_SHARE = 3, 20, 0.9
_SHORTEST_STEM = 3
_LONGEST_LEMMA_ENDING = 6
_ENDINGS_PER_COUNT = 60_000
_MOST_COUNT = 65535


class LexiconLearner:
    def __init__(self, examples: WordExamples, spellings: SpellingTables) -> None:
        self._examples = examples
        self._spellings = spellings
        self._traits = traits_of(examples.tags)
        # Marks and numbers are never guessed, and must not teach a word to be punctuation.
        self._is_word = np.array([outline_of(f) is None for f in examples.seen.forms.strings()])

        outside = examples.outside
        self._outside_lexemes = _per_lexeme(outside)
        self._is_common = _is_common(self._outside_lexemes, _COMMON_FORMS)
        self._outside_lemmas = _lemma_table(outside)
        self._outside_stems = _stem_table(self._outside_lexemes, examples)
        self._teaching = outside.take(_is_in_sample(outside))

        seen = self._counted(examples.seen.counts, self._is_word)
        taught = _per_lexeme(seen.joined(self._teaching))
        paradigms, endings = guessers.paradigm_guesser(taught, examples.endings)
        self._affixes = Affixes.of(examples.prefixes, endings)
        self._shared = _packed(
            {
                lexicon.SPELLINGS: spellings.spellings,
                lexicon.STEM_SPELLINGS: spellings.stem_spellings,
                lexicon.ACCENT_GUESSER: spellings.accent_guesser,
                lexicon.STEM_GUESSER: guessers.stem_guesser(examples),
                lexicon.PARADIGM_GUESSER: paradigms,
            }
        )
        self._outside_endings = _lemma_ending_table(self._outside_lexemes)

    def learn_whole(self, ranker: Ranker) -> PackLexicon:
        """The pack's lexicon."""
        everything = np.ones(len(self._outside_lexemes), np.bool_)
        return self._learn(self._examples.seen.counts, everything, np.zeros(0, np.int64), ranker)

    def learn_without(self, held_out: Array, number: int) -> PackLexicon:
        """A lexicon for part `number`, whose counts of the treebank's entries are `held_out`."""
        seen, outside = self._examples.seen, self._outside_lexemes
        counts = seen.counts - held_out
        new_lemmas = np.setdiff1d(seen.lemma_keys[held_out > 0], seen.lemma_keys[counts > 0])
        hidden = new_lemmas[seed_of(new_lemmas + number) % _HIDDEN_ONE_IN == 0]
        # A form goes with all its lemmas, or the ranker would learn that lists give wrong ones.
        hidden_forms = outside.form_keys[_is_among(outside.lemma_keys, hidden)]
        is_needed = _is_among(outside.form_keys, np.setdiff1d(seen.form_keys, hidden_forms))
        return self._learn(counts, is_needed, hidden, None)

    def _learn(
        self, counts: Array, is_needed: Array, hidden: Array, ranker: Ranker | None
    ) -> PackLexicon:
        """`is_needed` is per outside lexeme, and `hidden` has keys of lemmas, in order."""
        examples = self._examples
        seen = self._counted(counts, True)
        seen_lexemes = _per_lexeme(seen)
        teaching = self._teaching.take(~_is_among(self._teaching.lemma_keys, hidden))
        guessable = _per_lexeme(self._counted(counts, self._is_word).joined(teaching))
        tagged = seen.joined(teaching.take(teaching.sources == LISTED))

        def with_outside(table: KeyedRows, outside: KeyedRows) -> KeyedRows:
            return table.joined(outside.where(~_is_among(outside["lemma"], hidden)))

        stems = with_outside(_stem_table(seen_lexemes, examples), self._outside_stems)
        endings = _lemma_ending_table(seen_lexemes).joined(self._outside_endings)
        tables = self._shared | _packed(
            {
                lexicon.FORMS: _form_table(seen_lexemes),
                lexicon.LEMMAS: with_outside(_lemma_table(seen), self._outside_lemmas),
                lexicon.STEMS: stems.where(_groups(stems.keys, stems["edit"])[0]),
                lexicon.SEEN_TAGS: _seen_tag_table(seen.take(~_has_obvious_tag(seen))),
                lexicon.LEMMA_ENDINGS: _common_endings(endings),
                lexicon.EDIT_GUESSER: guessers.edit_guesser(guessable, examples.prefixes),
                lexicon.CLASS_GUESSER: guessers.class_guesser(
                    guessable.take(guessable.classes > 0)
                ),
                lexicon.TAG_GUESSER: guessers.tag_guesser(tagged),
            }
        )

        outside = self._outside_lexemes.take(is_needed)
        is_kept = self._is_common[is_needed] | _is_among(outside.form_keys, seen.form_keys)
        is_kept[~is_kept] = ~is_predictable(self._lexicon(tables), ranker, outside.take(~is_kept))
        forms = _form_table(seen_lexemes).joined(_form_table(outside.take(is_kept)))
        return self._lexicon(tables | _packed({lexicon.FORMS: forms}))

    def _counted(self, counts: Array, is_wanted: Array | bool) -> Rows:
        """The treebank's entries that these counts leave."""
        seen = replace(self._examples.seen, counts=counts)
        return seen.take((counts > 0) & (seen.edits != NO_EDIT) & is_wanted)

    def _lexicon(self, tables: Mapping[int, Tables]) -> PackLexicon:
        return PackLexicon(
            concatenate([tables[number] for number in range(lexicon.TABLE_COUNT)]),
            self._affixes,
            self._spellings.alphabet,
            self._spellings.patterns,
            self._examples.classes,
            self._traits,
            reads_parts=True,
        )


def _packed(tables: Mapping[int, KeyedRows]) -> dict[int, Tables]:
    return {
        number: pack_table(table, _CHECK_BITS.get(number, _USUAL_CHECK_BITS))
        for number, table in tables.items()
    }


def _is_among(keys: Array, others: Array) -> Array:
    """`np.isin`, for many keys among few."""
    ordered = np.append(np.sort(others), -1)
    found: Array = ordered[ordered[:-1].searchsorted(keys)] == keys
    return found


def _is_in_sample(outside: Rows) -> Array:
    """All the rows of the commonest forms, which are the irregular ones, and of a random choice."""
    is_chosen = _is_common(outside, _COMMON_TEACHING_FORMS)
    for source, most in _TEACHING_FORMS.items():
        is_of_source = outside.sources == source
        keys = np.unique(outside.form_keys[is_of_source])[:most]
        is_chosen |= is_of_source & (outside.form_keys <= keys.max(initial=0))
    return is_chosen


def _is_common(rows: Rows, most: int) -> Array:
    """Whether each row's form is among the `most` commonest of the tagged list."""
    forms = np.unique(rows.form_keys, return_inverse=True)[1]
    totals = np.bincount(forms, rows.counts * (rows.sources == LISTED))
    threshold = np.sort(totals)[-most] if len(totals) > most else -1
    is_common: Array = totals[forms] > threshold
    return is_common


def _groups(keys: Array, details: Array) -> tuple[Array, Array]:
    """One row of each distinct pair, ordered by both, and each row's pair."""
    order = np.lexsort((details, keys))
    first = run_starts(keys[order]) | run_starts(details[order])
    groups = np.empty(len(order), np.intp)
    groups[order] = first.cumsum() - 1
    return order[first], groups


def _totals(groups: Array, counts: Array) -> Array:
    totals: Array = np.minimum(np.bincount(groups, counts), _MOST_COUNT)
    return totals.astype(np.int64)


def _rounded(counts: Array) -> Array:
    """Down to a power of two. Only magnitudes are read, and equal entries are stored once."""
    rounded: Array = 1 << (np.frexp(counts)[1].astype(np.int64) - 1)
    return rounded


def _per_lexeme(rows: Rows) -> Rows:
    """One row for all the tags that a source gives a form within a lexeme, in order of forms."""
    first, groups = _groups(rows.form_keys, ((rows.edits << 24) + rows.classes) * 4 + rows.sources)
    return replace(rows.take(first), counts=_totals(groups, rows.counts))


def _form_table(lexemes: Rows) -> KeyedRows:
    columns = {"edit": lexemes.edits, "class": lexemes.classes, "source": lexemes.sources}
    return KeyedRows(lexemes.form_keys, columns | {"count": _rounded(lexemes.counts)})


def _lemma_table(rows: Rows) -> KeyedRows:
    casings = casing_of(rows.edits)
    first, groups = _groups(rows.lemma_keys, (rows.classes * 4 + casings) * 4 + rows.sources)
    columns = {"class": rows.classes, "casing": casings, "source": rows.sources}
    table = KeyedRows(rows.lemma_keys, columns | {"lemma": rows.lemma_keys}).where(first)
    return KeyedRows(table.keys, {**table.columns, "count": _rounded(_totals(groups, rows.counts))})


def _stem_table(lexemes: Rows, examples: WordExamples) -> KeyedRows:
    stems = stems_of(lexemes.forms, lexemes.edits, examples.prefixes)
    keys, nothing = stems.keys(), np.zeros(len(lexemes), np.int64)
    edits = edit_of(ending_of(lexemes.edits), nothing, nothing, casing_of(lexemes.edits))
    first = _groups(keys, edits)[0]
    table = KeyedRows(keys, {"edit": edits, "lemma": lexemes.lemma_keys})
    return table.where(first[stems.sizes[first] >= _SHORTEST_STEM])


def _lemma_ending_table(lexemes: Rows) -> KeyedRows:
    """How many distinct lemmas have each short ending."""
    lemmas = lexemes.lemmas.take(np.unique(lexemes.lemma_keys, return_index=True)[1])
    sizes = range(_LONGEST_LEMMA_ENDING + 1)
    keys = [lemmas.take(lemmas.sizes >= size).last(size).keys() for size in sizes]
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    return KeyedRows(distinct, {"count": counts})


def _common_endings(table: KeyedRows) -> KeyedRows:
    """One entry per ending. A large table leaves out those that few lemmas have."""
    is_first = run_starts(table.keys)
    counts = _totals(is_first.cumsum() - 1, table["count"])
    least_count = 1 + len(counts) // _ENDINGS_PER_COUNT
    return KeyedRows(table.keys[is_first], {"count": _rounded(counts)}).where(counts >= least_count)


def _has_obvious_tag(rows: Rows) -> Array:
    """Whether each row is rare, and has the tag of nearly all rows with its class and ending."""
    seeds = lexeme_seed(rows.edits, rows.classes)
    endings = rows.forms.last(np.minimum(cut_of(rows.edits) + 1, rows.forms.sizes)).keys(seeds)
    kin, alike = _group_sizes(endings, 0 * rows.tags), _group_sizes(endings, rows.tags)
    is_only_tag = _group_sizes(rows.form_keys, seeds) == 1
    is_usual = (alike >= _OBVIOUS_SHARE * kin) & (alike >= _LEAST_ALIKE)
    is_obvious: Array = is_only_tag & is_usual & (rows.counts <= _RARE_COUNT)
    return is_obvious


def _group_sizes(keys: Array, details: Array) -> Array:
    groups = _groups(keys, details)[1]
    return np.bincount(groups)[groups]


def _seen_tag_table(rows: Rows) -> KeyedRows:
    keys = rows.forms.keys(lexeme_seed(rows.edits, rows.classes))
    first, groups = _groups(keys, rows.tags)
    return KeyedRows(keys[first], {"tag": rows.tags[first], "count": _totals(groups, rows.counts)})
