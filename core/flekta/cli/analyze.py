"""`flekta analyze`."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any

import typer

from flekta.cli import console
from flekta.cli.options import (
    BackendName,
    Dictionary,
    Jobs,
    Lang,
    Output,
    Scheduler,
    analyser_files,
    output_format,
)
from flekta.cli.reading import Inputs, with_reading
from flekta.datasets import ReadOptions
from flekta.errors import FlektaError

if TYPE_CHECKING:
    from flekta.analysis.analyser import Analyser
    from flekta.text.batch import Batch
    from flekta.text.documents import Documents


class Format(StrEnum):
    TABLE = "table"
    CONLLU = "conllu"
    JSONL = "jsonl"
    PARQUET = "parquet"


_WRITERS = {
    Format.TABLE: "flekta.formats.terminal:TokenTableWriter",
    Format.CONLLU: "flekta.formats.conllu.writer:ConlluWriter",
    Format.JSONL: "flekta.formats.jsonl:JsonLinesWriter",
    Format.PARQUET: "flekta.formats.parquet.writer:ParquetWriter",
}


@with_reading
def analyze(
    inputs: Inputs = None,
    *,
    lang: Lang,
    to: Annotated[
        Format | None, typer.Option(help="By default, the extension of -o, or else a table.")
    ] = None,
    output: Output = None,
    candidates: Annotated[
        bool, typer.Option("--candidates", help="Show every analysis, the chosen one marked.")
    ] = False,
    backend: BackendName = None,
    dictionary: Dictionary = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    reading: ReadOptions,
) -> None:
    """Find each word's lemma, tags and chunk.

    Example: flekta analyze --lang cs --text "Kočky spaly na gauči."
    """
    from flekta.analysis.loading import load
    from flekta.datasets import read
    from flekta.runtime.parallel import ordered_map
    from flekta.runtime.storage import open_output

    form = output_format(to, output, Format.TABLE)
    if candidates and form not in (Format.TABLE, Format.JSONL):
        raise FlektaError(f"--candidates has no place in {form}. Use --to table or --to jsonl.")
    analyser = load(lang, backend, dictionary)
    batches = read(inputs, analyser.language, reading)
    with open_output(
        output, inputs=[*(inputs or ()), *analyser_files(backend, dictionary)]
    ) as file:
        if form is Format.PARQUET and file.isatty():
            raise FlektaError("Parquet is not for a terminal. Name a file with -o.")
        writer = resolve_name(_WRITERS[form])(file)
        work = partial(_encoded, analyser, writer.encode, candidates)
        results = ordered_map(work, batches, jobs, scheduler)
        if not file.isatty():
            results = console.tracked(results, "Analysing", lambda result: result[0])
        for _, encoded in results:
            writer.write(encoded)
        writer.close()


def _encoded(
    analyser: Analyser, encode: Callable[[Documents], Any], candidates: bool, batch: Batch
) -> tuple[int, Any]:
    return len(batch.texts), encode(analyser.complete(batch, candidates))
