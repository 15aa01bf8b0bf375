"""Tags, and the classes of lexemes that take them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from flekta.arrays.ragged import Array, Column, objects
from flekta.text.analyses import Analysis

# These vary within a paradigm in some language, however seldom a small treebank shows it.
_INFLECTING = frozenset(("Case", "Number", "Polarity", "Degree", "Tense", "Mood", "Voice"))

TRAITS = ("tag", "upos", "role", "agreement")
# What a word is to a feature that looks for a verb, a head or an adposition. Verbs come last.
OTHER, MODIFIER, NOUN, ADPOSITION, VERB, FINITE = range(6)
_KINDS = {
    **dict.fromkeys(("ADJ", "DET", "NUM", "ADV"), MODIFIER),
    "NOUN": NOUN,
    "ADP": ADPOSITION,
    "VERB": VERB,
    "AUX": VERB,
}


@dataclass(frozen=True, eq=False)
class Tagset:
    tags: Sequence[Sequence[str]]  # UPOS and features.
    # Per class of lexemes: its UPOS as a small number, its lemmas' letter case, and whether their
    # stem is another word. Class 0 stands for a lemma whose class is not known.
    classes: Array

    @cached_property
    def strings(self) -> tuple[Array, Array]:
        return objects([tag[0] for tag in self.tags]), objects([tag[1] for tag in self.tags])

    @cached_property
    def kinds(self) -> Array:
        kinds = np.array([_KINDS.get(upos, OTHER) for upos, _ in self.tags])
        tensed = np.array(["Tense=" in feats or "Mood=" in feats for _, feats in self.tags])
        return np.where((kinds == VERB) & tensed, FINITE, kinds)

    @cached_property
    def traits(self) -> Array:
        """Tags x TRAITS: small numbers, where 0 means that the trait does not apply."""
        rows = [("",) * len(TRAITS), *(_traits(upos, feats) for upos, feats in self.tags)]
        return np.stack([Column.of(column).ids[1:] for column in zip(*rows, strict=True)], axis=1)


def _traits(upos: str, feats: str) -> tuple[str, ...]:
    values = defaultdict(str, _pairs(feats))
    case, number, gender = values["Case"], values["Number"], values["Gender"]
    verb = values["VerbForm"] if upos in ("VERB", "AUX") else ""
    return (
        f"{upos} {feats}",
        upos,
        f"{upos} {case} {verb}",
        f"{upos} {case} {number} {gender} {values['Animacy']} {values['Person']}",
    )


@cache
def _pairs(feats: str) -> tuple[tuple[str, str], ...]:
    parts = (pair.partition("=") for pair in feats.split("|") if pair)
    return tuple((name, value) for name, _, value in parts)


def lexical_features(analyses: Iterable[Analysis]) -> set[tuple[str, str]]:
    """The (UPOS, feature) pairs that belong to a lemma and not to its forms, as a noun's gender."""
    paradigms: dict[tuple[str, str], set[str]] = defaultdict(set)
    for analysis in analyses:
        paradigms[analysis.upos, analysis.lemma].add(analysis.feats)
    steady: Counter[tuple[str, str]] = Counter()
    varying: Counter[tuple[str, str]] = Counter()
    for (upos, _), paradigm in paradigms.items():
        if len(paradigm) > 1:
            counts = Counter(pair for feats in paradigm for pair in _pairs(feats))
            for (name, _), count in counts.items():
                (steady if count == len(paradigm) else varying)[upos, name] += 1
    return {
        pair for pair in steady if steady[pair] > 4 * varying[pair] and pair[1] not in _INFLECTING
    }


def learn_tagset(
    analyses: Sequence[Analysis], casings: Array, lexical: Collection[tuple[str, str]]
) -> tuple[Tagset, Array, Array]:
    """Also gives each analysis's tag and class."""
    tags = Column.of((analysis.upos, analysis.feats) for analysis in analyses)
    upos = Column.of(tag[0] for tag in tags.values).ids
    cores = Column.of(
        (tag[0], *(pair for pair in _pairs(tag[1]) if (tag[0], pair[0]) in lexical))
        for tag in tags.values
    ).ids
    derived = np.array([analysis.stem not in ("", analysis.lemma) for analysis in analyses])
    keys = cores[tags.ids].astype(np.int64) * 8 + casings * 2 + derived
    _, first, classes = np.unique(keys, return_index=True, return_inverse=True)
    table = np.stack([upos[tags.ids[first]], casings[first], derived[first]], axis=1)
    return (
        Tagset(tags.values, np.vstack([[0, 0, 0], table]).astype(np.int32)),
        tags.ids,
        classes + 1,
    )
