"""How common each root is in running text, estimated from a list of word frequencies."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from flekta.plugin import Array
from flekta_turkish.morphology.lexicon import FIRST_LISTED, Lexicon

_ROUNDS = 12
_PER_COST = 0.1  # What is left of a reading's share for each unit of its cost.
_RAREST = 1e-7


def with_usage(lexicon: Lexicon, frequencies: Mapping[str, float]) -> Lexicon:
    """Each word's frequency is shared among its readings, by expectation maximisation.

    `evine` may come from `ev` or `evin`, but only `ev` explains `evler`, so it ends up with both.
    """
    readings = lexicon.read(list(frequencies))
    forms, roots = readings.form_ids, readings.roots
    masses = np.fromiter(frequencies.values(), np.float64)[forms]
    odds = _PER_COST**readings.costs
    usage: Array = np.ones(len(lexicon.spellings))
    for _ in range(_ROUNDS):
        usage[:FIRST_LISTED] = _RAREST
        shares = odds * usage[roots]
        shares /= np.bincount(forms, shares)[forms]
        usage = np.bincount(roots, masses * shares, len(usage)) + _RAREST
    evidence = lexicon.evidence.copy()
    evidence[FIRST_LISTED:, -1] = np.log2(usage[FIRST_LISTED:] / _RAREST)
    return replace(lexicon, evidence=evidence)
