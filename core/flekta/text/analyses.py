"""What is known about a word: one analysis as a value, and many as a table."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from flekta.arrays.ragged import (
    Array,
    Column,
    Flags,
    Ints,
    blanks_like,
    compact,
    lengths,
    objects,
    offsets_of,
    select_runs,
)
from flekta.arrays.string_table import StringTable
from flekta.arrays.tables import ListTable, Table, TableColumn
from flekta.runtime.locks import fork_safe_lock

FIELDS = ("lemma", "upos", "feats", "stem", "source")
UPOS_TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
_BYTES_PER_TAG = 500  # Its tuples and strings, and its entry in a dictionary.

Extras: TypeAlias = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Analysis:
    """One reading of a form. An empty string means not known.

    Parameters
    ----------
    lemma : str
        The dictionary form.
    upos : str
        The universal part of speech.
    feats : str
        Features as in CoNLL-U: sorted, and joined by bars.
    stem : str
        The word that the lemma is derived from. Left empty, it becomes the lemma.
    source : str
        Where the lemma came from: `lexicon`, `guesser`, `fallback`, `adapter` or `dictionary`.
    extras : tuple of (str, str)
        The plugin's own strings, with capitalised names.

    Examples
    --------
    >>> from flekta.plugin import Analysis
    >>> Analysis("zastoupený", "ADJ", "Gender=Fem|Voice=Pass", stem="zastoupit").upos
    'ADJ'
    """

    lemma: str = ""
    upos: str = ""
    feats: str = ""
    stem: str = ""
    source: str = ""
    extras: Extras = ()


class Tag(NamedTuple):
    """All of an `Analysis` but its lemma and stem. Many words share one.

    Attributes
    ----------
    upos, feats, source, extras
        As in `Analysis`.
    after_stem : tuple of (str, str)
        Extras whose value is the stem followed by this string.

    Examples
    --------
    >>> from flekta.plugin import Tag
    >>> tag = Tag("NOUN", "Case=Loc", "lexicon", after_stem=(("Analysis", "+Noun+Loc"),))
    >>> tag.analysis("ev", "ev").extras
    (('Analysis', 'ev+Noun+Loc'),)
    """

    upos: str = ""
    feats: str = ""
    source: str = ""
    extras: Extras = ()
    after_stem: Extras = ()

    def analysis(self, lemma: str, stem: str) -> Analysis:
        """The analysis with this tag, lemma and stem."""
        extras = [*self.extras, *((name, stem + rest) for name, rest in self.after_stem)]
        known = sorted(extra for extra in extras if extra[1])
        return Analysis(lemma, self.upos, self.feats, stem, self.source, tuple(known))


class TagTable(Table[Tag]):
    """Numbers tags. The empty tag is 0."""

    def __init__(self) -> None:
        super().__init__()
        # A linked tag is a back end's list and an index into it, until somebody asks for it.
        self._tags: list[Tag | Sequence[Tag]] = [Tag()]
        self._indices = array("i", [0])
        self._ids = {Tag(): 0}
        self._spelt = 0
        self._fields: dict[str, Table[str]] = {}
        self._lock = fork_safe_lock()

    def __len__(self) -> int:
        return len(self._tags)

    @property
    def nbytes(self) -> int:
        return super().nbytes + 12 * len(self) + _BYTES_PER_TAG * (len(self._ids) + self._spelt)

    def add(self, tags: Iterable[Tag]) -> Ints:
        """Each tag's id."""
        with self._lock:
            return np.array([self._id_of(tag) for tag in tags], np.int32)

    def link(self, tagset: Sequence[Tag], first: int, end: int) -> range:
        """Ids for `tagset[first:end]`, which is not read yet: most readings are never chosen."""
        with self._lock:
            size = len(self)
            self._indices[size:] = array("i", range(first, end))
            self._tags += [tagset] * (end - first)
            return range(size, len(self))

    def take(self, ids: Array) -> list[Tag]:
        return list(map(self.tag, ids.tolist()))

    def field(self, name: str) -> Table[str]:
        """Each tag's `upos`, `feats`, `source` or extra."""
        if name not in self._fields:
            self._fields[name] = _TagField(self, name)
        return self._fields[name]

    def tag(self, id_: int) -> Tag:
        tag = self._tags[id_]
        if not isinstance(tag, Tag):
            tag = self._tags[id_] = tag[self._indices[id_]]
            self._spelt += 1
        return tag

    def _id_of(self, tag: Tag) -> int:
        if tag not in self._ids:
            self._indices[len(self) :] = array("i", [0])
            self._tags.append(tag)
            self._ids[tag] = len(self) - 1
        return self._ids[tag]


class _TagField(Table[str]):
    """One string of each tag, by the tag's id."""

    def __init__(self, tags: TagTable, name: str) -> None:
        super().__init__()
        self._tags = tags
        self._value = cache(lambda id_: _field(name, tags.tag(id_)))

    def __len__(self) -> int:
        return len(self._tags)

    def take(self, ids: Array) -> list[str]:
        return list(map(self._value, ids.tolist()))


