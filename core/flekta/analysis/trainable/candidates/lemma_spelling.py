"""Spelling out the lemmas and stems of the lexemes that have survived."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from flekta.analysis.trainable.candidates.lexeme_proposals import Lexemes
from flekta.analysis.trainable.lexicon.edits import (
    CAPITALISED,
    LOWER,
    UPPER,
    Affixes,
    casing_of,
    cut_of,
)
from flekta.analysis.trainable.lexicon.lexicon import Lexicon
from flekta.analysis.trainable.lexicon.tables import run_starts
from flekta.analysis.trainable.lexicon.words import NUMBER, Words
from flekta.arrays.ragged import Array, objects
from flekta.arrays.spans import Spans


def spell_lemmas(
    affixes: Affixes, words: Words, lexemes: Lexemes, fold: Callable[[str], str]
) -> Array:
    first = run_starts(lexemes.forms) | run_starts(lexemes.edits)
    forms, edits = lexemes.forms[first], lexemes.edits[first]
    shapes, casings, lemmas = words.shapes[forms], casing_of(edits), objects(words.typed)[forms]
    # A name with no edit but its own letter case stays as typed, and so does a number.
    changed = ((edits != shapes) | (shapes == LOWER) | (shapes > UPPER)) & (shapes < NUMBER)
    lemmas[changed] = affixes.apply(words.spans.take(forms[changed]), edits[changed])
    rows = (changed & (casings != LOWER)).nonzero()[0]
    typed = map(words.typed.__getitem__, forms[rows].tolist())
    details = zip(typed, lemmas[rows], shapes[rows].tolist(), casings[rows].tolist(), strict=True)
    lemmas[rows] = objects([_with_capitals(*detail, fold) for detail in details])
    spelt: Array = lemmas[first.cumsum() - 1]
    return spelt


def _with_capitals(
    typed: str, lemma: str, shape: int, casing: int, fold: Callable[[str], str]
) -> str:
    """Capitals come from the form where it has them: `McDonaldu` gives `McDonald`."""
    if shape == LOWER:
        return lemma.upper() if casing == UPPER else lemma[:1].upper() + lemma[1:]
    kept = 1 if shape == UPPER and casing == CAPITALISED else min(len(typed), len(lemma))
    while kept and fold(typed[:kept]) != lemma[:kept]:
        kept -= 1
    if casing == UPPER and shape <= UPPER:
        return (typed[:kept] + lemma[kept:]).upper()
    return typed[:kept] + lemma[kept:] if kept else lemma.capitalize()


def spell_stems(lexicon: Lexicon, lemmas: Array, classes: Array) -> Array:
    """Empty, but for the classes whose stem is another word."""
    stems = np.full(len(lemmas), "", object)
    rows = lexicon.tagset.classes[classes, 2].nonzero()[0]
    if len(rows):
        spans = Spans.of(lemmas[rows].tolist())
        hits = lexicon.bases.find(spans, shortest=0)
        edits = lexicon.bases["outcome"][hits.entries].astype(np.int64)
        fits = cut_of(edits) <= spans.sizes[hits.queries]
        found = hits.queries[fits]
        stems[rows[found]] = lexicon.affixes.apply(spans.take(found), edits[fits])
    return stems
