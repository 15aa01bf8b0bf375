"""The steps from a language and some texts to its file of word vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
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
from flekta.scaffolding.vectors.lexemes import Lexeme, lexemes_of, rows_of, spellings_for
from flekta.text.batch import Batch
from flekta.text.conventions import Orthography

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
    earlier = next((p for p in (path, analyser.language.vectors) if p and p.exists()), None)
    axes = WordVectors.load(earlier).axes if earlier else None
    frequencies = gather(analyser, batches)
    lexemes = lexemes_of(analyser, frequencies.shares)[:lemmas]
    if len(lexemes) < _FEWEST_LEMMAS:
        raise FlektaError(
            f"A table needs at least {_FEWEST_LEMMAS} lemmas, and there are {len(lexemes)}. "
            "Give more text in the language."
        )
    readings = _read(lexemes, analyser.language.orthography, advance)
    axes = axes or principal_axes(readings)
    steps, scales = WordVectors.quantise(word_vectors(readings, axes, lexemes))
    sources = (_TEACHER, *frequencies.sources, *credits)
    table = WordVectors(rows_of(lexemes), steps, scales, axes, sources, _LICENCE)
    table.save(path)
    return table


def _read(
    lexemes: Sequence[Lexeme], orthography: Orthography, advance: Callable[[int], None]
) -> Array:
    """Lexeme × layer × dimension."""
    teacher, parts = Teacher(), []
    for first in range(0, len(lexemes), _LEMMAS_AT_A_TIME):
        some = lexemes[first : first + _LEMMAS_AT_A_TIME]
        words = Column.of(chain(*spellings_for(teacher, some, orthography)))
        one, other = np.split(teacher.read_words(words.values)[words.ids], 2)
        parts.append((one + other) / 2)
        advance(len(some))
    return np.concatenate(parts)
