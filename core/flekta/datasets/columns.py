"""Which columns of a table hold the text, the label and the id."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from flekta.datasets.options import ReadOptions
from flekta.errors import FlektaError
from flekta.text.conventions import FileHabits
from flekta.text.spelling import lower, normalise, strip_diacritics

# In order of preference. Each language adds its own.
_TEXT = ("text", "content", "body", "article", "document", "message", "review", "comment", "tweet")
_MORE_TEXT = ("texts", "sentence", "full text", "description")
_LABEL = ("label", "labels", "category", "categories", "class", "topic", "topics", "target")
_MORE_LABEL = ("sentiment", "tag", "tags", "genre")
_ID = ("id", "doc id", "document id", "index id", "uid", "uuid", "identifier")


def key_of(name: str) -> str:
    """`İÇERİK`, `İçerik ` and `icerik` name one column."""
    return re.sub(r"[\s_-]+", "", strip_diacritics(lower(normalise(name))))


@dataclass(frozen=True)
class Roles:
    texts: tuple[str, ...]
    label: str | None
    id: str | None


@dataclass(frozen=True)
class ColumnNames:
    """What the user asked for, what a model remembers, and the usual names, in that order."""

    options: ReadOptions
    habits: FileHabits
    remembered: Sequence[str] = ()

    @cached_property
    def _texts(self) -> list[str]:
        return [*map(key_of, (*_TEXT[:1], *self.habits.text_columns, *_TEXT[1:], *_MORE_TEXT))]

    @cached_property
    def _labels(self) -> list[str]:
        return [*map(key_of, (*_LABEL[:2], *self.habits.label_columns, *_LABEL[2:], *_MORE_LABEL))]

    @cached_property
    def _ids(self) -> list[str]:
        return [*map(key_of, (*_ID, *self.habits.id_columns))]

    @cached_property
    def _known(self) -> tuple[set[str], ...]:
        return (
            {*map(key_of, (*self.options.text_columns, *self.remembered)), *self._texts},
            {key_of(self.options.label_column or "label"), *self._labels},
            {key_of(self.options.id_column or "id"), *self._ids},
        )

    @property
    def required(self) -> Sequence[str]:
        """A model trained on `text` may read `metin`; one trained on title and body needs both."""
        is_usual = len(self.remembered) == 1 and key_of(self.remembered[0]) in self._texts
        return () if is_usual else self.remembered

    def recognised(self, row: Sequence[str]) -> tuple[bool, ...]:
        """Whether a row names a text column, a label column and an id column."""
        keys = {key_of(cell) for cell in row if len(cell) < 200}
        return tuple(not keys.isdisjoint(known) for known in self._known)

    def mentioned_in(self, text: str) -> bool:
        """A quick test that spares most prose the search for a header."""
        cells = [cell for cell in re.split(r'[,;\t|"\n]', text) if len(cell) < 30]
        return bool(self.options.text_columns) or self.recognised(cells)[0]

    def roles(self, columns: Collection[str], file: str) -> Roles:
        texts = self._text_columns(columns, file)
        free = [column for column in columns if column not in texts]
        return Roles(texts, self.label(columns, file, free), self._id(columns, file, free))

    def label(self, columns: Collection[str], file: str, free: Collection[str]) -> str | None:
        if self.options.label_column:
            return _asked(self.options.label_column, columns, file, "--label-column")
        return _first(self._labels, free, file, "--label-column")

    def _id(self, columns: Collection[str], file: str, free: Collection[str]) -> str | None:
        if self.options.id_column:
            return _asked(self.options.id_column, columns, file, "--id-column")
        return _first(self._ids, free, file, "--id-column")

    def _text_columns(self, columns: Collection[str], file: str) -> tuple[str, ...]:
        if asked := self.options.text_columns:
            return tuple(_asked(name, columns, file, "--text-column") for name in asked)
        if self.required:
            reason = ", which the model was trained on"
            return tuple(_asked(n, columns, file, "--text-column", reason) for n in self.remembered)
        preferred = [*map(key_of, self.remembered), *self._texts]
        if found := _first(preferred, columns, file, "--text-column"):
            return (found,)
        raise FlektaError(
            f"{file} has no column with a usual name for text. Its columns: {listing(columns)}. "
            "Name one with --text-column, or give its number if the file has no header row."
        )


def listing(names: Collection[str]) -> str:
    shown = [repr(name[:40]) for name in list(names)[:20]]
    return ", ".join(shown) + (", ..." if len(names) > 20 else "") or "none"


def _asked(name: str, columns: Collection[str], file: str, option: str, reason: str = "") -> str:
    if found := name if name in columns else _first([key_of(name)], columns, file, option):
        return found
    raise FlektaError(
        f"{file} has no column {name!r}{reason}. Its columns: {listing(columns)}. "
        f"Name one with {option}."
    )


def _first(keys: Sequence[str], columns: Collection[str], file: str, option: str) -> str | None:
    by_key: dict[str, list[str]] = {}
    for column in columns:
        by_key.setdefault(key_of(re.sub(r" \(\d+\)$", "", column)), []).append(column)
    matches = next((by_key[key] for key in keys if key in by_key), [])
    if len(matches) > 1:
        raise FlektaError(f"{file} has the columns {listing(matches)}. Choose with {option}.")
    return matches[0] if matches else None
