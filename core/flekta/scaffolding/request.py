"""What an author asks of `flekta language new`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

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
    licence: str | None = None  # An SPDX expression.

    def __post_init__(self) -> None:
        if self.treebanks and self.lemmatiser:
            raise FlektaError("Lemmas come from --treebank or from --lemmatiser. Give only one.")
        if not self.treebanks and (self.sources.form_lists or self.sources.simplemma):
            raise FlektaError("--forms and --simplemma add words to a treebank. Give --treebank.")
        if self.licence is not None:
            _check_licence(self.licence)
        if self.test and any(map(self.test.samefile, self.treebanks)):
            raise FlektaError(f"{self.test} is a training file too, so its scores would mislead.")


def _check_licence(licence: str) -> None:
    """pip would refuse the package, after all the training."""
    try:
        canonicalize_license_expression(licence)
    except InvalidLicenseExpression as error:
        raise FlektaError(
            f"--licence takes SPDX names, such as 'Apache-2.0 AND CC-BY-SA-4.0', not {licence!r}."
        ) from error