def _field(name: str, tag: Tag) -> str:
    value: str = getattr(tag, name) if name in FIELDS else dict(tag.extras).get(name, "")
    return value


class Analyses:
    """A table with a row per analysis.

    Parameters
    ----------
    columns : mapping of str to Array
        An object array of strings for each of `lemma`, `upos`, `feats`, `stem` and `source`, and
        for each extra. A column whose name starts with `_` is an array of any type and width that
        a back end passes from its `morph_analyse` to its `disambiguate`.

    Attributes
    ----------
    strings, tags
        The tables of lemmas and stems, and of tags. Other analyses may share them.
    lemma_ids, stem_ids, tag_ids : Ints
        Per row: ids in those tables.

    Examples
    --------
    >>> from flekta.plugin import Analyses, Analysis
    >>> analyses = Analyses.of([Analysis("žena", "NOUN"), Analysis("hnát", "VERB")])
    >>> analyses["upos"].tolist(), analyses.row(1).lemma
    (['NOUN', 'VERB'], 'hnát')
    """

    strings: StringTable
    tags: TagTable
    lemma_ids: Ints
    stem_ids: Ints
    tag_ids: Ints
    private: Mapping[str, Array]

    def __init__(self, columns: Mapping[str, Array]) -> None:
        self.strings, self.tags = StringTable(), TagTable()
        self.lemma_ids = self.strings.add(columns["lemma"].tolist())
        self.stem_ids = self.strings.add(columns["stem"].tolist())
        extras = sorted(name for name in columns if name[0].isupper())
        fields = (columns[name].tolist() for name in ("upos", "feats", "source", *extras))
        rows = Column.of(zip(*fields, strict=True))
        self.tag_ids = self.tags.add(_tag_of(row, extras) for row in rows.values).take(rows.ids)
        self.private = {name: columns[name] for name in columns if name not in (*FIELDS, *extras)}
        self._columns: dict[str, Array] = dict(columns)

    @staticmethod
    def from_ids(
        strings: StringTable,
        tags: TagTable,
        lemma_ids: Ints,
        stem_ids: Ints,
        tag_ids: Ints,
        private: Mapping[str, Array] | None = None,
    ) -> Analyses:
        """Rows whose strings and tags lie in tables already."""
        analyses = Analyses.__new__(Analyses)
        analyses.strings, analyses.tags = strings, tags
        analyses.lemma_ids, analyses.stem_ids, analyses.tag_ids = lemma_ids, stem_ids, tag_ids
        analyses.private, analyses._columns = private or {}, {}
        return analyses

    @staticmethod
    def of(analyses: Sequence[Analysis]) -> Analyses:
        """A table of the given analyses, in their order."""
        strings, tags = StringTable(), TagTable()
        lemma_ids = strings.add([analysis.lemma for analysis in analyses])
        stem_ids = strings.add([analysis.stem for analysis in analyses])
        rows = Column.of((a.upos, a.feats, a.source, tuple(a.extras)) for a in analyses)
        tag_ids = tags.add(Tag(*row) for row in rows.values).take(rows.ids)
        return Analyses.from_ids(strings, tags, lemma_ids, stem_ids, tag_ids)

    @staticmethod
    def concatenate(tables: Sequence[Analyses]) -> Analyses:
        """The tables end to end. Rows that lack some column get empty strings or zeros there."""
        strings, tags = tables[0].strings, tables[0].tags
        parts = [table.moved_to(strings, tags) for table in tables]
        patterns = {name: column for part in parts for name, column in part.private.items()}
        private = {
            name: np.concatenate([p.private.get(name, blanks_like(like, len(p))) for p in parts])
            for name, like in patterns.items()
        }
        lemma_ids = np.concatenate([part.lemma_ids for part in parts])
        stem_ids = np.concatenate([part.stem_ids for part in parts])
        tag_ids = np.concatenate([part.tag_ids for part in parts])
        return Analyses.from_ids(strings, tags, lemma_ids, stem_ids, tag_ids, private)

    def __len__(self) -> int:
        return len(self.lemma_ids)

    def __getitem__(self, name: str) -> Array:
        if name in self.private:
            return self.private[name]
        if name not in self._columns:
            if name not in FIELDS and not name[:1].isupper():
                raise KeyError(name)
            self._columns[name] = objects(self.layer(name, np.arange(len(self))).tolist())
        return self._columns[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return Analyses, (self.columns,)

    @property
    def columns(self) -> dict[str, Array]:
        """Every column, with all its strings spelt out."""
        return {name: self[name] for name in (*FIELDS, *self.extras, *self.private)}

    @cached_property
    def extras(self) -> list[str]:
        """The names of the extras that some row has, sorted."""
        tags = self.tags.take(compact(self.tag_ids, len(self.tags))[0])
        return sorted({name for tag in tags for name, _ in tag.extras + tag.after_stem})

    def layer(self, name: str, rows: Array) -> TableColumn[str]:
        """One field or extra of the given rows."""
        if name == "lemma":
            return TableColumn(self.strings, self.lemma_ids.take(rows))
        if name == "stem":
            return TableColumn(self.strings, self.stem_ids.take(rows))
        tag_ids = self.tag_ids.take(rows)
        if name in FIELDS or not self._follows_stem(name, tag_ids):
            return TableColumn(self.tags.field(name), tag_ids)
        used, ids = compact(rows, len(self))
        stems = self.strings.take(self.stem_ids[used])
        tags = self.tags.take(self.tag_ids[used])
        return TableColumn(ListTable(list(map(partial(_extra, name), stems, tags))), ids)

    def _follows_stem(self, name: str, tag_ids: Ints) -> bool:
        def follow(tags: list[Tag]) -> Flags:
            return np.array([name in dict(tag.after_stem) for tag in tags], np.bool_)

        return bool(self.tags.cached(("after stem", name), tag_ids, follow).any())

    def row(self, number: int) -> Analysis:
        """One row as a value."""
        return self.rows(np.array([number]))[0]

    def rows(self, numbers: Array) -> list[Analysis]:
        """Several rows as values, in far less time than one by one."""
        lemmas = self.strings.take(self.lemma_ids.take(numbers))
        stems = self.strings.take(self.stem_ids.take(numbers))
        return list(map(Tag.analysis, self.tags.take(self.tag_ids.take(numbers)), lemmas, stems))

    def take(self, rows: Array) -> Analyses:
        """The given rows as a table. No string is copied."""
        return Analyses.from_ids(
            self.strings,
            self.tags,
            self.lemma_ids.take(rows),
            self.stem_ids.take(rows),
            self.tag_ids.take(rows),
            {name: column.take(rows, axis=0) for name, column in self.private.items()},
        )

    def public(self) -> Analyses:
        """The same rows without their private columns."""
        ids = self.lemma_ids, self.stem_ids, self.tag_ids
        return Analyses.from_ids(self.strings, self.tags, *ids)

    def with_stems(self) -> Analyses:
        """The same rows, where an empty stem has become the lemma."""
        stem_ids = np.where(self.stem_ids, self.stem_ids, self.lemma_ids)
        ids = self.lemma_ids, stem_ids, self.tag_ids
        return Analyses.from_ids(self.strings, self.tags, *ids, self.private)

    def moved_to(self, strings: StringTable, tags: TagTable) -> Analyses:
        """The same rows, with their strings and tags added to other tables."""
        if strings is self.strings and tags is self.tags:
            return self
        words = TableColumn(self.strings, np.concatenate([self.lemma_ids, self.stem_ids]))
        own_words, own_tags = words.compacted(), TableColumn(self.tags, self.tag_ids).compacted()
        lemma_ids, stem_ids = strings.add(own_words.values).take(own_words.ids).reshape(2, -1)
        tag_ids = tags.add(own_tags.values).take(own_tags.ids)
        return Analyses.from_ids(strings, tags, lemma_ids, stem_ids, tag_ids, self.private)


def _tag_of(row: tuple[str, ...], extras: list[str]) -> Tag:
    upos, feats, source, *values = row
    pairs = zip(extras, values, strict=True)
    return Tag(upos, feats, source, tuple(pair for pair in pairs if pair[1]))


def _extra(name: str, stem: str, tag: Tag) -> str:
    for key, rest in tag.after_stem:
        if key == name:
            return stem + rest
    return _field(name, tag)


@dataclass(frozen=True, eq=False)
class Candidates:
    """The analyses that each of some forms may have.

    Parameters
    ----------
    offsets : Ints
        Form `i` may be read as rows `offsets[i]:offsets[i + 1]`, the likeliest first.
    analyses : Analyses
        Those rows.

    Examples
    --------
    >>> from flekta.plugin import Analysis, Candidates
    >>> candidates = Candidates.of([[Analysis("žena"), Analysis("hnát")], None])
    >>> candidates.counts.tolist(), candidates[0][1].lemma
    ([2, 0], 'hnát')
    """

    offsets: Ints
    analyses: Analyses

    @staticmethod
    def of(forms: Sequence[Sequence[Analysis] | None]) -> Candidates:
        """From each form's list of analyses, or `None`."""
        runs = [run or () for run in forms]
        rows = [analysis for run in runs for analysis in run]
        return Candidates(offsets_of(lengths(runs)), Analyses.of(rows))

    @staticmethod
    def concatenate(parts: Sequence[Candidates]) -> Candidates:
        """The forms of all parts, in order."""
        counts = np.concatenate([part.counts for part in parts])
        return Candidates(offsets_of(counts), Analyses.concatenate([p.analyses for p in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, form: int) -> list[Analysis]:
        return self.analyses.rows(np.arange(*self.offsets[form : form + 2]))

    @property
    def counts(self) -> Ints:
        """The number of analyses of each form."""
        return self.offsets[1:] - self.offsets[:-1]

    def take(self, forms: Array) -> Candidates:
        """The candidates of the forms with these numbers."""
        offsets, rows = select_runs(self.offsets, forms)
        return Candidates(offsets, self.analyses.take(rows))
