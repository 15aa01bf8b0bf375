"""What an author asks of `flekta language new`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flekta.errors import FlektaError
from flekta.scaffolding.training import WordSources


@dataclass(frozen=True)
class PluginRequest:
    code: str
    name: str | None = None
    treebanks: Sequence[Path] = ()
    test: Path | None = None  # A treebank to score on. Without it, a tenth is held out.
    lemmatiser: str | None = None  # MODULE:FUNCTION
    sources: WordSources = field(default_factory=WordSources)
    vectors: bool = False

    def __post_init__(self) -> None:
        if self.treebanks and self.lemmatiser:
            raise FlektaError("Lemmas come from --treebank or from --lemmatiser. Give only one.")
        if self.test and any(map(self.test.samefile, self.treebanks)):
            raise FlektaError(f"{self.test} is a training file too, so its scores would mislead.")
