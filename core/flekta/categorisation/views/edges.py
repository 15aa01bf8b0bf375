"""The view `edges`: how a text opens and closes.

That is where a headline, a dateline, a greeting, a verdict and a signature stand.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from flekta.arrays.key_tables import Keys
from flekta.arrays.ragged import Array, Ints
from flekta.categorisation.views.keys import paired
from flekta.categorisation.views.terms import Terms
from flekta.categorisation.views.words import PreparedBatch, Speller
from flekta.runtime.kernels import kernel, subroutine

_OPENING_TOKENS, _CLOSING_TOKENS = 10, 15
# The kinds of term, and how each is spelt. Their numbers enter the keys that model files hold.
_FIRST, _OPENING, _OPENING_PAIR, _LAST, _CLOSING, _CLOSING_PAIR = range(6)
_SPELLINGS = ("^{}", "<{}", "<{} {}", "{}$", "{}>", "{} {}>")
_REACHES = np.array([spelling.count("{}") - 1 for spelling in _SPELLINGS])
_MOST_TERMS = 2 * (_OPENING_TOKENS + _CLOSING_TOKENS + 1)  # Of a document.


def edge_terms(bare: bool, batch: PreparedBatch) -> Terms:
    """Tokens and pairs of them, punctuation included: `^dobrý`, `<dobrý den`, `pozdravem eva>`."""
    words = batch.words("spelling", bare)
    room = _MOST_TERMS * (len(batch.offsets) - 1)
    keys, kinds = np.empty(room, np.int64), np.empty(room, np.int32)
    starts = np.zeros(len(words.keys) + 1, np.int32)
    size = _hash_edges.sized(len(starts) + 4 * room)(words.keys, batch.offsets, keys, kinds, starts)
    spell = partial(_spell, words.spell, starts, kinds)
    return Terms(keys[:size], starts[:-1], starts[1:], spell, partial(_reach, kinds))


@kernel
def _hash_edges(words: Keys, offsets: Ints, keys: Keys, kinds: Ints, starts: Ints) -> int:
    size = 0
    for document in range(len(offsets) - 1):
        first, last = offsets[document], offsets[document + 1] - 1
        for token in range(first, last + 1):
            word = words[token]
            if token == first:
                size = _add(_FIRST, word, keys, kinds, size)
            if token == last:
                size = _add(_LAST, word, keys, kinds, size)
            if token < first + _OPENING_TOKENS:
                size = _add(_OPENING, word, keys, kinds, size)
                if token < last:
                    size = _add(_OPENING_PAIR, paired(word, words[token + 1]), keys, kinds, size)
            if token > last - _CLOSING_TOKENS:
                size = _add(_CLOSING, word, keys, kinds, size)
                if token < last:
                    size = _add(_CLOSING_PAIR, paired(word, words[token + 1]), keys, kinds, size)
            starts[token + 1] = size
    return size


@subroutine
def _add(kind: int, key: int, keys: Keys, kinds: Ints, size: int) -> int:
    keys[size] = paired(key, kind + 1)
    kinds[size] = kind
    return size + 1


def _reach(kinds: Ints, positions: Array) -> Array:
    return _REACHES.take(kinds[positions])


def _spell(spell: Speller, starts: Ints, kinds: Ints, positions: Array) -> list[str]:
    tokens = starts.searchsorted(positions, "right") - 1
    firsts, lasts = spell(tokens), spell(tokens + _reach(kinds, positions))
    terms = zip(kinds[positions].tolist(), firsts, lasts, strict=True)
    return [_SPELLINGS[kind].format(first, last) for kind, first, last in terms]
