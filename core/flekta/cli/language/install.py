"""`flekta language install` and `flekta language remove`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from flekta.cli import console
from flekta.cli.language.train import Simplemma
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.analysis.declarations import Language
    from flekta.analysis.treebank_catalogue import Treebank
    from flekta.scaffolding.training import AnalyserScores

Code = Annotated[str, typer.Argument(metavar="CODE", help="The language, such as el.")]


def install(
    code: Code,
    backend: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[:MODEL]", help="Only download this back end's model: stanza or udpipe."
        ),
    ] = None,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A server with the treebank's files, in place of GitHub."),
    ] = None,
    vectors: Annotated[
        bool, typer.Option("--vectors", help="Also build word vectors, which help on short texts.")
    ] = False,
    non_commercial: Annotated[
        bool,
        typer.Option("--non-commercial", help="Accept a treebank that forbids commercial use."),
    ] = False,
    simplemma: Simplemma = False,
) -> None:
    """Download a language's treebank and train on it. After that it works offline.

    Example: flekta language install el
    """
    from flekta.analysis.discovery import registry
    from flekta.analysis.installed import languages_folder
    from flekta.analysis.treebank_catalogue import catalogue
    from flekta.scaffolding.installation import Installation, plugin_command

    language = registry().language(code, plugin_needed=False)
    if backend:
        if mirror or vectors or simplemma:
            raise FlektaError("--mirror, --vectors and --simplemma do not go with --backend.")
        _download_model(language, backend)
        return
    if message := _already_ready(language, vectors):
        console.say(message)
        return
    if command := plugin_command(language.code):
        advice = f"{language.name} has a finished plugin. To install it, run: {command}"
        if language.code not in catalogue():
            raise FlektaError(advice)
        console.say(advice)
    treebank = _accepted_treebank(language, non_commercial)
    scores = Installation(
        language.code, treebank, console.say, console.progress, mirror, vectors, simplemma
    ).run()
    _print_scores(scores)
    folder = languages_folder() / language.code
    console.say(f"Installed {language.name} in {folder}. Use it with: --lang {language.code}")


def remove(code: Code) -> None:
    """Delete a language that `flekta language install` made, with its word vectors."""
    from flekta.analysis.discovery import checked_code
    from flekta.scaffolding.installation import remove_language

    console.say(f"Removed {remove_language(checked_code(code))}.")


def _already_ready(language: Language, vectors: bool) -> str:
    """Why there is nothing to do, if so. Training again could change what models rely on."""
    from flekta.analysis.discovery import Precedence, registry

    offer = registry().offer(language.code)
    if offer is None:
        return ""
    lacks_vectors = vectors and language.vectors is None
    if offer.provider.precedence is not Precedence.INSTALLED:
        ready = f"{language.name} is ready: the package {offer.distribution} provides it."
        if lacks_vectors:
            raise FlektaError(f"{ready} For its word vectors, see: flekta language vectors --help")
        return ready
    if lacks_vectors:
        return ""
    return (
        f"{language.name} is installed already. "
        f"To install it afresh, first run: flekta language remove {language.code}"
    )


def _accepted_treebank(language: Language, non_commercial: bool) -> Treebank:
    from flekta.analysis.treebank_catalogue import catalogue

    if (treebank := catalogue().get(language.code)) is None:
        raise FlektaError(
            f"There is no treebank to install for '{language.code}'. There is one for: "
            f"{', '.join(sorted(catalogue()))}. With a treebank of your own, run: "
            f"flekta language new {language.code} --treebank FILE -o DIR"
        )
    terms = f"{language.name} is learnt from {treebank.name}, under {treebank.licence}."
    if treebank.is_non_commercial and not non_commercial:
        raise FlektaError(
            f"{terms} That forbids commercial use. To accept it, add --non-commercial."
        )
    console.say(terms)
    return treebank


def _print_scores(scores: AnalyserScores) -> None:
    tags, splits = scores.tags, scores.splits
    figures = (tags.lemma, tags.upos, tags.case, splits.token_f1, splits.sentence_f1)
    cells = ["-" if figure is None else f"{figure:.1f}" for figure in figures]
    header = ("Words", "Lemma", "UPOS", "Case", "Token F1", "Sentence F1")
    title = "Percent right on the treebank's test file, which training never saw"
    console.print_table(header, [[f"{tags.tokens:,}", *cells]], title, right=range(len(header)))


def _download_model(language: Language, backend: str) -> None:
    from flekta.analysis.discovery import registry
    from flekta.analysis.loading import find_backend

    declared, model = find_backend(language, backend)
    if declared.download is None:
        offered = ", ".join(o.item.name for o in registry().backends(language) if o.item.download)
        raise FlektaError(f"'{declared.name}' has no model to download. These have: {offered}.")
    console.say(declared.licence)
    try:
        path = declared.download(language, model)
    except OSError as error:
        raise FlektaError(
            f"The download failed, and nothing was installed: {error}. Run the command again, or "
            f"name a model that you already have: --backend {declared.name}:PATH"
        ) from error
    console.say(f"The model is in {path}. Use it with: --lang {language.code} --backend {backend}")
