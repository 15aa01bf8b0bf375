"""The analyses of outside tools in Oflazer's notation, from which UPOS and features follow."""

from __future__ import annotations

from collections.abc import Iterable

from flekta.plugin import Analysis
from flekta_turkish.morphology.tagging import BOUNDARY, tagging_of

_PARTS_OF_SPEECH = {"Noun", "Adj", "Verb", "Adverb", "Pron", "Num", "Det", "Postp", "Conj", "Punc"}
_PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")
# What a nominal always says, in this order. The first of each is what other tools leave unsaid.
_NOMINAL = (
    ("A3sg", *(f"A{person}" for person in _PERSONS)),
    ("Pnon", *(f"P{person}" for person in _PERSONS)),
    ("Nom", "Acc", "Dat", "Loc", "Abl", "Gen", "Ins", "Equ"),
)


def analysis_of(root: str, tags: str, as_written: str = "") -> Analysis:
    """`tags` is such as `+Noun+A3sg+Pnon+Loc`. The root serves as the lemma."""
    tagging = tagging_of(tags)
    extras = (("Analysis", as_written or root + tags), *tagging.extras)
    return Analysis(root, tagging.upos, tagging.feats, source="adapter", extras=extras)


def grouped(morphemes: Iterable[str]) -> str:
    """Zemberek and TRmorph name a derivation before the class that it makes, and omit defaults.

    `Verb PastPart Noun P3sg` becomes `+Verb+Pos^DB+Noun+PastPart+A3sg+P3sg+Nom`.
    """
    groups: list[list[str]] = []
    for tag in morphemes:
        if not groups:
            groups.append([tag])
        elif tag in _PARTS_OF_SPEECH:
            groups.append([tag, groups[-1].pop() if len(groups[-1]) > 1 else "Zero"])
        else:
            groups[-1].append(tag)
    return BOUNDARY.join("+" + "+".join(_in_full(group)) for group in groups)


def _in_full(group: list[str]) -> list[str]:
    if group[0] == "Verb" and not {"Neg", "Pos", "Zero", "Able"} & set(group):
        head = 2 if group[1:2] and group[1] in ("Caus", "Pass", "Become", "Acquire") else 1
        return [*group[:head], "Pos", *group[head:]]
    if group[0] not in ("Noun", "Pron"):
        return group
    others = [tag for tag in group if not any(tag in slot for slot in _NOMINAL)]
    return others + [next((tag for tag in group if tag in slot), slot[0]) for slot in _NOMINAL]
