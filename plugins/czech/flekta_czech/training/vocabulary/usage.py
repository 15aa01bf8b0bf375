"""Sharing out the frequency of each form among the lexemes and tags that can have it.

The result is what counting a tagged corpus of today's Czech would roughly give. A form goes
mostly to the lexeme whose other forms are commoner.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from flekta.plugin import Analysis
from flekta_czech.training.vocabulary.lexemes import Paradigm
from flekta_czech.training.vocabulary.tags import features_of, tag_weight

# The counts are those of a corpus of so many tokens, about twice the verse.
CORPUS_SIZE = 10_000_000
_ROUNDS = 12
# A lexeme with less of a form's tokens than this is not listed for it, unless that
# comes to a whole token.
_LEAST_SHARE = 0.02
# A lexeme is at most so many times commoner than the rarest of its main forms suggests. A man
# called `Davida` cannot have much of `davida` while `davidou` is rare.
_LEEWAY = 8


def expected_counts(
    lexemes: Sequence[Paradigm], frequencies: Mapping[str, float]
) -> Counter[tuple[str, Analysis]]:
    """Every form in use counts at least once. Tags are drawn by lot, with a fixed seed."""
    random = np.random.default_rng(0)
    counts: Counter[tuple[str, Analysis]] = Counter()
    shares = iter(_shares_of_forms(lexemes, frequencies).tolist())
    for lexeme in lexemes:
        for cell, share in zip(lexeme.cells, shares, strict=False):
            is_listed = cell.form in frequencies or cell.form == lexeme.lemma
            expected = frequencies.get(cell.form, 0) * share * CORPUS_SIZE
            if not is_listed or not cell.tags or (share < _LEAST_SHARE and expected < 1):
                continue
            tokens = max(1, round(expected))
            weights = [tag_weight(tag, lexeme.upos) for tag in cell.tags]
            total = sum(weights)
            drawn = random.multinomial(tokens, [weight / total for weight in weights])
            form = cell.form.capitalize() if lexeme.upos == "PROPN" else cell.form
            for tag, count in zip(cell.tags, drawn.tolist(), strict=True):
                if count:
                    counts[form, Analysis(lexeme.lemma, lexeme.upos, features_of(tag))] += count
    return counts


def _shares_of_forms(
    lexemes: Sequence[Paradigm], frequencies: Mapping[str, float]
) -> NDArray[np.float64]:
    """For each cell in turn, its lexeme's share of that form, by expectation maximisation."""
    cells = [cell for lexeme in lexemes for cell in lexeme.cells]
    owners = np.repeat(np.arange(len(lexemes)), [len(lexeme.cells) for lexeme in lexemes])
    numbers: dict[str, int] = {}
    forms = np.array([numbers.setdefault(cell.form, len(numbers)) for cell in cells])
    rarest = 1 / (10 * CORPUS_SIZE)  # Where the list ends.
    observed = np.array([frequencies.get(cell.form, rarest) for cell in cells])
    usual = np.array([cell.share for cell in cells])
    is_main = np.array([cell.is_main for cell in cells])
    ceilings = np.ones(len(lexemes))
    np.minimum.at(ceilings, owners[is_main], _LEEWAY * (observed / usual)[is_main])
    levels = ceilings
    for _ in range(_ROUNDS):
        expected = levels[owners] * usual
        shares: NDArray[np.float64] = expected / np.bincount(forms, expected)[forms]
        levels = np.minimum(np.bincount(owners, shares * observed, len(lexemes)), ceilings)
    return shares
