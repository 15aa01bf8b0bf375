"""Learning how frequent words are, and which diacritics a word without them has lost."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from flekta.analysis.trainable.candidates.accents import (
    GUESSED_LETTERS,
    MOST_PATTERNS,
    SHORTEST_STEM,
)
from flekta.analysis.trainable.lexicon.alphabet import (
    ACCENT_BITS,
    BARE,
    MOST_ACCENTS,
    MOST_LETTERS,
    PATTERN_REACH,
    alphabet_of,
    bare_key_and_pattern,
)
from flekta.analysis.trainable.lexicon.edits import cut_of
from flekta.analysis.trainable.lexicon.lexicon import LISTED, SEEN
from flekta.analysis.trainable.lexicon.packing import KeyedRows, run_starts
from flekta.analysis.trainable.training.endings import (
    Growth,
    cheapest,
    costs_of,
    group_maxima,
    learn_endings,
)
from flekta.analysis.trainable.training.examples import Rows, folded
from flekta.arrays.ragged import Array, Ints
from flekta.arrays.spans import Spans
from flekta.runtime.kernels import kernel
from flekta.text.spelling import strip_diacritics

_BILLION = 1e9
# How much each source says of a word's frequency. A word that a corpus has once is much rarer than
# its share there, so counts are discounted.
_FREQUENCY_WEIGHT, _SEEN_WEIGHT, _LISTED_WEIGHT, _DISCOUNT = 0.6, 0.25, 0.15, 0.8
# Where texts have fewer words than this, a dictionary's accented ones fill up the table.
_MOST_WITH_DICTIONARY = 250_000
# A frequency list counts `urcite` as well as `určitě`. The share of such tokens is measured on
# words above this count per billion, and taken to be twice as high, since it varies by word.
_COMMON_WORD, _STRIPPING_MARGIN = 2000, 2
# A spelling that no source knows is a slip unless it is so common beside the word's others.
_LEAST_BARE_SHARE, _LEAST_ACCENTED_SHARE = 0.7, 0.1
_ACCENT_EXAMPLES = 120_000
_ACCENTS = Growth("pattern", depth=7, support=8, floor=0.15)
_DRAWN_OUT = re.compile(r"(.)\1\1+")


@dataclass(frozen=True, eq=False)
class SpellingTables:
    alphabet: Ints
    patterns: Array
    spellings: KeyedRows
    stem_spellings: KeyedRows
    accent_guesser: KeyedRows


class _Vocabulary(NamedTuple):
    """A row per distinct word, in order of the keys that they have without diacritics."""

    bare_keys: Array
    patterns: Array
    sizes: Array
    is_lexical: Array  # Whether the treebank or a word list has it.
    frequencies: Array  # Per billion words, in the frequency list.
    corpus_weights: Array  # The same, in the treebank and the tagged list, and weighted.


def learn_spellings(
    rows: Rows, frequencies: Mapping[str, float], fold: Callable[[str], str], most_words: int
) -> SpellingTables:
    frequent, per_billion = _frequent_words(frequencies, fold)
    alphabet = _alphabet(rows.forms, frequent)
    vocabulary = _vocabulary(alphabet, rows, frequent, per_billion)
    tables = (
        _spelling_table(vocabulary, most_words),
        _stem_table(alphabet, rows),
        _accent_guesser(alphabet, rows),
    )
    patterns = np.unique(np.concatenate([[0], *(table["pattern"] for table in tables)]))
    numbered = (
        KeyedRows(table.keys, {**table.columns, "pattern": patterns.searchsorted(table["pattern"])})
        for table in tables
    )
    return SpellingTables(alphabet, patterns, *numbered)


def _frequent_words(
    frequencies: Mapping[str, float], fold: Callable[[str], str]
) -> tuple[Spans, Array]:
    """The list's words and their counts per billion, without drawn-out ones such as `supeeer`."""

    def is_drawn_out(word: str) -> bool:
        if not _DRAWN_OUT.search(word) or _DRAWN_OUT.fullmatch(word):
            return False
        shortened = _DRAWN_OUT.sub(r"\1", word), _DRAWN_OUT.sub(r"\1\1", word)
        return any(frequencies.get(short, 0) > frequencies[word] for short in shortened)

    words = [
        word
        for word, frequency in frequencies.items()
        if frequency > 0 and word.isalpha() and not is_drawn_out(word)
    ]
    counts = np.array([frequencies[word] for word in words], np.float64)
    return Spans.of(folded(words, fold)), counts * _BILLION / (counts.sum() or 1)


def _alphabet(forms: Spans, frequent: Spans) -> Ints:
    """Each letter's commonest accented forms. It reaches as far as the words' letters do."""
    counts = np.bincount(forms.codes[forms.codes < MOST_LETTERS], minlength=MOST_LETTERS)
    letters = np.concatenate([counts.nonzero()[0], frequent.codes[frequent.codes < MOST_LETTERS]])
    accented: dict[int, list[int]] = defaultdict(list)
    for code in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        bare = strip_diacritics(chr(code))
        if len(bare) == 1 and ord(bare) < code:
            accented[ord(bare)].append(code)
    table = np.zeros((letters.max(initial=0) + 1, MOST_ACCENTS), np.int32)
    for bare_code, codes in accented.items():
        table[bare_code, : len(codes)] = codes[:MOST_ACCENTS]
    return alphabet_of(table)


def _strip(alphabet: Ints, words: Spans) -> tuple[Array, Array]:
    """Each word's key without diacritics, and its pattern."""
    keys, patterns = np.empty((2, len(words.starts)), np.int64)
    _strip_words.sized(40 * len(keys))(alphabet, words, keys, patterns)
    return keys, patterns


