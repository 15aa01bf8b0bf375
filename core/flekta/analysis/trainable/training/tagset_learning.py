"""Numbering the tags, and finding the classes of lexemes that take them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.analysis.trainable.lexicon.tagset import feature_pairs
from flekta.arrays.ragged import Array, Column, Ints
from flekta.text.analyses import Analysis

# These vary within a paradigm in some language, however seldom a small treebank shows it.
_INFLECTING = frozenset(("Case", "Number", "Polarity", "Degree", "Tense", "Mood", "Voice"))
# A feature is lexical if it is steady in so many times more paradigms than it varies in.
_STEADY_RATIO = 4


@dataclass(frozen=True, eq=False)
class Tagset:
    tags: Sequence[tuple[str, str]]  # UPOS and features.
    classes: Ints  # As in `PackLexicon`.
    tag_ids: Array  # Per analysis.
    class_ids: Array


def lexical_features(analyses: Iterable[Analysis]) -> set[tuple[str, str]]:
    """The (UPOS, feature) pairs that belong to a lemma and not to its forms, as a noun's gender."""
    paradigms: dict[tuple[str, str], set[str]] = defaultdict(set)
    for analysis in analyses:
        paradigms[analysis.upos, analysis.lemma].add(analysis.feats)
    steady: Counter[tuple[str, str]] = Counter()
    varying: Counter[tuple[str, str]] = Counter()
    for (upos, _), paradigm in paradigms.items():
        if len(paradigm) > 1:
            counts = Counter(pair for feats in paradigm for pair in feature_pairs(feats))
            for (name, _), count in counts.items():
                tally = steady if count == len(paradigm) else varying
                tally[upos, name] += 1
    return {
        (upos, name)
        for (upos, name), count in steady.items()
        if count > _STEADY_RATIO * varying[upos, name] and name not in _INFLECTING
    }


def learn_tagset(
    analyses: Sequence[Analysis], casings: Array, lexical: Collection[tuple[str, str]]
) -> Tagset:
    """A class is a UPOS with its lexical features, a letter case, and whether it is derived."""
    tags = Column.of((analysis.upos, analysis.feats) for analysis in analyses)
    upos_ids = Column.of(upos for upos, _ in tags.values).ids[tags.ids]
    core_ids = Column.of(
        (upos, *(pair for pair in feature_pairs(feats) if (upos, pair[0]) in lexical))
        for upos, feats in tags.values
    ).ids[tags.ids]
    is_derived = np.array([analysis.stem not in ("", analysis.lemma) for analysis in analyses])
    keys = (core_ids.astype(np.int64) * 4 + casings) * 2 + is_derived
    _, first, class_ids = np.unique(keys, return_index=True, return_inverse=True)
    classes = np.stack([upos_ids[first], casings[first], is_derived[first]], axis=1)
    with_unknown = np.vstack([[0, 0, 0], classes]).astype(np.int32)
    return Tagset(tags.values, with_unknown, tags.ids, class_ids + 1)
