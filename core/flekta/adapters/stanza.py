"""Stanza's tokeniser, multi-word expander, tagger and lemmatiser."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import stanza
import torch

from flekta.adapters.tagger import Span, Tagged
from flekta.errors import FlektaError
from flekta.runtime.parallel import JOB_BUDGET, JobBudget, worker_count

_TOO_LONG = "<UNK>"  # What Stanza puts in the place of an over-long token.


class Stanza:
    def __init__(self, code: str, files: tuple[tuple[str, Path], ...], checksum: str) -> None:
        """`files` has options of `stanza.Pipeline`, such as `pos_model_path`, with their values."""
        processors = [name.partition("_")[0] for name, _ in files if name.endswith("_model_path")]
        # Every file is named, so the list of models may be empty, but Stanza insists on one.
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "resources.json").write_text("{}")
            try:
                self._pipeline = stanza.Pipeline(
                    code,
                    folder,
                    processors=processors,
                    download_method=None,
                    allow_unknown_language=True,
                    logging_level="ERROR",
                    **{name: str(path) for name, path in files},
                )
            except Exception as error:  # torch has no one error for a damaged file.
                where = files[0][1].parent
                raise FlektaError(f"Stanza could not load the model in {where}: {error}") from error

    def read(self, texts: Sequence[str]) -> list[list[list[Span]]]:
        documents = self._process([stanza.Document([], text=text) for text in texts])
        return [[list(map(_span, s.tokens)) for s in document.sentences] for document in documents]

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[Tagged]]:
        words = [[{"id": n, "text": form} for n, form in enumerate(s, 1)] for s in sentences]
        (document,) = self._process([stanza.Document(words)], processors="pos,lemma")
        return [list(map(_tagged, sentence.words)) for sentence in document.sentences]

    def _process(self, documents: list[Any], processors: str | None = None) -> Any:
        before = torch.get_num_threads()
        torch.set_num_threads(worker_count((JOB_BUDGET.get() or JobBudget()).jobs))
        try:
            return self._pipeline.bulk_process(documents, processors)
        finally:
            torch.set_num_threads(before)


def _span(token: Any) -> Span:
    return token.start_char, token.end_char, tuple(map(_tagged, token.words))


def _tagged(word: Any) -> Tagged:
    lemma = None if word.text == _TOO_LONG else word.lemma
    return word.text, lemma or "", word.upos or "", word.feats or ""
