"""What the tokeniser and the readers need to know about how a language is written."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from flekta.text.spelling import lower


@dataclass(frozen=True)
class Orthography:
    """A language's settings for the tokeniser."""

    # One a line. `vb. +` may also end a sentence; `Prof.` never does, and needs its capital.
    abbreviations: Path | None = None
    fold: Callable[[str], str] = lower  # Turkish folds `I` to `ı`.
    endings_after_apostrophe: bool = False  # Turkish `18:45'te` is one token.
    ordinals_before_capitals: bool = False  # Whether `2. Dünya Savaşı` is one sentence.
    domains: tuple[str, ...] = ()  # Country domains that make `idnes.cz` an address.
    hyphens_join: bool = False  # Whether `e-posta` is one token or three.
    elisions: tuple[str, ...] = ()  # With `l`, French `l'homme` is `l'` and `homme`.
    endings_after_colon: bool = False  # Finnish `EU:n` is one token.
    # Endings of capitalised words that continue a sentence after an ordinal, as `ský` does in
    # `42. Pražský maraton`.
    endings_after_ordinals: tuple[str, ...] = ()

    def without_ending(self, spelling: str) -> str:
        """`Bursa` for `Bursa'da`, in a language that writes endings so."""
        if self.endings_after_apostrophe:
            return spelling.rpartition("'")[0] or spelling
        return spelling


@dataclass(frozen=True)
class FileHabits:
    """How a language's speakers save their files."""

    encodings: tuple[str, ...] = ()  # Legacy encodings, the commonest first.
    text_columns: tuple[str, ...] = ()
    label_columns: tuple[str, ...] = ()
    id_columns: tuple[str, ...] = ()
    missing_values: tuple[str, ...] = ()  # Excel's `#N/A` in this language. It is no label.
