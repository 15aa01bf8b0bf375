"""A new plugin's analyser: trained on its treebanks, and scored on sentences that it never saw."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from flekta.adapters.published import code_in
from flekta.analysis.analyser import Analyser
from flekta.analysis.declarations import Language
from flekta.analysis.scoring import SplitScores, TagScores, score_splits, score_tags
from flekta.analysis.trainable.backend import pack_backend
from flekta.analysis.trainable.training.evidence import SIMPLEMMA_CREDIT, simplemma_evidence
from flekta.analysis.trainable.training.training import train_pack
from flekta.analysis.trainable.training.treebanks import annotated
from flekta.formats.conllu.treebank import TreebankSentence
from flekta.scaffolding.orthography import learn_abbreviations

# Sentences are held out in runs, so that a text's names and terms are unknown, as in use.
_RUNS = 50


@dataclass(frozen=True)
class Scores:
    tags: TagScores
    splits: SplitScores

    @staticmethod
    def of(analyser: Analyser, gold: Sequence[TreebankSentence]) -> Scores:
        return Scores(score_tags(analyser, gold), score_splits(analyser, gold))


class Trainer:
    def __init__(self, language: Language, simplemma: bool, credits: Sequence[str]) -> None:
        self._language = language
        code = code_in("simplemma", language.code)
        self._evidence = simplemma_evidence(code) if simplemma else ([], [])
        self.credits = [*credits, *([SIMPLEMMA_CREDIT] if self._evidence[0] else ())]

    def train(self, sentences: Sequence[TreebankSentence], pack: Path) -> None:
        train_pack(
            self._language.code,
            annotated(sentences),
            evidence=self._evidence,
            fold=self._language.orthography.fold,
            credits=self.credits,
        ).save(pack)

    def hold_out(self, sentences: Sequence[TreebankSentence]) -> Scores:
        """Learn from nine tenths, and score on the rest."""
        parts: tuple[list[TreebankSentence], ...] = [], []
        runs = min(_RUNS, len(sentences))
        for number, sentence in enumerate(sentences):
            parts[number * runs // len(sentences) % 10 == 5].append(sentence)
        seen, unseen = parts
        with TemporaryDirectory() as folder:
            pack, abbreviations = Path(folder, "pack"), Path(folder, "abbreviations")
            self.train(seen, pack)
            abbreviations.write_text("\n".join(learn_abbreviations(seen)), encoding="utf-8")
            orthography = replace(self._language.orthography, abbreviations=abbreviations)
            language, backend = replace(self._language, orthography=orthography), pack_backend(pack)
            return Scores.of(Analyser(language, backend, backend.load(language, None)), unseen)
