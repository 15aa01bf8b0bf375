"""The table of inflectional groups: all that the kernels need to know about each."""

from __future__ import annotations

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from flekta.plugin import Ints
from flekta_turkish.building.lexicon.coinage import SUFFIXES, SUFFIXES_OF_NOUNS, SUFFIXES_OF_VERBS
from flekta_turkish.morphology import lexicon as columns
from flekta_turkish.morphology.tagging import Group, group_of

_CASES = ("Nom", "Acc", "Dat", "Loc", "Abl", "Gen", "Ins", "Equ")
_PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")
_POSSESSORS = tuple(f"P{person}" for person in _PERSONS)
_AGREEMENTS = tuple(f"A{person}" for person in _PERSONS)
_TRANSPARENT = ("Noun+Zero", "Verb+Zero", "Adj+Rel")
_ADDRESSING = {"Interj", "Imp", "A2sg", "A2pl", "P2pl"}
_COLUMNS = columns.GROUP_BITS_INNER + 1


def group_table(texts: Sequence[str]) -> Ints:
    """The columns of bits stay 0. `usage` estimates them."""
    table = np.zeros((len(texts), _COLUMNS), np.int32)
    for number, text in enumerate(texts):
        if text:
            for column, value in _cells(text, group_of(text)).items():
                table[number, column] = value
    return table


def heads_clause(group: Group) -> bool:
    """Whether it is a verbal noun in a form that mostly ends a clause: `yapması`, `yapmaya`."""
    is_singular = group.derivation == "Noun+Inf2" and "A3sg" in group.tags
    is_object = _first_of(group.tags, _CASES) in ("Acc", "Dat", "Abl")
    return is_singular and (is_object or "Pnon" not in group.tags)


def _cells(text: str, group: Group) -> dict[int, int]:
    tags, derivation = group.tags, group.derivation
    is_name = "Prop" in tags
    is_finite = tags[0] == "Verb" and bool(_first_of(tags, _AGREEMENTS))
    mood = columns.COMMAND if "Imp" in tags else columns.STATEMENT
    case = _first_of(tags, _CASES) or tags[0] + _first_of(tags, ("Imp", "Opt", "Aor", "Zero"))
    step = f"{derivation} {'Recip' in tags} {heads_clause(group)}"
    return {
        columns.GROUP_TAGS: _hash(text),
        columns.GROUP_KIND: _hash(f"{derivation}+Prop" if is_name else derivation),
        columns.GROUP_CASE: _hash(case),
        columns.GROUP_POSSESSOR: _hash(_first_of(tags, _POSSESSORS)),
        columns.GROUP_AGREEMENT: _hash(_first_of(tags, _AGREEMENTS)),
        columns.GROUP_STEP: _hash(step),
        columns.GROUP_CLASS: _class_of(group),
        columns.GROUP_IS_NEGATIVE: "Neg" in tags,
        columns.GROUP_IS_TRANSPARENT: derivation in _TRANSPARENT,
        columns.GROUP_SUFFIX_OF_NOUN: SUFFIXES.index(SUFFIXES_OF_NOUNS.get(derivation, "")),
        columns.GROUP_SUFFIX_OF_VERB: SUFFIXES.index(SUFFIXES_OF_VERBS.get(derivation, "")),
        columns.GROUP_MOOD: mood if is_finite else 0,
        columns.GROUP_IS_ADDRESS: not _ADDRESSING.isdisjoint(tags),
    }


def _class_of(group: Group) -> int:
    if "Prop" in group.tags:
        return columns.NAME_CLASS
    if group.tags[0] == "Verb":
        return columns.VERB_CLASS
    is_verb_form = "VerbForm" in group.features and group.derivation != "Noun+Inf2"
    # `Gene` and `Arda` are words of their own sooner than the names `Gen` and `Art` with a vowel.
    is_object = "Pnon" in group.tags and _first_of(group.tags, _CASES) in ("Acc", "Dat")
    is_common = group.tags[0] in ("Noun", "Adj") and not is_verb_form and not is_object
    return columns.COMMON_CLASS if is_common else columns.OTHER_CLASS


def _first_of(tags: Sequence[str], wanted: Sequence[str]) -> str:
    return next((tag for tag in tags if tag in wanted), "")


def _hash(text: str) -> int:
    """Below 2**31, as `mixed` needs it."""
    return crc32(text.encode()) >> 1
