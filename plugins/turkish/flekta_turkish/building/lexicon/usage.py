"""How common each root and each group is in running text, estimated from word frequencies."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from flekta.plugin import Array, Column, Ints, owners
from flekta_turkish.building.sources.corpora import split_analysis
from flekta_turkish.morphology.alphabet import in_capitals
from flekta_turkish.morphology.automaton import COST, GROUPS, IS_RESTORED, ROOT, UNSEEN
from flekta_turkish.morphology.forms import survey_forms
from flekta_turkish.morphology.lexicon import (
    FIRST_LISTED,
    GROUP_BITS_INNER,
    GROUP_BITS_LAST,
    GUESSED_NOUN,
    ROOT_COUNT,
    ROOT_KIND,
    ROOT_USAGE,
    WORD,
    RootLexicon,
)
from flekta_turkish.morphology.readings import find_readings
from flekta_turkish.morphology.tagging import BOUNDARY, group_of, split_groups

_ROUNDS = 15
# What is left of a reading's share for each unit of its cost, for lacking diacritics, and for
# being a name: a bare name explains any word, and would take over whatever the others leave.
_PER_COST, _IF_RESTORED, _IF_NAME = 0.2, 0.05, 0.2
_RAREST = 1e-7  # The frequency of a root that the list does not show.
_RAREST_GROUP = 2.0**-16
_SHARE_OF_LIST = 0.3  # What its groups count beside the annotated ones.
_USAGE_OF_HEAD = -8  # A root that is taken as typed is about as unlikely as a guessed one.


def with_usage(
    lexicon: RootLexicon, frequencies: Mapping[str, float], analyses: Iterable[str]
) -> RootLexicon:
    """Share each word's frequency among its readings, by expectation maximisation.

    `evine` may come from `ev` or `evin`, but only `ev` explains `evler`, so it ends up with both.
    A reading's probability is that of its root times those of its groups. The annotated
    `analyses` and counts settle what the list cannot, such as whether `-mA` is mostly a noun.
    """
    # The list has no capitals, and it is in capitals that any root may be meant.
    found = find_readings(lexicon, survey_forms([in_capitals(word) for word in frequencies]))
    forms, roots = owners(found.offsets), found.rows[:, ROOT]
    masses = np.fromiter(frequencies.values(), np.float64)[forms]
    is_restored = found.rows[:, IS_RESTORED] > 0
    odds = _PER_COST ** np.maximum(found.rows[:, COST], is_restored * UNSEEN)
    odds *= np.where(is_restored, _IF_RESTORED, 1)
    odds *= np.where(lexicon.roots[roots, ROOT_KIND] != WORD, _IF_NAME, 1)
    odds *= 2 ** (lexicon.roots[roots, ROOT_COUNT] / 2)
    annotated = _annotated_events(lexicon, analyses)
    events, contexts = _events(lexicon, found.rows[:, GROUPS:])

    usage: Array = np.ones(len(lexicon.roots))
    chances: Array = np.ones(len(contexts))
    for _ in range(_ROUNDS):
        usage[:FIRST_LISTED] = _RAREST
        shares = odds * usage[roots] * chances[events].prod(axis=1)
        shares /= np.bincount(forms, shares)[forms]
        usage = np.bincount(roots, masses * shares, len(usage)) + _RAREST
        # Endings are counted with damped frequencies, or `bir` and `ve` would decide for all words.
        weights = (np.sqrt(masses) * shares).repeat(events.shape[1])
        counts = np.bincount(events.ravel(), weights, len(contexts))
        counts[:2] = 0
        counts = annotated + counts * _SHARE_OF_LIST * annotated.sum() / counts.sum()
        totals = np.bincount(contexts, counts) + _RAREST
        chances = counts / totals[contexts] + _RAREST_GROUP
        chances[:2] = 1  # The padding.

    root_table, group_table = lexicon.roots.copy(), lexicon.groups.copy()
    root_table[FIRST_LISTED:, ROOT_USAGE] = np.log2(usage[FIRST_LISTED:] / _RAREST).round()
    root_table[:GUESSED_NOUN, ROOT_USAGE] = _USAGE_OF_HEAD
    bits = -np.log2(chances).round().reshape(-1, 2)
    group_table[:, GROUP_BITS_INNER], group_table[:, GROUP_BITS_LAST] = bits.T
    return replace(lexicon, roots=root_table, groups=group_table)


def _events(lexicon: RootLexicon, groups: Ints) -> tuple[Ints, Ints]:
    """Group `g` is event `2g` inside a word, and `2g + 1` at its end.

    Gives the events of each reading, and the context of each event, in which its chances add up
    to one: the class of the root, or for a derived group the class that it mostly derives from.
    """
    is_last = np.column_stack([groups[:, 1:] == 0, np.ones(len(groups), np.bool_)])
    classes = Column.of(_class_of(tags) for tags in lexicon.group_tags)
    bases = np.zeros((len(lexicon.group_tags), len(classes.values)), np.int64)
    np.add.at(bases, (groups[:, 1:], classes.ids[groups[:, :-1]]), 1)
    is_derived = np.array([tags.startswith(BOUNDARY) for tags in lexicon.group_tags])
    contexts = np.where(is_derived, len(classes.values) + bases.argmax(axis=1), classes.ids)
    return (2 * groups + is_last).astype(np.int32), contexts.repeat(2).astype(np.int32)


def _annotated_events(lexicon: RootLexicon, analyses: Iterable[str]) -> Array:
    """The count of each event."""
    numbers = {text: number for number, text in enumerate(lexicon.group_tags)}
    counts = np.zeros(2 * len(numbers))
    for analysis in analyses:
        texts = split_groups(split_analysis(analysis)[1])
        for place, text in enumerate(texts, 1):
            if text in numbers:
                counts[2 * numbers[text] + (place == len(texts))] += 1
    return counts


def _class_of(tags: str) -> str:
    if not tags:
        return ""
    return "Name" if tags.startswith("+Noun+Prop") and "+P3" not in tags else group_of(tags).tags[0]
