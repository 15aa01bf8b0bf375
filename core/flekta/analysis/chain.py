"""Asking a back end's plugins in order, each for what those before it left open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from flekta.analysis.declarations import HOOKS
from flekta.analysis.discovery import checked_manager
from flekta.analysis.readings import NO_READING, Readings, ReadingTable
from flekta.analysis.revision import revise
from flekta.arrays.ragged import Column, Ints, compact, objects
from flekta.errors import FlektaError
from flekta.runtime.kernels import with_fixed_types
from flekta.text.analyses import Analyses, Analysis, Candidates
from flekta.text.documents import Chunks, Documents, Word, updated

_OPEN = -1
# So many forms at a time keep a back end's working arrays small, and in the processor's cache.
_FORMS_PER_CALL = 16_384


class _Hook(NamedTuple):
    """One plugin's implementation of one hook."""

    name: str
    plugin: object
    place: int  # The plugin's place in the chain.
    function: Callable[..., Any]
    arguments: tuple[str, ...]

    def __call__(self, **offered: object) -> Any:
        return self.function(*map(offered.__getitem__, self.arguments))

    def check_length(self, given: int, wanted: int) -> None:
        if given != wanted:
            raise FlektaError(
                f"{self.name} of {self.plugin!r} gave {given} results for {wanted} items."
            )


def _function_of(function: Callable[..., Any], plugin: object) -> Callable[..., Any]:
    """A plugin's class may promise that its kernels' argument types never change.

    A subclass or a wrapper has code of its own, and so does not inherit the promise.
    """
    is_promised = vars(type(plugin)).get("fixed_types", False)
    return with_fixed_types(function) if is_promised else function


class Chain:
    def __init__(self, plugins: Sequence[object]) -> None:
        manager = checked_manager(plugins)
        self._hooks = {
            name: [
                _Hook(name, plugin, place, _function_of(found.function, plugin), found.argnames)
                for place, plugin in enumerate(plugins)
                for found in getattr(manager.hook, name).get_hookimpls()
                if found.plugin is plugin
            ]
            for name in HOOKS
        }
        self.tokenises = bool(self._hooks["tokenise"])
        # Such hooks may read tags, so theirs must be right even if the caller wants only lemmas.
        self.reads_tags = bool(self._hooks["lemmatise"])

    def tokenise(self, texts: Sequence[str]) -> Documents | None:
        for hook in self._hooks["tokenise"]:
            tokens: Documents | None = hook(texts=texts)
            if tokens is not None:
                return tokens
        return None

    def morph_analyse(self, table: ReadingTable, form_count: int) -> None:
        """Add the readings of those of the table's first forms that have none yet."""
        with table.lock:
            for first in range(table.forms_analysed, form_count, _FORMS_PER_CALL):
                end = min(first + _FORMS_PER_CALL, form_count)
                self._morph_analyse(table, first, end)
                table.commit(end)

    def _morph_analyse(self, table: ReadingTable, first: int, end: int) -> None:
        spellings = list(table.vocabulary.spellings.between(first, end))
        form_ids = np.arange(first, end, dtype=np.int32)
        has_answers = False
        for hook in self._hooks["morph_analyse"]:
            if has_answers:
                is_open = table.first_rows(form_ids) == NO_READING
                spellings, form_ids = objects(spellings)[is_open].tolist(), form_ids[is_open]
            answer = hook(forms=spellings) if spellings else None
            if isinstance(answer, Readings):
                hook.check_length(answer.form_count, len(spellings))
                table.add_readings(hook.place, form_ids, answer)
            elif answer is not None:
                hook.check_length(len(answer), len(spellings))
                candidates = answer if isinstance(answer, Candidates) else Candidates.of(answer)
                table.add_candidates(form_ids, candidates)
            has_answers = answer is not None

    def disambiguate(
        self, tokens: Documents, table: ReadingTable, form_ids: Ints, lemmas_only: bool
    ) -> Documents:
        """Give every token an analysis, if only an empty one. `form_ids` are ids in `table`."""
        # Of the caller's arrays, only this gives its type to what a kernel of `fixed_types` gets.
        offsets = np.ascontiguousarray(tokens.sentence_offsets, np.int32)
        if offsets is not tokens.sentence_offsets:
            tokens = updated(tokens, sentence_offsets=offsets)
        analyses = table.analyses
        own = _OwnAnalyses(len(analyses), tokens)
        rows: Ints | None = None
        for hook in self._hooks["disambiguate"]:
            if rows is not None and _OPEN not in rows:
                break
            if "choices" in hook.arguments:
                choices = table.choices(hook.place, tokens.sentence_offsets, form_ids, lemmas_only)
                answer = choices and hook(tokens=tokens, choices=choices)
            else:
                answer = _ask_with_candidates(hook, tokens, table, form_ids)
            if answer is None:
                continue
            hook.check_length(len(answer), len(form_ids))
            if isinstance(answer, Column):
                answer = own.adopt(answer, rows)
            rows = answer if rows is None else np.where(rows == _OPEN, answer, rows)
        rows = table.with_first_rows(rows, form_ids)
        if own.analyses:
            analyses, rows = own.beside(analyses, rows)
        return updated(
            tokens, analyses=analyses, analysis_ids=rows, words=own.words, lemmas_only=lemmas_only
        )

    def lemmatise(self, tokens: Documents) -> Documents:
        hooks = self._hooks["lemmatise"]
        if not hooks:
            return tokens
        is_open = np.ones(len(tokens.forms), np.bool_)
        for hook in hooks:
            answer = hook(tokens=tokens.compacted())
            if answer is None:
                continue
            lemmas = answer.distinct() if isinstance(answer, Column) else Column.of(answer)
            hook.check_length(len(lemmas), len(is_open))
            source = getattr(hook.plugin, "source", "adapter")
            news = [Analysis(lemma, source=source) if lemma else None for lemma in lemmas.values]
            chosen = is_open & objects(news).astype(np.bool_).take(lemmas.ids)
            tokens = revise(tokens, chosen, Column(news, lemmas.ids))
            is_open &= ~chosen
        return tokens

    def chunk(self, tokens: Documents) -> Chunks | None:
        for hook in self._hooks["chunk"]:
            chunks: Chunks | None = hook(tokens=tokens.compacted())
            if chunks is not None:
                return chunks
        return None