@kernel
def _strip_words(alphabet: Ints, words: Spans, keys: Array, patterns: Array) -> None:
    for word in range(len(keys)):
        start, end = words.starts[word], words.ends[word]
        keys[word], patterns[word] = bare_key_and_pattern(alphabet, words.codes, start, end)


def _vocabulary(alphabet: Ints, rows: Rows, frequent: Spans, per_billion: Array) -> _Vocabulary:
    stripped = zip(_strip(alphabet, rows.forms), _strip(alphabet, frequent), strict=True)
    bare_keys, patterns = map(np.concatenate, stripped)
    sizes = np.concatenate([rows.forms.sizes, frequent.sizes])
    keys = np.concatenate([rows.form_keys, frequent.keys()])
    _, first, word_ids = np.unique(keys, return_index=True, return_inverse=True)
    of_rows, of_frequent = word_ids[: len(rows)], word_ids[len(rows) :]
    corpus_weights = np.zeros(len(first))
    for source, weight in (SEEN, _SEEN_WEIGHT), (LISTED, _LISTED_WEIGHT):
        counts = np.bincount(of_rows, rows.counts * (rows.sources == source), len(first))
        corpus_weights += weight * _BILLION * (counts - _DISCOUNT).clip(0) / (counts.sum() or 1)
    vocabulary = _Vocabulary(
        bare_keys[first],
        patterns[first],
        sizes[first],
        np.bincount(of_rows, minlength=len(first)) > 0,
        np.bincount(of_frequent, per_billion, len(first)),
        corpus_weights,
    )
    order = vocabulary.bare_keys.argsort(kind="stable")
    order = order[vocabulary.sizes[order] <= PATTERN_REACH]
    return _Vocabulary(*(column[order] for column in vocabulary))


def _spelling_table(words: _Vocabulary, most_words: int) -> KeyedRows:
    groups = run_starts(words.bare_keys).cumsum() - 1
    frequencies, is_word = _without_stripped_tokens(words, groups)
    weights = (_FREQUENCY_WEIGHT * frequencies + words.corpus_weights + 1) * is_word
    best = group_maxima(groups, weights)
    columns = {
        "pattern": words.patterns,
        "count": np.frexp(frequencies)[1].clip(0),
        "cost": costs_of(weights / best),
    }
    is_slip = ~words.is_lexical & (weights < _LEAST_ACCENTED_SHARE * best) & (words.patterns > 0)
    kept = is_word & ~is_slip & _is_worth_keeping(words, groups, best, most_words)
    table = KeyedRows(words.bare_keys, columns).where(kept)
    return table.where(np.lexsort((table["cost"], table.keys)))


def _without_stripped_tokens(words: _Vocabulary, groups: Array) -> tuple[Array, Array]:
    """Frequencies less the tokens that only lack their accents, and which spellings are words."""
    is_bare = words.patterns == 0
    of_accented = np.bincount(groups, words.frequencies * ~is_bare)[groups]
    is_in_doubt = is_bare & ~words.is_lexical
    samples = is_in_doubt & (of_accented > _COMMON_WORD)
    ratios = words.frequencies[samples] / of_accented[samples]
    rate = _STRIPPING_MARGIN * np.median(ratios) if len(ratios) else 0
    frequencies = np.maximum(
        words.frequencies - is_bare * rate * of_accented, words.frequencies / 8
    )
    return frequencies, ~(is_in_doubt & (words.frequencies < _LEAST_BARE_SHARE * of_accented))


def _is_worth_keeping(words: _Vocabulary, groups: Array, best_weights: Array, most: int) -> Array:
    """The spellings of one bare word stay or go together. Short words go last."""
    firsts = run_starts(words.bare_keys).nonzero()[0]
    is_attested = best_weights[firsts] > 1
    has_accents = np.bincount(groups, words.patterns > 0) > 0
    order = np.lexsort((words.sizes[firsts], -best_weights[firsts]))
    order = order[(is_attested | has_accents)[order]]
    is_kept = np.zeros(len(firsts), np.bool_)
    is_kept[order[: min(max(is_attested.sum(), _MOST_WITH_DICTIONARY), most)]] = True
    return is_kept[groups]


def _stem_table(alphabet: Ints, rows: Rows) -> KeyedRows:
    """The commonest pattern of each bare stem, if that has accents. A stem keeps its prefix."""
    stems = rows.forms.trim(0, cut_of(rows.edits))
    stems = stems.take((stems.sizes >= SHORTEST_STEM) & (stems.sizes <= PATTERN_REACH))
    _, first, counts = np.unique(stems.keys(), return_index=True, return_counts=True)
    is_shared = counts > 1  # What only one form has is seldom a stem.
    keys, patterns = _strip(alphabet, stems.take(first[is_shared]))
    order = np.lexsort((-counts[is_shared], keys))
    commonest = order[run_starts(keys[order])]
    return KeyedRows(keys, {"pattern": patterns}).where(commonest[patterns[commonest] > 0])


def _accent_guesser(alphabet: Ints, rows: Rows) -> KeyedRows:
    distinct = np.unique(rows.form_keys, return_index=True)[1]
    words = rows.forms.take(distinct[:_ACCENT_EXAMPLES])  # The order of keys is a random one.
    patterns = _strip(alphabet, words)[1] & ((1 << (ACCENT_BITS * GUESSED_LETTERS)) - 1)
    is_in_alphabet = words.codes < len(alphabet)
    letters = np.where(is_in_alphabet, alphabet[words.codes * is_in_alphabet, BARE], words.codes)
    bare = Spans(letters, words.starts, words.ends)
    table = learn_endings(bare, patterns, np.ones(len(patterns)), _ACCENTS)
    return cheapest(table, MOST_PATTERNS - 1)
