"""What is known about a word: one analysis as a value, and many as a table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from flekta.arrays.ragged import (
    Array,
    Ints,
    Selection,
    blanks_like,
    lengths,
    objects,
    offsets_of,
    select_runs,
)

FIELDS = ("lemma", "upos", "feats", "stem", "source")
UPOS_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)


@dataclass(frozen=True)
class Analysis:
    """One reading of a form. An empty string means not known.

    `zastoupena` is `Analysis("zastoupený", "ADJ", "Gender=Fem|Voice=Pass", stem="zastoupit")`.
    """

    lemma: str = ""
    upos: str = ""
    feats: str = ""  # As in CoNLL-U: sorted, and joined by bars.
    stem: str = ""  # Left empty, it becomes the lemma.
    source: str = ""  # lexicon, guesser, fallback, adapter or dictionary
    extras: tuple[tuple[str, str], ...] = ()  # The plugin's own strings, with capitalised names.


@dataclass(frozen=True, eq=False)
class Analyses:
    """A table with a row per analysis.

    It has an object array of strings for each of `FIELDS` and for each extra. A column whose name
    starts with `_` is an array of any type and width that a back end passes from its
    `morph_analyse` to its `disambiguate`; it is dropped after that.
    """

    columns: Mapping[str, Array]

    @staticmethod
    def of(analyses: Sequence[Analysis]) -> Analyses:
        columns = {name: objects([getattr(row, name) for row in analyses]) for name in FIELDS}
        for number, analysis in enumerate(analyses):
            for name, value in analysis.extras:
                if name not in columns:
                    columns[name] = np.full(len(analyses), "", object)
                columns[name][number] = value
        return Analyses(columns)

    @staticmethod
    def concatenate(tables: Sequence[Analyses]) -> Analyses:
        """Rows of a table that lacks some column get empty strings or zeros there."""
        patterns = {name: column for table in tables for name, column in table.columns.items()}
        return Analyses(
            {
                name: np.concatenate([table._column_like(name, pattern) for table in tables])
                for name, pattern in patterns.items()
            }
        )

    @staticmethod
    def take_from(tables: Sequence[Analyses], rows: Array) -> Analyses:
        """The public columns at rising `rows` of the tables laid end to end."""
        firsts = offsets_of(lengths(tables))
        parts = np.split(rows, rows.searchsorted(firsts[1:-1]))
        taken = zip(tables, parts, firsts, strict=False)
        kept = [table.take(part - first).public() for table, part, first in taken if len(part)]
        return kept[0] if len(kept) == 1 else Analyses.concatenate(kept or [Analyses.of([])])

    def _column_like(self, name: str, pattern: Array) -> Array:
        return self.columns[name] if name in self.columns else blanks_like(pattern, len(self))

    def __len__(self) -> int:
        columns = self.columns
        return columns.height if isinstance(columns, Selection) else len(columns["lemma"])

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    @property
    def extras(self) -> list[str]:
        return sorted(name for name in self.columns if name[0].isupper())

    def row(self, number: int) -> Analysis:
        extras = ((name, self[name][number]) for name in self.extras)
        fields = {name: self[name][number] for name in FIELDS}
        return Analysis(**fields, extras=tuple(pair for pair in extras if pair[1]))

    def take(self, rows: Array) -> Analyses:
        return Analyses(Selection(self.columns, rows))

    def public(self) -> Analyses:
        return Analyses({name: self[name] for name in (*FIELDS, *self.extras)})


@dataclass(frozen=True, eq=False)
class Candidates:
    """Form `i` may be read as rows `offsets[i]:offsets[i + 1]`, the likeliest first."""

    offsets: Ints
    analyses: Analyses

    @staticmethod
    def of(forms: Sequence[Sequence[Analysis] | None]) -> Candidates:
        runs = [run or () for run in forms]
        rows = [analysis for run in runs for analysis in run]
        return Candidates(offsets_of(lengths(runs)), Analyses.of(rows))

    @staticmethod
    def concatenate(parts: Sequence[Candidates]) -> Candidates:
        counts = np.concatenate([part.counts for part in parts])
        return Candidates(offsets_of(counts), Analyses.concatenate([p.analyses for p in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, form: int) -> list[Analysis]:
        return [self.analyses.row(row) for row in range(*self.offsets[form : form + 2])]

    @property
    def counts(self) -> Ints:
        return self.offsets[1:] - self.offsets[:-1]

    def take(self, forms: Array) -> Candidates:
        offsets, rows = select_runs(self.offsets, forms)
        return Candidates(offsets, self.analyses.take(rows))
