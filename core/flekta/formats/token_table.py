"""Analysed text for people: a small table for each sentence."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from flekta.arrays.ragged import (
    Array,
    Column,
    Flags,
    Ints,
    compact,
    lengths,
    offsets_of,
    owners,
    select_runs,
)
from flekta.arrays.strings import Strings, side_by_side
from flekta.formats.layers import LineWriter, chunk_names, used_analyses
from flekta.formats.terminal import printable
from flekta.text.analyses import Analyses
from flekta.text.documents import Documents

_WIDEST = 40  # One long address must not push the whole sentence aside.
_GAP = 2
_SPACES = [" " * width for width in range(_WIDEST + _GAP + 1)]


class _Readings(NamedTuple):
    """A line for each reading shown. Token `t` has lines `offsets[t]:offsets[t + 1]`."""

    offsets: Ints
    lemma: Column[str]
    upos: Column[str]
    analysis: Column[str]


class TokenTableWriter(LineWriter):
    @staticmethod
    def encode(documents: Documents) -> list[bytes | Array]:
        readings = _chosen(documents) if documents.candidates is None else _all(documents)
        columns = {
            "form": _on_first_lines(documents.layer("form").compacted(), readings.offsets),
            "lemma": readings.lemma,
            "upos": readings.upos,
            "chunk": _on_first_lines(chunk_names(documents), readings.offsets),
            "analysis": readings.analysis,
        }
        tables = _tables(columns, readings.offsets.take(documents.sentence_offsets))
        titles = Strings.of(
            [printable(f"# {name}") + "\n" for name in documents.metadata.ids or ()]
        )
        return [side_by_side(titles, side_by_side(tables, runs=documents.document_offsets)).data]


def _chosen(documents: Documents) -> _Readings:
    analyses, ids = used_analyses(documents)
    columns = (Column(cells, ids) for cells in _cells(analyses))
    return _Readings(np.arange(len(ids) + 1, dtype=np.int32), *columns)


def _all(documents: Documents) -> _Readings:
    """Each token's chosen reading with a star, and then its form's other candidates."""
    assert documents.candidates is not None
    chosen, chosen_ids = used_analyses(documents)
    offsets, rows = select_runs(documents.candidates.offsets, documents.forms.ids)
    rows, other_ids = compact(rows, len(documents.candidates.analyses))
    others = documents.candidates.analyses.take(rows)
    ids = np.insert(other_ids + len(chosen), offsets[:-1], chosen_ids)
    tokens = np.insert(owners(offsets), offsets[:-1], np.arange(len(chosen_ids)))

    lemmas, tags, analyses = (a + b for a, b in zip(_cells(chosen), _cells(others), strict=True))
    looks = Column.of(zip(lemmas, tags, analyses, strict=True)).ids
    is_shown = (ids < len(chosen)) | (looks[ids] != looks[chosen_ids[tokens]])
    marked = [("* " if row < len(chosen) else "  ") + lemma for row, lemma in enumerate(lemmas)]
    columns = (Column(cells, ids[is_shown]) for cells in (marked, tags, analyses))
    return _Readings(offsets_of(np.bincount(tokens[is_shown])), *columns)


def _cells(analyses: Analyses) -> list[list[str]]:
    """Per row: the lemma, the part of speech, and the back end's own analysis or the features."""
    rows = np.arange(len(analyses))
    lemmas, tags, feats, own = (
        analyses.layer(name, rows).tolist() for name in ("lemma", "upos", "feats", "Analysis")
    )
    return [lemmas, tags, [first or second for first, second in zip(own, feats, strict=True)]]


def _on_first_lines(per_token: Column[str], offsets: Ints) -> Column[str]:
    ids = np.full(offsets[-1], len(per_token.values), np.int32)
    ids[offsets[:-1]] = per_token.ids
    return Column([*per_token.values, ""], ids)


def _tables(columns: dict[str, Column[str]], offsets: Ints) -> Strings:
    """A table for each run of lines, under its header and without its empty columns."""
    with_headers = offsets_of(np.diff(offsets) + 1)
    is_last = np.zeros(with_headers[-1], np.bool_)
    is_last[with_headers[1:] - 1] = True
    pieces = [Strings.where(is_last, "\n\n", "\n")]
    is_followed: Flags = np.zeros(len(is_last), np.bool_)  # By a cell further right.
    for heading, column in reversed(columns.items()):
        cells = _under_headings(column.distinct().map(printable), heading, offsets)
        sizes = lengths(cells.values).take(cells.ids)
        needed = np.maximum.reduceat(sizes, with_headers[:-1]).repeat(np.diff(with_headers))
        padding = np.maximum(np.minimum(needed, _WIDEST) - sizes, 0) + _GAP
        padding[~is_followed | (needed == 0)] = 0
        pieces += [Strings.of(_SPACES, padding), Strings.of(cells.values, cells.ids)]
        is_followed |= sizes > 0
    return side_by_side(*reversed(pieces), runs=with_headers)


def _under_headings(cells: Column[str], heading: str, offsets: Ints) -> Column[str]:
    """One more cell before each run: the heading, if any cell of the run is filled."""
    is_filled = np.logical_or.reduceat(lengths(cells.values).take(cells.ids), offsets[:-1])
    ids = np.insert(cells.ids, offsets[:-1], len(cells.values) + is_filled)
    return Column([*cells.values, "", heading], ids)
