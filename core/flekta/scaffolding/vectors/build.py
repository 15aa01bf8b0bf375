"""The steps from a language and some texts to its file of word vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from flekta.analysis.analyser import Analyser
from flekta.arrays.ragged import Array, Column
from flekta.categorisation.views.teacher import DEFAULT_TEACHER, Teacher
from flekta.categorisation.views.word_vectors import KIND, WordVectors
from flekta.errors import FlektaError
from flekta.runtime.archive import archive_kind
from flekta.runtime.output import check_output
from flekta.scaffolding.vectors.frequencies import gather
from flekta.scaffolding.vectors.geometry import principal_axes, word_vectors
from flekta.scaffolding.vectors.lexemes import (
    Lexeme,
    has_many_compounds,
    lexemes_of,
    rows_of,
    spellings_for,
)
from flekta.text.batch import Batch
from flekta.text.conventions import Orthography
from flekta.text.spelling import strip_diacritics

MOST_LEMMAS = 40_000
_FEWEST_LEMMAS = 50
_LEMMAS_AT_A_TIME = 1000
_TEACHER = f"{DEFAULT_TEACHER} by Nils Reimers and Iryna Gurevych (Apache-2.0)"
_LICENCE = "CC-BY-SA-4.0"


def build_table(
    analyser: Analyser,
    path: Path,
    batches: Iterable[Batch] = (),
    *,
    credits: Sequence[str] = (),
    lemmas: int = MOST_LEMMAS,
    advance: Callable[[int], None] = lambda _: None,
) -> WordVectors:
    """Write the table for `Language.vectors`, with a row for each of the commonest lemmas.

    `batches` are texts with further words, and `credits` name their sources. The axes of a table
    that is already at `path`, or else of the language's own, are kept, so that models trained
    with that table work with the new one. `advance` hears how many more lemmas have been read.
    """
    check_output(path, (), archive_kind(KIND))
    earlier = _earlier_table(analyser, path)
    axes = earlier.axes if earlier else None
    frequencies = gather(analyser, batches)
    lexemes = lexemes_of(analyser, frequencies.shares)[:lemmas]
    _check_enough(lexemes)
    readings = read_lexemes(Teacher(), lexemes, analyser.language.orthography, advance)
    axes = axes or principal_axes(readings)
    steps, scales = WordVectors.quantise(word_vectors(readings, axes, lexemes))
    sources = (_TEACHER, *frequencies.sources, *credits)
    rows = rows_of(lexemes)
    table = WordVectors(rows, steps, scales, axes, sources, _LICENCE, has_many_compounds(rows))
    table.save(path)
    return table


def rekey_table(analyser: Analyser, path: Path, batches: Iterable[Batch] = ()) -> WordVectors:
    """Write the table at `path`, or else the language's own, under the analyser's present lemmas.

    It needs no teacher. A lemma takes the vector that it or its commonest form has in the table.
    """
    check_output(path, (), archive_kind(KIND))
    earlier = _earlier_table(analyser, path)
    if earlier is None:
        raise FlektaError(f"There is no table at {path} or in the plugin. Leave out --rekey.")
    lexemes, earlier_rows = [], []
    for lexeme in lexemes_of(analyser, gather(analyser, batches).shares):
        lemma, form = lexeme.lemma, lexeme.forms[0]
        words = (lemma, strip_diacritics(lemma), form, strip_diacritics(form))
        if known := [earlier.rows[word] for word in words if word in earlier.rows]:
            lexemes.append(lexeme)
            earlier_rows.append(known[0])
    _check_enough(lexemes)
    kept, new_rows = np.unique(earlier_rows, return_inverse=True)
    rows = {word: int(new_rows[lexeme]) for word, lexeme in rows_of(lexemes).items()}
    table = replace(earlier, rows=rows, steps=earlier.steps[kept], scales=earlier.scales[kept])
    table.save(path)
    return table


def _earlier_table(analyser: Analyser, path: Path) -> WordVectors | None:
    for earlier in (path, analyser.language.vectors):
        if earlier and earlier.exists():
            return WordVectors.load(earlier)
    return None


def _check_enough(lexemes: Sequence[Lexeme]) -> None:
    if len(lexemes) < _FEWEST_LEMMAS:
        raise FlektaError(
            f"A table needs at least {_FEWEST_LEMMAS} lemmas, and there are {len(lexemes)}. "
            "Give more text in the language."
        )


def read_lexemes(
    teacher: Teacher,
    lexemes: Sequence[Lexeme],
    orthography: Orthography,
    advance: Callable[[int], None] = lambda _: None,
) -> Array:
    """Lexeme × layer × dimension."""
    parts = []
    for first in range(0, len(lexemes), _LEMMAS_AT_A_TIME):
        some = lexemes[first : first + _LEMMAS_AT_A_TIME]
        words = Column.of(chain(*spellings_for(teacher, some, orthography)))
        one, other = np.split(teacher.read_words(words.values)[words.ids], 2)
        parts.append((one + other) / 2)
        advance(len(some))
    return np.concatenate(parts)
