"""The steps from a language and some texts to its file of word vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from flekta.analysis.pipeline import Analyser
from flekta.categorisation.distillation.frequencies import gather
from flekta.categorisation.distillation.geometry import principal_axes, word_vectors
from flekta.categorisation.distillation.lexemes import lexemes_of, rows_of, spellings_for
from flekta.categorisation.teacher import DEFAULT_TEACHER, Teacher
from flekta.categorisation.word_vectors import WordVectors
from flekta.errors import FlektaError
from flekta.storage import check_output
from flekta.text.batch import Batch

MOST_LEMMAS = 40_000
_FEWEST_LEMMAS = 50
_WORDS_AT_A_TIME = 2000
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
    with that table work with the new one. `advance` hears how many more words have been read.
    """
    check_output(path, ())
    earlier = next((p for p in (path, analyser.language.vectors) if p and p.exists()), None)
    axes = WordVectors.load(earlier).axes if earlier else None
    frequencies = gather(analyser, batches)
    lexemes = lexemes_of(analyser, frequencies.shares)[:lemmas]
    if len(lexemes) < _FEWEST_LEMMAS:
        raise FlektaError(
            f"A table needs at least {_FEWEST_LEMMAS} lemmas, and there are {len(lexemes)}. "
            "Give more text in the language."
        )
    teacher = Teacher()
    spellings = spellings_for(teacher, lexemes, analyser.language.orthography)
    parts = []
    for first in range(0, len(spellings), _WORDS_AT_A_TIME):
        parts.append(teacher.read_words(spellings[first : first + _WORDS_AT_A_TIME]))
        advance(len(parts[-1]))
    readings = np.concatenate(parts)
    axes = axes or principal_axes(readings)
    steps, scales = WordVectors.quantise(word_vectors(readings, axes, lexemes))
    sources = (_TEACHER, *frequencies.sources, *credits)
    table = WordVectors(rows_of(lexemes), steps, scales, axes, sources, _LICENCE)
    table.save(path)
    return table
