"""Deciding when a word has lost its diacritics.

`kocky` can only be `kočky`, but `byt` is a word beside `být`. Such a form gets the readings of both
spellings, and takes the accented one only in a document that is typed without diacritics.
"""

from __future__ import annotations

import numpy as np

from flekta.analysis.trainable.lexicon.edits import LOWER
from flekta.analysis.trainable.lexicon.words import Words
from flekta.analysis.trainable.pack import Pack
from flekta.arrays.ragged import Array, Ints, objects, offsets_of
from flekta.arrays.spans import Spans
from flekta.text.analyses import Candidates
from flekta.text.documents import Documents

# What a spelling says of its document: nothing; it has diacritics; it has lost them; and the
# second spelling of a form.
PLAIN, ACCENTED, STRIPPED, RESTORED = 0, 1, 2, 3
_VOTES = np.array([0, -2, 1, 0], np.int8)


def respell(pack: Pack, words: Words) -> tuple[Words, Array, Array]:
    """The spellings to analyse, the word that each belongs to, and its kind."""
    rows, restored = pack.accents.restore(words.spans)
    kinds = np.minimum(pack.accents.count_in(words.spans), ACCENTED).astype(np.int8)
    if not len(rows):
        return words, np.arange(len(words)), kinds
    # An unknown name may well be foreign, so it proves nothing.
    lost = (pack.lexicon.forms.find(words.spans.take(rows)).depths == 0) & (
        words.shapes[rows] == LOWER
    )
    kinds[rows[lost]] = STRIPPED
    counts = np.ones(len(words), np.intp)
    counts[rows[~lost]] = 2
    sources, places = np.arange(len(words)).repeat(counts), counts.cumsum()[rows] - 1
    typed, folded, kinds = (
        objects(words.typed)[sources],
        objects(words.folded)[sources],
        kinds[sources],
    )
    folded[places], kinds[places[~lost]] = objects(restored), RESTORED
    typed[places] = objects(list(map(_cased_like, typed[places], restored)))
    spellings = folded.tolist()
    respelt = Words(typed.tolist(), spellings, Spans.of(spellings), words.shapes[sources])
    return respelt, sources, kinds


def _cased_like(typed: str, word: str) -> str:
    return word.upper() if typed.isupper() else word.capitalize() if typed[0].isupper() else word


def choose_spellings(tokens: Documents, candidates: Candidates) -> tuple[Ints, Ints]:
    """Offsets that split each form's readings in two, by spelling, and each token's half."""
    kinds, offsets, ids = candidates.analyses["_spelling"], candidates.offsets, tokens.forms.ids
    seconds = np.diff(offsets_of(kinds == RESTORED)[offsets])
    halves = offsets.repeat(2)[1:]
    halves[1::2] -= seconds
    votes = _VOTES[kinds.take(offsets[:-1], mode="clip")][ids]
    bare = np.diff(offsets_of(votes)[tokens.token_offsets]) > 0
    chosen = ids * 2
    if bare.any():
        chosen += bare.repeat(np.diff(tokens.token_offsets)) & (seconds > 0)[ids]
    return halves, chosen