def _ask_with_candidates(
    hook: _Hook, tokens: Documents, table: ReadingTable, form_ids: Ints
) -> Ints | Column[Any] | None:
    """Show a hook the batch's own forms and candidates. Rows come back as rows of `table`."""
    small = tokens.compacted()
    candidates, table_rows = table.candidates(small, form_ids)
    answer = hook(tokens=small, candidates=candidates)
    if answer is None or isinstance(answer, Column):
        return answer
    if not isinstance(answer, np.ndarray) and not all(isinstance(row, int) for row in answer):
        return Column.of(answer)
    rows = np.asarray(answer, np.int32)
    return np.append(table_rows, np.int32(_OPEN)).take(np.maximum(rows, _OPEN))


class _OwnAnalyses:
    """Analyses that taggers give instead of a candidate's row. They follow the table's rows."""

    def __init__(self, first_row: int, tokens: Documents) -> None:
        self._first_row = first_row
        self.analyses: list[Analysis] = []
        self.words = tokens.words

    def adopt(self, answer: Column[Analysis | tuple[Word, ...] | None], rows: Ints | None) -> Ints:
        """Each token's new row. `rows` are those that earlier plugins chose."""
        has_words = np.array([isinstance(value, tuple) for value in answer.values], np.bool_)
        is_new = has_words[answer.ids] if rows is None else has_words[answer.ids] & (rows == _OPEN)
        words: dict[int, Any] = {token: answer[token] for token in is_new.nonzero()[0].tolist()}
        self.words = {**self.words, **words}

        new_rows = []
        for value in answer.values:
            new_rows.append(_OPEN if value is None else self._first_row + len(self.analyses))
            if value is not None:
                self.analyses.append(value[0].analysis if isinstance(value, tuple) else value)
        return np.array(new_rows, np.int32).take(answer.ids)

    def beside(self, table: Analyses, rows: Ints) -> tuple[Analyses, Ints]:
        """The rows in use, of both kinds, as one table, and each token's row in it."""
        used, ids = compact(rows, self._first_row + len(self.analyses))
        own = Analyses.of(self.analyses).with_stems()
        is_own = used >= self._first_row
        parts = table.take(used[~is_own]), own.take(used[is_own] - self._first_row)
        return Analyses.concatenate(parts), ids
