"""The analyser's table of readings: what the back end has said of each form that it has met."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from flekta.analysis.perceptron import Lattice
from flekta.arrays.cache import Buffer, Measurable
from flekta.arrays.ragged import Array, Ints, offsets_of
from flekta.arrays.string_table import EMPTY, StringTable
from flekta.runtime.kernels import kernel
from flekta.runtime.locks import fork_safe_lock
from flekta.text.analyses import Analyses, Candidates, Tag, TagTable
from flekta.text.documents import Documents
from flekta.text.tokeniser.tokeniser import KnownForms

NO_READING = 0  # The row of the empty analysis.


class Readings(NamedTuple):
    """The fastest answer to `morph_analyse`: readings as numbers, with no Python string in them.

    All arrays are contiguous int32. They are copied at once, so a back end may use them again.

    Attributes
    ----------
    offsets : Ints
        Entry `e` has the readings `offsets[e]:offsets[e + 1]`, the likeliest first. An entry is a
        form, unless there are `variants`.
    codes : Ints
        The code points of lemmas and stems.
    spans : Ints
        Per reading: the start and end of its lemma in `codes`, and those of its stem. An empty
        stem stands for the lemma.
    tags : Ints
        Per reading: an index into `tagset`.
    tagset : sequence of Tag
        The back end's own list. It may grow, and should be the same object in every answer.
        An item is read only when somebody asks for that tag.
    form_numbers, numbers : Ints
        A row per entry and a row per reading, which come back as `Lattice.forms` and
        `Lattice.candidates` in the `Choices` of this plugin's `disambiguate`.
    priors : Ints
        Per reading: its score without context, which comes back too.
    variants : Ints, optional
        Form `f` has the entries `variants[f]:variants[f + 1]`, at least one. A token is read by
        one of them, such as the entry for `byt` as typed or the one for `být`.

    Examples
    --------
    >>> import numpy as np
    >>> from flekta.plugin import Readings, Tag, code_points
    >>> def ints(rows): return np.array(rows, np.int32)
    >>> readings = Readings(  # Two readings of one form, `ženu`
    ...     offsets=ints([0, 2]), codes=code_points("ženahnát"),
    ...     spans=ints([[0, 4, 0, 0], [4, 8, 0, 0]]), tags=ints([0, 1]),
    ...     tagset=[Tag("NOUN"), Tag("VERB")], form_numbers=ints([[7]]),
    ...     numbers=ints([[0], [1]]), priors=ints([30, 10]),
    ... )
    >>> readings.form_count
    1
    """

    offsets: Ints
    codes: Ints
    spans: Ints
    tags: Ints
    tagset: Sequence[Tag]
    form_numbers: Ints
    numbers: Ints
    priors: Ints
    variants: Ints | None = None

    @property
    def form_count(self) -> int:
        """The number of forms that this answers for."""
        return len(self.offsets if self.variants is None else self.variants) - 1


class Choices(NamedTuple):
    """What `disambiguate` chooses among, for a plugin whose `morph_analyse` gives `Readings`.

    Attributes
    ----------
    lattice : Lattice
        The batch's tokens, over all the entries that this plugin has given so far. Only the rows
        that the tokens lead to mean anything. `form_ids` has each token's first entry, and may be
        changed in place. A form that an earlier plugin answered has no readings here.
    priors : Ints
        Per row of `lattice.candidates`.
    lemmas : Ints or None
        If only lemmas are wanted: per row, a number that tells its lemma from all others.

    Examples
    --------
    >>> from flekta.plugin import hookimpl
    >>> class Tagger:
    ...     @hookimpl
    ...     def disambiguate(self, choices):
    ...         lattice, priors, lemmas = choices
    ...         return self.perceptron.decode(lattice, priors=priors, lemmas=lemmas)
    """

    lattice: Lattice
    priors: Ints
    lemmas: Ints | None


class _PluginNumbers:
    """One plugin's own numbers. Its entry 0 has no readings, and stands for others' forms."""

    def __init__(self, readings: Readings, earlier_forms: int) -> None:
        self.first_entries = Buffer()  # Per form.
        self.first_entries.reserve(earlier_forms)
        self.offsets = Buffer()  # Per entry, and one more: its first row.
        self.of_entries = Buffer(readings.form_numbers.shape[1:])
        self.of_rows = Buffer(readings.numbers.shape[1:])
        self.priors = Buffer()  # Per row.
        self.entry_count = 1
        self._tagset: Sequence[Tag] = ()
        self._tag_ids = Buffer()
        self._tags_known = 0

    @property
    def nbytes(self) -> int:
        buffers = self.first_entries, self.offsets, self.of_entries, self.of_rows, self.priors
        return sum(buffer.nbytes for buffer in buffers)

    def tag_ids(self, tagset: Sequence[Tag], tags: TagTable) -> Ints:
        """For each tag of the plugin's list, its id in the analyser's table."""
        if tagset is not self._tagset:
            self._tagset, self._tags_known = tagset, 0
        known, size = self._tags_known, len(tagset)
        if known < size:
            self._tag_ids.write(known, tags.link(tagset, known, size))
            self._tags_known = size
        return self._tag_ids.array


class ReadingTable:
    """One generation of an analyser's cache. Rows are only ever added, under `lock`."""

    def __init__(self) -> None:
        self.vocabulary = KnownForms()
        self.lock = fork_safe_lock()
        self.forms_analysed = 1  # Form 0 is the empty string.
        self._strings, self._tags = StringTable(), TagTable()
        self._first_rows, self._end_rows = Buffer(), Buffer()  # Per form.
        self._lemma_ids, self._stem_ids, self._tag_ids = Buffer(), Buffer(), Buffer()  # Per row.
        self._private: dict[str, Buffer] = {}  # The private columns of plugins' `Analyses`.
        self._numbers: dict[int, _PluginNumbers] = {}  # By the plugin's place in the chain.
        self._row_count = NO_READING + 1
        self.commit(self.forms_analysed)

    @property
    def nbytes(self) -> int:
        parts: tuple[Measurable, ...] = (
            *(self.vocabulary, self._strings, self._tags, self._first_rows, self._end_rows),
            *(self._lemma_ids, self._stem_ids, self._tag_ids),
            *list(self._private.values()),
            *list(self._numbers.values()),
        )
        return sum(part.nbytes for part in parts)

    def add_readings(self, plugin: int, form_ids: Ints, readings: Readings) -> None:
        """Store a plugin's answer for the given forms, whose ids ascend."""
        if plugin not in self._numbers:
            self._numbers[plugin] = _PluginNumbers(readings, self.forms_analysed)
        own = self._numbers[plugin]
        first_row, first_entry = self._row_count, own.entry_count
        if own.offsets.array.item(first_entry) != first_row:
            first_entry += 1  # An entry that no form has spans the rows of other plugins.
        end_row = first_row + len(readings.tags)
        end_entry = first_entry + len(readings.offsets) - 1
        end_form = form_ids.item(-1) + 1
        variants = readings.variants
        if variants is None:
            variants = np.arange(len(readings.offsets), dtype=np.int32)

        own.of_entries.write(first_entry, readings.form_numbers)
        own.of_rows.write(first_row, readings.numbers)
        own.priors.write(first_row, readings.priors)
        _store_rows.sized(len(readings.tags))(
            self._strings.add_spans(readings.codes, readings.spans.reshape(-1, 2)),
            readings.tags,
            own.tag_ids(readings.tagset, self._tags),
            first_row,
            self._lemma_ids.reserve(end_row),
            self._stem_ids.reserve(end_row),
            self._tag_ids.reserve(end_row),
            form_ids,
            variants,
            readings.offsets,
            first_entry,
            own.offsets.reserve(end_entry + 2),  # The perceptron expects a spare row of zero.
            own.first_entries.reserve(end_form),
            self._first_rows.reserve(end_form),
            self._end_rows.reserve(end_form),
        )
        self._row_count, own.entry_count = end_row, end_entry

    def add_candidates(self, form_ids: Ints, candidates: Candidates) -> None:
        """Store a plugin's answer for the given forms, whose ids ascend."""
        analyses = candidates.analyses.with_stems().moved_to(self._strings, self._tags)
        first_row = self._row_count
        self._lemma_ids.write(first_row, analyses.lemma_ids)
        self._stem_ids.write(first_row, analyses.stem_ids)
        self._tag_ids.write(first_row, analyses.tag_ids)
        for name, column in analyses.private.items():
            if name not in self._private:
                self._private[name] = Buffer(column.shape[1:], column.dtype)
            self._private[name].write(first_row, column)
        has_any = candidates.counts > 0
        answered, offsets = form_ids[has_any], candidates.offsets + first_row
        end_form = form_ids.item(-1) + 1
        self._first_rows.reserve(end_form)[answered] = offsets[:-1][has_any]
        self._end_rows.reserve(end_form)[answered] = offsets[1:][has_any]
        self._row_count += len(analyses)

    def commit(self, form_count: int) -> None:
        """Let readers see the forms below `form_count`, whether or not a plugin answered them."""
        rows = self._row_count
        self._first_rows.reserve(form_count)
        self._end_rows.reserve(form_count)
        for own in self._numbers.values():
            own.first_entries.reserve(form_count)
        for column in self._private.values():
            column.reserve(rows)
        lemma_ids, stem_ids = self._lemma_ids.array[:rows], self._stem_ids.array[:rows]
        tag_ids = self._tag_ids.array[:rows]
        self.analyses = Analyses.from_ids(self._strings, self._tags, lemma_ids, stem_ids, tag_ids)
        self.forms_analysed = form_count

    def first_rows(self, form_ids: Array) -> Ints:
        """Each form's likeliest reading, or `NO_READING`."""
        return self._first_rows.array.take(form_ids)

    def with_first_rows(self, rows: Ints | None, form_ids: Ints) -> Ints:
        """`rows`, in which each token that nobody chose for gets its form's likeliest reading."""
        if rows is None:
            return self.first_rows(form_ids)
        rows = np.ascontiguousarray(rows, np.int32)
        _fill_open_rows.sized(len(rows))(rows, form_ids, self._first_rows.array)
        return rows

    def choices(
        self, plugin: int, sentence_offsets: Ints, form_ids: Ints, lemmas_only: bool
    ) -> Choices | None:
        """`None` if the plugin has given no `Readings` yet."""
        own = self._numbers.get(plugin)
        if own is None:
            return None
        entries = own.first_entries.array.take(form_ids)
        tables = own.offsets.array, own.of_entries.array, own.of_rows.array
        lemmas = self._lemma_ids.array if lemmas_only else None
        return Choices(Lattice(sentence_offsets, entries, *tables), own.priors.array, lemmas)

    def candidates(self, tokens: Documents, form_ids: Ints) -> tuple[Candidates, Ints]:
        """The readings of a compacted batch's forms, and each one's row in this table.

        `form_ids` has each token's form in this table.
        """
        forms = np.empty(len(tokens.spellings), np.int32)
        forms[tokens.forms.ids] = form_ids
        with self.lock:
            firsts = self._first_rows.array.take(forms)
            counts = self._end_rows.array.take(forms) - firsts
            offsets = offsets_of(counts)
            rows = (firsts - offsets[:-1]).repeat(counts) + np.arange(offsets[-1], dtype=np.int32)
            analyses = self.analyses.take(rows)
            analyses.private = {
                name: column.array.take(rows, axis=0) for name, column in self._private.items()
            }
        return Candidates(offsets, analyses), rows


