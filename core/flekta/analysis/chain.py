"""Asking a back end's plugins in order, each for what those before it left open."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from flekta.analysis.declarations import HOOKS
from flekta.analysis.discovery import checked_manager
from flekta.analysis.revision import revise
from flekta.arrays.cache import FormCache, Runs
from flekta.arrays.ragged import Column, Ints, compact, objects
from flekta.errors import FlektaError
from flekta.text.analyses import Analyses, Analysis, Candidates
from flekta.text.documents import Documents, Word

_NO_ANALYSIS = Analyses.of([Analysis()])


class Chain:
    def __init__(self, plugins: Sequence[object]) -> None:
        manager = checked_manager(plugins)
        self._callers = {
            hook: [
                (plugin, manager.subset_hook_caller(hook, [p for p in plugins if p is not plugin]))
                for plugin in plugins
                if getattr(manager.hook, hook) in (manager.get_hookcallers(plugin) or ())
            ]
            for hook in HOOKS
        }
        self._candidates = FormCache(self._morph_analyse)

    def first_answer(self, hook: str, **arguments: object) -> Any:
        answers = (call(**arguments) for _, call in self._callers[hook])
        return next((answer for answer in answers if answer is not None), None)

    def candidates(self, forms: Sequence[str]) -> Candidates:
        if not self._callers["morph_analyse"]:
            return Candidates(np.zeros(len(forms) + 1, np.int32), Analyses.of([]))
        offsets, columns = self._candidates(forms)
        return Candidates(offsets, Analyses(columns))

    def _morph_analyse(self, forms: list[str]) -> Runs:
        found = None
        asked = np.arange(len(forms))
        for plugin, call in self._callers["morph_analyse"]:
            answer = call(forms=objects(forms)[asked].tolist()) if len(asked) else None
            if answer is None:
                continue
            _check_length(plugin, "morph_analyse", answer, len(asked))
            more = answer if isinstance(answer, Candidates) else Candidates.of(answer)
            if found is None:
                found = more
            else:
                order = np.arange(len(forms))
                order[asked] = len(forms) + np.arange(len(asked))
                found = Candidates.concatenate([found, more]).take(order)
            asked = (found.counts == 0).nonzero()[0]
        found = found or Candidates.of([None] * len(forms))
        return Runs(found.offsets, found.analyses.columns)

    def disambiguate(self, tokens: Documents, candidates: Candidates) -> Documents:
        """Give every token an analysis, if only an empty one."""
        tables = [candidates.analyses]
        rows = np.full(len(tokens.forms), -1, np.int32)
        words = dict(tokens.words)
        for plugin, call in self._callers["disambiguate"]:
            answer = call(tokens=tokens, candidates=candidates)
            if answer is None:
                continue
            _check_length(plugin, "disambiguate", answer, len(rows))
            if isinstance(answer, Column):
                words |= {t: parts for t, parts in _words(answer).items() if rows[t] < 0}
                answer = _adopt(answer.map(_of_first_word), tables)
            np.copyto(rows, answer, where=rows < 0)
            if rows.min(initial=0) >= 0:
                break
        undecided = (rows < 0).nonzero()[0]
        forms = tokens.forms.ids[undecided]
        nothing = sum(map(len, tables))
        rows[undecided] = np.where(candidates.counts[forms], candidates.offsets[forms], nothing)
        used, ids = compact(rows, nothing + 1)
        analyses = Analyses.take_from([*tables, _NO_ANALYSIS], used)
        return replace(tokens, analyses=analyses, analysis_ids=ids, words=words)

    def lemmatise(self, tokens: Documents) -> Documents:
        is_open = np.ones(len(tokens.forms), np.bool_)
        for plugin, call in self._callers["lemmatise"]:
            lemmas: Column[str | None] | None = call(tokens=tokens)
            if lemmas is None:
                continue
            _check_length(plugin, "lemmatise", lemmas, len(is_open))
            source = getattr(plugin, "source", "adapter")
            news = [Analysis(lemma, source=source) if lemma else None for lemma in lemmas.values]
            chosen = is_open & objects(news).astype(np.bool_).take(lemmas.ids)
            tokens = revise(tokens, chosen, Column(news, lemmas.ids))
            is_open &= ~chosen
        return tokens


def _words(answer: Column[Any]) -> dict[int, tuple[Word, ...]]:
    has_words = np.array([isinstance(value, tuple) for value in answer.values], np.bool_)
    return {token: answer[token] for token in has_words[answer.ids].nonzero()[0].tolist()}


def _of_first_word(value: Analysis | tuple[Word, ...] | None) -> Analysis | None:
    return value[0].analysis if isinstance(value, tuple) else value


def _adopt(answer: Column[Analysis | None], tables: list[Analyses]) -> Ints:
    """Add a tagger's own analyses to `tables`, and give each token's row."""
    rows = np.arange(len(answer.values), dtype=np.int32) + sum(map(len, tables))
    rows[[analysis is None for analysis in answer.values]] = -1
    tables.append(Analyses.of([analysis or Analysis() for analysis in answer.values]))
    return rows[answer.ids]


def _check_length(plugin: object, hook: str, answer: Any, wanted: int) -> None:
    if len(answer) != wanted:
        raise FlektaError(f"{hook} of {plugin!r} gave {len(answer)} results for {wanted} items.")
