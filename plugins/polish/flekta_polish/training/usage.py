"""Sharing each word's frequency among its readings.

A lexeme's forms are taken to be as frequent, beside each other, as those of other lexemes of its
kind. So the rarity of `miału` shows that `miał` is seldom the noun for coal dust, and `życie` is
a noun as far as it is commoner than the gerund of a verb like `żyć` should be.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flekta.plugin import Analysis, Column, Ints
from flekta_polish.training.conventions import DATA, rows_of
from flekta_polish.training.paradigms import CLOSED, Flags, Lexeme, Paradigms
from flekta_polish.training.tags import analysis_for

Floats = NDArray[Any]  # numpy types its weighted counts as integers.

_ROUNDS = 12
# Where counts cannot tell two slots apart, as with the nominative and the vocative, these do.
_FIRST_ODDS = {
    "gen": 1.1, "dat": 0.12, "acc": 0.8, "inst": 0.3, "loc": 0.5, "voc": 0.01,
    "pl": 0.4, "m1": 0.7, "m2": 0.05, "n": 0.5, "neg": 0.02, "depr": 0.002,
    "ger": 0.3, "pact": 0.1, "ppas": 0.2, "cond": 0.05, "adja": 0.02,
}  # fmt: skip
# The treebank takes a word for a form of its verb much more readily than the counts suggest, unless
# it is in `data/headwords.txt`. And `ciężko` is an adverb, though it could begin a compound.
_LAST_ODDS = {"ger": 25.0, "pact": 40.0, "ppas": 40.0, "adja": 0.1}
_HEADWORD_ODDS = 70.0
# A rare lexeme, or one that has no form of its own, can take at most this share from a rival.
_MOST_OF_DOUBTFUL = 0.003
_RARE_FORM_ODDS = 0.02
# Forms of its own can show a lexeme's size if they are this share of its paradigm. It is then at
# most so many times as large as they say.
_LEAST_OWN_SHARE, _MOST_EXCESS = 0.04, 1.5
_SMOOTHING = 0.05
# A reading is kept if it has this share of its form, and a slot if it has this of its reading.
_LEAST_SHARE, _LEAST_SLOT_SHARE = 0.002, 0.02


def counted_readings(
    paradigms: Paradigms, counts: Mapping[str, float]
) -> Counter[tuple[str, Analysis]]:
    """Each form's count, shared among its analyses. The rarest form should have a count of 1."""
    form_counts = np.array([counts[form] for form in paradigms.forms])
    shares, slot_shares = _Estimate(paradigms, form_counts).run()
    _impose_own_shares(paradigms, shares)
    pairs = paradigms.row_pairs
    forms = paradigms.pair_forms[pairs]
    expected = form_counts[forms] * shares[pairs] * slot_shares
    # Rounding at random keeps the rare forms' tags in their right proportions, with fewer rows.
    drawn = (expected + np.random.RandomState(0).random_sample(len(pairs))).astype(np.int64)
    drawn *= (shares[pairs] >= _LEAST_SHARE) & (slot_shares >= _LEAST_SLOT_SHARE)
    likeliest = np.lexsort((-expected, forms))[forms.searchsorted(np.unique(forms))]
    drawn[likeliest] += np.bincount(forms, drawn) == 0

    listed: Counter[tuple[str, Analysis]] = Counter()
    for row in drawn.nonzero()[0].tolist():
        lemma = paradigms.lexemes[paradigms.pair_lexemes[pairs[row]]].lemma
        analysis = analysis_for(lemma, paradigms.slots[paradigms.row_slots[row]].tag)
        listed[paradigms.forms[forms[row]], analysis] += int(drawn[row])
    return listed


