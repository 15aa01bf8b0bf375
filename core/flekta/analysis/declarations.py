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
    """A language, as its plugin's hook `languages` declares it.

    Parameters
    ----------
    code : str
        Its ISO 639 code.
    name : str
        Its name in English.
    default_backend : str
        The back end that is used unless the user names another.
    orthography : Orthography
        Settings for the tokeniser.
    files : FileHabits
        How its speakers save their files.
    grammar : Path, optional
        A chunk grammar, which runs after whichever back end gives tags.
    vectors : Path, optional
        The word vectors behind the view `meaning`.
    mistaken_codes : tuple of str
        What people type instead of the code: `cz` for `cs`.
    official_models : mapping of str to str
        By back end: the published model that `flekta language install` fetches.
    stop_words : Path, optional
        Lemmas that make no key term though their tag might, such as light verbs.
    dependents_follow : bool
        Whether a noun's genitive and prepositional dependents come after it: `daň z příjmu`.
    lemma_accuracy : float, optional
        The percentage of right lemmas that its default back end gives on a test treebank, for
        `flekta language list`.
    nominatives : Path, optional
        Rules for endings, by which `flekta terms` cites a phrase that it met only in other cases.

    Examples
    --------
    >>> from flekta.plugin import Language, hookimpl
    >>> @hookimpl
    ... def languages():
    ...     return [Language("eo", "Esperanto", default_backend="prefix")]
    """

    code: str
    name: str
    default_backend: str
    orthography: Orthography = Orthography()
    files: FileHabits = FileHabits()
    grammar: Path | None = None
    vectors: Path | None = None
    mistaken_codes: tuple[str, ...] = ()
    official_models: Mapping[str, str] = field(default_factory=dict, hash=False)
    stop_words: Path | None = None
    dependents_follow: bool = False
    lemma_accuracy: float | None = None
    nominatives: Path | None = None


@dataclass(frozen=True)
class Steps:
    """A loaded back end.

    Parameters
    ----------
    plugins : sequence of object
        Objects with analyser hooks, in the order in which they are asked.
    model : str
        Tells this model from any other that the back end could load, such as by a checksum.
    gives_tags : bool
        False where this model gives no tags, though its back end may.

    Examples
    --------
    >>> from flekta.plugin import Steps, steps_of
    >>> def load(language, model):
    ...     return Steps([*steps_of(language, "simplemma").plugins], gives_tags=False)
    """

    plugins: Sequence[object]
    model: str = ""
    gives_tags: bool = True


@dataclass(frozen=True)
class Backend:
    """A way to analyse a language, as a plugin's hook `backends` declares it.

    Parameters
    ----------
    name : str
        What the user types after `--backend`.
    load : callable
        Takes the language and the `MODEL` of `NAME:MODEL`, if any, and gives `Steps`. Heavy data
        should wait for the first hook.
    hooks : tuple of str
        The hooks that its objects implement.
    version : str
        Raise it when the analyses change.
    summary : str
        A line for `flekta language list`.
    takes_model : bool
        Whether `NAME:MODEL` is allowed.
    requires : tuple of str
        Modules that must be importable.
    install : str
        The command that brings them.
    gives_tags : bool
        Without UPOS there are no chunks and no views of tags.
    download : callable, optional
        Fetches the published model that `load` would want for the same arguments, and says where
        it now lies.
    licence : str
        What to know before using the published models.

    Examples
    --------
    >>> from flekta.plugin import Backend, hookimpl
    >>> class Lower:
    ...     @hookimpl
    ...     def lemmatise(self, tokens):
    ...         return tokens.per_form(str.lower)
    >>> Backend.of("lower", Lower()).hooks
    ('lemmatise',)
    """

    name: str
    load: Callable[[Language, str | None], Steps]
    hooks: tuple[str, ...]
    version: str = "1"
    summary: str = ""
    takes_model: bool = False
    requires: tuple[str, ...] = ()
    install: str = ""
    gives_tags: bool = True
    download: Callable[[Language, str | None], Path] | None = None
    licence: str = ""

    @staticmethod
    def of(name: str, *plugins: object, version: str = "1", gives_tags: bool = False) -> Backend:
        """A back end of ready-made objects, which are asked in the given order."""
        hooks = tuple(hook for hook in HOOKS if any(hasattr(plugin, hook) for plugin in plugins))
        return Backend(name, lambda *_: Steps(plugins), hooks, version, gives_tags=gives_tags)


@dataclass(frozen=True)
class View:
    """A feature view of a plugin's own, as its hook `views` declares it.

    Parameters
    ----------
    name : str
        What the user types after `--features`.
    terms : callable
        Takes `Documents`, and gives a column with one term per token, or `None` for no term.
    depth : Depth
        How far the documents must be analysed.

    Examples
    --------
    >>> from flekta.plugin import Depth, View
    >>> endings = View("ending", lambda tokens: tokens.per_form(lambda f: f[-2:]), Depth.TOKENS)
    >>> list(endings.terms(flekta.load("cs").analyze(["Kočky spaly"])))
    ['ky', 'ly']
    """

    name: str
    terms: Callable[[Documents], Column[str | None]]
    depth: Depth = Depth.ANALYSES
