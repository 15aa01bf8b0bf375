"""Tagging a dictionary's forms, and adding those that it lacks, in the treebank's conventions.

The dictionary has one lemma for each form, so `vereinigte` is missing under `vereinigt`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Iterator
from typing import NamedTuple

from flekta_german.training.genders import FEMININE
from flekta_german.training.own_words import read_participles

_ADJECTIVE_SLOTS = {
    "e": "Nom,Fem,Sing Acc,Fem,Sing Nom,Masc,Sing Nom,Neut,Sing Acc,Neut,Sing Nom,Masc,Plur "
    "Acc,Fem,Plur Acc,Masc,Plur",
    "en": "Dat,Fem,Sing Dat,Masc,Sing Dat,Neut,Sing Acc,Masc,Sing Gen,Fem,Sing Gen,Masc,Sing "
    "Dat,Fem,Plur Dat,Masc,Plur Nom,Masc,Plur Acc,Fem,Plur",
    "er": "Nom,Masc,Sing Nom,Masc,Sing Dat,Fem,Sing Gen,Masc,Plur",
    "es": "Nom,Neut,Sing Acc,Neut,Sing",
    "em": "Dat,Masc,Sing Dat,Neut,Sing",
}
_INSEPARABLE = re.compile("(?:be|ent|emp|er|ge|miss|ver|zer|durch|um|voll)$")
_PRESENT, _PAST = "Pres", "Past"


class Cell(NamedTuple):
    """A form of a lexeme, with the sets of features that it may have."""

    form: str
    lemma: str
    upos: str
    feats: tuple[str, ...]


def noun_cells(lemma: str, forms: Collection[str], gender: str) -> Iterator[Cell]:
    def cell(form: str, singular: str, plural: str) -> Cell:
        slots = [(case, "Sing") for case in singular.split()]
        slots += [(case, "Plur") for case in plural.split()]
        feats = (f"Case={case}|Gender={gender}|Number={number}" for case, number in slots)
        return Cell(form, lemma, "NOUN", tuple(feats))

    genitives = {f"{lemma}s", f"{lemma}es", f"{lemma}ses"} if gender != FEMININE else set()
    plurals = set(forms) - genitives - {lemma}
    is_own_plural = plurals <= {f"{lemma}n"} and lemma.endswith(("er", "el", "en"))
    is_own_plural = is_own_plural and gender != FEMININE
    singular = "Nom Acc Dat Gen" if gender == FEMININE else "Nom Acc Dat"
    yield cell(lemma, singular, "Nom Acc" if is_own_plural else "")
    for form in sorted(genitives.intersection(forms)):
        yield cell(form, "Gen", "" if plurals or is_own_plural else "Nom Acc Dat")
    for form in sorted(plurals):
        if form.endswith("n") and (form[:-1] in plurals or is_own_plural):
            yield cell(form, "", "Dat")
        else:
            yield cell(form, "", "Nom Acc Gen" if f"{form}n" in plurals else "Nom Acc Dat Gen")


def is_adjective(forms: Collection[str]) -> bool:
    return any(form.endswith("em") and f"{form[:-1]}s" in forms for form in forms)


def adjective_cells(lemma: str, forms: Collection[str] = ()) -> Iterator[Cell]:
    """`forms` show the irregular stems, such as `teur`, `größer` and `best`."""
    stems = {form[:-2] for form in forms if form.endswith("em")} or {lemma}
    yield Cell(lemma, lemma, "ADJ", ("Degree=Pos",))
    for stem in sorted(stems):
        degree = "Pos"
        if stem != lemma and stem.endswith("st"):
            degree = "Sup"
        elif stem != lemma and stem.endswith("er"):
            degree = "Cmp"
            yield Cell(stem, lemma, "ADJ", ("Degree=Cmp",))
        for ending, slots in _ADJECTIVE_SLOTS.items():
            feats = tuple(
                f"Case={case}|Degree={degree}|Gender={gender}|Number={number}"
                for case, gender, number in (slot.split(",") for slot in slots.split())
            )
            yield Cell(stem + ending, lemma, "ADJ", feats)


def is_verb(lemma: str, forms: Collection[str]) -> bool:
    return (
        lemma.endswith(("en", "ln", "rn", "tun")) and sum(form.endswith("t") for form in forms) > 1
    )


def verb_cells(lemma: str, forms: Collection[str], attested: Container[str]) -> Iterator[Cell]:
    """With the adjectives that its participles are."""
    stem = lemma.removesuffix("n").removesuffix("e")
    linked = f"{stem}e" if re.search("[dt]$|[^aeiouäöülrhmn][mn]$|chn$", stem) else stem
    is_weak = f"{linked}test" in forms or f"{linked}te" in forms
    every = {*forms, lemma, f"{stem}e", f"{linked}t"} - {f"{lemma}d"}
    if is_weak:
        every |= {f"{linked}te", f"{linked}ten"}
    participles = _participles(lemma, f"{linked}t" if is_weak else None, attested)
    for form in sorted({*every, *participles}):
        feats = ["VerbForm=Part"] if form in participles else []
        if form == lemma:
            feats += ["VerbForm=Inf", "VerbForm=Inf", _finite(3, "Plur", _PRESENT)]
        elif form.replace("zu", "", 1) == lemma or form.replace("zuzu", "zu", 1) == lemma:
            feats.append("VerbForm=Inf")
        elif not feats or form == f"{linked}t":
            feats.append(_finite_features(form, stem, every))
        yield Cell(form, lemma, "VERB", tuple(feats))
    for participle in (*participles, f"{lemma}d"):
        yield from adjective_cells(participle)


def _participles(lemma: str, weak_form: str | None, attested: Container[str]) -> list[str]:
    """`ge` stands before the base verb, unless a prefix such as `ver` takes its place."""
    strong = read_participles()
    cuts = [cut for cut in range(len(lemma)) if lemma[cut:] in strong and cut != 1]
    found = []
    for cut in cuts[:1]:
        prefix, participle = lemma[:cut], strong[lemma[cut:]]
        forms = [prefix + participle]
        if _INSEPARABLE.search(prefix):
            forms.append(prefix + participle.removeprefix("ge"))
        found += [form for form in forms if form in attested][:1]
    if weak_form:
        marked = (f"{weak_form[:cut]}ge{weak_form[cut:]}" for cut in range(len(weak_form) - 3))
        found.append(next((form for form in marked if form in attested), weak_form))
    return found


def _finite_features(form: str, stem: str, forms: Collection[str]) -> str:
    if form == stem:
        return "Mood=Imp|Number=Sing|Person=2|VerbForm=Fin"
    if form == f"{stem}e":
        return _finite(1, "Sing", _PRESENT)
    if form.endswith("st") and not stem.endswith("s"):
        return _finite(2, "Sing", _PAST if form.endswith("test") else _PRESENT)
    if form.endswith("en"):
        return _finite(3, "Plur", _PAST)
    is_strong_past = f"{form}en" in forms  # `trat`
    return _finite(3, "Sing", _PRESENT if form.endswith("t") and not is_strong_past else _PAST)


def _finite(person: int, number: str, tense: str) -> str:
    return f"Mood=Ind|Number={number}|Person={person}|Tense={tense}|VerbForm=Fin"
