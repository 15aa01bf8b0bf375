"""`flekta language vectors`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from flekta.cli import console
from flekta.cli.options import BackendName, Lang, analyser_files
from flekta.cli.reading import Inputs, with_reading
from flekta.datasets import ReadOptions


@with_reading
def vectors(
    inputs: Inputs = None,
    *,
    lang: Lang,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write the table.")
    ],
    lemmas: Annotated[
        int, typer.Option(metavar="N", min=50, help="How many of the commonest lemmas to keep.")
    ] = 40_000,
    credit: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="The source and licence of an input. Can repeat."),
    ] = None,
    rekey: Annotated[
        bool,
        typer.Option(
            "--rekey", help="Keep the present vectors, and file them under the analyser's lemmas."
        ),
    ] = False,
    backend: BackendName = None,
    reading: ReadOptions,
) -> None:
    """Build a language's table of word vectors, for the view `meaning`.

    The words come from wordfreq, if it has the language, and from the inputs: texts, treebanks
    or word lists. Takes a few minutes, and needs the extra `embedding`.

    Example: flekta language vectors --lang sk -o meaning.vectors
    """
    from flekta.analysis.loading import load
    from flekta.datasets import read
    from flekta.runtime.output import check_output
    from flekta.scaffolding.vectors import build_table, rekey_table

    check_output(output, [*(inputs or ()), *analyser_files(backend)])
    analyser = load(lang, backend)
    batches = read(inputs, analyser.language, reading) if inputs or reading.texts else ()
    if rekey:
        table = rekey_table(analyser, output, batches)
    else:
        with console.progress("Reading words") as advance:
            table = build_table(
                analyser, output, batches, credits=credit or (), lemmas=lemmas, advance=advance
            )
    console.say(f"Wrote {output}: {len(table.steps):,} lemmas.")
    if analyser.language.vectors is None:
        console.say("To use it, set `vectors` to its path in the plugin's Language.")
