"""A user's own lemmas, which win over any back end."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from flekta.analysis.revision import revise
from flekta.arrays.ragged import Column, Ints, compact
from flekta.errors import FlektaError
from flekta.text.analyses import UPOS_TAGS, Analysis
from flekta.text.conventions import FileHabits, Orthography
from flekta.text.documents import Documents
from flekta.text.spelling import normalise

Entry: TypeAlias = tuple[str, str, str]  # Form, lemma, and UPOS or "".
Dictionary: TypeAlias = str | os.PathLike[str] | Mapping[str, str] | Iterable[Sequence[str]]

_Rows: TypeAlias = list[tuple[int, Sequence[str]]]
_SOURCE = "dictionary"
_TAG_COLUMNS = ("upos", "pos", "tag")


class UserDictionary:
    """An entry in lower case matches any letter case; `Most` matches only `Most` and `MOST`."""

    def __init__(self, entries: list[Entry], orthography: Orthography) -> None:
        self.entries = entries
        self._orthography = orthography
        # Analysis 0 stands for no entry.
        self._analyses = [
            None,
            *(Analysis(lemma, upos, source=_SOURCE) for _, lemma, upos in entries),
        ]
        self._exact = {form: number for number, (form, _, _) in enumerate(entries, 1)}
        self._in_capitals = {orthography.fold(form): entry for form, entry in self._exact.items()}

    @property
    def checksum(self) -> str:
        return hashlib.sha256(json.dumps(self.entries).encode()).hexdigest()

    def apply(self, documents: Documents) -> Documents:
        spellings = documents.layer("spelling")
        numbers = spellings.values.derived(self, self._look_up_all).take(spellings.ids)
        if not np.count_nonzero(numbers):
            return documents
        used, ids = compact(numbers, len(self._analyses))
        news = Column([self._analyses[number] for number in used.tolist()], ids)
        return revise(documents, numbers > 0, news)

    def _look_up_all(self, spellings: list[str]) -> Ints:
        return np.array(list(map(self._look_up, spellings)), np.int32)

    def _look_up(self, spelling: str) -> int:
        for form in (spelling, self._orthography.without_ending(spelling)):
            by_folded = self._in_capitals if form.isupper() else self._exact
            if number := self._exact.get(form) or by_folded.get(self._orthography.fold(form)):
                return number
        return 0


def entries_of(dictionary: Dictionary, habits: FileHabits) -> list[Entry]:
    """Sorted, so that the order of the rows changes neither results nor the checksum."""
    if isinstance(dictionary, str | os.PathLike):
        from flekta.datasets.readers.rows import read_rows

        name = f"{dictionary}, line"
        rows = _below_header(list(read_rows(Path(dictionary), habits)))
        if not rows:
            raise FlektaError(f"The dictionary {dictionary} has no entries.")
    else:
        name = "Dictionary row"
        pairs = dictionary.items() if isinstance(dictionary, Mapping) else dictionary
        rows = list(enumerate(pairs, 1))
    entries: dict[str, Entry] = {}
    for number, row in rows:
        entry = _entry(row, f"{name} {number}")
        if (earlier := entries.setdefault(entry[0], entry)) != entry:
            raise FlektaError(
                f"{name} {number}: '{entry[0]}' is already '{' '.join(earlier[1:]).strip()}'. "
                "A form can have one entry."
            )
    return sorted(entries.values())


def _below_header(rows: _Rows) -> _Rows:
    """A row that names `lemma` among its columns is a header, and says their order."""
    rows = [(number, row[0].split() if len(row) == 1 else row) for number, row in rows]
    for position, (_, row) in enumerate(rows[:10]):
        names = [cell.strip().lower().replace("i\u0307", "i") for cell in row]
        is_header = "lemma" in names and not any(name.upper() in UPOS_TAGS for name in names)
        others = [n for n, name in enumerate(names) if name not in ("", "lemma", *_TAG_COLUMNS)]
        if is_header and not others and set(names) & set(_TAG_COLUMNS):
            raise FlektaError(f"The dictionary's header, {', '.join(row)}, has no column of forms.")
        # `lemmatu, lemma` is an entry, not a header.
        if is_header and others and not names[others[0]].startswith("lemm"):
            tags = [n for n, name in enumerate(names) if name in _TAG_COLUMNS] or others[1:]
            order = (names.index("form") if "form" in names else others[0], names.index("lemma"))
            return [
                (number, [row[n] if n < len(row) else "" for n in (*order, *tags[:1])])
                for number, row in rows[position + 1 :]
            ]
    return rows


def _entry(row: Sequence[str], place: str) -> Entry:
    form, lemma, upos, *rest = [normalise(str(cell).strip()) for cell in (*row, "", "", "")]
    if isinstance(row, str) or not form or not lemma or any(rest):
        raise FlektaError(f"{place}: expected a form, a lemma and perhaps UPOS, not {row!r:.80}.")
    if len(form.split()) > 1:
        raise FlektaError(f"{place}: '{form}' is several words. An entry is for one token.")
    if upos.upper() not in ("", "_", *UPOS_TAGS):
        raise FlektaError(f"{place}: '{upos}' is not one of {', '.join(UPOS_TAGS)}.")
    return form, " ".join(lemma.split()), upos.upper().strip("_")
