"""What the tokeniser and the readers need to know about how a language is written."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from flekta.text.spelling import lower


@dataclass(frozen=True)
class Orthography:
    """A language's settings for the tokeniser."""

    # One a line. `vb. +` may also end a sentence; `Prof.` never does.
    abbreviations: Path | None = None
    fold: Callable[[str], str] = lower  # Turkish folds `I` to `ı`.
    endings_after_apostrophe: bool = False  # Turkish `18:45'te` is one token.
    abbreviations_keep_stop: bool = False  # UD Turkish has `Dr.`; UD Czech has `Dr` and `.`.
    ordinals_keep_stop: bool = False  # Likewise for `3.`.
    hyphens_join: bool = False  # Whether `e-posta` is one token or three.


@dataclass(frozen=True)
class FileHabits:
    """How a language's speakers save their files."""

    encodings: tuple[str, ...] = ()  # Legacy encodings, the commonest first.
    text_columns: tuple[str, ...] = ()
    label_columns: tuple[str, ...] = ()
    id_columns: tuple[str, ...] = ()