class _Estimate:
    """Estimates in turn how common each slot is, how large each lexeme, and who has each form."""

    def __init__(self, paradigms: Paradigms, form_counts: Floats) -> None:
        self._paradigms = paradigms
        self._form_counts = form_counts[paradigms.pair_forms]  # Per pair.
        self._slot_kinds = Column.of(slot.kind for slot in paradigms.slots).ids
        self._is_closed = np.array([lexeme.kind == CLOSED for lexeme in paradigms.lexemes])
        self._names = Column.of(lexeme.name for lexeme in paradigms.lexemes).ids
        headwords = {lemma for row in rows_of(DATA / "headwords.txt") for lemma in row}
        self._is_headword = np.array([lexeme.lemma in headwords for lexeme in paradigms.lexemes])
        self._is_doubtful = (
            np.array(list(map(_is_doubtful, paradigms.lexemes))) & ~self._is_headword
        )
        usual_rows = np.bincount(paradigms.row_pairs, ~paradigms.is_rare_row)
        self._is_rare = np.bincount(paradigms.pair_lexemes, usual_rows) == 0
        self._is_own = _has_no_rival(paradigms, usual_rows > 0)

    def run(self) -> tuple[Floats, Floats]:
        """Each pair's share of its form, and each row's share of its pair."""
        paradigms = self._paradigms
        lexemes, slots = paradigms.pair_lexemes, paradigms.slots
        first_odds = np.array([_odds(slot.tag, _FIRST_ODDS) for slot in slots])
        is_closed_slot = np.array([slot.kind == CLOSED for slot in slots])
        slot_odds = _shares(self._slot_kinds, first_odds)
        sizes = np.where(self._is_rare, _MOST_OF_DOUBTFUL, 1.0)
        for _ in range(_ROUNDS):
            pair_odds, slot_shares = self._pair_odds(slot_odds)
            counts = self._form_counts * _shares(paradigms.pair_forms, sizes[lexemes] * pair_odds)
            sizes = self._sizes(pair_odds, counts)
            # Each lexeme has a say by the root of its count, or `być` alone would set the pattern.
            votes = counts / np.sqrt(np.bincount(lexemes, counts) + 1)[lexemes]
            learnt = np.bincount(paradigms.row_slots, votes[paradigms.row_pairs] * slot_shares)
            slot_odds = _shares(self._slot_kinds, learnt * ~is_closed_slot + first_odds)
        slot_odds *= [_odds(slot.tag, _LAST_ODDS) for slot in slots]
        sizes *= np.where(self._is_headword & ~self._is_closed, _HEADWORD_ODDS, 1)
        pair_odds, _ = self._pair_odds(slot_odds)
        return _shares(paradigms.pair_forms, sizes[lexemes] * pair_odds), slot_shares

    def _pair_odds(self, slot_odds: Floats) -> tuple[Floats, Floats]:
        """Each pair's share of its lexeme, and each row's share of its pair."""
        paradigms = self._paradigms
        rarity = np.where(paradigms.is_rare_row, _RARE_FORM_ODDS, 1.0)
        row_odds = slot_odds[paradigms.row_slots] * rarity
        odds = np.bincount(paradigms.row_pairs, row_odds)
        lexemes = paradigms.pair_lexemes
        is_whole = (self._is_closed | self._is_rare)[lexemes]
        pair_odds = np.where(is_whole, _shares(lexemes, odds), odds)
        return pair_odds, row_odds / odds[paradigms.row_pairs]

    def _sizes(self, odds: Floats, counts: Floats) -> Floats:
        """Each lexeme's count, as far as the forms that it shares with no other bear it out."""
        lexemes = self._paradigms.pair_lexemes
        missing = (1 - np.bincount(lexemes, odds)).clip(0)
        sizes: Floats = np.bincount(lexemes, counts) + _SMOOTHING
        own_odds = np.bincount(lexemes, odds * self._is_own) + missing
        own_counts = np.bincount(lexemes, counts * self._is_own) + 1
        is_shown = (own_odds >= _LEAST_OWN_SHARE) & ~self._is_closed
        shown = _MOST_EXCESS * own_counts / np.maximum(own_odds, _LEAST_OWN_SHARE)
        # `kart` has all the plural forms of `karta`, so their singulars must decide.
        of_other_number = np.bincount(self._names, np.minimum(sizes, shown) * is_shown)[self._names]
        unshown = np.where(self._is_doubtful, _MOST_OF_DOUBTFUL * sizes + of_other_number, sizes)
        sizes = np.minimum(sizes, np.where(is_shown & ~self._is_headword, shown, unshown))
        return np.where(self._is_rare, _MOST_OF_DOUBTFUL * sizes, sizes)


def _is_doubtful(lexeme: Lexeme) -> bool:
    """Whether the lexeme is rare if it has no form of its own.

    The dictionary has a surname, a plural-only noun or a noun like `moja` for nearly any word. But
    a noun from a verb can have no form that the gerund lacks.
    """
    if lexeme.kind == CLOSED:
        return lexeme.word_class.startswith(("interj", "frag", "brev", "aglt", "foreign"))
    if lexeme.kind in ("noun sg n", "noun pl n") and lexeme.lemma.endswith(("nie", "cie")):
        return False
    return lexeme.kind.startswith(("noun", "name"))


def _has_no_rival(paradigms: Paradigms, is_usual: Flags) -> Flags:
    """Per pair: whether no usual word of another lemma has its form, names and plurals aside."""
    lemmas = Column.of(lexeme.lemma for lexeme in paradigms.lexemes).ids[paradigms.pair_lexemes]
    yields = [lexeme.kind.startswith(("name", "noun pt")) for lexeme in paradigms.lexemes]
    is_rival = is_usual & ~np.array(yields)[paradigms.pair_lexemes]
    forms = paradigms.pair_forms
    kin = np.unique(forms.astype(np.int64) << 32 | lemmas, return_inverse=True)[1]
    has_none: Flags = np.bincount(forms, is_rival)[forms] == np.bincount(kin, is_rival)[kin]
    return has_none


def _odds(tag: str, odds_of_values: Mapping[str, float]) -> float:
    return math.prod(odds_of_values.get(value, 1.0) for value in tag.split(":"))


def _shares(groups: Ints, values: Floats) -> Floats:
    shares: Floats = values / np.bincount(groups, values)[groups]
    return shares


def _impose_own_shares(paradigms: Paradigms, shares: Floats) -> None:
    """Counts cannot part the commonest words, which follow no pattern. `data/shares.txt` does."""
    numbers = {form: number for number, form in enumerate(paradigms.forms)}
    for form, *cells in rows_of(DATA / "shares.txt"):
        if form not in numbers:
            continue
        first, last = paradigms.pair_forms.searchsorted([numbers[form], numbers[form] + 1])
        lexemes = paradigms.pair_lexemes[first:last]
        lemmas = Column.of(paradigms.lexemes[lexeme].lemma for lexeme in lexemes)
        percents = dict(cell.split("/") for cell in cells)
        wanted = np.array([float(percents.get(lemma, 0)) for lemma in lemmas])
        shares[first:last] = wanted / 100 * _shares(lemmas.ids, shares[first:last] + 1e-4)
