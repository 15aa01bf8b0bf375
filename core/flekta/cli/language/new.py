"""`flekta language new`"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flekta.cli import console
from flekta.cli.language.train import Credits, Forms, Simplemma, Wordfreq
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.scaffolding import PluginDraft


def new(
    code: Annotated[
        str, typer.Argument(metavar="CODE", help="The language's ISO 639 code, such as hu.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")
    ],
    # So that a pattern such as `--treebank *.conllu` works.
    more_treebanks: Annotated[list[Path] | None, typer.Argument(metavar="", hidden=True)] = None,
    treebank: Annotated[
        list[Path] | None, typer.Option(metavar="FILE...", help="CoNLL-U files to learn from.")
    ] = None,
    test: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A treebank to score on, in place of a held-out tenth."),
    ] = None,
    lemmatiser: Annotated[
        str | None,
        typer.Option(metavar="MODULE:FUNCTION", help="Your own function from a word to its lemma."),
    ] = None,
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The language's name in English.")
    ] = None,
    vectors: Annotated[
        bool, typer.Option("--vectors", help="Also build word vectors, which help on short texts.")
    ] = False,
    forms: Forms = None,
    simplemma: Simplemma = False,
    wordfreq: Wordfreq = True,
    credit: Credits = None,
    licence: Annotated[
        str | None,
        typer.Option(metavar="SPDX", help="The package's licence, which `language list` shows."),
    ] = None,
) -> None:
    """Write a language's plugin: a package that pip can install.

    With neither a treebank nor a lemmatiser, it uses the best back end at hand.

    Example: flekta language new hu --treebank hu_szeged-ud-train.conllu -o hungarian
    """
    from flekta.scaffolding import PluginRequest, make_plugin
    from flekta.scaffolding.training import WordSources

    if more_treebanks and not treebank:
        raise FlektaError(f"Write --treebank before {more_treebanks[0]}.")
    treebanks = [*(treebank or ()), *(more_treebanks or ())]
    sources = WordSources(forms or (), simplemma, wordfreq, credit or ())
    request = PluginRequest(code, name, treebanks, test, lemmatiser, sources, vectors, licence)
    _report(make_plugin(request, output, console.say), output)


def _report(plugin: PluginDraft, folder: Path) -> None:
    from flekta.analysis.discovery import Precedence, registry

    names = plugin.names
    if plugin.ready_backend:
        console.say(f"The best back end at hand is {plugin.ready_backend.name}.")
    if plugin.scores and plugin.scores.tags.lemma is not None:
        where = plugin.request.test or "held-out sentences"
        console.say(f"Lemmas right on {where}: {plugin.scores.tags.lemma:.1f}%.")
    for offer in registry().languages:
        if offer.item.code != names.code or offer.distribution == names.distribution:
            continue
        if offer.provider.precedence is not Precedence.OWN_PLUGIN:
            console.say(f"Once installed, it takes the place of the present {offer.item.name}.")
        else:
            console.say(
                f"{offer.distribution} already provides '{names.code}', and two plugins cannot. "
                f"To have both, give the new one a code such as {names.code}-new."
            )
    # pip would take a bare `hungarian` for the name of a package on its index.
    place = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}".removesuffix("/."))
    console.say(f"Wrote {names.distribution}. To use --lang {names.code}, run: pip install {place}")
