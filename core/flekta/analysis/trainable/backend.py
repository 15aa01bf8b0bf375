"""Declaring a pack as a back end. Nothing is read until the first text comes."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path

from flekta.analysis.declarations import Backend, Language, Steps
from flekta.errors import FlektaError

_HOOKS = ("morph_analyse", "disambiguate")


def pack_backend(
    path: Path,
    *,
    name: str = "builtin",
    version: str = "1",
    respell: Callable[[str], str] | None = None,
) -> Backend:
    """Declare a plugin's own language pack as a back end. Nothing is read before the first text.

    Parameters
    ----------
    path : pathlib.Path
        The pack, inside the plugin's package. It is mapped into memory, so replace it only as
        `Pack.save` and pip do: with a new file.
    name : str, optional
        What users write after `--backend`.
    version : str, optional
        Raise it whenever the pack is trained again. Models and stored analyses record it.
    respell : callable, optional
        Gives the word that a form stands for, before the pack reads it: German `für` for `fuer`.

    Returns
    -------
    Backend
        For the plugin's `backends` hook.

    Examples
    --------
    >>> from pathlib import Path
    >>> from flekta.plugin import pack_backend
    >>> pack_backend(Path("data/slovak.pack"), version="2").name
    'builtin'
    """

    def load(language: Language, model: str | None) -> Steps:
        from flekta.analysis.trainable.tagger import Tagger

        return Steps([Tagger(path, language.orthography.fold, mapped=True, respell=respell)])

    return Backend(name, load, _HOOKS, version, "Lexicon, guesser and perceptron from a treebank")


def _load_file(language: Language, model: str | None) -> Steps:
    from flekta.analysis.trainable.tagger import Tagger

    if not model or not (path := Path(model).expanduser()).is_file():
        raise FlektaError(
            f"There is no language pack at {model or 'FILE'!r}. Write --backend trained:FILE. To "
            f"make one: flekta language train TREEBANK --lang {language.code} -o FILE"
        )
    tagger = Tagger(path, language.orthography.fold)
    if (code := tagger.pack.language) != language.code:
        raise FlektaError(
            f"{path} is a pack for {code!r}, not {language.code!r}. Use --lang {code}."
        )
    return Steps([tagger], hashlib.sha256(path.read_bytes()).hexdigest()[:16])


TRAINED = Backend(
    "trained", _load_file, _HOOKS, summary="A pack from `flekta language train`", takes_model=True
)
