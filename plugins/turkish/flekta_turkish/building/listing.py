"""The readings of many forms as Python objects, for the steps of the build that look at each."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from flekta.plugin import owners, text_of
from flekta_turkish.morphology.automaton import (
    COST,
    GROUPS,
    IS_RESTORED,
    ROOT,
    SERVES_AS_NAME,
    SURPRISAL,
)
from flekta_turkish.morphology.context import chained
from flekta_turkish.morphology.forms import Forms, survey_forms
from flekta_turkish.morphology.lemmas import spell_lemmas
from flekta_turkish.morphology.lexicon import RootLexicon
from flekta_turkish.morphology.readings import FoundReadings, find_readings
from flekta_turkish.morphology.tagging import UPOS_CHOICES, group_of, tagging_of


class GroupSequence(NamedTuple):
    tags: str
    upos: str
    derivations: tuple[str, ...]  # Per group: `Noun`, `Verb+Acquire`, `Verb+Caus`.
    chains: tuple[int, ...]  # Per group: the hash of the derivations up to it.


class ListedReading(NamedTuple):
    form: str
    root: int
    cost: int
    is_restored: bool
    surprisal: int
    serves_as_name: bool
    groups: GroupSequence
    stem: str
    lemma: str
    upos: str


class Listing(NamedTuple):
    forms: Forms
    found: FoundReadings
    readings: list[ListedReading]  # One for each row of `found`.


def list_readings(lexicon: RootLexicon, spellings: Sequence[str]) -> Listing:
    forms = survey_forms(spellings)
    found = find_readings(lexicon, forms)
    lemmas = spell_lemmas(lexicon, forms, found)
    text = text_of(lemmas.codes)

    @cache
    def sequence_of(padded: tuple[int, ...]) -> GroupSequence:
        groups = [group for group in padded if group]
        texts = [lexicon.group_tags[group] for group in groups]
        tags = "".join(texts)
        derivations = tuple(group_of(text).derivation for text in texts)
        return GroupSequence(tags, tagging_of(tags).upos, derivations, chains_of(lexicon, groups))

    readings = []
    columns = owners(found.offsets), found.rows, lemmas.spans, lemmas.upos
    for form, row, span, upos in zip(*(column.tolist() for column in columns), strict=True):
        groups = sequence_of(tuple(row[GROUPS:]))
        lemma_start, lemma_end, stem_start, stem_end = span
        readings.append(
            ListedReading(
                spellings[form],
                row[ROOT],
                row[COST],
                bool(row[IS_RESTORED]),
                row[SURPRISAL],
                bool(row[SERVES_AS_NAME]),
                groups,
                stem=text[stem_start:stem_end],
                lemma=text[lemma_start:lemma_end],
                upos=UPOS_CHOICES[upos] or groups.upos,
            )
        )
    return Listing(forms, found, readings)


def chains_of(lexicon: RootLexicon, groups: Sequence[int], chain: int = 0) -> tuple[int, ...]:
    """The hash of the derivations up to each of the groups, which follow `chain`."""
    table = lexicon.groups.data  # It yields Python's integers, which never wrap.
    chains, previous = [], 0
    for group in groups:
        chain = chained(table, chain, previous, group)  # type: ignore[arg-type]
        chains.append(chain)
        previous = group
    return tuple(chains)
