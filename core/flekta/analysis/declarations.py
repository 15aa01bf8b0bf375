"""What a plugin declares: languages, back ends and views. Declaring reads no data."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from flekta.text.conventions import FileHabits, Orthography
from flekta.text.documents import Depth

if TYPE_CHECKING:
    from flekta.arrays.ragged import Column
    from flekta.text.documents import Documents

API_VERSION = 1
HOOKS = ("tokenise", "morph_analyse", "disambiguate", "lemmatise", "chunk")


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    default_backend: str
    orthography: Orthography = Orthography()
    files: FileHabits = FileHabits()
    grammar: Path | None = None  # Chunks the output of whichever back end gives tags.
    vectors: Path | None = None  # The table behind the view `meaning`.
    mistaken_codes: tuple[str, ...] = ()  # What people type instead: `cz` for `cs`.
    # By back end: the published model that `flekta language install` fetches.
    official_models: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Steps:
    """A loaded back end."""

    plugins: Sequence[object]  # Objects with analyser hooks, in the order in which they are asked.
    model: str = ""  # Tells this model from any other that the back end could load.
    gives_tags: bool = True  # False where this model gives none, though its back end may.


@dataclass(frozen=True)
class Backend:
    name: str
    # Takes the language and the MODEL of `NAME:MODEL`, if any. Heavy data waits for the first hook.
    load: Callable[[Language, str | None], Steps]
    hooks: tuple[str, ...]
    version: str = "1"  # Raise it when the analyses change.
    summary: str = ""
    takes_model: bool = False
    requires: tuple[str, ...] = ()  # Modules that must be importable.
    install: str = ""  # The command that brings them.
    gives_tags: bool = True  # Without UPOS there are no chunks and no views of tags.
    # Fetches the published model that `load` would want for the same arguments, and says where to.
    download: Callable[[Language, str | None], Path] | None = None
    licence: str = ""  # What to know before using the published models.

    @staticmethod
    def of(name: str, *plugins: object, version: str = "1", gives_tags: bool = False) -> Backend:
        """A back end of ready-made objects."""
        hooks = tuple(hook for hook in HOOKS if any(hasattr(plugin, hook) for plugin in plugins))
        return Backend(name, lambda *_: Steps(plugins), hooks, version, gives_tags=gives_tags)


@dataclass(frozen=True)
class View:
    """A feature view of a plugin's own: one term per token, or `None` for no term."""

    name: str
    terms: Callable[[Documents], Column[str | None]]
    depth: Depth = Depth.ANALYSES
