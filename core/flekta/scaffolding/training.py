"""Training a pack for a command, and scoring it on sentences that it never saw."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from flekta.adapters.published import code_in
from flekta.analysis.analyser import Analyser
from flekta.analysis.declarations import Language
from flekta.analysis.scoring import SplitScores, TagScores, score_splits, score_tags
from flekta.analysis.trainable.backend import pack_backend
from flekta.analysis.trainable.training.evidence import (
    WORDFREQ_CREDIT,
    simplemma_credit,
    simplemma_evidence,
    simplemma_has,
    wordfreq_frequencies,
)
from flekta.analysis.trainable.training.training import train_pack
from flekta.analysis.trainable.training.treebanks import annotated, read_form_lists
from flekta.formats.conllu.treebank import TreebankSentence
from flekta.scaffolding.orthography import learn_abbreviations

# Sentences are held out in runs, so that a text's names and terms are unknown, as in use.
_RUNS = 50
_PARTS, _HELD_OUT_PART = 10, 5
_USERS_TERMS = "The licence of each file that you gave. Many treebanks are non-commercial."


@contextmanager
def collector_paused() -> Iterator[None]:
    """The garbage collector would keep searching a treebank's tokens, which all stay in use."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@dataclass(frozen=True)
class AnalyserScores:
    tags: TagScores
    splits: SplitScores

    @staticmethod
    def of(analyser: Analyser, gold: Sequence[TreebankSentence]) -> AnalyserScores:
        return AnalyserScores(score_tags(analyser, gold), score_splits(analyser, gold))


@dataclass(frozen=True)
class WordSources:
    """What a pack learns from beside its treebanks."""

    form_lists: Sequence[Path] = ()
    simplemma: bool = False  # Off unless asked for, as it may rule out commercial use.
    wordfreq: bool = True
    credits: Sequence[str] = ()  # For the author's own files.


class PackTrainer:
    """Trains the packs of `language train` and `language new`, and knows their terms."""

    def __init__(self, language: Language, sources: WordSources) -> None:
        self._language = language
        self._listed, pairs = read_form_lists(sources.form_lists)
        simplemma_code = code_in("simplemma", language.code)
        forms, lemmas = simplemma_evidence(simplemma_code) if sources.simplemma else ([], [])
        self._evidence = forms + [form for form, _ in pairs], lemmas + [lemma for _, lemma in pairs]
        self._frequencies = wordfreq_frequencies(language.code) if sources.wordfreq else {}
        self._could_use_simplemma = not sources.simplemma and simplemma_has(simplemma_code)
        self._outside_credits = []
        if forms:
            self._outside_credits.append(simplemma_credit())
        if self._frequencies:
            self._outside_credits.append(WORDFREQ_CREDIT)
        self.credits = [*sources.credits, *self._outside_credits]

    def summary(
        self, sentences: Sequence[TreebankSentence], own_terms: str = _USERS_TERMS
    ) -> list[str]:
        """What the pack will learn from, and whose terms pass to it."""
        forms = len(self._listed) + len(self._evidence[0])
        lines = [
            f"Training on {len(sentences):,} sentences, {forms:,} listed forms and "
            f"{len(self._frequencies):,} word frequencies.",
            "These terms pass to the pack:",
            *(f"- {terms}" for terms in (own_terms, *self._outside_credits)),
        ]
        if self._could_use_simplemma:
            lines.append(
                "--simplemma would add a dictionary. It helps a small treebank much, but it may "
                "rule out commercial use."
            )
        return lines

    def train(self, sentences: Sequence[TreebankSentence], pack: Path) -> None:
        train_pack(
            self._language.code,
            annotated(sentences),
            listed=self._listed,
            evidence=self._evidence,
            frequencies=self._frequencies,
            fold=self._language.orthography.fold,
            credits=self.credits,
        ).save(pack)

    def hold_out(self, sentences: Sequence[TreebankSentence]) -> AnalyserScores:
        """Learn from nine tenths, and score on the rest."""
        seen: list[TreebankSentence] = []
        unseen: list[TreebankSentence] = []
        runs = min(_RUNS, len(sentences))
        for number, sentence in enumerate(sentences):
            run = number * runs // len(sentences)
            part = unseen if run % _PARTS == _HELD_OUT_PART else seen
            part.append(sentence)
        with TemporaryDirectory() as folder:
            pack, abbreviations = Path(folder, "pack"), Path(folder, "abbreviations")
            self.train(seen, pack)
            abbreviations.write_text("\n".join(learn_abbreviations(seen)), encoding="utf-8")
            orthography = replace(self._language.orthography, abbreviations=abbreviations)
            language, backend = replace(self._language, orthography=orthography), pack_backend(pack)
            return AnalyserScores.of(
                Analyser(language, backend, backend.load(language, None)), unseen
            )