@kernel
def _store_rows(
    string_ids: Ints, tags: Ints, id_of_tag: Ints, first_row: int,
    lemma_ids: Ints, stem_ids: Ints, tag_ids: Ints,
    form_ids: Ints, variants: Ints, offsets: Ints, first_entry: int,
    entry_offsets: Ints, first_entries: Ints, first_rows: Ints, end_rows: Ints,
) -> None:  # fmt: skip
    """`string_ids` has each reading's lemma and stem in turn."""
    for reading in range(len(tags)):
        lemma, stem = string_ids[2 * reading], string_ids[2 * reading + 1]
        lemma_ids[first_row + reading] = lemma
        stem_ids[first_row + reading] = lemma if stem == EMPTY else stem
        tag_ids[first_row + reading] = id_of_tag[tags[reading]]
    for entry in range(len(offsets)):
        entry_offsets[first_entry + entry] = first_row + offsets[entry]
    for number in range(len(form_ids)):
        form = form_ids[number]
        first_entries[form] = first_entry + variants[number]
        start, end = offsets[variants[number]], offsets[variants[number + 1]]
        if start < end:
            first_rows[form] = first_row + start
            end_rows[form] = first_row + end


@kernel
def _fill_open_rows(rows: Ints, form_ids: Ints, first_rows: Ints) -> None:
    for token in range(len(rows)):
        if rows[token] < 0:
            rows[token] = first_rows[form_ids[token]]
