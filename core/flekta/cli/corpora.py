"""`flekta corpora`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Annotated

import typer

from flekta.cli import console

corpora = typer.Typer(help="List and fetch labelled corpora to train on.", no_args_is_help=True)


@corpora.command("list")
def list_corpora() -> None:
    """Show the catalogue, with each corpus's credit and licence."""
    from flekta.datasets.catalogue import catalogue

    rows = [
        (c.name, c.summary, c.credit, c.licence, "download" if c.address else "bundled")
        for c in catalogue().values()
    ]
    console.print_table(("Name", "Contents", "Credit", "Licence", "Comes as"), rows)


@corpora.command()
def fetch(
    name: Annotated[str, typer.Argument(help="A name from flekta corpora list.")],
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder to fill.")] = Path(),
) -> None:
    """Put a corpus's files into a folder, and print their paths.

    Example: flekta corpora fetch cs-sample
    """
    from flekta.datasets import catalogue

    corpus = catalogue.find(name)
    paths = catalogue.fetch(corpus, output)
    print(*paths, sep="\n")
    train = ["flekta", "train", str(paths[0]), "--lang", corpus.language, "-o", f"{name}.flekta"]
    console.say(f"{corpus.credit}. Licence: {corpus.licence}.\nNext: {shlex.join(train)}")
