"""What a pack knows about words out of context."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon.edits import (
    EDIT_BITS,
    Affixes,
    casing_of,
    prefix_of,
    tail_of,
)
from flekta.analysis.trainable.lexicon.tables import Table
from flekta.analysis.trainable.lexicon.tagset import Tagset
from flekta.arrays.ragged import Array
from flekta.arrays.spans import seeds_of

# Where an entry comes from: a treebank, a list of tagged forms, or a list of bare lemmas.
SEEN, LISTED, EVIDENCE = 0, 1, 2
CLASS_BITS = 16


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A lexeme is a lemma with its class. The last four tables come from `learn_endings`."""

    affixes: Affixes
    tagset: Tagset
    forms: Table  # Form -> edit, lexeme_class, source, count.
    lemmas: Table  # Lemma -> lexeme_class, casing, source, count of forms.
    stems: Table  # What stays of a form in its lemma -> edit, which adds the rest.
    finals: Table  # The last letters of a lemma -> count of lemmas.
    seen_tags: Table  # Form, seeded by `lexeme_seeds` -> tag, count.
    edits: Table  # Ending, seeded by the lemma's letter case -> edit.
    classes: Table  # Ending, seeded by `class_seeds` -> class.
    tags: Table  # Ending, seeded by `tag_seeds` -> tag.
    bases: Table  # A derived lemma's ending -> the edit that gives its stem.


def lexeme_seeds(edits: Array, classes: Array) -> Array:
    return seeds_of(classes.astype(np.int64) << EDIT_BITS | edits)


def class_seeds(edits: Array, exact: bool) -> Array:
    """An edit that no tagged form has shown is known only by its letter case."""
    return seeds_of(tail_of(edits) if exact else casing_of(edits) + (1 << EDIT_BITS))


def tag_seeds(edits: Array, classes: Array, attempt: int) -> Array:
    """By class and edit; failing that by class and prefix; failing that by class alone."""
    detail = (edits, prefix_of(edits), 0)[attempt]
    return seeds_of((classes.astype(np.int64) * 4 + attempt) << EDIT_BITS | detail)
